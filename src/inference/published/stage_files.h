#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "body/body_model.h"
#include "networks/backend.h"
#include "networks/published/layout.h"

namespace repose::published {

using networks::published::Stage;

[[nodiscard]] std::string_view nameOf(Stage stage);

/// The bodies whose parameters a stage gives or takes.
class TrainingBodies {
 public:
  explicit TrainingBodies(const networks::Blocks& weights);
  /// What a training on `model` adds to the record in its weights.
  [[nodiscard]] static std::string recordOf(const BodyModel& model);

  [[nodiscard]] bool areBuiltIn() const;
  /// Throws Error, which says what to do, if `model` is not among them.
  void require(const BodyModel& model) const;

 private:
  std::optional<std::string> fingerprints_;  ///< The authors' weights have none, and belong to SMPL.
};

struct StageFile {
  std::filesystem::path file;
  networks::Blocks weights;
};

/// The weights that lie in a folder, or a file and those beside it, told apart by their tensors.
class StageFiles {
 public:
  /// Throws Error if there is no such path, or it is a file that holds no stage.
  explicit StageFiles(const std::filesystem::path& path);

  /// Which of the two networks is meant. Throws Error if that cannot be told.
  [[nodiscard]] bool holdBpbnet() const;
  /// Throws Error if it is missing, or is there twice and neither is the file that was named.
  [[nodiscard]] const StageFile& operator[](Stage stage) const;

 private:
  std::filesystem::path path_;
  std::optional<Stage> named_;
  std::map<Stage, std::vector<StageFile>> found_;
  std::string problems_;  ///< Why each of the other files was of no use.
};

}  // namespace repose::published
