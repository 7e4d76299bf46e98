#pragma once

#include <memory>
#include <vector>

#include "fitting/corrections.h"
#include "fitting/solver.h"
#include "fitting/terms/pose_prior_term.h"

namespace repose::fitting {

struct Candidate {
  Parameters pose;
  double cost = 0;  ///< Comparable only within one problem.
};

/// A sum of terms over the poses that one scope can reach. It can be solved from many starts.
class PoseProblem : private Objective {
 public:
  PoseProblem(const ShapedRig& person, const Scope& scope, int skinCount);

  template <typename T, typename... Args>
  T& add(Term kind, Args&&... args) {
    auto term = std::make_unique<T>(std::forward<Args>(args)...);
    T& added = *term;
    if constexpr (std::is_same_v<T, PosePriorTerm>) prior_ = &added;
    terms_.push_back({kind, std::move(term)});
    return added;
  }

  [[nodiscard]] Candidate evaluate(const Parameters& pose);
  /// As evaluate(), but judged by the same part of the pose prior as the pose before, which is quicker.
  [[nodiscard]] Candidate evaluateNearby(const Parameters& pose);
  [[nodiscard]] Candidate solve(const Parameters& start, const SolveOptions& options);

  /// These describe the pose of the last evaluate().
  [[nodiscard]] BodyState& body() { return body_; }
  [[nodiscard]] NormalEquations equations(WithShape withShape) const;
  [[nodiscard]] PerTerm costs() const;
  [[nodiscard]] std::span<const PointResidual> residualsOf(Term kind) const;

  [[nodiscard]] const Scope& scope() const { return scope_; }

 private:
  double costAt(const Eigen::VectorXd& point) override;
  void linearise(NormalEquations& out) override;

  struct Entry {
    Term kind;
    std::unique_ptr<EnergyTerm> term;
    double cost = 0;
    std::size_t firstResidual = 0;
    std::size_t residualCount = 0;
  };
  const Scope& scope_;
  BodyState body_;
  std::vector<Entry> terms_;
  PosePriorTerm* prior_ = nullptr;
  Residuals residuals_;
};

}  // namespace repose::fitting
