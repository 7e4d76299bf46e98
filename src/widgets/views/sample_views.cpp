#include "widgets/views/sample_views.h"

#include <QActionGroup>
#include <QLabel>
#include <QMenu>
#include <QSplitter>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

#include "widgets/display_names.h"
#include "widgets/review_controller.h"
#include "widgets/views/image_pane.h"
#include "widgets/views/scene_pane.h"

namespace repose {

struct SampleViews::Parts {
  Parts(SampleViews* owner, ReviewController* controller);

  QAction* addAction(QList<QAction*>& group, const char* name, const QString& text, const QKeySequence& key,
                     const QString& tip, const std::function<void(bool checked)>& run) const;
  void addTools();
  void addCameras();
  void addLayers();
  void addPressures();
  void turnToPressure(bool on);
  /// Chooses what each pane shows.
  void arrangePanes();
  [[nodiscard]] QToolBar* makeStrip() const;
  [[nodiscard]] QString promptText() const;
  [[nodiscard]] QString inferencePrompt() const;
  [[nodiscard]] std::array<ViewPane*, 4> panes() const { return {scene, camera, depth, mat}; }

  SampleViews* self;
  ViewState* state;
  ScenePane* scene;
  ImagePane* camera;
  ImagePane* depth;
  ImagePane* mat;
  QLabel* prompt;
  Actions actions;
  QAction* infrared = nullptr;
  QAction* pressureView = nullptr;
  QAction* simulate = nullptr;
  QAction* recordedMat = nullptr;
  QList<QAction*> clutter;
  QList<QAction*> hiddenForPressure;
};

SampleViews::Parts::Parts(SampleViews* owner, ReviewController* controller)
    : self(owner),
      state(new ViewState(controller, owner)),
      scene(new ScenePane(state, owner)),
      camera(new ImagePane(state, ImageKind::Colour, owner)),
      depth(new ImagePane(state, ImageKind::Depth, owner)),
      mat(new ImagePane(state, ImageKind::Mat, owner)),
      prompt(new QLabel(owner)) {}

QAction* SampleViews::Parts::addAction(QList<QAction*>& group, const char* name, const QString& text,
                                       const QKeySequence& key, const QString& tip,
                                       const std::function<void(bool)>& run) const {
  QAction* action = self->addAction(text, key);
  action->setObjectName(name);
  action->setToolTip(tr("%1 (%2)").arg(tip, action->shortcut().toString(QKeySequence::NativeText)));
  action->setStatusTip(tip);
  connect(action, &QAction::triggered, self, run);
  group.append(action);
  return action;
}

void SampleViews::Parts::addTools() {
  auto* exclusive = new QActionGroup(self);
  const auto addTool = [&](const char* name, const QString& text, Qt::Key key, const QString& tip, Tool tool) {
    QAction* action = addAction(actions.tools, name, text, key, tip, [this, tool](bool) {
      // Marks and the brush need the images.
      if (tool != Tool::Joints && pressureView->isChecked()) pressureView->trigger();
      state->setTool(tool);
    });
    exclusive->addAction(action)->setCheckable(true);
    action->setChecked(tool == state->tool());
  };
  addTool("jointsTool", tr("Joints"), Qt::Key_J, tr("Drag a joint to its place and pin it there"), Tool::Joints);
  addTool("marksTool", tr("Marks"), Qt::Key_K, tr("Move, add and remove keypoints"), Tool::Marks);
  addTool("eraseTool", tr("Erase"), Qt::Key_E, tr("Paint out depth points that are not the person"), Tool::Erase);

  addAction(actions.toolAids, "removeHovered", tr("Remove pin or mark"), Qt::Key_Delete,
            tr("Remove the pin or the mark under the pointer"),
            [this](bool) { std::ignore = std::ranges::any_of(panes(), &ViewPane::removeHovered); });
  addAction(actions.toolAids, "skipMark", tr("Skip mark"), Qt::Key_Period,
            tr("Leave out the next mark, as when it cannot be seen"), [this](bool) { state->skipMark(); });
  constexpr double kBrushStep = 1.3;
  addAction(actions.toolAids, "smallerBrush", tr("Smaller brush"), Qt::Key_BracketLeft, tr("Make the eraser smaller"),
            [this](bool) { state->scaleBrush(1 / kBrushStep); });
  addAction(actions.toolAids, "largerBrush", tr("Larger brush"), Qt::Key_BracketRight, tr("Make the eraser larger"),
            [this](bool) { state->scaleBrush(kBrushStep); });
}

void SampleViews::Parts::addCameras() {
  addAction(actions.cameras, "topView", tr("Top"), Qt::Key_T, tr("Look from above"),
            [this](bool) { scene->setOrbit(kTopOrbit); });
  addAction(actions.cameras, "sideView", tr("Side"), Qt::Key_S, tr("Look from the side; again for the other side"),
            [this](bool) { scene->setOrbit(scene->orbit() == kSideOrbit ? Orbit{-kSideOrbit.roll} : kSideOrbit); });
  addAction(actions.cameras, "undersideView", tr("Underside"), Qt::Key_U,
            tr("Turn the body over; again to turn it back"),
            [this](bool) { scene->setOrbit(scene->orbit() == kUndersideOrbit ? kTopOrbit : kUndersideOrbit); });
  addAction(actions.cameras, "resetZoom", tr("Whole bed"), Qt::Key_Z, tr("Zoom every view out to the whole bed"),
            [this](bool) {
              scene->resetZoom();
              if (state->scene()) state->setViewport(wholeBed(*state->scene()));
            });
}

void SampleViews::Parts::addLayers() {
  const auto addLayer = [&](const char* name, const QString& text, Qt::Key key, const QString& tip,
                            bool Layers::* layer) {
    QAction* action =
        addAction(actions.layers, name, text, key, tip, [this, layer](bool shown) { state->setLayer(layer, shown); });
    action->setCheckable(true);
    action->setChecked(state->layers().*layer);
    return action;
  };
  QAction* points = addLayer("showPoints", tr("Depth points"), Qt::Key_D, tr("Show the person's depth points in 3D"),
                             &Layers::points);
  addLayer("showBed", tr("Bed"), Qt::Key_B, tr("Show the bed in 3D"), &Layers::bed);
  QAction* skeleton = addLayer("showSkeleton", tr("Skeleton"), Qt::Key_L,
                               tr("Show the skeleton, its pins and the marks"), &Layers::skeleton);
  addLayer("seeThrough", tr("See-through body"), Qt::Key_H, tr("See the depth points that lie inside the body"),
           &Layers::seeThrough);
  QAction* outline =
      addLayer("showOutline", tr("Outline"), Qt::Key_O, tr("Outline the body on the images"), &Layers::outline);
  addAction(actions.layers, "bareImages", tr("Bare images"), Qt::Key_0,
            tr("Hide the skeleton and the outline to see the person; again to bring them back"), [=](bool) {
              const bool shown = skeleton->isChecked() || outline->isChecked();
              for (QAction* layer : {skeleton, outline}) {
                if (layer->isChecked() == shown) layer->trigger();
              }
            });
  infrared = addAction(actions.layers, "showInfrared", tr("Infrared"), Qt::Key_I,
                       tr("Show infrared in place of colour"), [this](bool) { arrangePanes(); });
  infrared->setCheckable(true);
  clutter = {points, skeleton};
}

void SampleViews::Parts::addPressures() {
  const auto addSwitch = [this](const char* name, const QString& text, const QKeySequence& key, const QString& tip) {
    QAction* action = addAction(actions.pressures, name, text, key, tip, [this](bool) { arrangePanes(); });
    action->setCheckable(true);
    return action;
  };
  pressureView = addSwitch("pressureView", tr("Pressure on body"), tr("Shift+U"),
                           tr("Turn the body over, colour it by pressure, and compare its pressure with the mat's"));
  simulate = addSwitch("simulatePressure", tr("Simulate pressure"), tr("Shift+P"),
                       tr("Show the pressure that this body would give; again to go back"));
  recordedMat = addSwitch("recordedMat", tr("Recorded mat"), tr("Shift+M"),
                          tr("Show the recorded mat in place of the inferred pressure, on the skin too"));
  connect(pressureView, &QAction::triggered, self, [this](bool on) { turnToPressure(on); });
  for (const auto& [chosen, other] : {std::pair(simulate, recordedMat), {recordedMat, simulate}}) {
    connect(chosen, &QAction::toggled, other, [other](bool on) { other->setChecked(other->isChecked() && !on); });
  }
}

void SampleViews::Parts::turnToPressure(bool on) {
  scene->setOrbit(on ? kUndersideOrbit : kTopOrbit);
  if (on) actions.tools.front()->trigger();
  // They would lie over the colours.
  for (QAction* layer : on ? clutter : std::exchange(hiddenForPressure, {})) {
    if (layer->isChecked() != on) continue;
    layer->trigger();
    if (on) hiddenForPressure << layer;
  }
}

void SampleViews::Parts::arrangePanes() {
  const bool inferences = state->controller().track().isInference();
  const Scene* shown = state->scene();
  const bool hasMat = shown && hasImage(*shown, ImageKind::Mat);
  const bool comparing = pressureView->isChecked() && hasMat;
  const bool simulating = simulate->isChecked() || (pressureView->isChecked() && !inferences);
  const bool inferring =
      inferences && shown && (shown->inferredMat || !hasMat) && !(recordedMat->isChecked() && hasMat);
  recordedMat->setEnabled(inferences && hasMat);

  // The pressure that stands for the body: in the last pane, and on the skin.
  ImageKind chosen = inferring ? ImageKind::InferredMat : ImageKind::Mat;
  if (simulate->isChecked() || (simulating && !hasMat)) chosen = ImageKind::SimulatedMat;
  const ImageKind photograph = infrared->isChecked() ? ImageKind::Infrared : ImageKind::Colour;
  const ImageKind estimated = inferences ? ImageKind::InferredMat : ImageKind::SimulatedMat;
  camera->setKind(comparing ? ImageKind::MatInKpa : photograph);
  depth->setKind(comparing ? estimated : ImageKind::Depth);
  mat->setKind(comparing ? ImageKind::Difference : chosen);
  camera->setAccessibleName(comparing ? tr("Recorded pressure") : tr("Colour or infrared image"));
  depth->setAccessibleName(comparing ? tr("The body's pressure") : tr("Depth image"));
  mat->setAccessibleName(comparing ? tr("Difference of the pressures") : tr("Pressure image"));

  // Distances from a cover say nothing of an inference, so its skin always shows pressure.
  const bool onSkin = pressureView->isChecked() || inferences;
  state->setSkin(onSkin ? std::optional(chosen == ImageKind::Mat ? ImageKind::MatInKpa : chosen) : std::nullopt);
  if (state->pressure().isOn() != simulating) state->pressure().setOn(simulating);
}

QToolBar* SampleViews::Parts::makeStrip() const {
  auto* strip = new QToolBar(self);
  strip->addActions(actions.tools);
  strip->addSeparator();
  strip->addActions(actions.cameras);
  strip->addSeparator();
  auto* layers = new QMenu(tr("Show"), self);
  layers->addActions(actions.layers);
  layers->addAction(recordedMat);
  layers->setToolTipsVisible(true);
  layers->menuAction()->setToolTip(tr("Choose what the views show"));
  strip->addAction(layers->menuAction());
  qobject_cast<QToolButton*>(strip->widgetForAction(layers->menuAction()))->setPopupMode(QToolButton::InstantPopup);
  strip->addSeparator();
  strip->addActions({pressureView, simulate});
  return strip;
}

QString SampleViews::Parts::promptText() const {
  const Scene* shown = state->scene();
  const ReviewController& controller = state->controller();
  if (!shown) return tr("Choose a sample from the list.");
  if (!controller.bodyProblem().isEmpty()) return controller.bodyProblem();
  if (!state->pressure().problem().isEmpty()) return state->pressure().problem();
  if (shown->ghost) return tr("Comparing two versions: the other one is green.");
  if (state->tool() == Tool::Joints && !shown->sample->problems.empty()) {
    return QString::fromStdString(shown->sample->problems.front());
  }
  if (controller.isReadOnly()) return tr("This study is open for reading only. Drag to turn or pan, scroll to zoom.");
  if (state->tool() == Tool::Erase) return tr("Paint over the depth image. [ and ] change the size of the brush.");
  if (state->tool() == Tool::Marks) {
    if (const std::optional<int> next = state->nextMark()) {
      return tr("Click to mark: %1. Left and right are the person's own. The full stop key skips it.")
          .arg(markName(*next));
    }
    return tr("Drag a mark to move it. Right-click removes it.");
  }
  if (pressureView->isChecked() && shown->figure) {
    return tr(
        "The person's left is outlined in orange, their right in blue. U turns the body over; Shift+U goes back.");
  }
  if (controller.track().isInference()) return inferencePrompt();
  if (shown->figure && shown->sample->id.cover != Cover::Uncovered) {
    return tr("The depth points lie on the cover, so even a good fit shows red here.");
  }
  if (shown->figure) return tr("Drag a joint to correct it. Right-click removes its pin. Scroll to zoom.");
  if (std::ranges::none_of(shown->marks(), &std::optional<Keypoint>::has_value)) {
    return tr(
        "This sample has no marks. Press Shift+I to infer the body, or K to place them and have it fitted as you go.");
  }
  return tr("This pose has no fit yet.");
}

QString SampleViews::Parts::inferencePrompt() const {
  const std::optional<Failure>& failure = state->controller().record().failure;
  if (state->scene()->figure) return tr("Drag a joint to correct it. Shift+U shows the pressure on the body.");
  if (!failure) return tr("This sample has not been inferred yet. Press Shift+I.");
  if (failure->cause == FailureCause::EmptyBed) return tr("Nobody lies in this bed, so there is no body.");
  if (failure->cause == FailureCause::UnlikeABed)
    return tr("This recording does not look like a bed, so there is no body.");
  return tr("Not inferred: %1. %2").arg(displayName(failure->cause), QString::fromStdString(failure->detail));
}

SampleViews::SampleViews(ReviewController* controller, QWidget* parent)
    : QWidget(parent), parts_(std::make_unique<Parts>(this, controller)) {
  Parts& parts = *parts_;
  parts.addTools();
  parts.addCameras();
  parts.addLayers();
  parts.addPressures();
  parts.scene->setAccessibleName(tr("3D view"));
  connect(controller, &ReviewController::recordChanged, this, [&parts] { parts.arrangePanes(); });
  parts.arrangePanes();

  auto* splitter = new QSplitter(this);
  splitter->setHandleWidth(2);
  for (ViewPane* each : parts.panes()) splitter->addWidget(each);
  splitter->setSizes({2800, 2000, 2000, 2000});

  parts.prompt->setObjectName("viewPrompt");
  parts.prompt->setTextFormat(Qt::PlainText);
  parts.prompt->setContentsMargins(8, 4, 8, 4);
  // A long prompt must not widen the window, and a wrapped one would resize the views under the pointer.
  parts.prompt->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  const auto showPrompt = [&parts] {
    const QString text = parts.promptText();
    parts.prompt->setText(text.simplified());
    parts.prompt->setToolTip("<p>" + text.toHtmlEscaped() + "</p>");
  };
  connect(parts.state, &ViewState::sceneChanged, this, showPrompt);
  connect(parts.state, &ViewState::sampleChanged, this, showPrompt);
  showPrompt();

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(parts.makeStrip());
  layout->addWidget(splitter, 1);
  layout->addWidget(parts.prompt);
}

SampleViews::~SampleViews() = default;

const SampleViews::Actions& SampleViews::viewActions() const { return parts_->actions; }

QWidget* SampleViews::pane(Pane which) const { return parts_->panes()[static_cast<int>(which)]; }

std::optional<QPointF> SampleViews::jointPosition(Pane which, int joint) const {
  return parts_->panes()[static_cast<int>(which)]->jointPosition(joint);
}

std::optional<QPointF> SampleViews::markPosition(Pane which, int mark) const {
  return parts_->panes()[static_cast<int>(which)]->markPosition(mark);
}

bool SampleViews::isUpToDate() const {
  return parts_->state->pressure().isUpToDate() && std::ranges::all_of(parts_->panes(), [](const ViewPane* each) {
           return each->visibleRegion().isEmpty() || each->isUpToDate();
         });
}

}  // namespace repose
