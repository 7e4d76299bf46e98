#include "widgets/generate/number_field.h"

#include <QKeyEvent>
#include <cmath>

#include "widgets/inspector/inspector_parts.h"

namespace repose {

NumberField::NumberField(const Range& limits, bool whole) : limits_(limits) {
  constexpr double kLargest = 1e15;
  setDecimals(whole ? 0 : 6);
  setRange(-kLargest, kLargest);
  setSingleStep(whole ? 1 : std::pow(10, std::floor(std::log10((limits.high - limits.low) / 10))));
  setKeyboardTracking(false);
  setButtonSymbols(NoButtons);
  setAlignment(Qt::AlignRight);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  ignoreWheel(this);
}

void NumberField::stepBy(int steps) {
  interpretText();
  setValue(std::clamp(value() + steps * singleStep(), limits_.low, limits_.high));
  selectAll();
}

QString NumberField::textFromValue(double value) const {
  QLocale plain = locale();
  plain.setNumberOptions(QLocale::OmitGroupSeparator);
  return plain.toString(value, 'f', QLocale::FloatingPointShortest);
}

QSize NumberField::sizeHint() const {
  return {fontMetrics().horizontalAdvance("00.000") + 12, QDoubleSpinBox::sizeHint().height()};
}

bool NumberField::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    const auto* key = static_cast<QKeyEvent*>(event);
    const bool letter = key->key() >= Qt::Key_A && key->key() <= Qt::Key_Z && !(key->modifiers() & Qt::ControlModifier);
    const bool typing = cleanText() != textFromValue(value());
    const bool undoes = key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo);
    if (letter || key->key() == Qt::Key_Space || (undoes && !typing)) return false;
  }
  return QDoubleSpinBox::event(event);
}

}  // namespace repose
