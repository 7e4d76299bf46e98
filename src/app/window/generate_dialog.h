#pragma once

#include <QDialog>

#include "jobs/simulate_job.h"

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace repose {

/// Asks where a set goes and in what form.
class GenerateDialog : public QDialog {
  Q_OBJECT

 public:
  /// Starts with the choices of `options`.
  GenerateDialog(SimulateOptions options, QWidget* parent);

  [[nodiscard]] SimulateOptions options() const;

 private:
  SimulateOptions options_;
  QLineEdit* folder_;
  QComboBox* format_;
  QCheckBox* colour_;
  QCheckBox* meshes_;
};

}  // namespace repose
