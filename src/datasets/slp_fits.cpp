#include "datasets/slp_fits.h"

#include <algorithm>

#include "body/model_file.h"
#include "datasets/names.h"
#include "datasets/slp_layout.h"
#include "formats/files.h"
#include "formats/pickle.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

std::optional<int> personOf(const fs::path& folder) {
  const std::string name = folder.filename();
  // Numbers from 1000 on take more digits.
  const std::size_t digits = name.starts_with("p0") ? 3 : std::clamp<std::size_t>(name.size(), 4, 6) - 1;
  return numberInName(name, "p", digits, "");
}

std::string labOf(const fs::path& personFolder) {
  const fs::path file = personFolder.parent_path() / kFitsLabFile;
  if (!fs::exists(file)) return std::string(slp::kDanaLab);
  const std::string text = readFile(file);
  return text.substr(0, text.find_first_of("\r\n"));
}

/// `count` is 0 where any number of values will do.
Eigen::VectorXd finiteValues(const NamedArrays& arrays, std::string_view key, std::size_t count) {
  const std::vector<double> values = requiredArray(arrays, key).values<double>();
  if (count > 0 && values.size() != count) throw Error("'{}' has {} values, not {}", key, values.size(), count);
  Eigen::VectorXd vector = Eigen::VectorXd::Map(values.data(), std::ssize(values));
  if (!vector.allFinite()) throw Error("'{}' holds NaN or infinite values", key);
  return vector;
}

}  // namespace

std::vector<SlpFitFile> findSlpFits(const fs::path& path) {
  const fs::path top = absolutePath(path);
  const bool oneFile = fs::is_regular_file(top);
  std::vector<SlpFitFile> fits;
  for (const fs::path& folder : oneFile ? std::vector{top.parent_path()} : foldersBelow(top, 4, [](const fs::path& at) {
         return personOf(at).has_value();
       })) {
    if (!personOf(folder)) continue;
    const SubjectId subject{labOf(folder), *personOf(folder)};
    for (const fs::directory_entry& entry : listFolder(folder)) {
      const auto pose = numberInName(entry.path().filename().native(), "s", 2, ".pkl");
      if (pose && (!oneFile || entry.path() == top)) fits.push_back({{subject, *pose}, entry.path()});
    }
  }
  std::ranges::stable_sort(fits, {}, &SlpFitFile::id);
  if (const auto twice = std::ranges::adjacent_find(fits, {}, &SlpFitFile::id); twice != fits.end()) {
    throw FileError(path, "holds two fits of one pose, {} and {}; choose the folder of one set", twice[0].file.string(),
                    twice[1].file.string());
  }
  return fits;
}

SlpFit readSlpFit(const fs::path& file) {
  return namingFile(file, [&] {
    const NamedArrays arrays = readPickle(file, {"gender", "betas", "global_orient", "body_pose", "transl", "joints"});
    const std::string gender = requiredArray(arrays, "gender").text();
    if (!sexFromName(gender)) throw Error("its gender is '{:.20}', not female, male or neutral", gender);
    SlpFit fit{*sexFromName(gender), finiteValues(arrays, "betas", 0), {}, std::nullopt};
    fit.pose.rotations.col(0) = finiteValues(arrays, "global_orient", 3);
    fit.pose.rotations.rightCols<kJointCount - 1>().reshaped() = finiteValues(arrays, "body_pose", 3 * kJointCount - 3);
    fit.pose.translation = finiteValues(arrays, "transl", 3);
    if (arrays.contains("joints") && arrays.at("joints").shape() == Shape{kJointCount, 3}) {
      fit.joints = finiteValues(arrays, "joints", 3 * kJointCount).reshaped(3, kJointCount);
    }
    return fit;
  });
}

fs::path slpFitName(const PoseId& id) { return std::format("p{:03}/s{:02}.pkl", id.subject.number, id.number); }

}  // namespace repose
