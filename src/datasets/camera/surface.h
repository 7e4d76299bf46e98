#pragma once

#include <Eigen/Core>
#include <optional>
#include <span>
#include <vector>

#include "core/image.h"

// Depth images as small pieces of surface, and the planes among those. All is in the camera's own frame, in metres.
namespace repose::camera {

struct Patch {
  Eigen::Vector3f point;
  Eigen::Vector3f normal;  ///< Away from the camera. Zero, like the area, at an edge or a hole.
  float areaM2 = 0;
  float viewShare = 0;  ///< The area that it hides of a plane 1 m along the camera's axis.
};
using Surface = std::vector<Patch>;

/// What one camera saw at a few moments.
struct Surfaces {
  /// The images are of one size and hold depths along the camera's axis, or 0 for no reading.
  Surfaces(std::span<const Image<float>> depthsM, const Eigen::Matrix3d& pixelFromCamera);

  std::vector<Surface> moments;
  /// What lies behind whatever moved, and so shows the most of a mattress.
  Surface background;
};

/// The points p with normal · p = distanceM.
struct Plane {
  Eigen::Vector3f normal = Eigen::Vector3f::UnitZ();
  float distanceM = 0;
  float areaM2 = 0;    ///< Of the patches that lie in it.
  float breadthM = 0;  ///< Their standard deviation in the direction in which they spread least.

  [[nodiscard]] bool holds(const Patch& patch, float toleranceM) const;
};

/// Patches are noisy, so one counts as level if the cosine of its slope is above this.
inline constexpr float kLevelCosine = 0.9F;

/// The plane that fills most of the view, among those whose normals are within `withinDeg` of `about`.
[[nodiscard]] std::optional<Plane> largestPlane(const Surface& surface, const Eigen::Vector3f& about, float withinDeg);
/// The few planes across `down` in which the most surface lies, the fullest first.
[[nodiscard]] std::vector<Plane> levelsOf(const Surface& surface, const Eigen::Vector3f& down);
/// The plane near `start` that the patches lie in or above, as a mattress is under all that lies on it.
[[nodiscard]] Plane underside(const Surface& surface, const Plane& start);

[[nodiscard]] float cosineOfDeg(float degrees);

}  // namespace repose::camera
