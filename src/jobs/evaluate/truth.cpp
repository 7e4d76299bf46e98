#include "jobs/evaluate/truth.h"

#include <algorithm>
#include <utility>

#include "body/model_file.h"
#include "formats/files.h"
#include "formats/npz.h"
#include "jobs/simulate/set_folder.h"

namespace repose {
namespace {

namespace fs = std::filesystem;

/// The set whose truth lies at, in or up to `levels` folders above `path`.
std::optional<fs::path> setNear(fs::path path, int levels) {
  for (int level = 0; level <= levels; ++level, path = path.parent_path()) {
    if (!peopleIn(path, SetFormat::Slp).empty()) return path;
  }
  return std::nullopt;
}

/// Pose n is row n − 1. With `columns` at 0, a row is an image of whatever size it has.
Image<double> rowOf(const NamedArrays& person, std::string_view key, int pose, std::size_t columns) {
  const Array& array = requiredArray(person, key);
  const Shape& shape = array.shape();
  if (shape.size() < 2 || array.size() == 0 || std::cmp_less(shape.front(), pose))
    throw Error("'{}' has no row for it", key);
  const std::size_t count = array.size() / shape.front();
  if (columns == 0) columns = shape.back();
  const std::size_t bytes = count * array.dtype().bytes;
  const Array row(array.dtype().code(), {count / columns, columns}, array.bytes().substr((pose - 1) * bytes, bytes));
  Image<double> values = row.matrix<double>();
  if (!values.allFinite()) throw Error("'{}' holds NaN or infinite values", key);
  return values;
}

TruePose poseIn(const fs::path& file, const NamedArrays& person, int pose) {
  if (!std::ranges::contains(requiredArray(person, "numbers").values<int>(), pose)) throw Error("it has no such pose");
  const auto points = [&](std::string_view key, Eigen::Index count) -> Eigen::Matrix3Xd {
    const Image<double> values = rowOf(person, key, pose, 3);
    if (values.rows() != count) throw Error("'{}' has {} values for each pose, not {}", key, values.size(), 3 * count);
    return values.transpose();
  };
  const auto sex = sexFromName(requiredArray(person, "gender").text());
  if (!sex) throw Error("its gender is not female, male or neutral");
  const std::vector<double> betas = requiredArray(person, "betas").values<double>();
  TruePose truth{file,
                 {*sex,
                  Betas::Map(betas.data(), std::ssize(betas)),
                  {points("poses", kJointCount), points("transl", 1)},
                  JointVectors(points("joints", kJointCount))},
                 Image<float>(rowOf(person, "pressure_kpa", pose, 0).cast<float>())};
  if (const auto grid = person.find("mat_projection"); grid != person.end()) {
    if (grid->second.shape() != Shape{3, 3}) throw Error("'mat_projection' is not 3×3");
    truth.matProjection = Projection::orthographic(grid->second.matrix<double>().matrix());
  }
  return truth;
}

}  // namespace

Truth::Truth(const std::optional<fs::path>& folder, const Dataset& dataset) {
  if (!folder) {
    // The dataset may have been opened at one of its subjects.
    const auto set = setNear(dataset.root(), 2);
    if (!set) throw FileError(dataset.root(), "it has no truth folder. Name the folder of SLP-3Dfits with --truth");
    folder_ = *set;
    return;
  }
  folder_ = absolutePath(*folder);
  if (const auto set = setNear(folder_, folder_.filename() == "truth" ? 1 : 0)) {
    folder_ = *set;
    return;
  }
  for (const auto& [id, file] : findSlpFits(folder_)) fits_[id] = file;
  if (fits_.empty()) throw FileError(*folder, "there are neither fits (pNNN/sNN.pkl) nor a truth/pNNN.npz here");
}

TruePose Truth::of(const PoseId& pose) {
  if (!isSimulated()) {
    if (!fits_.contains(pose)) throw FileError(folder_, "it has no fit of this pose");
    return {fits_.at(pose), readSlpFit(fits_.at(pose))};
  }
  const fs::path file = folder_ / personFile(SetFormat::Slp, pose.subject.number);
  if (file != personFile_) {
    person_ =
        readNpz(file, {"numbers", "gender", "betas", "poses", "transl", "joints", "pressure_kpa", "mat_projection"});
    personFile_ = file;
  }
  return namingFile(file, [&] { return poseIn(file, person_, pose.number); });
}

}  // namespace repose
