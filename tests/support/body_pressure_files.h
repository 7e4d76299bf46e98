#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "body/skeleton.h"
#include "formats/array.h"

// Small files in BodyPressureSD's layout.
namespace repose::test {

using Lists = std::map<std::string, std::vector<Array>>;

/// As Python 2 pickles a dict of lists of NumPy arrays: as text, or with binary strings.
[[nodiscard]] std::string pickled(const Lists& lists, bool asText);
/// A woman on her back with her head toward +y, and her pelvis at (0.3, 0.9, 0.1) of the authors' bed frame.
[[nodiscard]] JointVectors storedJoints();
[[nodiscard]] Array flat(const Eigen::MatrixXd& values);
[[nodiscard]] Array depthOf(int millimetres);
/// Two samples, of which the second is NaN.
void writePair(const std::filesystem::path& folder, const std::string& stem);

}  // namespace repose::test
