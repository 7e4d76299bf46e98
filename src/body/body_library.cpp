#include "body/body_library.h"

#include <algorithm>
#include <expected>
#include <map>
#include <mutex>

#include "body/built_in_arrays.h"
#include "body/model_file.h"
#include "formats/files.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

using SharedModel = std::shared_ptr<const BodyModel>;

SharedModel makeBuiltIn(BuiltInBody body) {
  BodyModel model = modelFromArrays(builtInArrays(body));
  model.name = std::format("Repose {}", builtInName(body));
  model.sex = sexFromName(builtInName(body)).value_or(Sex::Neutral);
  return std::make_shared<const BodyModel>(std::move(model));
}

}  // namespace

SharedModel builtInBody(BuiltInBody body) {
  static std::mutex mutex;
  static std::map<BuiltInBody, SharedModel> made;
  const std::scoped_lock lock(mutex);
  SharedModel& model = made[body];
  if (!model) model = makeBuiltIn(body);
  return model;
}

SharedModel builtInBody(Sex adult) { return builtInBody(builtInAdult(adult)); }

struct BodyLibrary::State {
  struct Slot {
    std::once_flag once;
    std::expected<SharedModel, std::string> model;
  };

  fs::path folder;
  std::vector<fs::path> files;
  std::vector<Slot> loaded;

  const std::expected<SharedModel, std::string>& load(std::size_t index) {
    Slot& slot = loaded[index];
    std::call_once(slot.once, [&] {
      try {
        slot.model = std::make_shared<const BodyModel>(loadBodyModel(files[index]));
      } catch (const Error& error) {
        slot.model = std::unexpected(error.what());
      }
    });
    return slot.model;
  }

  /// Names only order the search, so that large files which cannot be the answer stay unread.
  SharedModel find(ModelFamily family, Sex sex, std::string_view wanted) {
    constexpr int kRefusalsShown = 6;
    std::vector<std::pair<int, std::size_t>> order;
    for (std::size_t i = 0; i < files.size(); ++i) {
      const std::string name = lowerCase(files[i].filename().string());
      const std::optional<Sex> named = sexInFileName(files[i]);
      const bool namedInfant = name.contains("smil") || name.contains("infant");
      if (family == ModelFamily::Smpl && named && named != sex) continue;
      const bool likely = family == ModelFamily::Smil ? namedInfant : named && !namedInfant;
      order.emplace_back(likely ? 0 : 1, i);
    }
    std::ranges::sort(order);
    std::string refusals;
    int refused = 0;
    for (const auto& [rank, index] : order) {
      const auto& model = load(index);
      if (model && (*model)->family == family && (*model)->sex == sex) return *model;
      if (!model && ++refused <= kRefusalsShown) refusals += "\n  " + model.error();
    }
    if (refused > kRefusalsShown) refusals += std::format("\n  and {} more files", refused - kRefusalsShown);
    throw FileError(folder, "has no usable {}{}", wanted, refusals);
  }
};

BodyLibrary::BodyLibrary() : state_(std::make_shared<State>()) {}

BodyLibrary::BodyLibrary(const fs::path& models) : BodyLibrary() {
  if (models.empty()) return;
  state_->folder = absolutePath(models);
  if (!fs::exists(folder())) throw FileError(models, "there is no such file or folder");
  state_->files = modelFilesBelow(folder());
  if (files().empty()) throw FileError(models, "holds no SMPL or SMIL model (.pkl or .npz); unpack the download first");
  state_->loaded = std::vector<State::Slot>(state_->files.size());
}

const fs::path& BodyLibrary::folder() const { return state_->folder; }

const std::vector<fs::path>& BodyLibrary::files() const { return state_->files; }

SharedModel BodyLibrary::adult(Sex sex) const {
  if (folder().empty()) return builtInBody(sex);
  const char* why = sex == Sex::Neutral ? ", which a person of unknown sex needs; add it or state the sex" : "";
  return state_->find(ModelFamily::Smpl, sex, std::format("{} SMPL model{}", sexName(sex), why));
}

SharedModel BodyLibrary::infant() const {
  if (folder().empty()) return builtInBody(BuiltInBody::Infant);
  return state_->find(ModelFamily::Smil, Sex::Neutral, "SMIL model");
}

SharedModel BodyLibrary::withFingerprint(std::string_view fingerprint) const {
  for (std::size_t i = 0; i < files().size(); ++i) {
    const auto& model = state_->load(i);
    if (model && (*model)->fingerprint == fingerprint) return *model;
  }
  for (const BuiltInBody body : {BuiltInBody::Female, BuiltInBody::Male, BuiltInBody::Neutral, BuiltInBody::Infant}) {
    if (SharedModel model = builtInBody(body); model->fingerprint == fingerprint) return model;
  }
  return nullptr;
}

}  // namespace repose
