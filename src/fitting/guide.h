#pragma once

#include <array>
#include <vector>

#include "body/beta_net.h"
#include "core/image.h"
#include "core/projection.h"

namespace repose {

/// One place where a joint may be.
struct JointGuess {
  Eigen::Vector3f position;
  Eigen::Vector3f spreadM;  ///< The mean error to expect along each axis.
  float chance = 1;
};

/// What a network tells the fitter about one sample.
struct Guide {
  /// The likeliest first, and at least one for each joint.
  std::array<std::vector<JointGuess>, kJointCount> joints;
  /// Body models differ in where they put their joints. If not the built-in body's, these are the fitted model's own.
  bool hasBuiltInJoints = true;
  BodySize size;

  /// Lays the images below on the bed. They are empty if the network saw no depth.
  Projection grid;
  Image<float> bodyChance;  ///< That some of the person lies under the cell.
  Image<float> coverGapM;   ///< From what the camera sees down to the person; 0 where they are bare.
  Image<float> gapSpreadM;  ///< The mean error to expect in that.
};

}  // namespace repose
