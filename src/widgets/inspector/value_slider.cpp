#include "widgets/inspector/value_slider.h"

#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QSlider>
#include <cmath>

#include "widgets/inspector/inspector_parts.h"

namespace repose {

ValueSlider::ValueSlider(int nameWidth, int decimals, const QString& suffix, QWidget* parent)
    : QWidget(parent),
      stepsPerUnit_(std::pow(10, decimals)),
      name_(new QLabel),
      slider_(new QSlider(Qt::Horizontal)),
      number_(numberBox(decimals, suffix)) {
  name_->setMinimumWidth(nameWidth * fontMetrics().averageCharWidth());
  number_->setFixedWidth(fontMetrics().horizontalAdvance("-00.000") + fontMetrics().height() / 2);
  number_->setAlignment(Qt::AlignRight);
  ignoreWheel(slider_);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(name_);
  row->addWidget(slider_, 1);
  row->addWidget(number_);

  slider_->installEventFilter(this);
  number_->installEventFilter(this);
  connect(slider_, &QSlider::valueChanged, this, [this](int steps) { userSet(steps / stepsPerUnit_); });
  connect(number_, &QDoubleSpinBox::valueChanged, this, &ValueSlider::userSet);
}

void ValueSlider::setName(const QString& name) {
  name_->setText(name);
  slider_->setAccessibleName(name);
  number_->setAccessibleName(name);
}

void ValueSlider::setRange(double lowest, double highest) {
  if (uncommitted_) return;
  const QSignalBlocker quietSlider(slider_);
  const QSignalBlocker quietNumber(number_);
  slider_->setRange(qRound(lowest * stepsPerUnit_), qRound(highest * stepsPerUnit_));
  number_->setRange(lowest, highest);
}

void ValueSlider::setValue(double value) {
  if (!uncommitted_) display(value);
}

void ValueSlider::abandonGesture() {
  uncommitted_ = false;
  abandoned_ = held_;
}

void ValueSlider::display(double value) {
  const QSignalBlocker quietSlider(slider_);
  const QSignalBlocker quietNumber(number_);
  shown_ = value;
  number_->setValue(value);
  slider_->setValue(qRound(number_->value() * stepsPerUnit_));
}

void ValueSlider::userSet(double value) {
  if (abandoned_) {
    display(shown_);
    return;
  }
  display(value);
  uncommitted_ = true;
  Q_EMIT previewed(value);
  if (!held_) commit();
}

void ValueSlider::commit() {
  held_ = abandoned_ = false;
  if (std::exchange(uncommitted_, false)) Q_EMIT committed(number_->value());
}

bool ValueSlider::eventFilter(QObject* watched, QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::MouseButtonPress || type == QEvent::KeyPress) held_ = true;
  const bool keyLetGo = type == QEvent::KeyRelease && !static_cast<QKeyEvent*>(event)->isAutoRepeat();
  if (type == QEvent::MouseButtonRelease || type == QEvent::FocusOut || keyLetGo) commit();
  return QWidget::eventFilter(watched, event);
}

}  // namespace repose
