#pragma once

#include <QWidget>

class QDoubleSpinBox;
class QLabel;
class QSlider;

namespace repose {

/// A name, a slider and its number in one row. One gesture gives many previews and then one commit.
class ValueSlider : public QWidget {
  Q_OBJECT

 public:
  /// `nameWidth` is in letters, so that rows line up.
  ValueSlider(int nameWidth, int decimals, const QString& suffix, QWidget* parent = nullptr);

  void setName(const QString& name);
  // Neither sends a signal, nor disturbs a gesture.
  void setRange(double lowest, double highest);
  void setValue(double value);
  /// Ends a gesture without a commit.
  void abandonGesture();

 Q_SIGNALS:
  void previewed(double value);
  void committed(double value);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void display(double value);
  void userSet(double value);
  void commit();

  double stepsPerUnit_;
  QLabel* name_;
  QSlider* slider_;
  QDoubleSpinBox* number_;
  double shown_ = 0;
  bool held_ = false;
  bool abandoned_ = false;
  bool uncommitted_ = false;
};

}  // namespace repose
