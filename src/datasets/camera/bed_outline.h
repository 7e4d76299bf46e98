#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "datasets/camera/surface.h"

namespace repose::camera {

/// A level rectangle, in the camera's own frame.
struct Outline {
  Eigen::Vector3f centre;
  Eigen::Vector3f down;
  Eigen::Vector3f along;
  Eigen::Vector2f sizeM;  ///< Across and along.

  [[nodiscard]] Plane plane() const { return {.normal = down, .distanceM = down.dot(centre)}; }
  /// Its rows are across, along and down.
  [[nodiscard]] Eigen::Matrix3f axes() const;
  /// The patches over and under it, no nearer to its edges than `marginM`.
  [[nodiscard]] Surface within(const Surface& surface, float marginM) const;
  /// Tipped and lowered into `level`.
  [[nodiscard]] Outline movedInto(const Plane& level) const;
};

/// What each patch says of whether a mattress lies in one plane: for, where it is in or above the plane, and against,
/// where the camera sees through the plane. What the camera cannot see says nothing.
class Votes {
 public:
  Votes(const Surface& surface, const Plane& level);

  /// The bed-sized outline that the votes favour, to within a decimetre.
  [[nodiscard]] Outline roughOutline() const;
  /// The best outline near `start`, which lies in the plane.
  [[nodiscard]] Outline refined(const Outline& start) const;
  /// How like a bed the outline is, for choosing among planes. None unless the surface falls away around it.
  [[nodiscard]] std::optional<float> likeness(const Outline& outline) const;
  /// For a mattress that fills the view: an outline of the usual size around whoever lies on it, if somebody does.
  [[nodiscard]] std::optional<Outline> aroundSleeper() const;

 private:
  struct Vote {
    Eigen::Vector2f place;  ///< In the plane, from where the camera's axis meets it.
    float areaM2;
    float heightM;

    [[nodiscard]] bool isThrough() const;
    [[nodiscard]] float value() const;
  };
  /// The middle, the heading, the width and the length of an outline in the plane.
  using Rectangle = Eigen::Vector<float, 5>;

  [[nodiscard]] Outline outlineOf(const Rectangle& rectangle) const;
  [[nodiscard]] Rectangle rectangleOf(const Outline& outline) const;

  Eigen::Matrix3f levelFromCamera_;
  Eigen::Vector3f aim_;  ///< Where the camera's axis meets the plane.
  std::vector<Vote> votes_;
};

}  // namespace repose::camera
