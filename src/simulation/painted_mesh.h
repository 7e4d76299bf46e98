#pragma once

#include <Eigen/Core>

// The simulation works in the bed frame. Its axes are the world's: x across the bed, y toward the feet, z down. Its
// origin is the middle of the flat, empty mattress's top, so what lies on the bed has negative z.
namespace repose {

/// A surface that cameras can look at.
struct PaintedMesh {
  Eigen::Matrix3Xf vertices;
  Eigen::Matrix3Xi faces;     ///< Counter-clockwise from outside, or from above.
  Eigen::Matrix3Xf colours;   ///< Of each vertex before lighting, from 0 to 255.
  Eigen::RowVectorXf warmth;  ///< Of each vertex: 0 for the room and 1 for skin.
};

}  // namespace repose
