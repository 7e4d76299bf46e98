#include "fitting/pose_problem.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace repose::fitting {

PoseProblem::PoseProblem(const ShapedRig& person, const Scope& scope, int skinCount)
    : scope_(scope), body_(person, skinCount, scope.bones) {}

Candidate PoseProblem::evaluate(const Parameters& pose) {
  if (prior_ != nullptr) prior_->settleOn(pose);
  return evaluateNearby(pose);
}

Candidate PoseProblem::evaluateNearby(const Parameters& pose) {
  body_.moveTo(pose);
  residuals_.clear();
  for (Entry& entry : terms_) {
    const double before = residuals_.cost;
    entry.firstResidual = residuals_.points.size();
    entry.term->evaluate(body_, residuals_);
    entry.cost = residuals_.cost - before;
    entry.residualCount = residuals_.points.size() - entry.firstResidual;
  }
  return {pose, residuals_.cost};
}

Candidate PoseProblem::solve(const Parameters& start, const SolveOptions& options) {
  if (prior_ != nullptr) prior_->settleOn(start);
  body_.moveTo(start);
  Eigen::VectorXd point = start(scope_.parameters);
  const double cost = minimise(*this, point, options);
  // Candidates are sorted by cost, which a NaN would upset.
  Candidate result{start, std::isfinite(cost) ? cost : std::numeric_limits<double>::infinity()};
  result.pose(scope_.parameters) = point;
  return result;
}

double PoseProblem::costAt(const Eigen::VectorXd& point) {
  Parameters pose = body_.parameters();
  pose(scope_.parameters) = point;
  return evaluateNearby(pose).cost;
}

void PoseProblem::linearise(NormalEquations& out) {
  buildNormalEquations(body_, residuals_, scope_, WithShape::No, out);
}

NormalEquations PoseProblem::equations(WithShape withShape) const {
  NormalEquations result;
  buildNormalEquations(body_, residuals_, scope_, withShape, result);
  return result;
}

PerTerm PoseProblem::costs() const {
  PerTerm result;
  for (const Entry& entry : terms_) result[entry.kind] += entry.cost;
  return result;
}

std::span<const PointResidual> PoseProblem::residualsOf(Term kind) const {
  // Terms of one kind are added together, so their residuals lie together.
  const auto first = std::ranges::find(terms_, kind, &Entry::kind);
  std::size_t count = 0;
  for (auto entry = first; entry != terms_.end() && entry->kind == kind; ++entry) count += entry->residualCount;
  return count == 0 ? std::span<const PointResidual>()
                    : std::span(residuals_.points).subspan(first->firstResidual, count);
}

}  // namespace repose::fitting
