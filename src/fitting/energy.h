#pragma once

#include <memory>

#include "fitting/pose_problem.h"
#include "fitting/scene.h"
#include "fitting/terms/keypoint_term.h"

namespace repose::fitting {

/// How closely a problem looks. A coarse one is quick and draws the body from afar; a fine one is exact.
struct Detail {
  int skinCount = 0;
  float pointSpacingM = 0;
  float blurM = 0;  ///< Widens the robust losses beyond the sensors' noise.
  float pinSlackM = 0;
};

inline constexpr Detail kCoarse{.skinCount = 500, .pointSpacingM = 0.045F, .blurM = 0.025F, .pinSlackM = 0.02F};
inline constexpr Detail kMedium{.skinCount = 1200, .pointSpacingM = 0.026F, .blurM = 0.01F, .pinSlackM = 0.008F};
inline constexpr Detail kFine{.skinCount = Rig::kMostSkinAnchors, .pointSpacingM = 0.018F, .pinSlackM = 0.002F};

/// Marks, pins and the prior alone, with the pelvis held at the height of `placed`.
[[nodiscard]] std::unique_ptr<PoseProblem> marksProblem(const Scene& scene, const ShapedRig& person, MarkSides sides,
                                                        const Parameters& placed);
/// The terms that read no image.
[[nodiscard]] std::unique_ptr<PoseProblem> skeletonProblem(const Scene& scene, const ShapedRig& person,
                                                           const Scope& scope);
/// Every term. The problem sees the scene's mat as it is now: make another after changing that.
[[nodiscard]] std::unique_ptr<PoseProblem> bodyProblem(const Scene& scene, const ShapedRig& person,
                                                       const Detail& detail);
/// Every term, for one limb on a body that otherwise stays at `pose`. A step costs about a fifth of the whole body's.
[[nodiscard]] std::unique_ptr<PoseProblem> limbProblem(const Scene& scene, const ShapedRig& person,
                                                       const Detail& detail, Limb limb, const Parameters& pose);

}  // namespace repose::fitting
