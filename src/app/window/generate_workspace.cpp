#include "app/window/generate_workspace.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QKeyEvent>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>

#include "app/window/dialogs.h"
#include "app/window/icons.h"
#include "app/window/menu_commands.h"
#include "app/window/preferences.h"
#include "simulation/settings_file.h"
#include "widgets/generate/gallery.h"
#include "widgets/generate/preview_player.h"
#include "widgets/generate/recipe_form.h"
#include "widgets/generate/setting_names.h"
#include "widgets/generate/tableau_pane.h"
#include "widgets/inspector/inspector_parts.h"

namespace repose {
namespace {

QString settingsFiles() { return GenerateWorkspace::tr("Simulation settings (*.toml)"); }

bool hasAcceptedFits(const Study& study) {
  return std::ranges::any_of(study.summaries(),
                             [](const PoseSummary& pose) { return pose.origin && pose.verdict == Verdict::Accepted; });
}

}  // namespace

GenerateWorkspace::GenerateWorkspace(QWidget* parent)
    : Workspace(parent),
      generation_(*this),
      form_(new RecipeForm(controller_)),
      player_(new PreviewPlayer(controller_)),
      gallery_(new Gallery(controller_)) {
  const QList<QAction*> edits = addEditMenu();
  const QList<QAction*> files = addGenerateMenu();
  fillToolBar({files, edits, addPreviewMenu()}, {generate_});
  setFocusProxy(gallery_);

  auto* rows = new QSplitter(Qt::Vertical);
  rows->addWidget(player_);
  rows->addWidget(gallery_);
  rows->setStretchFactor(0, 1);
  rows->setChildrenCollapsible(false);
  auto* results = new QWidget;
  auto* column = new QVBoxLayout(results);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(makeProblemBanner());
  column->addWidget(makeOutcomeBanner());
  column->addWidget(rows, 1);
  auto* columns = new QSplitter;
  columns->addWidget(form_);
  columns->addWidget(results);
  columns->setStretchFactor(1, 1);
  columns->setChildrenCollapsible(false);
  columns->setSizes({375, 990});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(columns);

  connect(form_, &RecipeForm::modelsNeeded, this, &GenerateWorkspace::modelsRequested);
  connect(&generation_, &SetGeneration::changed, this, &GenerateWorkspace::refresh);
  refresh();
}

GenerateWorkspace::~GenerateWorkspace() {
  // The widgets use the controller, which as a member would go before them.
  controller_.blockSignals(true);
  controller_.undoStack().blockSignals(true);
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

bool GenerateWorkspace::event(QEvent* event) {
  // Space plays the film, unless it is wanted to press a button or to open a list.
  if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space &&
      (qobject_cast<QAbstractButton*>(focusWidget()) || qobject_cast<QComboBox*>(focusWidget()))) {
    event->accept();
    return true;
  }
  return Workspace::event(event);
}

QList<QAction*> GenerateWorkspace::addEditMenu() {
  QMenu* menu = addMenu(tr("&Edit"));
  QUndoStack* steps = &controller_.undoStack();
  QAction* undo = addCommand(menu, "undoSetting", tr("Undo"), {tr("Ctrl+Z")},
                             tr("Take back the last change of a setting"), [steps] { steps->undo(); });
  QAction* redo = addCommand(menu, "redoSetting", tr("Redo"), {tr("Ctrl+Shift+Z"), tr("Ctrl+Y")},
                             tr("Make the undone change again"), [steps] { steps->redo(); });
  undo->setIconText(undo->text());
  redo->setIconText(redo->text());
  const auto showSteps = [=] {
    undo->setEnabled(steps->canUndo());
    redo->setEnabled(steps->canRedo());
    undo->setText(steps->canUndo() ? tr("Undo: %1").arg(steps->undoText()) : undo->iconText());
    redo->setText(steps->canRedo() ? tr("Redo: %1").arg(steps->redoText()) : redo->iconText());
  };
  connect(steps, &QUndoStack::indexChanged, menu, showSteps);
  showSteps();
  menu->addSeparator();
  addCommand(menu, "resetSetting", tr("Reset this setting"), {Qt::Key_D},
             tr("Give the setting with the cursor its default"), [this] { form_->resetFocused(); });
  QAction* reset = addCommand(
      menu, "resetSettings", tr("&Reset all settings"), {tr("Shift+D")},
      tr("Give every setting its default. Count, seed, bodies and poses stay"),
      [this] { controller_.change(tr("Reset all settings"), [](Recipe& recipe) { recipe.settings = {}; }); });
  reset->setIconText(tr("Reset all"));
  menu->addSeparator();
  addCommand(menu, "findSetting", tr("&Find a setting"), {tr("Ctrl+F")},
             tr("Narrow the settings by name; Enter goes to the first"), [this] { form_->focusSearch(); });
  addCommand(menu, "leaveSettings", tr("&Back to the gallery"), {Qt::Key_Escape}, tr("Leave the settings"),
             [this] { setFocus(); });
  return {undo, redo, reset};
}

QList<QAction*> GenerateWorkspace::addGenerateMenu() {
  QMenu* menu = addMenu(tr("&Generate"));
  generate_ = addCommand(menu, "generate", tr("&Generate…"), {tr("Ctrl+R")},
                         tr("Write the set to a folder, in the background"), [this] { generate(); });
  generate_->setIconText(tr("Generate…"));
  generate_->setIcon(symbolIcon(Symbol::Play));
  stop_ = addCommand(menu, "stopGenerating", tr("S&top generating"), {tr("Ctrl+.")},
                     tr("Stop, keeping the people that are finished"), [this] { generation_.stop(); });
  open_ = addCommand(menu, "openSet", tr("&Open in Review"), {tr("Ctrl+Return")},
                     tr("Make a study of the set that was just written"),
                     [this] { emit openRequested(generation_.openableSet()); });
  menu->addSeparator();
  return {addCommand(menu, "loadSettings", tr("&Load settings…"), {tr("Ctrl+L")}, tr("Read a settings file"),
                     [this] { loadSettings(); }),
          addCommand(menu, "saveSettings", tr("&Save settings…"), {tr("Ctrl+S")},
                     tr("Write a settings file, which the command line reads too"), [this] { saveSettings(); })};
}

QList<QAction*> GenerateWorkspace::addPreviewMenu() {
  QMenu* menu = addMenu(tr("&Preview"));
  addCommand(menu, "nextPose", tr("&Next pose"), {Qt::Key_N}, tr("Preview the next pose of the set"), [this] {
    gallery_->step(1);
  })->setAutoRepeat(true);
  addCommand(menu, "previousPose", tr("&Previous pose"), {Qt::Key_P}, tr("Preview the pose before"), [this] {
    gallery_->step(-1);
  })->setAutoRepeat(true);
  addCommand(menu, "nextPreviewCover", tr("Next &cover"), {Qt::Key_C}, tr("Preview the same pose under the next cover"),
             [this] { player_->showNextCover(); });
  menu->addSeparator();
  addCommand(menu, "playFilm", tr("Play or pause"), {Qt::Key_Space}, tr("Watch the body settle and the cover fall"),
             [this] { player_->togglePlaying(); });
  addCommand(menu, "filmBack", tr("One frame back"), {Qt::Key_BracketLeft}, tr("Pause, and go back a moment"), [this] {
    player_->stepFilm(-1);
  })->setAutoRepeat(true);
  addCommand(menu, "filmOn", tr("One frame on"), {Qt::Key_BracketRight}, tr("Pause, and go on a moment"), [this] {
    player_->stepFilm(1);
  })->setAutoRepeat(true);
  menu->addSeparator();
  const auto addCamera = [&](const char* name, const QString& text, Qt::Key key, const QString& tip, Orbit orbit) {
    return addCommand(menu, name, text, {key}, tip, [this, orbit] { player_->tableauPane().lookFrom(orbit); });
  };
  QList<QAction*> shown = {
      addCamera("fromBedside", tr("Bedside"), Qt::Key_B, tr("Look from beside the foot of the bed"), kBedsideOrbit),
      addCamera("fromTop", tr("Top"), Qt::Key_T, tr("Look from above"), kTopOrbit),
      addCamera("fromSide", tr("Side"), Qt::Key_S, tr("Look from the side, level with the bed"), kLevelOrbit)};
  QAction* truth =
      addCommand(menu, "showTruth", tr("True outline"), {Qt::Key_O}, tr("Outline the true body on the images"), [] {});
  truth->setCheckable(true);
  connect(truth, &QAction::toggled, player_, &PreviewPlayer::showTruth);
  return shown << truth;
}

QWidget* GenerateWorkspace::makeProblemBanner() {
  QLabel* banner = plainLabel();
  banner->setObjectName("recipeProblem");
  banner->setTextFormat(Qt::RichText);
  banner->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
  banner->setStyleSheet("background: rgba(213, 94, 0, 22%); padding: 8px 10px");
  banner->hide();
  connect(banner, &QLabel::linkActivated, form_, &RecipeForm::focusSetting);
  connect(&controller_, &GenerateController::previewChanged, banner, [this, banner] {
    banner->setText(withSettingsLinked(controller_.problem()));
    banner->setVisible(!controller_.problem().isEmpty());
  });
  return banner;
}

QWidget* GenerateWorkspace::makeOutcomeBanner() {
  auto* banner = new QFrame;
  banner->setObjectName("setOutcome");
  banner->setStyleSheet("#setOutcome { background: rgba(0, 158, 115, 18%) }");
  banner->hide();
  QLabel* text = plainLabel();
  QPushButton* open = pushButton("openSetButton", open_->iconText(), open_->toolTip());
  QPushButton* close = pushButton("closeOutcome", tr("Close"), tr("Hide this message"));
  auto* row = new QHBoxLayout(banner);
  row->setContentsMargins(10, 4, 6, 4);
  row->addWidget(text, 1);
  row->addWidget(open);
  row->addWidget(close);
  connect(open, &QPushButton::clicked, open_, &QAction::trigger);
  connect(close, &QPushButton::clicked, banner, &QWidget::hide);
  connect(&generation_, &SetGeneration::changed, banner, [=, this] {
    text->setText(generation_.outcome());
    open->setVisible(!generation_.openableSet().empty());
    banner->setVisible(!generation_.outcome().isEmpty());
  });
  return banner;
}

void GenerateWorkspace::offerSources(const Study* study) {
  controller_.setSources(preferredModels(),
                         study && hasAcceptedFits(*study) ? acceptedPoses(*study) : std::vector<Pose>());
}

void GenerateWorkspace::loadSettings() {
  const QString file = QFileDialog::getOpenFileName(this, tr("Choose a settings file"), {}, settingsFiles());
  if (file.isEmpty()) return;
  attempt(this, tr("These settings cannot be loaded"), [&] {
    controller_.change(tr("Load settings"), [&](Recipe& recipe) { recipe.settings = readSettings(pathOf(file)); });
  });
}

void GenerateWorkspace::saveSettings() {
  setFocus();  // Commits a number that is being typed.
  attempt(this, tr("These settings cannot be saved"), [this] {
    checkSettings(controller_.recipe().settings);
    QFileDialog dialog(this, tr("Save the settings"), "settings.toml", settingsFiles());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("toml");
    if (dialog.exec() != QDialog::Accepted) return;
    writeSettings(pathOf(dialog.selectedFiles().front()), controller_.recipe().settings);
    emit notice(tr("Saved the settings in %1").arg(dialog.selectedFiles().front()));
  });
}

void GenerateWorkspace::generate() {
  setFocus();
  attempt(this, tr("The set cannot be generated"), [this] { generation_.offer(controller_.options()); });
}

void GenerateWorkspace::refresh() {
  generate_->setEnabled(!generation_.isRunning());
  stop_->setEnabled(generation_.isRunning());
  open_->setEnabled(!generation_.openableSet().empty());
}

bool GenerateWorkspace::isAtRest() const {
  return !generation_.isRunning() && !controller_.isSimulating() &&
         (!isVisible() || (player_->tableauPane().isUpToDate() && gallery_->isUpToDate()));
}

bool GenerateWorkspace::mayClose() {
  return !generation_.isRunning() ||
         askToDiscard(this, tr("A set is being generated"),
                      tr("Finished people stay, and Generate can go on from there another time."), tr("Stop and quit"),
                      tr("Keep generating"));
}

}  // namespace repose
