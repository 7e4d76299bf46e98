#include "widgets/inspector/verdict_page.h"

#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QStyle>
#include <QTimer>

#include "widgets/display_names.h"
#include "widgets/inspector/inspector_parts.h"
#include "widgets/inspector/result_box.h"
#include "widgets/sample_list/status.h"

namespace repose {
namespace {

constexpr std::chrono::milliseconds kTypingPause{1000};

}  // namespace

VerdictPage::VerdictPage(ReviewController& controller)
    : InspectorPage(controller),
      title_(headingLabel()),
      verdictIcon_(new QLabel),
      signature_(plainLabel()),
      note_(new QPlainTextEdit),
      saveNote_(pushButton("saveNote", tr("Note not saved: try again"),
                           tr("The study refused this note, as on a full disk"))),
      typingPause_(new QTimer(this)),
      reviewer_(new QLineEdit(controller.reviewer())),
      problem_(plainLabel()),
      result_(new ResultBox) {
  note_->setObjectName("note");
  note_->setPlaceholderText(tr("Note"));
  note_->setAccessibleName(tr("Note"));
  note_->setToolTip(tr("Kept as you type. Enter leaves the box; Shift+Enter starts a new line."));
  note_->setTabChangesFocus(true);
  note_->setFixedHeight(fontMetrics().lineSpacing() * 7 / 2);
  note_->installEventFilter(this);
  typingPause_->setSingleShot(true);
  typingPause_->setInterval(kTypingPause);
  connect(note_, &QPlainTextEdit::textChanged, typingPause_, qOverload<>(&QTimer::start));
  connect(typingPause_, &QTimer::timeout, this, &VerdictPage::commitNote);
  saveNote_->setIcon(statusIcon(Status::Failed));
  connect(saveNote_, &QPushButton::clicked, this, &VerdictPage::commitNote);

  reviewer_->setObjectName("reviewer");
  reviewer_->setPlaceholderText(tr("Your name"));
  reviewer_->setToolTip(tr("The name that is kept with your verdicts and edits"));
  connect(reviewer_, &QLineEdit::textEdited, &controller, &ReviewController::setReviewer);
  connect(reviewer_, &QLineEdit::returnPressed, reviewer_, &QWidget::clearFocus);
  auto* reviewerRow = new QFormLayout;
  reviewerRow->addRow(tr("Reviewer"), reviewer_);
  problem_->setObjectName("problem");
  problem_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  signature_->setObjectName("verdict");
  signature_->setToolTip(tr("A accepts, R rejects, F flags, and Backspace clears the verdict"));
  auto* verdictRow = new QHBoxLayout;
  verdictRow->addWidget(verdictIcon_);
  verdictRow->addWidget(signature_, 1);

  auto* column = new QVBoxLayout(this);
  column->addWidget(title_);
  column->addLayout(verdictRow);
  column->addWidget(note_);
  column->addWidget(saveNote_);
  column->addLayout(reviewerRow);
  column->addWidget(problem_);
  column->addWidget(result_);
  column->addStretch();
  refreshOn(&ReviewController::recordChanged);
  refreshOn(&ReviewController::busyChanged);
}

void VerdictPage::showVerdict() {
  const Review& review = controller()->record().review;
  const int side = style()->pixelMetric(QStyle::PM_SmallIconSize);
  verdictIcon_->setPixmap(statusIcon(static_cast<Status>(review.verdict)).pixmap({side, side}, devicePixelRatio()));
  if (review.verdict == Verdict::Unreviewed) {
    signature_->setText(displayName(review.verdict));
  } else if (review.reviewer.empty()) {
    signature_->setText(tr("%1, %2").arg(displayName(review.verdict), displayTime(review.time)));
  } else {
    signature_->setText(
        tr("%1 by %2, %3")
            .arg(displayName(review.verdict), QString::fromStdString(review.reviewer), displayTime(review.time)));
  }
}

void VerdictPage::showNote(const std::optional<TrackedPose>& pose) {
  const bool otherPose = notePose_ != pose;
  if (otherPose && note_->document()->isModified()) commitNote();
  const bool refused = pose && controller()->refusedNotes().contains(*pose);
  const QString note =
      refused ? controller()->refusedNotes().at(*pose) : QString::fromStdString(controller()->record().review.note);
  // The box keeps what is being typed, or is on its way to the study, unless it is for another pose.
  if (otherPose || (!note_->document()->isModified() && !controller()->isBusy())) {
    const QSignalBlocker quiet(note_);
    if (otherPose || note_->toPlainText() != note) note_->setPlainText(note);
    notePose_ = pose;
  }
  note_->setReadOnly(!canEdit());
  saveNote_->setVisible(refused);
}

void VerdictPage::refresh() {
  const Track track = controller()->track();
  const auto pose =
      controller()->current().transform([&](const SampleId& sample) { return TrackedPose(track, sample.pose); });
  const PoseRecord& record = controller()->record();
  const QString name = pose ? displayName(pose->second, controller()->dataset()) : tr("No sample chosen");
  const bool covered = track.inferredUnder.value_or(Cover::Uncovered) != Cover::Uncovered;
  title_->setText(pose && covered ? tr("%1 · %2").arg(name, displayName(*track.inferredUnder)) : name);
  showVerdict();
  showNote(pose);

  QStringList problems;
  if (record.failure) {
    problems
        << (track.isInference() ? tr("No body: %1.") : tr("Not fitted: %1.")).arg(displayName(record.failure->cause))
        << QString::fromStdString(record.failure->detail);
  } else if (pose && !record.result) {
    problems << (track.isInference() ? tr("Not inferred yet.") : tr("Not fitted yet."));
  }
  problems << controller()->bodyProblem();
  problems.removeAll(QString());
  problem_->setText(problems.join('\n'));
  problem_->setVisible(!problems.empty());
  result_->setVisible(record.result.has_value());
  if (record.result) result_->setResult(*record.result);
}

void VerdictPage::commitNote() {
  if (!controller() || !notePose_) return;
  if (!note_->document()->isModified() && !controller()->refusedNotes().contains(*notePose_)) return;
  const TrackedPose pose = *notePose_;
  const QString text = note_->toPlainText();
  // The controller's signals lead back to refresh().
  note_->document()->setModified(false);
  controller()->setNote(pose, text);
}

void VerdictPage::focusNote() {
  note_->setFocus();
  note_->moveCursor(QTextCursor::End);
}

void VerdictPage::hideEvent(QHideEvent*) { commitNote(); }

bool VerdictPage::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::FocusOut) commitNote();
  if (event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride) {
    const auto* key = static_cast<QKeyEvent*>(event);
    const bool enter = key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter;
    if (key->key() == Qt::Key_Escape || (enter && !key->modifiers().testFlag(Qt::ShiftModifier))) {
      event->accept();
      if (event->type() == QEvent::KeyPress) {
        commitNote();
        note_->clearFocus();
      }
      return true;
    }
  }
  return InspectorPage::eventFilter(watched, event);
}

}  // namespace repose
