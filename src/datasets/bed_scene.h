#pragma once

#include "datasets/sample.h"

namespace repose {

/// A dressed person on the bed, under a cover, as one mesh that cameras can look at.
class BedScene {
 public:
  BedScene(const BodyModel& model, const Eigen::Matrix3Xf& posedVertices, Cover cover);

  [[nodiscard]] Image<float> depth(const Projection& camera, int rows, int columns) const;
  [[nodiscard]] RgbImage colour(const Projection& camera, int rows, int columns) const;
  [[nodiscard]] RgbImage infrared(const Projection& camera, int rows, int columns) const;

 private:
  [[nodiscard]] RgbImage paint(const Eigen::Matrix3Xf& colours, const Eigen::Vector3f& floor, const Projection& camera,
                               int rows, int columns) const;

  Eigen::Matrix3Xf vertices_;
  Eigen::Matrix3Xi faces_;
  Eigen::Matrix3Xf colours_;   ///< Before lighting, from 0 to 255.
  Eigen::RowVectorXf warmth_;  ///< 0 for the room and 1 for skin.
};

/// Each pixel averaged with its neighbours, `passes` times over.
[[nodiscard]] Image<float> blurred(Image<float> image, int passes);

}  // namespace repose
