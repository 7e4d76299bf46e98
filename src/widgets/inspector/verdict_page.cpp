#include "widgets/inspector/verdict_page.h"

#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

#include "widgets/display_names.h"
#include "widgets/inspector/inspector_parts.h"

namespace repose {
namespace {

constexpr std::chrono::milliseconds kTypingPause{1000};

}  // namespace

VerdictPage::VerdictPage(ReviewController& controller)
    : InspectorPage(controller),
      title_(headingLabel()),
      signature_(hintLabel()),
      note_(new QPlainTextEdit),
      typingPause_(new QTimer(this)),
      reviewer_(new QLineEdit(controller.reviewer())),
      problem_(plainLabel()) {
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

  reviewer_->setObjectName("reviewer");
  reviewer_->setPlaceholderText(tr("Your name"));
  reviewer_->setToolTip(tr("The name that is kept with your verdicts and edits"));
  connect(reviewer_, &QLineEdit::textEdited, &controller, &ReviewController::setReviewer);
  connect(reviewer_, &QLineEdit::returnPressed, reviewer_, &QWidget::clearFocus);
  auto* reviewerRow = new QFormLayout;
  reviewerRow->addRow(tr("Reviewer"), reviewer_);
  problem_->setObjectName("problem");
  problem_->setTextInteractionFlags(Qt::TextSelectableByMouse);

  auto* column = new QVBoxLayout(this);
  column->addWidget(title_);
  column->addLayout(makeVerdictButtons());
  column->addWidget(signature_);
  column->addWidget(note_);
  column->addLayout(reviewerRow);
  column->addWidget(problem_);
  column->addWidget(makeFitBox());
  column->addStretch();
  refreshOn(&ReviewController::recordChanged);
  refreshOn(&ReviewController::busyChanged);
}

QLayout* VerdictPage::makeVerdictButtons() {
  buttons_ = {
      {Verdict::Accepted, pushButton("accept", tr("Accept"), tr("The fit is right. Click again to withdraw."))},
      {Verdict::Rejected, pushButton("reject", tr("Reject"), tr("The fit is wrong. Click again to withdraw."))},
      {Verdict::Flagged, pushButton("flag", tr("Flag"), tr("Come back to it later. Click again to withdraw."))}};
  auto* row = new QHBoxLayout;
  for (const auto& [verdict, button] : buttons_) {
    button->setCheckable(true);
    row->addWidget(button);
    connect(button, &QPushButton::clicked, this, [this, verdict](bool checked) {
      commitNote();
      controller()->setVerdict(checked ? verdict : Verdict::Unreviewed);
    });
  }
  return row;
}

QWidget* VerdictPage::makeFitBox() {
  fitBox_ = new QWidget;
  auto* form = new QFormLayout(fitBox_);
  form->setContentsMargins({});
  form->setVerticalSpacing(fontMetrics().height() / 5);
  const auto addRow = [form](const QString& name, const QString& toolTip) {
    QLabel* value = plainLabel();
    form->addRow(name, value);
    value->setToolTip(toolTip);
    form->labelForField(value)->setToolTip(toolTip);
    return value;
  };
  form->addRow(headingLabel(tr("Fit")));
  quality_ = new QProgressBar;
  quality_->setObjectName("quality");
  quality_->setToolTip(tr("The estimated chance that no joint is far from its place"));
  form->addRow(tr("Quality"), quality_);
  doubt_ = addRow(tr("In doubt"), tr("The limb that agrees least with the data"));
  markError_ = addRow(tr("From keypoints"), tr("The mean distance from the joints to their keypoints"));
  depthError_ = addRow(tr("From depth"), tr("The mean distance from the person's depth points to the skin"));
  posture_ = addRow(tr("Posture"), tr("How the fitted body lies"));
  source_ = addRow(tr("Body"), tr("The body model that this result belongs to"));
  form->addRow(headingLabel(tr("Residuals")));
  for (int term = 0; term < kTermCount; ++term) {
    costs_[term] =
        addRow(displayName(static_cast<Term>(term)), tr("What this term adds to the fit's cost; less is better"));
  }
  return fitBox_;
}

void VerdictPage::refresh() {
  const auto id = controller()->current();
  const auto pose = id.transform([](const SampleId& sample) { return sample.pose; });
  const PoseRecord& record = controller()->record();
  const Review& review = record.review;
  title_->setText(pose ? displayName(*pose) : tr("No sample chosen"));
  for (const auto& [verdict, button] : buttons_) {
    button->setChecked(review.verdict == verdict);
    button->setEnabled(canEdit() && (verdict != Verdict::Accepted || record.result));
  }
  if (review.verdict == Verdict::Unreviewed) {
    signature_->setText(displayName(review.verdict));
  } else if (review.reviewer.empty()) {
    signature_->setText(tr("%1, %2").arg(displayName(review.verdict), displayTime(review.time)));
  } else {
    signature_->setText(
        tr("%1 by %2, %3")
            .arg(displayName(review.verdict), QString::fromStdString(review.reviewer), displayTime(review.time)));
  }

  // The box keeps what is being typed, or is on its way to the study, unless it is for another pose.
  const QString note = QString::fromStdString(review.note);
  const bool otherPose = notePose_ != pose;
  if (otherPose) commitNote();
  if (otherPose || (!note_->document()->isModified() && !controller()->isBusy())) {
    const QSignalBlocker quiet(note_);
    if (otherPose || note_->toPlainText() != note) note_->setPlainText(note);
    notePose_ = pose;
  }
  note_->setReadOnly(!canEdit());

  QStringList problems;
  if (record.failure) {
    problems << tr("Not fitted: %1.").arg(displayName(record.failure->cause))
             << QString::fromStdString(record.failure->detail);
  } else if (pose && !record.result) {
    problems << tr("Not fitted yet.");
  }
  problems << controller()->bodyProblem();
  problems.removeAll(QString());
  problem_->setText(problems.join('\n'));
  problem_->setVisible(!problems.empty());
  fitBox_->setVisible(record.result.has_value());
  if (record.result) showFit(*record.result);
}

void VerdictPage::showFit(const Result& result) {
  const Assessment& assessment = result.assessment;
  const auto millimetres = [](std::optional<double> value) {
    return value ? tr("%L1 mm").arg(*value, 0, 'f', 1) : tr("None to compare");
  };
  quality_->setValue(qRound(100 * assessment.quality));
  doubt_->setText(assessment.doubtfulLimb ? displayName(*assessment.doubtfulLimb) : tr("No limb"));
  markError_->setText(millimetres(assessment.markErrorMm));
  depthError_->setText(millimetres(assessment.depthErrorMm));
  posture_->setText(displayName(postureOf(result.pose)));
  source_->setText(tr("%1\n%2").arg(QString::fromStdString(result.model.name), displayName(result.origin)));
  for (int term = 0; term < kTermCount; ++term) {
    costs_[term]->setText(locale().toString(assessment.costs.values[term], 'f', 1));
  }
}

void VerdictPage::commitNote() {
  if (!controller() || !notePose_ || !note_->document()->isModified()) return;
  const PoseId pose = *notePose_;
  const QString text = note_->toPlainText();
  // The controller's signals lead back to refresh().
  note_->document()->setModified(false);
  controller()->setNote({pose}, text);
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
