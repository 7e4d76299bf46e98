#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "body/body_library.h"
#include "datasets/dataset.h"
#include "datasets/names.h"
#include "simulation/painted_mesh.h"
#include "simulation/settings.h"

namespace repose {

/// The meshes of one moment, in the bed frame. A cover that is not there has no vertices.
struct Tableau {
  PaintedMesh person;
  PaintedMesh bedding;
  PaintedMesh sheet;
  PaintedMesh blanket;
};

/// How many draws of one sample were thrown away, by cause.
struct Redraws {
  // These two are found before settling, and so cost little.
  int unsuitable = 0;  ///< For the posture or the bed.
  int selfColliding = 0;
  int hovering = 0;
  int insideTrunk = 0;
  int offBedOrTurned = 0;
  int coverThroughBody = 0;
};

/// One person in one pose: what the sensors recorded, and the truth. Positions are in the world unless they say
/// otherwise.
struct SimulatedPose {
  std::size_t index = 0;
  PoseId id;  ///< Subject index / posesEach + 1 of danaLab, pose index % posesEach + 1.
  std::shared_ptr<const BodyModel> model;
  Physique physique;
  Betas betas;
  Pose pose;
  PosedBody body;
  Posture posture = Posture::Supine;  ///< A wedge counts as its side.
  double headRaiseDeg = 0;
  double wedgeDeg = 0;  ///< 0 for none.
  /// On the mat's grid, before its faults. The mat follows a raised head end, and its projection does not.
  Image<float> pressureKpa;
  Projection matProjection;
  Eigen::VectorXf vertexPressureKpa;

  std::vector<Sample> samples;  ///< One for each cover asked for.
  Eigen::Vector3d bedInWorld = Eigen::Vector3d::Zero();
  Tableau scene;
  Redraws redraws;
};

/// What to make of a pose. Leaving something out changes nothing else.
struct SimulationRequest {
  std::vector<Cover> covers{kCovers.begin(), kCovers.end()};
  Modalities modalities{};
  /// If set, gets the scene on the calling thread as the body settles and the covers fall, some tens of times.
  std::function<void(const Tableau&)> watch{};
};

/// Makes people at rest in bed. Pose `index` depends only on the constructor's arguments and `index`. Every method is
/// safe to call from several threads.
class Simulator {
 public:
  /// Poses are drawn around `examples`, or from the built-in prior for a posture that they lack. Throws Error for
  /// settings out of range.
  Simulator(const SimulationSettings& settings, BodyLibrary bodies, std::uint64_t seed,
            const std::vector<Pose>& examples = {});
  ~Simulator();

  /// The last few people are kept, so neighbouring indices are quicker. Throws Error if the settings allow no sound
  /// pose.
  [[nodiscard]] SimulatedPose simulate(std::size_t index, const SimulationRequest& request = {}) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace repose
