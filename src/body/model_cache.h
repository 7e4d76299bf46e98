#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "body/body_model.h"

namespace repose {

/// The place in the user's cache folder for the model in one file. The cache only saves time: one that is stale,
/// damaged or unwritable is passed over in silence.
class ModelCache {
 public:
  /// Notes the file's present size and times, so make it before reading the file.
  explicit ModelCache(const std::filesystem::path& modelFile);

  [[nodiscard]] std::optional<BodyModel> load() const;
  void store(const BodyModel& model) const;

 private:
  std::filesystem::path entry_;
  std::string stamp_;
};

}  // namespace repose
