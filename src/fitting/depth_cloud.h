#pragma once

#include <Eigen/Core>
#include <span>

#include "datasets/sample.h"
#include "fitting/corrections.h"

namespace repose {

/// The depth points that the fitter takes for the person: those above the mattress that nobody painted out.
/// Every `stride`-th row and column gives one.
[[nodiscard]] Eigen::Matrix3Xf personPoints(const Sample& sample, std::span<const ErasedDisc> erased, int stride);

/// Each vertex's distance from the depth image's surface in metres, or NaN where the camera cannot see the vertex.
[[nodiscard]] Eigen::VectorXf distancesToDepth(const Sample& sample, const Eigen::Matrix3Xf& vertices,
                                               const Eigen::Matrix3Xi& faces);

}  // namespace repose
