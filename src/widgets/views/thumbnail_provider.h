#pragma once

#include <QObject>
#include <QPixmap>

#include "datasets/sample.h"
#include "widgets/views/picture_cache.h"

namespace repose {

class ReviewController;

/// Small pictures of the results in the track on show, drawn in the background.
class ThumbnailProvider : public QObject {
  Q_OBJECT

 public:
  /// A bed's height over its width.
  static constexpr double kAspect = 2;

  explicit ThumbnailProvider(ReviewController* controller, QObject* parent = nullptr);

  /// Never waits: call it while painting. Until ready() the picture is null, or that of the pose's previous fit.
  [[nodiscard]] QPixmap thumbnail(const PoseId& pose, QSize size, qreal devicePixelRatio);

 signals:
  /// Paint this pose again.
  void ready(const repose::PoseId& pose);

 private:
  const ReviewController* controller_;
  PictureCache cache_;
};

}  // namespace repose
