#pragma once

#include "body/depth_buffer.h"
#include "simulation/painted_mesh.h"
#include "simulation/random.h"

namespace repose {

/// One lamp or window, and the light that the room throws back. Its strengths are for red, green and blue.
struct Lighting {
  explicit Lighting(Random random);

  /// The colour of each vertex as a camera at `eye` sees it, before shadows.
  [[nodiscard]] Eigen::Matrix3Xf shade(const PaintedMesh& mesh, const Eigen::Vector3f& eye) const;

  Eigen::Vector3f towardLamp;
  Eigen::Array3f direct;
  Eigen::Array3f ambient;
  Eigen::Vector2f fadePerM;  ///< The room is brighter on one side.
  float grain;               ///< The standard deviation of the camera's noise, in levels.
};

/// The picture of a scene that is drawn with Lighting::shade(): soft shadows, a lens's blur, and noise.
[[nodiscard]] RgbImage photograph(const DepthBuffer& scene, const Lighting& lighting, Random random);

/// The grey of each vertex for thermograph().
[[nodiscard]] Eigen::Matrix3Xf warmthAsGrey(const PaintedMesh& mesh);
/// The picture of a thermal camera whose grey levels span 20 to 40 °C, as SLP's do.
[[nodiscard]] RgbImage thermograph(const DepthBuffer& scene, double roomCelsius, double skinCelsius, Random random);

}  // namespace repose
