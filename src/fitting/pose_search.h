#pragma once

#include <span>
#include <vector>

#include "fitting/diagnosis.h"
#include "fitting/starts.h"

namespace repose::fitting {

inline constexpr std::array kArmsAndLegs = {Limb::LeftLeg, Limb::RightLeg, Limb::LeftArm, Limb::RightArm};

/// How many starts a search keeps after each of its rounds.
struct Breadth {
  std::size_t first = 0;
  std::size_t second = 0;
};

inline constexpr Breadth kWideBreadth{16, 8};

/// For each limb, from 0 to 1: how nearly as well a clearly different placing of it fits.
using Rivalries = std::array<double, kLimbCount>;

/// A pose whose limbs have been retried.
struct Mended {
  Parameters pose;
  Diagnosis diagnosis;
  Rivalries rivalries;
};

/// The ways of looking for one person's pose in one scene.
class PoseSearch {
 public:
  PoseSearch(Scene& scene, const ShapedRig& person) : scene_(scene), person_(person) {}

  /// Coarse fits from the best of `starts`, the best first.
  [[nodiscard]] std::vector<Candidate> fromStarts(std::span<const Start> starts, Breadth breadth) const;
  /// Fits of one limb from its typical poses and from its present one, the best first.
  [[nodiscard]] std::vector<Candidate> placingsOf(Limb limb, const Parameters& pose, Breadth breadth) const;
  /// Searches afresh for each limb that disagrees with the data or that the data say little about.
  [[nodiscard]] Mended retryLimbs(const Parameters& pose) const;
  /// The same search, only to learn how the limbs of `pose` compare with other placings.
  [[nodiscard]] Rivalries rivalries(const Parameters& pose) const;
  /// The whole search: a few starts, then the limbs, then many more starts if the fit still disagrees with the data.
  /// Up to `mostRivals` of those have their limbs retried too.
  [[nodiscard]] Mended find(std::span<const Start> starts, int mostRivals);
  [[nodiscard]] Parameters solveLimb(Limb limb, const Parameters& start) const;
  [[nodiscard]] Parameters settle(const Parameters& start, const Detail& detail, int steps) const;
  /// Settles from medium to fine detail, and learns the mat's scale on the way.
  [[nodiscard]] Parameters polish(const Parameters& start);
  /// Makes the depth that the mat's pressures stand for agree with `pose`.
  void scaleMatTo(const Parameters& pose);

  [[nodiscard]] JointVectors joints(const Parameters& pose) const;
  /// The largest distance between a joint in one pose and in the other.
  [[nodiscard]] double separationM(const Parameters& first, const Parameters& second) const;

 private:
  [[nodiscard]] bool isInDoubt(const LimbSigns& signs) const;
  [[nodiscard]] double rivalryOf(const Candidate& held, std::span<const Candidate> rivals) const;

  Scene& scene_;
  const ShapedRig& person_;
};

}  // namespace repose::fitting
