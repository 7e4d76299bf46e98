#pragma once

#include <array>

#include "widgets/inspector/inspector_page.h"

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;
class QTimer;

namespace repose {

/// The verdict with its note and reviewer, and how well the fit agrees with the data. The window's commands give the
/// verdict, since they act on the list's selection and move it on.
class VerdictPage : public InspectorPage {
  Q_OBJECT

 public:
  explicit VerdictPage(ReviewController& controller);

  void focusNote();

 protected:
  void refresh() override;
  void hideEvent(QHideEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QWidget* makeFitBox();
  void showFit(const Result& result);
  void showVerdict();
  void showNote(const std::optional<PoseId>& pose);
  void commitNote();

  QLabel* title_;
  QLabel* verdictIcon_;
  QLabel* signature_;
  QPlainTextEdit* note_;
  QPushButton* saveNote_;
  QTimer* typingPause_;
  std::optional<PoseId> notePose_;  ///< Whose note is in the box.
  QLineEdit* reviewer_;
  QLabel* problem_;
  QWidget* fitBox_ = nullptr;
  QProgressBar* quality_ = nullptr;
  QLabel* doubt_ = nullptr;
  QLabel* markError_ = nullptr;
  QLabel* depthError_ = nullptr;
  QLabel* posture_ = nullptr;
  QLabel* origin_ = nullptr;
  QLabel* model_ = nullptr;
  std::array<QLabel*, kTermCount> costs_{};
};

}  // namespace repose
