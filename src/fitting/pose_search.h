#pragma once

#include <span>
#include <vector>

#include "fitting/starts.h"

namespace repose::fitting {

inline constexpr std::array kArmsAndLegs = {Limb::LeftLeg, Limb::RightLeg, Limb::LeftArm, Limb::RightArm};

/// How many starts a search keeps after each of its rounds.
struct Breadth {
  std::size_t first = 0;
  std::size_t second = 0;
};

/// For each limb, how much more its best clearly different placing costs. Infinite where none was found.
using RivalMargins = std::array<double, kLimbCount>;

/// The ways of looking for one person's pose in one scene.
class PoseSearch {
 public:
  PoseSearch(Scene& scene, const ShapedRig& person) : scene_(scene), person_(person) {}

  /// Coarse fits from the best of `starts`, the best first.
  [[nodiscard]] std::vector<Candidate> fromStarts(std::span<const Start> starts, Breadth breadth) const;
  /// Fits of one limb from its typical poses and from its present one, the best first.
  [[nodiscard]] std::vector<Candidate> placingsOf(Limb limb, const Parameters& pose, Breadth breadth) const;
  /// Searches afresh for each limb that disagrees with the data or that the data say little about.
  [[nodiscard]] Parameters retryLimbs(Parameters pose, RivalMargins& margins) const;
  [[nodiscard]] Parameters solveLimb(Limb limb, const Parameters& start) const;
  [[nodiscard]] Parameters settle(const Parameters& start, const Detail& detail, int steps) const;
  /// Settles from medium to fine detail, and learns the mat's scale on the way.
  [[nodiscard]] Parameters polish(const Parameters& start);
  /// Makes the depth that the mat's pressures stand for agree with `pose`.
  void scaleMatTo(const Parameters& pose);

  /// The largest distance between a joint in one pose and in the other.
  [[nodiscard]] double separationM(const Parameters& first, const Parameters& second) const;

 private:
  Scene& scene_;
  const ShapedRig& person_;
};

}  // namespace repose::fitting
