#pragma once

#include <Eigen/SparseCore>
#include <optional>

#include "body/body_model.h"
#include "simulation/painted_mesh.h"
#include "simulation/settings.h"
#include "simulation/skirt.h"
#include "simulation/surfaces.h"

namespace repose {

/// One person's skin, hair and clothes.
class Outfit {
 public:
  Outfit(const BodyModel& model, const SimulationSettings::People& settings, Random random);

  /// The body as a camera sees it: clothes and hair stand off the skin, and are creased anew for each pose. The
  /// model's vertices come first, and a gown adds more.
  [[nodiscard]] PaintedMesh on(const PosedBody& body, Random random) const;

 private:
  [[nodiscard]] Eigen::Matrix3Xf hairOffsets(const Eigen::Matrix3Xf& normals, const JointVectors& joints,
                                             Random& random) const;

  PaintedMesh rest_;
  Eigen::SparseMatrix<float> neighbourMean_;  ///< Column v averages the vertices around v.
  Eigen::Matrix3Xf creasePlaces_;             ///< At rest, with y along each limb.
  VertexValues loosenessM_;
  VertexValues hair_;  ///< From 0 to 1.
  float hairDepthM_ = 0;
  float hairLengthM_ = 0;
  std::optional<Skirt> skirt_;
};

}  // namespace repose
