#pragma once

#include <QWidget>
#include <array>
#include <map>

#include "study/records.h"

class QGridLayout;
class QLabel;
class QProgressBar;

namespace repose {

/// How far a fit or an inference can be trusted, and how it came about. It leaves out the rows that do not apply.
class ResultBox : public QWidget {
  Q_OBJECT

 public:
  ResultBox();

  void setResult(const Result& result);

 private:
  QLabel* addRow(const char* name, const QString& label, const QString& toolTip);
  void addAcross(QWidget* widget);
  [[nodiscard]] QWidget* makeLimbBars();
  /// An empty text hides the row.
  void setRow(QLabel* value, const QString& text);
  void showInferred(const std::optional<Inferred>& inferred);

  QGridLayout* rows_;                  ///< A QFormLayout misjudges the heights of wrapped labels as rows come and go.
  std::map<QLabel*, QLabel*> titles_;  ///< Of each value.
  QLabel* heading_;
  QProgressBar* quality_;
  QWidget* limbBox_ = nullptr;
  std::array<QProgressBar*, kLimbCount> limbs_{};
  QLabel* doubt_ = nullptr;
  QLabel* height_ = nullptr;
  QLabel* mass_ = nullptr;
  QLabel* markError_ = nullptr;
  QLabel* depthError_ = nullptr;
  QLabel* posture_ = nullptr;
  QLabel* origin_ = nullptr;
  QLabel* inputs_ = nullptr;
  QLabel* network_ = nullptr;
  QLabel* model_ = nullptr;
  std::array<QLabel*, kTermCount> costs_{};
};

}  // namespace repose
