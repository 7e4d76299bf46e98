#include "body/model_file.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <utility>

#include "body/beta_net.h"
#include "body/model_cache.h"
#include "formats/files.h"
#include "formats/npz.h"
#include "formats/pickle.h"

namespace repose {
namespace {

constexpr std::array<std::string_view, 3> kSexNames = {"female", "male", "neutral"};
constexpr std::size_t kAdultBetas = 10;
constexpr std::size_t kInfantBetas = 20;
constexpr std::size_t kPoseFeatures = PoseFeatures::RowsAtCompileTime;
constexpr std::size_t kAny = 0;

/// Each key, then its names in older files.
const std::map<std::string, ArrayNames> kOlderNames = {
    {"v_template", {"default_v", "template_v"}}, {"J_regressor", {"joint_regressor"}}, {"posedirs", {"blendshapes"}}};

const Array* findArray(const NamedArrays& arrays, const std::string& name) {
  if (arrays.contains(name)) return &arrays.at(name);
  if (!kOlderNames.contains(name)) return nullptr;
  for (const std::string& older : kOlderNames.at(name)) {
    if (arrays.contains(older)) return &arrays.at(older);
  }
  return nullptr;
}

const Array& shaped(const NamedArrays& arrays, const std::string& name, const Shape& expected) {
  const Array* array = findArray(arrays, name);
  if (array == nullptr) throw Error("it is not a SMPL or SMIL model: it has no '{}'", name);
  const auto fits = [](std::size_t extent, std::size_t wanted) {
    return wanted == kAny ? extent > 0 : extent == wanted;
  };
  if (!std::ranges::equal(array->shape(), expected, fits)) {
    throw Error("it is damaged: '{}' is {}, which does not match the rest", name, shapeText(array->shape()));
  }
  return *array;
}

/// The last axis becomes the rows, and all the others the columns: the values stay as they lie.
Eigen::MatrixXf floats(const NamedArrays& arrays, const std::string& name, const Shape& expected) {
  const Array& array = shaped(arrays, name, expected);
  const std::vector<float> values = array.values<float>();
  const std::size_t rows = array.shape().back();
  // Adding zero turns -0 into 0, as storing a matrix sparsely does, so that the fingerprint is the same.
  Eigen::MatrixXf matrix = Eigen::MatrixXf::Map(values.data(), rows, values.size() / rows).array() + 0.0F;
  if (!matrix.allFinite()) throw Error("it is damaged: '{}' holds values that are not numbers", name);
  return matrix;
}

void requireSmplSkeleton(const NamedArrays& arrays) {
  const Array tree = shaped(arrays, "kintree_table", {2, kAny});
  const std::size_t joints = tree.shape()[1];
  if (joints != kJointCount) {
    const char* model = joints == 52 ? "SMPL-H" : joints == 55 ? "SMPL-X" : joints == 16 ? "MANO" : "another model";
    throw Error("it is {}, with {} joints; Repose needs SMPL or SMIL, with {}", model, joints, kJointCount);
  }
  const auto parents = tree.values<double>();
  if (!std::equal(kJointParent.begin() + 1, kJointParent.end(), parents.begin() + 1)) {
    throw Error("its 'kintree_table' is not SMPL's skeleton");
  }
}

void requireUnitSums(const Eigen::MatrixXf& columns, std::string_view name) {
  if ((columns.colwise().sum().array() - 1).abs().maxCoeff() > 0.02F) {
    throw Error("it is damaged: the rows of '{}' do not sum to 1", name);
  }
}

void requireHumanSize(const BodyModel& model) {
  const BodySize size = measureBody(model, Betas::Zero(model.betaCount()));
  if (size.heightM < 0.3 || size.heightM > 2.5 || size.massKg < 0.5 || size.massKg > 300) {
    throw Error("it is damaged or not in metres: its mean body is {:.2f} m tall and weighs {:.1f} kg", size.heightM,
                size.massKg);
  }
}

/// Of numbers as read, never as computed, whose last bits could differ between processors.
std::string fingerprintOf(const BodyModel& model, const Eigen::MatrixXf& regressor) {
  XXH64_hash_t hash = 0;
  [&](const auto&... parts) {
    ((hash = XXH3_64bits_withSeed(parts.data(), parts.size() * sizeof *parts.data(), hash)), ...);
  }(model.meanVertices, model.faces, model.shapeOffsets, model.poseOffsets, model.skinWeights, regressor);
  return std::format("{:016x}", hash);
}

Sex statedSex(const NamedArrays& arrays, const std::filesystem::path& file) {
  std::optional<Sex> inside;
  for (const char* key : {"pose_training_info/gender", "gender"}) {
    const Array* array = findArray(arrays, key);
    if (array != nullptr && array->dtype().isText()) inside = sexFromName(array->text());
  }
  const std::optional<Sex> named = sexInFileName(file);
  if (named && inside && named != inside && named != Sex::Neutral && inside != Sex::Neutral) {
    throw Error("its name says {} but its contents say {}", sexName(*named), sexName(*inside));
  }
  if (!named && !inside) {
    throw Error("neither its name nor its contents state its sex; name it SMPL_FEMALE, SMPL_MALE or SMPL_NEUTRAL");
  }
  return named ? *named : *inside;
}

NamedArrays readModelArrays(const std::filesystem::path& file) {
  const std::string bytes = readFile(file);
  const auto decode = bytes.starts_with("PK") ? decodeNpz : decodePickle;
  try {
    return decode(bytes, modelArrayNames());
  } catch (const Error&) {
    // Users' conversions keep all sorts of objects under the optional keys.
    return decode(bytes, {"v_template", "shapedirs", "posedirs", "weights", "J_regressor", "kintree_table", "f"});
  }
}

BodyModel decodeModel(const std::filesystem::path& file) {
  const NamedArrays arrays = readModelArrays(file);
  if (arrays.contains("model_type") && arrays.at("model_type") == Array::ofText(kBuiltInModelType)) {
    throw Error("it is from one of Repose's built-in bodies, which need no folder of models");
  }
  BodyModel model = modelFromArrays(arrays);
  if (model.poseOffsets.size() == 0) throw Error("it is not a SMPL or SMIL model: it has no 'posedirs'");
  model.family = isInfant(model) ? ModelFamily::Smil : ModelFamily::Smpl;
  model.sex = isInfant(model) ? Sex::Neutral : statedSex(arrays, file);
  model.name = isInfant(model) ? "SMIL" : std::format("SMPL {}", sexName(model.sex));
  return model;
}

}  // namespace

std::string_view sexName(Sex sex) { return kSexNames[static_cast<int>(sex)]; }

std::optional<Sex> sexFromName(std::string_view name) {
  const std::string lower = lowerCase(std::string(name));
  for (const Sex sex : {Sex::Female, Sex::Male, Sex::Neutral}) {
    if (lower == sexName(sex) || lower == sexName(sex).substr(0, 1)) return sex;
  }
  return std::nullopt;
}

const ArrayNames& modelArrayNames() {
  static const ArrayNames kNames = [] {
    ArrayNames names = {"shapedirs", "weights", "kintree_table", "f", "gender", "pose_training_info/gender",
                        "model_type"};
    for (const auto& [name, older] : kOlderNames) {
      names.push_back(name);
      names.append_range(older);
    }
    return names;
  }();
  return kNames;
}

BodyModel modelFromArrays(const NamedArrays& arrays) {
  requireSmplSkeleton(arrays);
  BodyModel model;
  model.meanVertices = floats(arrays, "v_template", {kAny, 3});
  const std::size_t vertices = model.vertexCount();

  const Eigen::MatrixXf components = floats(arrays, "shapedirs", {vertices, 3, kAny});
  const std::size_t betas = std::min<std::size_t>(components.rows(), isInfant(model) ? kInfantBetas : kAdultBetas);
  model.shapeOffsets = components.topRows(betas).transpose();
  if (findArray(arrays, "posedirs") != nullptr) {
    model.poseOffsets = floats(arrays, "posedirs", {vertices, 3, kPoseFeatures});
  }
  const Eigen::MatrixXf weights = floats(arrays, "weights", {vertices, kJointCount});
  requireUnitSums(weights, "weights");
  model.skinWeights = weights;

  model.faces = shaped(arrays, "f", {kAny, 3}).matrix<int>().transpose();
  if (model.faces.minCoeff() < 0 || model.faces.maxCoeff() >= model.vertexCount()) {
    throw Error("it is damaged: 'f' names vertices that it does not have");
  }

  const Eigen::MatrixXf regressor = floats(arrays, "J_regressor", {kJointCount, vertices});
  requireUnitSums(regressor, "J_regressor");
  model.meanJoints.setZero();
  model.jointShapeOffsets.setZero(Eigen::NoChange, betas);
  for (int j = 0; j < kJointCount; ++j) {
    for (int v = 0; v < model.vertexCount(); ++v) {
      const double share = regressor(v, j);
      if (share == 0) continue;
      model.meanJoints.col(j) += share * model.meanVertices.col(v).cast<double>();
      model.jointShapeOffsets.middleRows<3>(3 * j) += share * model.shapeOffsets.middleRows<3>(3 * v).cast<double>();
    }
  }
  requireHumanSize(model);
  model.fingerprint = fingerprintOf(model, regressor);
  return model;
}

bool isInfant(const BodyModel& model) {
  return model.meanVertices.row(1).maxCoeff() - model.meanVertices.row(1).minCoeff() < 1;
}

std::vector<std::filesystem::path> modelFilesBelow(const std::filesystem::path& path) {
  std::vector<std::filesystem::path> files;
  const auto consider = [&](const std::filesystem::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    if (extension == ".pkl" || extension == ".npz") files.push_back(file);
  };
  if (!std::filesystem::is_directory(path)) consider(path);
  for (const std::filesystem::path& folder : foldersBelow(path, 5)) std::ranges::for_each(listFolder(folder), consider);
  return files;
}

std::optional<Sex> sexInFileName(const std::filesystem::path& file) {
  std::optional<Sex> found;
  std::string word;
  for (const char letter : lowerCase(file.stem().string()) + '.') {
    if (letter >= 'a' && letter <= 'z') {
      word += letter;
    } else if (const auto sex = sexFromName(std::exchange(word, "")); sex) {
      if (found && found != sex) return std::nullopt;
      found = sex;
    }
  }
  const std::string folder = file.parent_path().filename().string();
  return found || folder.size() < 2 ? found : sexFromName(folder);
}

BodyModel loadBodyModel(const std::filesystem::path& file) {
  const ModelCache cache(file);
  if (std::optional<BodyModel> cached = cache.load()) return std::move(*cached);
  BodyModel model = namingFile(file, [&] { return decodeModel(file); });
  cache.store(model);
  return model;
}

}  // namespace repose
