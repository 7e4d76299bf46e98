#include "app/window/job_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace repose {

JobBar::JobBar(QWidget* parent) : QWidget(parent), state_(new QLabel), progress_(new QProgressBar) {
  auto* stop = new QToolButton;
  stop_ = stop;
  stop->setObjectName("stopButton");
  stop->setText(tr("Stop"));
  progress_->setFixedSize(160, 10);
  progress_->setTextVisible(false);
  // The views keep their size when the button comes and goes.
  setFixedHeight(stop->sizeHint().height());
  setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 4, 0);
  for (QWidget* part : std::initializer_list<QWidget*>{state_, progress_, stop}) layout->addWidget(part);
  connect(stop, &QToolButton::clicked, this, &JobBar::stopRequested);
  rest();
}

void JobBar::begin(const QString& text, const QString& progressPattern, const QString& stopTip) {
  progressPattern_ = progressPattern;
  doneAtClockStart_.reset();
  state_->setText(text);
  progress_->setAccessibleName(text);
  progress_->setRange(0, 0);
  progress_->show();
  stop_->setToolTip(stopTip);
  stop_->show();
}

void JobBar::advance(int done, int total) {
  if (progressPattern_.isEmpty()) return;
  if (!doneAtClockStart_) {
    doneAtClockStart_ = done;
    clock_.start();
  }
  if (done <= *doneAtClockStart_) return;
  progress_->setRange(0, total);
  progress_->setValue(done);
  const qint64 secondsLeft = clock_.elapsed() * (total - done) / (done - *doneAtClockStart_) / 1000 + 1;
  const QString left = secondsLeft < 90 ? tr("%1 s").arg(secondsLeft) : tr("%1 min").arg((secondsLeft + 30) / 60);
  state_->setText(progressPattern_.arg(done).arg(total).arg(left));
}

void JobBar::rest(const QString& text) {
  progressPattern_.clear();
  state_->setText(text);
  progress_->hide();
  stop_->hide();
}

}  // namespace repose
