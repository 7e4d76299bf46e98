#pragma once

#include <QMainWindow>
#include <filesystem>
#include <memory>
#include <optional>

namespace repose {

class ReviewWorkspace;
class Study;

/// Shows the first screen or one study, and has the commands that lead from one to another.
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

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void addFileMenu();
  void addHelpMenu();
  [[nodiscard]] bool openStudyFile(const std::optional<std::filesystem::path>& file,
                                   const std::filesystem::path& models);
  /// Whether the open study, if any, may be closed.
  [[nodiscard]] bool mayLeave() const;
  void showStudy(const std::shared_ptr<Study>& study);
  void showStartPage();
  void showPage(QWidget* page);
  void chooseModels();
  void importFits();
  void merge();
  void exportFits();
  void refresh();

  QList<QAction*> beginnings_;
  QList<QAction*> needingStudy_;
  QAction* import_ = nullptr;
  QAction* export_ = nullptr;
  QMenu* help_ = nullptr;
};

}  // namespace repose
