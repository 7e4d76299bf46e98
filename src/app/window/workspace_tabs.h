#pragma once

#include <QWidget>
#include <functional>
#include <vector>

class QHBoxLayout;
class QMainWindow;
class QMenu;
class QStackedWidget;
class QTabBar;

namespace repose {

class Workspace;

/// The middle of the window: a tab for each workspace, and the current one with its toolbar and menus.
class WorkspaceTabs : public QWidget {
  Q_OBJECT

 public:
  /// The workspaces' menus go before `nextMenu` in the window's menu bar.
  WorkspaceTabs(QMainWindow& window, QMenu* nextMenu);

  /// Returns the new tab's number. `prepare` runs each time before it is shown, and must leave
  /// it with a workspace.
  int addTab(const QString& title, const QString& tip, std::function<void()> prepare = [] {});
  /// Deletes the workspace that the tab had.
  void setWorkspace(int tab, Workspace* workspace);
  /// Null if it has none yet.
  [[nodiscard]] Workspace* workspace(int tab) const { return tabs_.at(tab).workspace; }
  void showTab(int tab);
  /// Asks each workspace.
  [[nodiscard]] bool mayClose() const;

 private:
  struct Tab {
    std::function<void()> prepare;
    Workspace* workspace = nullptr;
  };

  QMainWindow& window_;
  QMenu* nextMenu_;
  QTabBar* bar_;
  QHBoxLayout* top_;
  QStackedWidget* stack_;
  std::vector<Tab> tabs_;
};

}  // namespace repose
