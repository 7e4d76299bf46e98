#pragma once

#include "widgets/inspector/inspector_page.h"

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QTimer;

namespace repose {

class ResultBox;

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
  void showVerdict();
  void showNote(const std::optional<TrackedPose>& pose);
  void commitNote();

  QLabel* title_;
  QLabel* verdictIcon_;
  QLabel* signature_;
  QPlainTextEdit* note_;
  QPushButton* saveNote_;
  QTimer* typingPause_;
  std::optional<TrackedPose> notePose_;  ///< Whose note is in the box.
  QLineEdit* reviewer_;
  QLabel* problem_;
  ResultBox* result_;
};

}  // namespace repose
