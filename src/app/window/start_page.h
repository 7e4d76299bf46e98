#pragma once

#include <filesystem>

#include "app/window/workspace.h"

class QAction;

namespace repose {

/// The first screen: the ways to begin, and the recent studies.
class StartPage : public Workspace {
  Q_OBJECT

 public:
  /// Each of `choices` becomes a large button, described by its status tip.
  explicit StartPage(const QList<QAction*>& choices, QWidget* parent = nullptr);

 signals:
  void studyChosen(const std::filesystem::path& file);

 private:
  QWidget* makeRecentList();
};

}  // namespace repose
