#pragma once

#include <span>

#include "datasets/dataset.h"
#include "simulation/depth_sensor.h"
#include "simulation/painted_mesh.h"
#include "simulation/settings.h"

namespace repose {

/// A cover as it lies on the bed.
struct CoverMesh {
  Cover cover = Cover::Uncovered;
  const PaintedMesh* cloth = nullptr;  ///< Null for none.
};

/// A depth, a colour and an infrared camera in one place above the bed. That place is the origin of the world, whose
/// axes stay level however the cameras are tilted. Meshes are given in the bed frame.
class Cameras {
 public:
  Cameras(const SimulationSettings::Camera& settings, Random random);

  /// Add it to a point of the bed frame to get the same point in the world.
  [[nodiscard]] Eigen::Vector3d bedInWorld() const;

  /// One sample for each of `covers`, with the images that `modalities` asks for and the marks, which are the same
  /// in all. Each projection's last row has unit length: it is the camera's axis.
  [[nodiscard]] std::vector<Sample> record(const BodyModel& model, const PosedBody& body, const PaintedMesh& person,
                                           const PaintedMesh& bedding, std::span<const CoverMesh> covers, float floorZ,
                                           Modalities modalities, Random random) const;

 private:
  struct Lens {
    Projection projection;
    int rows = 0;
    int columns = 0;
  };

  Eigen::Vector3d bedInWorld_;
  Lens depth_;
  Lens colour_;
  Lens infrared_;
  DepthFaults faults_;
  double markNoiseM_;
  Random room_;
};

}  // namespace repose
