#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "datasets/sample.h"
#include "fitting/corrections.h"

namespace repose {

/// A posed body, ready to draw.
struct Figure {
  Figure(std::shared_ptr<const BodyModel> bodyModel, PosedBody posed);

  std::shared_ptr<const BodyModel> model;
  PosedBody body;
  Eigen::Matrix3Xf normals;
  std::vector<Limb> limbs;  ///< Of each vertex.
};

/// Everything that a view shows. A copy is cheap, and safe to draw on another thread.
struct Scene {
  std::shared_ptr<const Sample> sample;          ///< Never null.
  std::shared_ptr<const Figure> figure;          ///< Null until the sample is fitted.
  std::shared_ptr<const Figure> ghost;           ///< Another version to compare with, or null.
  std::shared_ptr<const MatFrame> simulatedMat;  ///< Under the figure, or null. It is never part of the sample.
  std::shared_ptr<const MatFrame> inferredMat;   ///< Null unless the figure is an inference.
  std::optional<double> massKg;                  ///< The person's, which a mat with no calibration is rescaled to.
  Corrections corrections;
  std::optional<Limb> doubtfulLimb;

  [[nodiscard]] const Keypoints& marks() const {
    return corrections.keypoints ? *corrections.keypoints : sample->keypoints;
  }
  /// A mark has no depth, so it is put level with its joint.
  [[nodiscard]] double markZ(int mark) const;
  [[nodiscard]] std::optional<Eigen::Vector3d> markPoint(int mark) const;
};

enum class ImageKind {
  Colour,
  Infrared,
  Depth,
  Mat,
  SimulatedMat,
  InferredMat,
  MatInKpa,   ///< The sample's mat, rescaled to the person's weight if it has no calibration.
  Difference  ///< The inferred pressure, or else the simulated one, less MatInKpa.
};
[[nodiscard]] constexpr bool isMat(ImageKind kind) { return kind >= ImageKind::Mat; }
[[nodiscard]] bool hasImage(const Scene& scene, ImageKind kind);

/// Which parts of a scene are drawn.
struct Layers {
  bool points = true;
  bool bed = true;
  bool skeleton = true;
  bool seeThrough = false;
  bool outline = true;
  bool largeMarks = false;  ///< As handles to drag, in front of the joints.
  /// The pressure that colours the skin in 3D. With none, its distance from the depth points does.
  std::optional<ImageKind> skin{};

  /// With the skeleton put away, pressure is what is being read, and the yellow of a doubt would pass for a peak.
  [[nodiscard]] bool showsOnlyPressure() const { return skin && !skeleton; }
  bool operator==(const Layers&) const = default;
};

/// The end of the scale on which skin is coloured by its distance from the depth points.
inline constexpr float kFarthestDistanceM = 0.08F;

[[nodiscard]] Side sideOf(Limb limb);

/// How bright matt skin is, from 0 to 1, for a unit normal in a view's frame.
[[nodiscard]] float brightness(const Eigen::Vector3f& normalInView);

}  // namespace repose
