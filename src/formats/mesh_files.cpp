#include "formats/mesh_files.h"

#include <cstdint>
#include <format>

namespace repose {
namespace {

template <typename Matrix>
std::string_view bytesOf(const Matrix& matrix) {
  return {reinterpret_cast<const char*>(matrix.data()), matrix.size() * sizeof *matrix.data()};
}

std::string fourBytes(std::size_t value) { return {reinterpret_cast<const char*>(&value), 4}; }

/// Exact, since readers compare these bounds with the data.
std::string jsonTriple(const Eigen::Vector3f& v) {
  return std::format("[{},{},{}]", double{v.x()}, double{v.y()}, double{v.z()});
}

}  // namespace

std::string encodePly(const Mesh& mesh) {
  const bool hasPressure = mesh.pressureKpa.size() > 0;
  std::string bytes = std::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
      "property float nx\nproperty float ny\nproperty float nz\n{}"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      mesh.vertices.cols(), hasPressure ? "property float pressure_kpa\n" : "", mesh.faces.cols());
  for (Eigen::Index v = 0; v < mesh.vertices.cols(); ++v) {
    bytes.append(bytesOf(mesh.vertices.col(v))).append(bytesOf(mesh.normals.col(v)));
    if (hasPressure) bytes.append(bytesOf(mesh.pressureKpa.segment<1>(v)));
  }
  for (const auto& face : mesh.faces.colwise()) bytes.append(1, 3).append(bytesOf(face));
  return bytes;
}

std::string encodeObj(const Mesh& mesh) {
  std::string text;
  const auto out = std::back_inserter(text);
  for (const auto& v : mesh.vertices.colwise()) std::format_to(out, "v {:.6f} {:.6f} {:.6f}\n", v.x(), v.y(), v.z());
  for (const auto& f : mesh.faces.colwise()) std::format_to(out, "f {} {} {}\n", f[0] + 1, f[1] + 1, f[2] + 1);
  return text;
}

std::string encodeGlb(const Mesh& mesh) {
  const std::size_t vectorBytes = bytesOf(mesh.vertices).size();
  const std::size_t allBytes = 2 * vectorBytes + bytesOf(mesh.faces).size();
  std::string json = std::format(
      R"({{"asset":{{"version":"2.0","generator":"Repose"}},"scene":0,"scenes":[{{"nodes":[0]}}],)"
      R"("nodes":[{{"name":"body","mesh":0}}],)"
      R"("meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"NORMAL":1}},"indices":2,"material":0}}]}}],)"
      R"("materials":[{{"pbrMetallicRoughness":{{"baseColorFactor":[0.7,0.7,0.7,1],"metallicFactor":0}}}}],)"
      R"("accessors":[{{"bufferView":0,"componentType":5126,"count":{0},"type":"VEC3","min":{1},"max":{2}}},)"
      R"({{"bufferView":1,"componentType":5126,"count":{0},"type":"VEC3"}},)"
      R"({{"bufferView":2,"componentType":5125,"count":{3},"type":"SCALAR"}}],)"
      R"("bufferViews":[{{"buffer":0,"byteLength":{4},"target":34962}},)"
      R"({{"buffer":0,"byteOffset":{4},"byteLength":{4},"target":34962}},)"
      R"({{"buffer":0,"byteOffset":{5},"byteLength":{6},"target":34963}}],"buffers":[{{"byteLength":{7}}}]}})",
      mesh.vertices.cols(), jsonTriple(mesh.vertices.rowwise().minCoeff()),
      jsonTriple(mesh.vertices.rowwise().maxCoeff()), mesh.faces.size(), vectorBytes, 2 * vectorBytes,
      bytesOf(mesh.faces).size(), allBytes);
  json.append((4 - json.size() % 4) % 4, ' ');
  std::string bytes = "glTF" + fourBytes(2) + fourBytes(28 + json.size() + allBytes) + fourBytes(json.size()) + "JSON" +
                      json + fourBytes(allBytes) + "BIN" + '\0';
  bytes.append(bytesOf(mesh.vertices)).append(bytesOf(mesh.normals)).append(bytesOf(mesh.faces));
  return bytes;
}

std::string encodeVtp(const Mesh& mesh) {
  Eigen::VectorXi faceEnds(mesh.faces.cols());
  for (int f = 0; f < faceEnds.size(); ++f) faceEnds[f] = 3 * (f + 1);
  std::string data;
  const auto dataArray = [&](std::string_view name, std::string_view type, int components, std::string_view bytes) {
    const std::size_t offset = data.size();
    data.append(fourBytes(bytes.size())).append(bytes);
    return std::format(R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)",
                       name, type, components, offset);
  };
  std::string text = std::format(
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"LittleEndian\" "
      "header_type=\"UInt32\">\n<PolyData>\n<Piece NumberOfPoints=\"{}\" NumberOfPolys=\"{}\">\n",
      mesh.vertices.cols(), mesh.faces.cols());
  const bool hasPressure = mesh.pressureKpa.size() > 0;
  text += std::format(R"(<PointData Normals="Normals"{}>)", hasPressure ? R"( Scalars="pressure_kpa")" : "");
  text += dataArray("Normals", "Float32", 3, bytesOf(mesh.normals));
  if (hasPressure) text += dataArray("pressure_kpa", "Float32", 1, bytesOf(mesh.pressureKpa));
  text += "</PointData>\n<Points>" + dataArray("Points", "Float32", 3, bytesOf(mesh.vertices));
  text += "</Points>\n<Polys>" + dataArray("connectivity", "Int32", 1, bytesOf(mesh.faces));
  text += dataArray("offsets", "Int32", 1, bytesOf(faceEnds));
  return text + "</Polys>\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_" + data +
         "\n</AppendedData>\n</VTKFile>\n";
}

}  // namespace repose
