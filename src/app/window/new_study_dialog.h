#pragma once

#include <QDialog>
#include <memory>

#include "study/study.h"

class QLabel;
class QLineEdit;
class QPushButton;
class QRadioButton;

namespace repose {

/// Asks where to keep the work on a dataset and which body to fit, then makes the study or continues the one there.
class NewStudyDialog : public QDialog {
  Q_OBJECT

 public:
  NewStudyDialog(std::shared_ptr<const Dataset> dataset, QWidget* parent);

  /// Stays open, saying why, if the study cannot be made.
  void accept() override;
  /// Once accepted, the study is there.
  [[nodiscard]] std::filesystem::path file() const;

 private:
  void create() const;
  void refresh();

  std::shared_ptr<const Dataset> dataset_;
  QLineEdit* file_;
  QWidget* bodies_;
  QRadioButton* smpl_;
  QLineEdit* models_;
  QLabel* hint_;
  QPushButton* proceed_ = nullptr;
};

}  // namespace repose
