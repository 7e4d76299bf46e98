#pragma once

#include <vector>

#include "datasets/keypoints.h"

namespace repose::fitting {

using MarkPixels = std::array<std::optional<Eigen::Vector2f>, kMarkCount>;

/// Where the marks say that a person lies in an image whose pixels are `pitchM` apart.
class MarkedOutline {
 public:
  MarkedOutline(const MarkPixels& marks, float pitchM);

  [[nodiscard]] bool showsTrunk() const { return !broad_.empty(); }
  /// The trunk, the thighs and the side of the head, which can be as flat as a pillow.
  [[nodiscard]] bool isOnBroadPart(const Eigen::Vector2f& pixel) const;
  /// With room for hands, feet and marks that are a little off. A limb that lacks marks may be anywhere in its reach.
  [[nodiscard]] bool mayBeOnPerson(const Eigen::Vector2f& pixel) const;

 private:
  struct Capsule {
    Eigen::Vector2f from;
    Eigen::Vector2f to;
    float radius;

    [[nodiscard]] bool contains(const Eigen::Vector2f& point) const;
  };

  std::vector<Capsule> broad_;
  std::vector<Capsule> whole_;
};

}  // namespace repose::fitting
