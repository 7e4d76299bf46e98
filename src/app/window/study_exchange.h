#pragma once

#include <QCoreApplication>
#include <filesystem>
#include <optional>

#include "study/records.h"

class QWidget;

namespace repose {

class Study;

/// The dialogs that bring other people's work into a study.
class StudyExchange {
  Q_DECLARE_TR_FUNCTIONS(StudyExchange)

 public:
  struct Merged {
    std::filesystem::path file;
    std::optional<Track> firstInConflict;
  };

  /// Returns whether the study may have changed.
  static bool importFits(Study& study, QWidget* parent);
  /// Joins `study` and others into a new file, and lists their conflicts.
  static std::optional<Merged> merge(Study& study, QWidget* parent);
};

}  // namespace repose
