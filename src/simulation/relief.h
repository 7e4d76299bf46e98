#pragma once

#include <Eigen/Geometry>

#include "core/image.h"
#include "simulation/surfaces.h"

namespace repose {

/// The top of what lies on a part of the bed frame, as z on a grid.
class Relief {
 public:
  static constexpr float kCellM = 0.01F;

  /// Empty, which counts as far below.
  explicit Relief(const Eigen::AlignedBox2f& area);

  void add(const PaintedMesh& mesh);
  void addFloor(float floorZ) { z_ = z_.min(floorZ); }
  /// Rounds off points and leans walls, so that a cloth whose particles stay above it has its faces clear too.
  void pad();

  struct Patch {
    float z;
    float slopeX;
    float slopeY;
  };
  /// A light copy for inner loops. Beyond the area, its border goes on.
  struct View {
    const float* z;
    int columns;
    float originX, originY, lastColumn, lastRow;

    [[nodiscard]] Patch at(float x, float y) const {
      const float column = smaller(larger((x - originX) * (1 / kCellM), 0.0F), lastColumn);
      const float row = smaller(larger((y - originY) * (1 / kCellM), 0.0F), lastRow);
      const int left = static_cast<int>(column);
      const int top = static_cast<int>(row);
      const float across = column - static_cast<float>(left);
      const float along = row - static_cast<float>(top);
      const int cell = top * columns + left;
      const float topStep = z[cell + 1] - z[cell];
      const float bottomStep = z[cell + columns + 1] - z[cell + columns];
      const float topZ = z[cell] + across * topStep;
      const float step = z[cell + columns] + across * bottomStep - topZ;
      return {topZ + along * step, (topStep + along * (bottomStep - topStep)) * (1 / kCellM), step * (1 / kCellM)};
    }
  };
  [[nodiscard]] View view() const;

  [[nodiscard]] const Image<float>& z() const { return z_; }
  /// The place of the first cell.
  [[nodiscard]] const Eigen::Vector2f& origin() const { return origin_; }

 private:
  Eigen::Vector2f origin_;
  Image<float> z_;
};

}  // namespace repose
