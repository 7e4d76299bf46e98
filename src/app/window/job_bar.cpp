#include "app/window/job_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "widgets/review_controller.h"

namespace repose {

JobBar::JobBar(ReviewController& controller, QWidget* parent)
    : QWidget(parent), controller_(controller), state_(new QLabel), progress_(new QProgressBar) {
  auto* stop = new QToolButton;
  stop_ = stop;
  stop->setObjectName("stopButton");
  stop->setText(tr("Stop"));
  stop->setToolTip(tr("Stop fitting. What is fitted stays, and Fit all goes on from there"));
  progress_->setAccessibleName(tr("Progress of Fit all"));
  progress_->setFixedSize(160, 10);
  progress_->setTextVisible(false);
  // The views keep their size when the button comes and goes.
  setFixedHeight(stop->sizeHint().height());
  setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 4, 0);
  for (QWidget* part : std::initializer_list<QWidget*>{state_, progress_, stop}) layout->addWidget(part);

  connect(stop, &QToolButton::clicked, &controller, &ReviewController::cancelFit);
  connect(&controller, &ReviewController::fittingChanged, this, [this] {
    clock_.start();
    progress_->setRange(0, 0);
    state_->setText(tr("Fitting…"));
    showState();
  });
  connect(&controller, &ReviewController::busyChanged, this, &JobBar::showState);
  connect(&controller, &ReviewController::fitAdvanced, this, &JobBar::showProgress);
  showState();
}

void JobBar::showState() {
  progress_->setVisible(controller_.isFitting());
  stop_->setVisible(controller_.isFitting());
  if (controller_.isFitting()) return;
  if (controller_.isBusy()) {
    state_->setText(tr("Working…"));
  } else if (!controller_.refusedNotes().empty()) {
    state_->setText(tr("Notes not saved: %L1").arg(controller_.refusedNotes().size()));
  } else {
    state_->setText(controller_.isReadOnly() ? tr("Read only") : tr("Saved"));
  }
}

void JobBar::showProgress(int done, int total) {
  if (!controller_.isFitting() || done == 0) return;
  progress_->setRange(0, total);
  progress_->setValue(done);
  const qint64 secondsLeft = clock_.elapsed() * (total - done) / done / 1000 + 1;
  const QString left = secondsLeft < 90 ? tr("%1 s").arg(secondsLeft) : tr("%1 min").arg((secondsLeft + 30) / 60);
  state_->setText(tr("Fitted %L1 of %L2, about %3 left").arg(done).arg(total).arg(left));
}

}  // namespace repose
