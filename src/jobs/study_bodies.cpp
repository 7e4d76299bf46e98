#include "jobs/study_bodies.h"

#include <map>
#include <mutex>

#include "body/body_library.h"

namespace repose {

struct StudyBodies::Parts {
  /// Made late, so that a study whose models are gone still opens.
  const BodyLibrary& library() {
    const std::scoped_lock guard(mutex);
    if (!madeLibrary) madeLibrary.emplace(folder.value_or(std::filesystem::path()));
    return *madeLibrary;
  }

  /// Null if the folder has no adult of that sex under a fitting name.
  std::shared_ptr<const BodyModel> usualAdult(const ModelStamp& stamp) {
    try {
      return stamp.family == ModelFamily::Smpl ? library().adult(stamp.sex) : nullptr;
    } catch (const Error&) {
      return nullptr;
    }
  }

  std::optional<std::filesystem::path> folder;
  std::mutex mutex;
  std::optional<BodyLibrary> madeLibrary;
  std::map<std::string, Fitter> fitters;
};

StudyBodies::StudyBodies(std::optional<std::filesystem::path> modelsFolder) : parts_(std::make_unique<Parts>()) {
  parts_->folder = std::move(modelsFolder);
}

StudyBodies::~StudyBodies() = default;

void StudyBodies::requireFolder() const { parts_->library(); }

std::shared_ptr<const BodyModel> StudyBodies::model(const ModelStamp& stamp) const {
  if (stamp.family == ModelFamily::BuiltIn) {
    if (auto found = BodyLibrary().withFingerprint(stamp.fingerprint)) return found;
    throw Error("This result belongs to \"{}\" of another release of Repose, and means nothing on this one's.",
                stamp.name);
  }
  std::string cause = "the study names no folder of models";
  if (parts_->folder) {
    try {
      // The file that a job took, which is therefore cached. A search would first read others, each for seconds.
      if (auto usual = parts_->usualAdult(stamp); usual && usual->fingerprint == stamp.fingerprint) return usual;
      if (auto found = parts_->library().withFingerprint(stamp.fingerprint)) return found;
      cause = std::format("it is not in {}", parts_->folder->string());
    } catch (const Error& error) {
      cause = error.what();
    }
  }
  throw Error("This result belongs to \"{}\" and means nothing on another model, but {}. Point Repose at its folder.",
              stamp.name, cause);
}

std::shared_ptr<const BodyModel> StudyBodies::modelFor(std::optional<Sex> sex) const {
  return parts_->library().adult(sex.value_or(Sex::Neutral));
}

const Fitter& StudyBodies::fitter(const std::shared_ptr<const BodyModel>& model) const {
  const std::scoped_lock guard(parts_->mutex);
  return parts_->fitters.try_emplace(model->fingerprint, model).first->second;
}

bool canShareStudy(const ModelStamp& a, const ModelStamp& b) {
  return a.family == b.family && (a.sex != b.sex || a.fingerprint == b.fingerprint);
}

void requireSameModels(const Study& study, const ModelStamp& model) {
  for (const ModelStamp& held : study.models()) {
    if (canShareStudy(held, model)) continue;
    throw FileError(study.file(),
                    "this study's results belong to \"{}\" ({:.8}) and cannot be mixed with those of \"{}\" ({:.8}). "
                    "Use the same models, or start another study",
                    held.name, held.fingerprint, model.name, model.fingerprint);
  }
}

}  // namespace repose
