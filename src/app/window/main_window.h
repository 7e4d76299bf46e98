#pragma once

#include <QMainWindow>
#include <filesystem>
#include <memory>
#include <optional>

namespace repose {

class GenerateWorkspace;
class ReviewWorkspace;
class Study;
class Workspace;
class WorkspaceTabs;

/// Holds the workspaces, and has the commands that open and close their study. Review is the first screen until then.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();

  /// A dataset or a study. What goes wrong is told to the user, and what was open stays open. `models`, unless empty,
  /// is the folder of the study's SMPL.
  void open(const std::filesystem::path& path, const std::filesystem::path& models = {});
  /// Starts fitting it too.
  void openDemo();
  /// Null on the first screen.
  [[nodiscard]] ReviewWorkspace* workspace() const;
  /// Null until it is first shown.
  [[nodiscard]] GenerateWorkspace* generateWorkspace() const;

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void addFileMenu();
  void addWorkspaces();
  void addHelpMenu();
  void prepareGenerate();
  [[nodiscard]] bool openStudyFile(const std::optional<std::filesystem::path>& file,
                                   const std::filesystem::path& models);
  /// Whether the open study, if any, may be closed.
  [[nodiscard]] bool mayLeave() const;
  void showStudy(const std::shared_ptr<Study>& study);
  void showStartPage();
  void showPage(Workspace* page);
  void chooseModels();
  void chooseBed();
  void importFits();
  void merge();
  void exportFits();
  void refresh();

  QList<QAction*> beginnings_;
  QList<QAction*> needingStudy_;
  QAction* bed_ = nullptr;
  QAction* import_ = nullptr;
  QAction* export_ = nullptr;
  WorkspaceTabs* tabs_ = nullptr;
  int reviewTab_ = 0;
  int generateTab_ = 0;
};

}  // namespace repose
