#pragma once

#include <QDoubleSpinBox>

#include "simulation/random.h"

namespace repose {

/// A box for one number of a setting. The arrow keys keep to its limits, but any number can be typed, so that a wrong
/// one is explained and does not just vanish. It leaves letters to the window's shortcuts.
class NumberField : public QDoubleSpinBox {
 public:
  NumberField(const Range& limits, bool whole);

  void stepBy(int steps) override;
  [[nodiscard]] QString textFromValue(double value) const override;
  [[nodiscard]] QSize sizeHint() const override;
  [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

 protected:
  bool event(QEvent* event) override;

 private:
  Range limits_;
};

}  // namespace repose
