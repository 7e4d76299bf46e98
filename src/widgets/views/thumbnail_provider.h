#pragma once

#include <QObject>
#include <QPixmap>
#include <memory>

#include "datasets/sample.h"

namespace repose {

class ReviewController;

/// Small pictures of the study's fits, drawn in the background, the latest request first, and kept in a bounded cache.
class ThumbnailProvider : public QObject {
  Q_OBJECT

 public:
  /// A bed's height over its width.
  static constexpr double kAspect = 2;

  explicit ThumbnailProvider(ReviewController* controller, QObject* parent = nullptr);
  ~ThumbnailProvider() override;

  /// Never waits: call it while painting. Until ready() the picture is null, or that of the pose's previous fit.
  [[nodiscard]] QPixmap thumbnail(const PoseId& pose, QSize size, qreal devicePixelRatio);

 signals:
  /// Paint this pose again.
  void ready(const repose::PoseId& pose);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace repose
