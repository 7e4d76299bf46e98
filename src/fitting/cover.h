#pragma once

#include <span>

#include "datasets/keypoints.h"
#include "fitting/bed_plane.h"
#include "fitting/guide.h"

namespace repose::fitting {

/// What lies under a point that the camera sees.
struct Underneath {
  float bodyChance = 0;
  float gapM = 0;
  float spreadM = 0;
};

/// Where a cover lies on the person: where the guide says so, and on each ridge, since cloth cannot hold itself up.
class CoverModel {
 public:
  /// A point with less chance of a body under it says nothing of the skin.
  static constexpr float kLeastChance = 0.6F;

  /// `points` are those of the cover.
  CoverModel(const Guide& guide, std::span<const Eigen::Vector4f> points, const BedPlane& bed);
  [[nodiscard]] Underneath under(const Eigen::Vector4f& point) const;

 private:
  Projection grid_;
  Image<float> bodyChance_;
  Image<float> gapM_;
  Image<float> spreadM_;
};

/// Whether the guide sees anything lying over the person.
[[nodiscard]] bool seesCover(const Guide& guide);

/// Marks at the likeliest joints, to outline the person with.
[[nodiscard]] Keypoints marksOf(const Guide& guide);

}  // namespace repose::fitting
