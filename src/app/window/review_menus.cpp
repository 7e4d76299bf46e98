#include "app/window/review_menus.h"

#include <QMenu>
#include <QToolBar>
#include <QToolButton>
#include <ranges>

#include "app/window/icons.h"
#include "app/window/inference_dialog.h"
#include "app/window/menu_commands.h"
#include "app/window/preferences.h"
#include "app/window/review_workspace.h"
#include "widgets/display_names.h"
#include "widgets/inspector/inspector.h"
#include "widgets/sample_list/sample_list.h"
#include "widgets/views/pose_picker.h"
#include "widgets/views/sample_views.h"

namespace repose {

ReviewMenus::ReviewMenus(ReviewWorkspace& workspace, QAction* exportAction)
    : QObject(&workspace), workspace_(workspace), controller_(workspace.controller()) {
  addEditMenu();
  addReviewMenu();
  addInferMenu();
  addCorrectMenu();
  addViewMenu();
  fillToolBar(exportAction);
  connect(&controller_, &ReviewController::recordChanged, this, &ReviewMenus::refresh);
  connect(&controller_, &ReviewController::undoChanged, this, &ReviewMenus::refresh);
  connect(&controller_, &ReviewController::busyChanged, this, &ReviewMenus::refresh);
  connect(&controller_, &ReviewController::jobChanged, this, &ReviewMenus::refresh);
  connect(&workspace, &ReviewWorkspace::modeChanged, this, &ReviewMenus::refresh);
  refresh();
}

QAction* ReviewMenus::needing(Needs needs, QAction* action) { return needs_.emplace_back(action, needs).first; }

QAction* ReviewMenus::addEdit(QMenu* menu, const QString& name, const QString& text, const QList<QKeySequence>& keys,
                              const QString& tip, const Edit& edit, Needs needs) {
  return needing(needs, addCommand(menu, name, text, keys, tip, [this, edit] { controller_.apply(edit); }));
}

QAction* ReviewMenus::named(const char* name) const { return workspace_.findChild<QAction*>(name); }

void ReviewMenus::addEditMenu() {
  QMenu* menu = workspace_.addMenu(tr("&Edit"));
  undo_ = addCommand(menu, "undo", tr("Undo"), {tr("Ctrl+Z")}, tr("Take back the last change"),
                     [this] { controller_.undo(); });
  redo_ = addCommand(menu, "redo", tr("Redo"), {tr("Ctrl+Shift+Z"), tr("Ctrl+Y")}, tr("Make the undone change again"),
                     [this] { controller_.redo(); });
  undo_->setIconText(undo_->text());
  redo_->setIconText(redo_->text());
  menu->addSeparator();
  addCommand(menu, "find", tr("&Search the list"), {tr("Ctrl+F")}, tr("Find poses by name, status or note"),
             [this] { workspace_.list().focusSearch(); });
  addCommand(menu, "leave", tr("&Back to the list"), {Qt::Key_Escape},
             tr("Leave a text field, a comparison or the contact sheet"), [this] {
               controller_.endComparison();
               workspace_.showContactSheet(false);
               workspace_.setFocus();
             });
}

void ReviewMenus::addReviewMenu() {
  QMenu* menu = workspace_.addMenu(tr("&Review"));
  SampleList* list = &workspace_.list();
  fitAll_ = addCommand(menu, "fitAll", tr("Fit a&ll"), {tr("Ctrl+R")},
                       tr("Fit every pose that has no fit, in the background"), [this] { controller_.fitAll(); });
  fitAll_->setIcon(symbolIcon(Symbol::Play));
  stop_ = addCommand(menu, "stopJob", tr("S&top fitting or inferring"), {tr("Ctrl+.")},
                     tr("Stop, keeping what is done"), [this] { controller_.stopJob(); });
  menu->addSeparator();
  const auto addVerdict = [&](const char* name, const QString& text, Qt::Key key, const QString& tip, Verdict verdict) {
    needing(Needs::Writing, addCommand(menu, name, text, {key}, tip, [this, verdict] { judge(verdict); }))
        ->setIcon(statusIcon(static_cast<Status>(verdict)));
  };
  addVerdict("accept", tr("&Accept"), Qt::Key_A, tr("Accept the selected fits and go on"), Verdict::Accepted);
  addVerdict("reject", tr("&Reject"), Qt::Key_R, tr("Reject the selected fits and go on"), Verdict::Rejected);
  addVerdict("flag", tr("&Flag"), Qt::Key_F, tr("Flag the selected fits for a second look and go on"),
             Verdict::Flagged);
  addVerdict("clearVerdict", tr("&Clear verdict"), Qt::Key_Backspace, tr("Make the selected fits unreviewed again"),
             Verdict::Unreviewed);
  needing(Needs::Writing,
          addCommand(menu, "note", tr("&Write a note"), {Qt::Key_W}, tr("Type a note on this pose"), [this] {
            workspace_.inspector().show();
            workspace_.inspector().focusNote();
          }));
  menu->addSeparator();
  needing(Needs::Sample, addCommand(menu, "next", tr("&Next"), {Qt::Key_N, Qt::Key_Space}, tr("Go to the next pose"),
                                    [list] { list->step(1); }))
      ->setAutoRepeat(true);
  needing(Needs::Sample, addCommand(menu, "previous", tr("&Previous"), {Qt::Key_P}, tr("Go to the pose before"),
                                    [list] { list->step(-1); }))
      ->setAutoRepeat(true);
  addCommand(menu, "sort", tr("&Sort again"), {Qt::Key_F5},
             tr("Sort and filter afresh, and go to the first unreviewed pose"), [list] { list->restart(); });
  sheet_ = addCommand(menu, "contactSheet", tr("C&ontact sheet"), {Qt::Key_G}, tr("Judge a page of thumbnails at once"),
                      [this] { workspace_.showContactSheet(!workspace_.showsContactSheet()); });
  sheet_->setCheckable(true);
}

void ReviewMenus::addInferMenu() {
  QMenu* menu = workspace_.addMenu(tr("&Infer"));
  needing(Needs::Writing, addCommand(menu, "infer", tr("&Infer this sample"), {tr("Shift+I")},
                                     tr("Infer this sample's body and pressure, with no keypoints and under any cover"),
                                     [this] { controller_.inferCurrent(preferredInference()); }))
      ->setIconText(tr("Infer"));
  inferAll_ = addCommand(menu, "inferAll", tr("Infer &all"), {tr("Ctrl+Shift+I")},
                         tr("Infer every sample under every cover, in the background"),
                         [this] { controller_.inferAll(preferredInference()); });
  inferAll_->setIcon(symbolIcon(Symbol::Play));
  addCommand(menu, "inferenceSettings", tr("Inference &settings…"), {tr("Ctrl+,")},
             tr("Choose what Infer uses: the inputs, refinement and weights"),
             [this] { InferenceDialog(&workspace_).exec(); })
      ->setIcon(symbolIcon(Symbol::Sliders));
  menu->addSeparator();
  addCommand(menu, "switchSource", tr("Show &fits or inferences"), {Qt::Key_F6},
             tr("Switch between the fits and the inferences"),
             [this] { workspace_.list().showInferences(!controller_.track().isInference()); });
}

void ReviewMenus::addCorrectMenu() {
  QMenu* menu = workspace_.addMenu(tr("&Correct"));
  const SampleViews::Actions& views = workspace_.views().viewActions();
  menu->addActions(views.tools);
  menu->addActions(views.toolAids);
  menu->addSeparator();
  addEdit(menu, "swapSides", tr("Swap left and right"), {Qt::Key_X}, tr("Exchange the left and right marks, and refit"),
          edit::SwapSides{})
      ->setIconText(tr("Swap sides"));
  addEdit(menu, "swapArms", tr("Swap arms only"), {tr("Shift+X")}, tr("Exchange the marks of the two arms, and refit"),
          edit::SwapSides{edit::Sides::Arms});
  addEdit(menu, "swapLegs", tr("Swap legs only"), {tr("Ctrl+Shift+X")},
          tr("Exchange the marks of the two legs, and refit"), edit::SwapSides{edit::Sides::Legs});
  menu->addSeparator();

  restart_ = new QMenu(tr("Restart"), menu);
  restart_->setObjectName("restartMenu");
  needing(Needs::Writing, addCommand(menu, "restart", tr("Restart…"), {Qt::Key_Q},
                                     tr("Fit the whole body or one limb again from another start"), [this] {
                                       const QWidget* button = workspace_.toolBar().widgetForAction(named("restart"));
                                       restart_->popup(button->mapToGlobal(button->rect().bottomLeft()));
                                     }));
  QMenu* wholeBody = menu->addMenu(tr("Restart whole body"));
  addRestarts(wholeBody, std::nullopt);
  restart_->addActions(wholeBody->actions());
  restart_->addSeparator();
  for (const auto& [limb, title] : {std::pair{Limb::LeftArm, tr("Lef&t arm")},
                                    {Limb::RightArm, tr("Right &arm")},
                                    {Limb::LeftLeg, tr("Left le&g")},
                                    {Limb::RightLeg, tr("Right l&eg")},
                                    {Limb::Head, tr("&Head")}}) {
    addRestarts(restart_->addMenu(title), limb);
  }
  needing(Needs::Body,
          addCommand(menu, "limbAlternatives", tr("Alternatives for a limb…"), {tr("Shift+V")},
                     tr("Choose among other fits of the limb in doubt, or else of the selected joint's"), [this] {
                       const std::optional<Limb> selected = controller_.selectedJoint().transform(limbOf);
                       const std::optional<Limb> doubtful = controller_.record().result->assessment.doubtfulLimb;
                       pickAlternative(&controller_, doubtful ? doubtful : selected, &workspace_);
                     }));
  addEdit(menu, "refit", tr("Refit"), {Qt::Key_Y}, tr("Fit this pose, or refine it from where it is"), edit::Refit{});
  menu->addSeparator();
  addEdit(menu, "unpinAll", tr("Remove all pins"), {tr("Shift+J")}, tr("Let go of every pinned joint, and refit"),
          edit::Unpin{}, Needs::Body);
  addEdit(menu, "resetMarks", tr("Restore the marks"), {tr("Shift+K")}, tr("Go back to the dataset's marks, and refit"),
          edit::ResetKeypoints{});
  addEdit(menu, "restoreDepth", tr("Restore erased points"), {tr("Shift+E")},
          tr("Bring back every depth point, and refit"), edit::RestoreDepth{});
}

void ReviewMenus::addRestarts(QMenu* menu, std::optional<Limb> limb) {
  const auto name = [&](const QString& base) { return limb ? base + QString::number(static_cast<int>(*limb)) : base; };
  const auto keys = [&](int key) { return limb ? QList<QKeySequence>() : QList<QKeySequence>{key}; };
  needing(Needs::Body, addCommand(menu, name("alternatives"), tr("Alternati&ves…"), keys(Qt::Key_V),
                                  tr("Choose among clearly different fits"),
                                  [this, limb] { pickAlternative(&controller_, limb, &workspace_); }));
  addEdit(menu, name("mirror"), tr("&Mirrored"), keys(Qt::Key_M), tr("Fit again from the mirror image of this fit"),
          edit::Restart{edit::Mirrored{}, limb}, Needs::Body)
      ->setIconText(tr("Mirror"));
  for (const auto& [posture, text] : {std::pair{Posture::Supine, tr("From &supine")},
                                      {Posture::Left, tr("From the &left side")},
                                      {Posture::Right, tr("From the &right side")},
                                      {Posture::Prone, tr("From &prone")}}) {
    const int index = static_cast<int>(posture);
    addEdit(menu, name(QString("posture%1_").arg(index)), text, keys(Qt::Key_1 + index),
            tr("Fit again from a typical pose: %1").arg(displayName(posture)), edit::Restart{posture, limb},
            limb ? Needs::Body : Needs::Writing);
  }
  needing(limb ? Needs::Body : Needs::Writing,
          addCommand(menu, name("otherPose"), tr("From an&other sample…"), keys(Qt::Key_5),
                     tr("Fit again from the pose of another sample"), [this, limb] { chooseSourcePose(limb); }));
}

void ReviewMenus::addViewMenu() {
  QMenu* menu = workspace_.addMenu(tr("&View"));
  const SampleViews::Actions& views = workspace_.views().viewActions();
  menu->addActions(views.cameras);
  menu->addSeparator();
  menu->addActions(views.layers);
  menu->addActions(views.pressures);
  needing(Needs::Sample,
          addCommand(menu, "nextCover", tr("Next cover"), {Qt::Key_C}, tr("Show the same pose under the next cover"),
                     [this] { workspace_.list().showNextCover(); }));
  menu->addSeparator();
  Inspector* inspector = &workspace_.inspector();
  needing(Needs::Sample, addCommand(menu, "inspector", tr("Hide or show the inspector"), {Qt::Key_F9},
                                    tr("Give the inspector's room to the views, or take it back"),
                                    [inspector] { inspector->setVisible(inspector->isHidden()); }));
  for (int page = 0; page < inspector->count(); ++page) {
    const QString title = inspector->tabText(page);
    needing(Needs::Sample,
            addCommand(menu, QString("page%1").arg(page), tr("Inspector: %1").arg(title), {tr("Ctrl+%1").arg(page + 1)},
                       tr("Show this page of the inspector"), [inspector, page] {
                         inspector->show();
                         inspector->showPage(static_cast<Inspector::Page>(page));
                       }));
  }
}

void ReviewMenus::fillToolBar(QAction* exportAction) {
  workspace_.fillToolBar({{named("accept"), named("reject"), named("flag")},
                          {named("previous"), named("next"), sheet_},
                          {named("swapSides"), named("mirror"), named("alternatives"), named("restart")},
                          {undo_, redo_}},
                         {fitAll_, inferAll_, named("infer"), named("inferenceSettings"), exportAction});
  qobject_cast<QToolButton*>(workspace_.toolBar().widgetForAction(named("inferenceSettings")))
      ->setToolButtonStyle(Qt::ToolButtonIconOnly);
}

void ReviewMenus::judge(Verdict verdict) {
  const std::vector<PoseId> poses = workspace_.list().chosenPoses();
  const bool nothingToAccept = verdict == Verdict::Accepted && !controller_.record().result;
  controller_.setVerdict(poses, verdict);
  if (verdict != Verdict::Unreviewed && !nothingToAccept) workspace_.list().advance();
}

void ReviewMenus::chooseSourcePose(std::optional<Limb> limb) {
  // This person's poses come first, and among those the ones that somebody has checked.
  std::vector<PoseSummary> fitted = controller_.study().summaries();
  const PoseId current = controller_.current()->pose;
  std::erase_if(fitted, [&](const PoseSummary& each) {
    return !each.origin || each.pose == current || each.verdict == Verdict::Rejected;
  });
  std::ranges::stable_sort(fitted, {}, [&](const PoseSummary& each) {
    return std::pair(each.pose.subject != current.subject, each.verdict != Verdict::Accepted);
  });
  pickSourcePose(&controller_, &workspace_.thumbnails(),
                 fitted | std::views::transform(&PoseSummary::pose) | std::ranges::to<std::vector>(), limb,
                 &workspace_);
}

void ReviewMenus::refresh() {
  const bool writable = !controller_.isReadOnly();
  // On the contact sheet these would act on a sample that is out of sight.
  const bool sample = controller_.current() && !workspace_.showsContactSheet();
  const std::array met = {sample, sample && writable, sample && writable && controller_.record().result};
  for (const auto& [action, needs] : needs_) action->setEnabled(met[static_cast<int>(needs)]);
  fitAll_->setEnabled(writable && !controller_.hasJob());
  inferAll_->setEnabled(fitAll_->isEnabled());
  stop_->setEnabled(controller_.hasJob());
  sheet_->setChecked(workspace_.showsContactSheet());
  const auto showStep = [&](QAction* action, const QString& pattern, const QString& label) {
    action->setText(label.isEmpty() ? action->iconText() : pattern.arg(label));
    // While a change is on its way there is about to be something to undo.
    action->setEnabled(writable && (!label.isEmpty() || controller_.isBusy()));
  };
  showStep(undo_, tr("Undo: %1"), controller_.undoLabel());
  showStep(redo_, tr("Redo: %1"), controller_.redoLabel());
}

}  // namespace repose
