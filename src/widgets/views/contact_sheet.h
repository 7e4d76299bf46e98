#pragma once

#include <QWidget>
#include <memory>
#include <vector>

#include "datasets/sample.h"

namespace repose {

class ReviewController;
class ThumbnailProvider;

/// Pages of thumbnails: untick the bad fits, then accept the rest of the page as one step of undo. With the focus it
/// takes the arrows, Page Up and Down, Space (tick), A (accept the page) and Enter (open) ahead of the window's keys.
class ContactSheet : public QWidget {
  Q_OBJECT

 public:
  ContactSheet(ReviewController* controller, ThumbnailProvider* thumbnails, QWidget* parent = nullptr);
  ~ContactSheet() override;

  /// The list's poses in its order. Call it on showing the sheet and when the filter or the order changes.
  void setPoses(std::vector<PoseId> poses);
  /// Starts the page with `pose`, if the sheet has it and it is not on this page already.
  void turnTo(const PoseId& pose);
  [[nodiscard]] std::vector<PoseId> page() const;
  /// Accepts the page's ticked fits and turns to the next page.
  void acceptPage();

 signals:
  /// The reviewer wants this pose in the views.
  void opened(const repose::PoseId& pose);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace repose
