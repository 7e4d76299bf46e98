#pragma once

#include <QCoreApplication>
#include <filesystem>
#include <memory>

#include "study/study.h"

class QWidget;

namespace repose {

/// Leads from what the user pointed at to an open study, asking on the way for whatever is missing. Its methods throw
/// Error for what cannot be opened, and give nothing if the user backs out.
class StudyOpener {
  Q_DECLARE_TR_FUNCTIONS(StudyOpener)

 public:
  explicit StudyOpener(QWidget* parent) : parent_(parent) {}

  /// `path` itself if it is a study; for a dataset, the study that the user makes or picks for it.
  [[nodiscard]] std::optional<std::filesystem::path> studyFileFor(const std::filesystem::path& path) const;
  /// Writes the demo into the user's data folder, unless it is there.
  [[nodiscard]] std::optional<std::filesystem::path> demoStudyFile() const;
  /// Read-only if it cannot be written to. `models`, unless empty, is where its body models are now.
  [[nodiscard]] std::shared_ptr<Study> open(const std::filesystem::path& file,
                                            const std::filesystem::path& models) const;
  /// Also remembers it for new studies.
  [[nodiscard]] std::optional<std::filesystem::path> chooseModels() const;

 private:
  [[nodiscard]] bool findDataset(Study& study) const;
  void findModels(const std::shared_ptr<Study>& study) const;
  [[nodiscard]] bool useModels(const std::shared_ptr<Study>& study, const std::filesystem::path& folder) const;

  QWidget* parent_;
};

}  // namespace repose
