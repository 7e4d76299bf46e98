#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "analysis/published_frame.h"

// The metrics of the BodyPressure paper, and BodyMAP's vertex error. Nothing is aligned first.
namespace repose {

namespace metric {
enum Index : int { JointMm, VertexMm, PressureKpa2, VertexPressureKpa2, HeightMm, MassKg, Count };
}
/// A metric is absent if its truth is not known.
using Scores = std::array<std::optional<double>, metric::Count>;

/// What is inferred of a sample, or true of it.
struct ScoredBody {
  PosedBody body;                            ///< In the world.
  std::optional<Image<float>> pressureMmHg;  ///< A publishedImage().
  std::optional<double> heightM;
  std::optional<double> massKg;
};

/// Both bodies have `faces`. As published, the true pressure alone is clipped at 100 mmHg.
[[nodiscard]] Scores scoresOf(const ScoredBody& inferred, const ScoredBody& truth, const Eigen::Matrix3Xi& faces,
                              const PublishedFrame& frame);

/// Of a group of samples.
class MeanScores {
 public:
  void add(const Scores& scores);
  void addFailure() { ++failed_; }

  [[nodiscard]] Scores means() const;
  [[nodiscard]] std::size_t scored() const { return counts_[metric::JointMm]; }
  [[nodiscard]] std::size_t failed() const { return failed_; }

 private:
  std::array<double, metric::Count> sums_{};
  std::array<std::size_t, metric::Count> counts_{};
  std::size_t failed_ = 0;
};

}  // namespace repose
