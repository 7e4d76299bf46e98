#pragma once

#include <Eigen/Core>
#include <string>

namespace repose {

/// A triangle mesh with a normal at each vertex.
struct Mesh {
  Eigen::Matrix3Xf vertices;
  Eigen::Matrix3Xf normals;
  Eigen::Matrix3Xi faces;
  Eigen::VectorXf pressureKpa{};  ///< At each vertex, or empty. PLY and VTP hold it, as `pressure_kpa`.
};

/// Binary.
[[nodiscard]] std::string encodePly(const Mesh& mesh);
/// Without the normals, which readers compute as well. To a micrometre.
[[nodiscard]] std::string encodeObj(const Mesh& mesh);
/// Binary glTF 2.0, which is in metres with y up.
[[nodiscard]] std::string encodeGlb(const Mesh& mesh);
/// VTK's XML polygonal data, with the numbers appended raw.
[[nodiscard]] std::string encodeVtp(const Mesh& mesh);

}  // namespace repose
