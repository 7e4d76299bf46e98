#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "fitting/fitter.h"
#include "study/study.h"

namespace repose {

/// The body models of a study and a fitter for each, loaded when first asked for. Safe to use from several threads.
class StudyBodies {
 public:
  /// With no folder, the built-in bodies. For a study, pass Study::modelsFolder().
  explicit StudyBodies(std::optional<std::filesystem::path> modelsFolder);
  ~StudyBodies();

  /// Throws Error if the folder holds no model files.
  void requireFolder() const;
  /// The very model that `stamp` names. Throws Error, which says what to do, if it is not at hand: parameters mean
  /// nothing on another model.
  [[nodiscard]] std::shared_ptr<const BodyModel> model(const ModelStamp& stamp) const;
  /// The model for a person. Throws Error if there is none; an unknown sex needs a neutral model.
  [[nodiscard]] std::shared_ptr<const BodyModel> modelFor(std::optional<Sex> sex) const;
  /// It lives as long as this object.
  [[nodiscard]] const Fitter& fitter(const std::shared_ptr<const BodyModel>& model) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Whether results on both models may lie in one study: they are of one family, and the same if of one sex.
[[nodiscard]] bool canShareStudy(const ModelStamp& a, const ModelStamp& b);
/// Throws Error unless `model` can share `study` with all that it holds.
void requireSameModels(const Study& study, const ModelStamp& model);

}  // namespace repose
