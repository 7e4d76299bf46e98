#pragma once

#include <QWidget>
#include <vector>

#include "widgets/sample_list/sample_list_model.h"

class QButtonGroup;
class QComboBox;
class QLabel;
class QLineEdit;
class QListView;
class QProgressBar;

namespace repose {

class ThumbnailProvider;

/// The queue of poses with its filters and the review's progress. Its current row is the controller's current sample.
class SampleList : public QWidget {
  Q_OBJECT

 public:
  /// Starts at the first pose that has no verdict.
  SampleList(ReviewController& controller, ThumbnailProvider& thumbnails, QWidget* parent = nullptr);

  [[nodiscard]] const SampleListModel& model() const { return *model_; }
  /// The selection, or else the current row.
  [[nodiscard]] std::vector<PoseId> chosenPoses() const;

  void step(int rows);
  /// Goes on after a verdict: from a pose that had none to the next that has none, otherwise to the next row.
  void advance();
  /// Clears the filters if they hide the pose.
  void reveal(const PoseId& pose);
  /// Sorts and filters afresh, and goes to the first pose that has no verdict.
  void restart();
  void filterBy(Status status);
  void showNextCover();
  /// Turns to the inferences under the cover on show, or else under one that has any; or back to the fits.
  void showInferences(bool inferences);
  void focusSearch();

 signals:
  /// The reviewer went to another row.
  void moved();
  void clicked();
  /// There is no further pose to review in the list.
  void exhausted();

 private:
  QComboBox* addChoice(const char* name, const QString& label, const QString& anything);
  [[nodiscard]] QLayout* makeSourceSwitch();
  void addFilters();
  void nameTrack();
  void followTrack();
  void arrange();
  void keepCurrent();
  void goTo(int row);
  void showRow(int row);
  void showProgress();
  [[nodiscard]] int firstUnreviewed(int from) const;

  ReviewController& controller_;
  SampleListModel* model_;
  std::vector<SubjectId> subjects_;
  QListView* view_;
  QButtonGroup* source_;
  Track track_;  ///< That the rows were arranged for.
  QLineEdit* search_;
  QComboBox* status_ = nullptr;
  QComboBox* subject_ = nullptr;
  QComboBox* posture_ = nullptr;
  QComboBox* cover_ = nullptr;
  QComboBox* order_ = nullptr;
  QLabel* count_;
  QLabel* reviewed_;
  QProgressBar* progress_;
};

}  // namespace repose
