#include "inference/published/stage_files.h"

#include <algorithm>
#include <utility>

#include "body/body_library.h"
#include "formats/files.h"
#include "inference/weights.h"

namespace repose::published {
namespace {

namespace fs = std::filesystem;

Stage stageOf(const networks::Blocks& weights) {
  const auto channels = [&](std::string_view stem) {
    const auto found = weights.find(stem);
    return found != weights.end() && found->second.shape.size() == 4 ? found->second.shape[1] : 0;
  };
  if (const auto count = channels("resnet.conv1.weight")) return count == 1 ? Stage::BpwMod1 : Stage::BpwMod2;
  if (const auto count = channels("resnetunet.layer0.0.weight")) return count == 1 ? Stage::BpbMod1 : Stage::BpbMod2;
  if (weights.contains("CNN_pack_3x3.0.weight")) return Stage::Cal;
  if (weights.contains("FC_pack_64.0.weight")) return Stage::BetaNet;
  throw Error("its tensors, such as {:.60}, are those of no stage of BPWnet or BPBnet", weights.begin()->first);
}

/// A training's folder also holds its checkpoint and its examples.
bool mayHoldWeights(const fs::path& file) {
  const std::string name = file.filename();
  return (name.ends_with(".pt") || name.ends_with(".pth")) && name != networks::kCheckpointFile &&
         name != networks::kConstantsFile && !name.starts_with(networks::kPartPrefix);
}

std::vector<fs::path> foldersToSearch(const fs::path& path) {
  if (fs::is_directory(path)) return foldersBelow(path, 3);
  if (path.filename() == networks::kWeightsFile) return foldersBelow(path.parent_path().parent_path(), 1);
  return {path.parent_path()};
}

}  // namespace

std::string_view nameOf(Stage stage) { return networks::published::kStageNames[std::to_underlying(stage)]; }

TrainingBodies::TrainingBodies(const networks::Blocks& weights) {
  const auto record = weights.find(networks::published::kTrainedOn);
  if (record == weights.end()) return;
  fingerprints_.emplace();
  for (const float code : record->second.values)
    *fingerprints_ += code > 0 && code < 128 ? static_cast<char>(code) : '?';
}

std::string TrainingBodies::recordOf(const BodyModel& model) {
  if (model.family != ModelFamily::BuiltIn) return model.fingerprint + ' ';
  std::string record;
  for (const Sex sex : {Sex::Female, Sex::Male, Sex::Neutral}) record += builtInBody(sex)->fingerprint + ' ';
  return record;
}

bool TrainingBodies::areBuiltIn() const {
  return fingerprints_ && fingerprints_->contains(builtInBody(Sex::Female)->fingerprint);
}

void TrainingBodies::require(const BodyModel& model) const {
  if (fingerprints_) {
    if (fingerprints_->contains(model.fingerprint)) return;
    throw Error("it was trained on {}, and its parameters mean nothing on \"{}\". Use the same models as in training",
                areBuiltIn() ? "the built-in bodies" : "other bodies", model.name);
  }
  if (model.family != ModelFamily::Smpl) {
    throw Error(
        "the authors' weights give SMPL's parameters, which mean nothing on \"{}\". Give the folder of your SMPL "
        "download with --models",
        model.name);
  }
  if (model.sex == Sex::Neutral) throw Error("the authors' weights need to know whether the person is female or male");
}

StageFiles::StageFiles(const fs::path& path) : path_(absolutePath(path)) {
  const auto add = [&](const fs::path& file) {
    networks::Blocks weights = readWeights(file);
    const Stage stage = namingFile(file, [&] { return stageOf(weights); });
    if (stage != named_) found_[stage].push_back({file, std::move(weights)});
    return stage;
  };
  if (!fs::is_directory(path_)) named_ = add(path_);
  for (const fs::path& folder : foldersToSearch(path_)) {
    for (const fs::path& file : listFolder(folder)) {
      if (file == path_ || !mayHoldWeights(file)) continue;
      try {
        add(file);
      } catch (const Error& error) {
        problems_ += std::format("\n{}", error.what());
      }
    }
  }
}

bool StageFiles::holdBpbnet() const {
  const auto stagesOf = [&](Stage first, Stage second) {
    return named_ == first || named_ == second ? 3 : found_.count(first) + found_.count(second);
  };
  const std::size_t ofBpwnet = named_ == Stage::Cal ? 3 : stagesOf(Stage::BpwMod1, Stage::BpwMod2);
  const std::size_t ofBpbnet = stagesOf(Stage::BpbMod1, Stage::BpbMod2);
  if (ofBpwnet == 2 && ofBpbnet == 2) {
    throw FileError(path_, "it holds both BPWnet and BPBnet. Name the file of one of their stages");
  }
  return ofBpbnet > ofBpwnet;
}

const StageFile& StageFiles::operator[](Stage stage) const {
  const auto found = found_.find(stage);
  if (found == found_.end()) {
    if (found_.empty() && problems_.empty()) throw FileError(path_, "it holds no weights of BedNet, BPWnet or BPBnet");
    throw FileError(path_, "the weights of the stage {} are not {} it{}{}", nameOf(stage), named_ ? "beside" : "in",
                    problems_.empty() ? "" : ". These files could not be used:", problems_);
  }
  const std::vector<StageFile>& files = found->second;
  if (files.size() > 1) {
    throw FileError(path_, "the stage {} is there twice, in {} and in {}. Move one away", nameOf(stage),
                    files[0].file.string(), files[1].file.string());
  }
  return files.front();
}

}  // namespace repose::published
