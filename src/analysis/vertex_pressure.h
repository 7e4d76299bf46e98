#pragma once

#include "datasets/sample.h"

namespace repose {

struct SkinPressure {
  Eigen::VectorXf ofVertices;  ///< In kPa if the mat is calibrated, and else in its own unit.
  double unplacedShare = 0;    ///< Of the mat's force, what lies too far from the body to be put on it.
};

/// Carries a mat's load onto the skin that lies on it, so that the force on the body is the force on the mat.
/// A vertex bears its pressure times the z of its vertexAreasM2(). Load up to about 8 cm beside the body goes to the
/// nearest skin, and skin that lies above other skin takes none.
[[nodiscard]] SkinPressure pressureOnSkin(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces,
                                          const MatFrame& mat);

}  // namespace repose
