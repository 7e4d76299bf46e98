#include "app/window/main_window.h"

#include <QApplication>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>
#include <QTimer>

#include "app/window/dialogs.h"
#include "app/window/generate_workspace.h"
#include "app/window/icons.h"
#include "app/window/menu_commands.h"
#include "app/window/preferences.h"
#include "app/window/review_menus.h"
#include "app/window/review_workspace.h"
#include "app/window/start_page.h"
#include "app/window/study_exchange.h"
#include "app/window/study_opener.h"
#include "app/window/workspace_tabs.h"
#include "jobs/bed_correction.h"
#include "widgets/bed_corners/bed_corners_dialog.h"
#include "widgets/export_dialog.h"
#include "widgets/sample_list/sample_list.h"

namespace repose {
namespace {

/// Null unless `workspace` shows a camera's recording.
const CameraRecording* recordingIn(const ReviewWorkspace* workspace) {
  return workspace ? dynamic_cast<const CameraRecording*>(&workspace->controller().dataset()) : nullptr;
}

QString droppedPath(const QDropEvent* event) {
  const QList<QUrl> urls = event->mimeData()->urls();
  return urls.size() == 1 ? urls.front().toLocalFile() : QString();
}

}  // namespace

MainWindow::MainWindow() {
  setAcceptDrops(true);
  setWindowIcon(symbolIcon(Symbol::Person));
  addFileMenu();
  addWorkspaces();
  addHelpMenu();
  statusBar()->setSizeGripEnabled(false);
  showStartPage();
  if (!restoreGeometry(QSettings().value("window/geometry").toByteArray())) {
    resize(QSize(1600, 900).boundedTo(screen()->availableSize() - QSize(0, 40)));
  }
}

void MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&File"));
  const auto begin = [&](Symbol symbol, QAction* action) {
    action->setIcon(symbolIcon(symbol));
    beginnings_ << action;
  };
  const auto openChosen = [this](const QString& path) {
    if (!path.isEmpty()) open(pathOf(path));
  };
  begin(Symbol::Play, addCommand(menu, "openDemo", tr("Open the &demo"), {tr("Ctrl+D")},
                                 tr("Two synthetic people in bed, fitted as you watch"), [this] { openDemo(); }));
  begin(Symbol::Folder,
        addCommand(menu, "openDataset", tr("&Open a dataset…"), {tr("Ctrl+O")},
                   tr("SLP as downloaded, or your own camera's depth frames"), [=, this] {
                     openChosen(QFileDialog::getExistingDirectory(this, tr("Choose the dataset's folder")));
                   }));
  begin(Symbol::File, addCommand(menu, "openStudy", tr("Open a &study…"), {tr("Ctrl+Shift+O")},
                                 tr("Go on with the fits and verdicts in a .repose file"), [=, this] {
                                   openChosen(QFileDialog::getOpenFileName(this, tr("Choose a study"), {},
                                                                           tr("Repose studies (*.repose)")));
                                 }));
  QMenu* recent = menu->addMenu(tr("&Recent studies"));
  connect(menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const RecentStudy& study : recentStudies()) {
      recent->addAction(pathText(study.file).replace("&", "&&"), this, [this, study] { open(study.file); });
    }
    recent->setEnabled(!recent->isEmpty());
  });
  begin(Symbol::Person,
        addCommand(menu, "chooseModels", tr("Choose the SMPL &folder…"), {tr("Ctrl+B")},
                   tr("Optional: fit your own SMPL in place of the built-in bodies"), [this] { chooseModels(); }));
  menu->addSeparator();
  bed_ = addCommand(menu, "correctBed", tr("Correct the &bed…"), {tr("Ctrl+K")},
                    tr("For a folder of depth frames: see where the bed was found, and move its corners"),
                    [this] { chooseBed(); });
  import_ = addCommand(menu, "import", tr("&Import SLP-3Dfits…"), {tr("Ctrl+I")},
                       tr("Add existing fits to the poses that have none"), [this] { importFits(); });
  needingStudy_ << addCommand(menu, "merge", tr("&Merge with other studies…"), {tr("Ctrl+M")},
                              tr("Join this study with other reviewers' into a new one"), [this] { merge(); });
  export_ = addCommand(menu, "export", tr("&Export…"), {tr("Ctrl+E")},
                       tr("Write the fits or inferences for other programs"), [this] { exportFits(); });
  menu->addSeparator();
  needingStudy_ << export_
                << addCommand(menu, "closeStudy", tr("&Close study"), {tr("Ctrl+W")},
                              tr("Go back to the first screen. Everything is saved already"), [this] {
                                if (mayLeave()) showStartPage();
                              });
  addCommand(menu, "quit", tr("&Quit"), {tr("Ctrl+Q")}, tr("Everything is saved already"), [this] { close(); });
}

void MainWindow::addWorkspaces() {
  QMenu* menu = menuBar()->addMenu(tr("&Workspace"));
  tabs_ = new WorkspaceTabs(*this, menu);
  setCentralWidget(tabs_);
  const QAction* review =
      addCommand(menu, "showReview", tr("&Review fits"), {tr("Ctrl+Shift+R")},
                 tr("Fit bodies to a dataset and verify each"), [this] { tabs_->showTab(reviewTab_); });
  reviewTab_ = tabs_->addTab(tr("Review"), review->toolTip());
  QAction* generate =
      addCommand(menu, "showGenerate", tr("&Generate people in bed"), {tr("Ctrl+Shift+G")},
                 tr("Simulate depth, colour and pressure with known truth"), [this] { tabs_->showTab(generateTab_); });
  generateTab_ = tabs_->addTab(tr("Generate"), generate->toolTip(), [this] { prepareGenerate(); });
  generate->setIcon(symbolIcon(Symbol::Bed));
  beginnings_.insert(beginnings_.size() - 1, generate);
}

void MainWindow::prepareGenerate() {
  if (!generateWorkspace()) {
    tabs_->setWorkspace(generateTab_, new GenerateWorkspace);
    connect(generateWorkspace(), &GenerateWorkspace::openRequested, this,
            [this](const std::filesystem::path& set) { open(set); });
    connect(generateWorkspace(), &GenerateWorkspace::modelsRequested, this, [this] {
      if (StudyOpener(this).chooseModels()) prepareGenerate();
    });
  }
  generateWorkspace()->offerSources(workspace() ? workspace()->study().get() : nullptr);
}

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&Help"));
  addCommand(menu, "shortcuts", tr("&Keyboard shortcuts"), {Qt::Key_F1, Qt::Key_Question}, tr("List every key"),
             [this] { showShortcuts(*menuBar(), this); });
  addCommand(menu, "about", tr("&About Repose"), {tr("Shift+F1")}, tr("The version and the credits"), [this] {
    QMessageBox::about(this, tr("About Repose"),
                       tr("<h3>Repose %1</h3><p>A research tool. It reports measurements and makes no diagnosis.</p>"
                          "<p>The built-in bodies derive from MakeHuman's CC0 data.</p>")
                           .arg(QApplication::applicationVersion()));
  });
}

ReviewWorkspace* MainWindow::workspace() const { return qobject_cast<ReviewWorkspace*>(tabs_->workspace(reviewTab_)); }

GenerateWorkspace* MainWindow::generateWorkspace() const {
  return qobject_cast<GenerateWorkspace*>(tabs_->workspace(generateTab_));
}

void MainWindow::open(const std::filesystem::path& path, const std::filesystem::path& models) {
  attempt(this, tr("Repose cannot open this"), [&] {
    const std::optional<std::filesystem::path> file = StudyOpener(this).studyFileFor(path);
    // For a dataset the dialog has offered these models, and the user has had the last word.
    std::ignore = openStudyFile(file, Study::isStudy(path) ? models : std::filesystem::path());
  });
}

void MainWindow::openDemo() {
  attempt(this, tr("The demo cannot be opened"), [&] {
    if (openStudyFile(StudyOpener(this).demoStudyFile(), {}) && !workspace()->controller().isReadOnly()) {
      workspace()->controller().fitAll();
    }
  });
}

bool MainWindow::openStudyFile(const std::optional<std::filesystem::path>& file, const std::filesystem::path& models) {
  if (!file) return false;
  // Opened a second time, the study would find itself locked by this very window.
  std::error_code missing;
  if (workspace() && !workspace()->study()->isReadOnly() && equivalent(workspace()->study()->file(), *file, missing)) {
    tabs_->showTab(reviewTab_);
    return true;
  }
  const std::shared_ptr<Study> study = StudyOpener(this).open(*file, models);
  if (!study || !mayLeave()) return false;
  showStudy(study);
  return true;
}

bool MainWindow::mayLeave() const { return !workspace() || workspace()->mayClose(); }

void MainWindow::showStudy(const std::shared_ptr<Study>& study) {
  auto* opened = new ReviewWorkspace(study);
  new ReviewMenus(*opened, export_);
  showPage(opened);
  connect(&opened->controller(), &ReviewController::jobChanged, this, &MainWindow::refresh);
  connect(&opened->controller(), &ReviewController::jobChanged, statusBar(), &QStatusBar::clearMessage);
  setWindowTitle(pathText(study->file().stem()));
  rememberStudy({study->file(), study->dataset()->root()});
  opened->leadToFirstResult();
  if (const CameraRecording* recording = recordingIn(opened); recording && !recording->bed()) {
    statusBar()->showMessage(tr("No bed was found in the depth. Press Ctrl+K and click its corners."));
  }
}

void MainWindow::showStartPage() {
  auto* page = new StartPage(beginnings_);
  connect(
      page, &StartPage::studyChosen, this, [this](const std::filesystem::path& file) { open(file); },
      Qt::QueuedConnection);
  showPage(page);
  setWindowTitle({});
}

void MainWindow::showPage(Workspace* page) {
  tabs_->setWorkspace(reviewTab_, page);
  tabs_->showTab(reviewTab_);
  refresh();
}

void MainWindow::chooseModels() {
  const std::optional<std::filesystem::path> folder = StudyOpener(this).chooseModels();
  if (!folder) return;
  if (generateWorkspace()) prepareGenerate();
  if (workspace()) {
    workspace()->controller().setModelsFolder(*folder);
  } else {
    statusBar()->showMessage(tr("New studies will use the models in %1").arg(pathText(*folder)));
  }
}

void MainWindow::chooseBed() {
  if (!mayLeave()) return;  // The study is shown afresh afterwards.
  attempt(this, tr("The bed cannot be corrected"), [this] {
    const ReviewController& controller = workspace()->controller();
    const PoseId shown = controller.current().value_or(SampleId{}).pose;
    const Track track = controller.track();
    BedCornersDialog dialog(*recordingIn(workspace()), shown, this);
    if (dialog.exec() != QDialog::Accepted || dialog.bed() == recordingIn(workspace())->bed()) return;
    const std::shared_ptr<Study> study = workspace()->study();
    runWithProgress(this, tr("Moving the results…"), [&](const Progress&) { correctBed(*study, *dialog.bed()); });
    showStudy(study);
    workspace()->controller().setTrack(track);
    workspace()->list().reveal(shown);
    statusBar()->showMessage(tr("The bed is changed. Infer all makes the unreviewed inferences again."));
  });
}

void MainWindow::importFits() {
  if (!mayLeave()) return;  // The study is shown afresh afterwards.
  const std::shared_ptr<Study> study = workspace()->study();
  if (StudyExchange::importFits(*study, this)) showStudy(study);
}

void MainWindow::merge() {
  if (!workspace()->finishEdits()) return;
  const std::optional<StudyExchange::Merged> merged = StudyExchange::merge(*workspace()->study(), this);
  if (!merged) return;
  open(merged->file);
  if (!merged->firstInConflict || workspace()->study()->file() != merged->file) return;
  workspace()->controller().setTrack(*merged->firstInConflict);
  workspace()->list().filterBy(Status::Flagged);
}

void MainWindow::exportFits() {
  if (!workspace()->finishEdits()) return;
  ExportDialog dialog(workspace()->study()->on(workspace()->controller().track()), this);
  connect(&dialog, &ExportDialog::exported, this,
          [this](const QString& summary) { statusBar()->showMessage(summary.simplified()); });
  dialog.exec();
}

void MainWindow::refresh() {
  const ReviewWorkspace* shown = workspace();
  for (QAction* action : needingStudy_) action->setEnabled(shown != nullptr);
  import_->setEnabled(shown && !shown->controller().isReadOnly() && !shown->controller().hasJob());
  bed_->setEnabled(import_->isEnabled() && recordingIn(shown));
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!tabs_->mayClose()) return event->ignore();
  QSettings().setValue("window/geometry", saveGeometry());
  QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (droppedPath(event).isEmpty() || !(event->possibleActions() & Qt::CopyAction)) return;
  event->setDropAction(Qt::CopyAction);  // After a move, the file manager would delete the original.
  event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  // Later, so that the file manager is not kept waiting on a dialog.
  QTimer::singleShot(0, this, [this, path = pathOf(droppedPath(event))] { open(path); });
}

}  // namespace repose
