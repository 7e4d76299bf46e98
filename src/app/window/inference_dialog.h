#pragma once

#include <QDialog>

#include "jobs/infer_job.h"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QRadioButton;

namespace repose {

/// Asks how Infer should work, and keeps the answer in the user's preferences.
class InferenceDialog : public QDialog {
  Q_OBJECT

 public:
  explicit InferenceDialog(QWidget* parent);

  /// Loads the chosen weights first, and stays open if they cannot be used.
  void accept() override;

 private:
  [[nodiscard]] QLayout* makeWeightsRow();
  [[nodiscard]] InferOptions chosen() const;

  QComboBox* inputs_;
  QCheckBox* refine_;
  QRadioButton* own_;
  QLineEdit* weights_;
};

}  // namespace repose
