#include "app/window/review_workspace.h"

#include <QApplication>
#include <QEventLoop>
#include <QLabel>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QVBoxLayout>

#include "app/window/dialogs.h"
#include "app/window/job_bar.h"
#include "app/window/preferences.h"
#include "jobs/export_job.h"
#include "widgets/display_names.h"
#include "widgets/inspector/inspector.h"
#include "widgets/sample_list/sample_list.h"
#include "widgets/views/contact_sheet.h"
#include "widgets/views/sample_views.h"
#include "widgets/views/thumbnail_provider.h"

namespace repose {
namespace {

/// As many paragraphs as fit in a message.
QString firstFew(QStringList paragraphs) {
  constexpr qsizetype kMost = 5;
  paragraphs.removeDuplicates();
  if (const qsizetype more = paragraphs.size() - kMost; more > 0) {
    paragraphs.resize(kMost);
    paragraphs << ReviewWorkspace::tr("And %L1 more.").arg(more);
  }
  return paragraphs.join("\n\n");
}

/// The fits, unless there are only inferences.
std::shared_ptr<Study> onFirstTrack(const std::shared_ptr<Study>& study) {
  const std::vector<Track> tracks = exportableTracks(*study);
  if (!tracks.empty()) return study->on(tracks.front());
  return study->tracks().empty() ? study : study->on(study->tracks().front());
}

}  // namespace

ReviewWorkspace::ReviewWorkspace(std::shared_ptr<Study> study, QWidget* parent)
    : Workspace(parent),
      study_(std::move(study)),
      controller_(std::make_unique<ReviewController>(onFirstTrack(study_))),
      thumbnails_(std::make_unique<ThumbnailProvider>(controller_.get())),
      list_(new SampleList(*controller_, *thumbnails_, this)),
      centre_(new QStackedWidget(this)),
      views_(new SampleViews(controller_.get(), this)),
      sheet_(new ContactSheet(controller_.get(), thumbnails_.get(), this)),
      inspector_(new Inspector(*controller_, this)) {
  centre_->addWidget(views_);
  centre_->addWidget(sheet_);
  connectJobBar();
  setFocusProxy(list_);

  auto* splitter = new QSplitter(this);
  for (QWidget* part : std::initializer_list<QWidget*>{list_, centre_, inspector_}) splitter->addWidget(part);
  splitter->setStretchFactor(1, 1);
  splitter->setChildrenCollapsible(false);
  splitter->setSizes({240, 800, 290});
  splitter->restoreState(QSettings().value("window/panels").toByteArray());
  connect(splitter, &QSplitter::splitterMoved, this,
          [splitter] { QSettings().setValue("window/panels", splitter->saveState()); });

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  if (study_->isReadOnly()) layout->addWidget(makeReadOnlyBanner());
  layout->addWidget(splitter, 1);

  // A field that lets go of the keyboard hands it back to the list.
  connect(
      qApp, &QApplication::focusChanged, this,
      [this] {
        if (isVisible() && isActiveWindow() && !QApplication::focusWidget()) setFocus();
      },
      Qt::QueuedConnection);

  const ReviewController* controller = controller_.get();
  connect(controller, &ReviewController::notice, this, &ReviewWorkspace::notice);
  connect(controller, &ReviewController::failed, this, &ReviewWorkspace::showFailure, Qt::QueuedConnection);
  connect(controller, &ReviewController::fitFinished, this, &ReviewWorkspace::finishFit);
  connect(controller, &ReviewController::jobChanged, this, [this](bool running) { workedDuringJob_ &= !running; });
  connect(controller, &ReviewController::inferenceFinished, this, &ReviewWorkspace::finishInference);
  connect(controller, &ReviewController::busyChanged, this, [this] { workedDuringJob_ = true; });
  connect(controller, &ReviewController::bodyChanged, this,
          [this] { workedDuringJob_ |= controller_->isPreviewing(); });
  connect(list_, &SampleList::moved, this, [this] { workedDuringJob_ = movedSinceSheet_ = true; });
  connect(list_, &SampleList::clicked, this, [this] { showContactSheet(false); });
  connect(list_, &SampleList::exhausted, this, [this] {
    emit notice(tr("That was the end of the list. F5 goes to any pose that is left; Ctrl+E exports."));
  });
  connect(&list_->model(), &QAbstractItemModel::modelReset, this, [this] {
    if (showsContactSheet()) sheet_->setPoses(list_->model().poses());
  });
  connect(sheet_, &ContactSheet::opened, this, [this](const PoseId& pose) {
    list_->reveal(pose);
    showContactSheet(false);
  });
}

ReviewWorkspace::~ReviewWorkspace() {
  // The widgets use the controller and the thumbnails, which as members would go before them.
  controller_->blockSignals(true);
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void ReviewWorkspace::leadToFirstResult() {
  const Dataset& dataset = controller_->dataset();
  if (study_->isReadOnly() || !study_->tracks().empty() || !controller_->current()) return;
  const auto marked = [](const Sample& sample) {
    // A sample that cannot be read may well have had marks.
    return !sample.problems.empty() || std::ranges::any_of(sample.keypoints, &std::optional<Keypoint>::has_value);
  };
  if (marked(*controller_->sample()) || marked(dataset.load(dataset.samples().back(), {false, false, false, false}))) {
    emit notice(tr("Nothing is fitted yet: press Fit all (Ctrl+R), or Infer all (Ctrl+Shift+I). F1 lists the keys."));
    return;
  }
  list_->showInferences(true);
  controller_->inferCurrent(preferredInference());
  emit notice(
      tr("These recordings have no keypoints, so their bodies are inferred. Infer all (Ctrl+Shift+I) does the rest."));
}

void ReviewWorkspace::showContactSheet(bool shown) {
  if (shown == showsContactSheet()) return;
  if (shown) inspectorWasHidden_ = inspector_->isHidden();
  inspector_->setHidden(shown || inspectorWasHidden_);
  if (shown) {
    sheet_->setPoses(list_->model().poses());
    // Only after the reviewer has moved on: a glance at the views must not lose the sheet's page.
    if (std::exchange(movedSinceSheet_, false) && controller_->current()) sheet_->turnTo(controller_->current()->pose);
  }
  centre_->setCurrentWidget(shown ? static_cast<QWidget*>(sheet_) : views_);
  setFocusProxy(shown ? static_cast<QWidget*>(sheet_) : list_);
  setFocus();
  emit modeChanged();
}

bool ReviewWorkspace::showsContactSheet() const { return centre_->currentWidget() == sheet_; }

bool ReviewWorkspace::finishEdits() {
  const int failuresBefore = failureCount_;
  QEventLoop loop;
  connect(controller_.get(), &ReviewController::busyChanged, &loop, &QEventLoop::quit);
  const auto wait = [&] {
    while (controller_->isBusy()) loop.exec(QEventLoop::ExcludeUserInputEvents);
  };
  setFocus();  // Commits a note that is being typed.
  wait();
  for (const auto& [pose, note] : controller_->refusedNotes()) controller_->setNote(pose, note);
  wait();
  QCoreApplication::sendPostedEvents(this, QEvent::MetaCall);  // A last failure is still on its way here.
  return failureCount_ == failuresBefore;
}

bool ReviewWorkspace::mayClose() {
  if (!finishEdits()) return false;
  if (controller_->refusedNotes().empty()) return true;
  const TrackedPose first = controller_->refusedNotes().begin()->first;
  QStringList notes;
  for (const auto& [pose, note] : controller_->refusedNotes())
    notes << tr("%1: %2").arg(displayName(pose.second, controller_->dataset()), note);
  if (askToDiscard(this, tr("These notes cannot be saved"), firstFew(notes), tr("Discard them"),
                   tr("Keep the study open"))) {
    return true;
  }
  controller_->setTrack(first.first);
  list_->reveal(first.second);
  return false;
}

QWidget* ReviewWorkspace::makeReadOnlyBanner() {
  auto* banner = new QLabel(study_->readOnlyReason() == ReadOnlyReason::OpenElsewhere
                                ? tr("Read only: another window or command is working on this study. Close that, then "
                                     "open the study again to make changes.")
                                : tr("Read only: this study's file or folder is write-protected. You can look and "
                                     "export; to make changes, work on a copy."));
  banner->setObjectName("readOnlyBanner");
  banner->setWordWrap(true);
  banner->setStyleSheet("background: rgba(236, 186, 40, 30%); padding: 6px 10px");
  return banner;
}

void ReviewWorkspace::connectJobBar() {
  const ReviewController* controller = controller_.get();
  connect(&jobBar(), &JobBar::stopRequested, controller, &ReviewController::stopJob);
  connect(controller, &ReviewController::jobAdvanced, &jobBar(), &JobBar::advance);
  connect(controller, &ReviewController::busyChanged, this, &ReviewWorkspace::showSaveState);
  connect(controller, &ReviewController::jobChanged, this, [this](bool running) {
    if (!running) return showSaveState();
    if (controller_->isInferringAll()) {
      return jobBar().begin(tr("Inferring…"), tr("Inferred %L1 of %L2, about %3 left"),
                            tr("Stop inferring. What is inferred stays, and Infer all goes on from there"));
    }
    jobBar().begin(tr("Fitting…"), tr("Fitted %L1 of %L2, about %3 left"),
                   tr("Stop fitting. What is fitted stays, and Fit all goes on from there"));
  });
  showSaveState();
}

void ReviewWorkspace::showSaveState() {
  if (controller_->hasJob()) return;
  if (controller_->isBusy()) {
    jobBar().rest(tr("Working…"));
  } else if (!controller_->refusedNotes().empty()) {
    jobBar().rest(tr("Notes not saved: %L1").arg(controller_->refusedNotes().size()));
  } else {
    jobBar().rest(controller_->isReadOnly() ? tr("Read only") : tr("Saved"));
  }
}

void ReviewWorkspace::showFailure(const QString& text) {
  ++failureCount_;
  untoldFailures_ << text;
  // On a full disk every queued change fails. Those that do so behind a message share the next one.
  if (std::exchange(showingFailure_, true)) return;
  while (!untoldFailures_.isEmpty()) tell(this, tr("That was not done"), firstFew(std::exchange(untoldFailures_, {})));
  showingFailure_ = false;
}

void ReviewWorkspace::finishFit(const FitSummary& summary) {
  QStringList parts = {summary.cancelled ? tr("Fitting stopped.") : tr("Fitting finished.")};
  parts << tr("Poses fitted: %L1.").arg(summary.fitted);
  if (!summary.failed.empty()) parts << tr("Could not be fitted: %L1.").arg(summary.failed.size());
  if (summary.meanMarkErrorMm)
    parts << tr("Mean distance from the marks: %L1 mm.").arg(*summary.meanMarkErrorMm, 0, 'f', 1);
  if (!summary.warnings.empty()) parts << QString::fromStdString(summary.warnings.front());
  finishJob(parts, summary.fitted > 0 || !summary.failed.empty());
}

void ReviewWorkspace::finishInference(const InferSummary& summary) {
  QStringList parts = {summary.cancelled ? tr("Inferring stopped.") : tr("Inferring finished.")};
  parts << tr("Samples inferred: %L1.").arg(summary.inferred);
  if (summary.upToDate > 0) parts << tr("Done before: %L1.").arg(summary.upToDate);
  if (!summary.kept.empty()) parts << tr("Kept, being reviewed or corrected: %L1.").arg(summary.kept.size());
  if (!summary.emptyBeds.empty()) parts << tr("Empty beds: %L1.").arg(summary.emptyBeds.size());
  if (!summary.failed.empty()) parts << tr("Could not be inferred: %L1.").arg(summary.failed.size());
  if (!summary.warnings.empty()) parts << QString::fromStdString(summary.warnings.front());
  finishJob(parts, summary.inferred > 0 || !summary.failed.empty());
}

void ReviewWorkspace::finishJob(QStringList parts, bool changed) {
  if (changed) {
    // The list never moves under a reviewer who is at work.
    if (workedDuringJob_ || showsContactSheet()) {
      parts << tr("F5 sorts the list again.");
    } else {
      list_->restart();
    }
  }
  emit notice(parts.join(' '));
}

}  // namespace repose
