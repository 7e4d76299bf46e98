#include "support/body_pressure_files.h"

#include <cmath>

#include "body/body_library.h"
#include "formats/files.h"

namespace repose::test {

std::string pickled(const Lists& lists, bool asText) {
  std::string stream = "(d";
  for (const auto& [name, arrays] : lists) {
    stream += std::format("S'{}'\n(l", name);
    for (const Array& array : arrays) {
      stream += "cnumpy.core.multiarray\n_reconstruct\n(cnumpy\nndarray\n(I0\ntS'b'\ntR(I1\n(";
      for (const std::size_t extent : array.shape()) stream += std::format("I{}\n", extent);
      stream += std::format("tcnumpy\ndtype\n(S'{}'\nI0\nI1\ntR(I3\nS'<'\nNNNI-1\nI-1\nI0\ntbI00\n",
                            array.dtype().code().substr(1));
      if (asText) {
        stream += "S'";
        for (const unsigned char byte : array.bytes()) stream += std::format("\\x{:02x}", byte);
        stream += "'\n";
      } else {
        stream += 'T' + Array::ofScalar(static_cast<std::uint32_t>(array.bytes().size())).bytes() + array.bytes();
      }
      stream += "tba";
    }
    stream += 's';
  }
  return stream + '.';
}

JointVectors storedJoints() {
  const JointVectors rest = builtInBody(Sex::Female)->meanJoints;
  return rest.colwise() + (Eigen::Vector3d(0.598, 1.221, 0.175) - rest.col(joint::Pelvis));
}

Array flat(const Eigen::MatrixXd& values) {
  return Array::of({static_cast<std::size_t>(values.size())}, values.data());
}
Array depthOf(int millimetres) { return Array::ofMatrix(Image<std::int16_t>::Constant(128, 54, millimetres)); }

void writePair(const std::filesystem::path& folder, const std::string& stem) {
  Image<std::int8_t> mat = Image<std::int8_t>::Zero(64, 27);
  mat(31, 11) = 77;
  const auto twice = [](const Array& array) { return std::vector{array, array}; };
  writeFile(folder / "synth" / (stem + ".p"),
            pickled({{"images", {Array::of({1728}, mat.data()), flat(Eigen::VectorXd::Constant(1728, NAN))}},
                     {"markers_xyz_m", {flat(storedJoints()), flat(NAN * storedJoints())}},
                     {"joint_angles", twice(flat(JointVectors::Zero()))},
                     {"body_shape", twice(flat(Eigen::VectorXd::Zero(10)))},
                     {"body_height", {Array::ofScalar(1.65), Array::ofScalar(NAN)}},
                     {"body_volume", twice(Array::ofScalar(0.06))}},
                    true));
  writeFile(folder / "synth_depth" / (stem + "_depthims.p"),
            pickled({{"overhead_depthcam", {depthOf(1900), depthOf(1901)}},
                     {"overhead_depthcam_noblanket", {depthOf(2000), depthOf(2001)}}},
                    false));
}

}  // namespace repose::test
