#include "widgets/inspector/inspector_parts.h"

#include <QDoubleSpinBox>
#include <QEvent>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace repose {
namespace {

class WheelFilter : public QObject {
 public:
  using QObject::QObject;

  bool eventFilter(QObject*, QEvent* event) override {
    if (event->type() != QEvent::Wheel) return false;
    event->ignore();
    return true;
  }
};

}  // namespace

QLabel* plainLabel(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setWordWrap(true);
  // A long path or name is cut off rather than widening the panel.
  label->setMinimumWidth(1);
  return label;
}

QLabel* hintLabel(const QString& text) {
  QLabel* label = plainLabel(text);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QLabel* headingLabel(const QString& text) {
  QLabel* label = plainLabel(text);
  QFont font;
  font.setBold(true);
  label->setFont(font);
  label->setContentsMargins(0, label->fontMetrics().height() / 3, 0, 0);
  return label;
}

QPushButton* pushButton(const char* name, const QString& text, const QString& toolTip) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setToolTip(toolTip);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

QDoubleSpinBox* numberBox(int decimals, const QString& suffix) {
  auto* box = new QDoubleSpinBox;
  box->setDecimals(decimals);
  box->setSuffix(suffix);
  box->setSingleStep(decimals > 0 ? 0.1 : 1);
  box->setKeyboardTracking(false);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  // Gives the letters back to the window's shortcuts.
  QObject::connect(box, &QDoubleSpinBox::editingFinished, box, &QWidget::clearFocus);
  ignoreWheel(box);
  return box;
}

QIcon dotIcon(Colour colour) {
  constexpr int kSide = 48;
  QPixmap dot(kSide, kSide);
  dot.fill(Qt::transparent);
  QPainter painter(&dot);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(Qt::gray, 2));
  painter.setBrush(QColor(colour.red, colour.green, colour.blue));
  painter.drawEllipse(QPointF(kSide / 2.0, kSide / 2.0), kSide / 3.0, kSide / 3.0);
  painter.end();
  QIcon icon(dot);
  icon.addPixmap(dot, QIcon::Selected);
  return icon;
}

void ignoreWheel(QWidget* widget) {
  widget->setFocusPolicy(Qt::StrongFocus);
  widget->installEventFilter(new WheelFilter(widget));
}

}  // namespace repose
