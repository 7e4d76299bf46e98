#pragma once

#include <QWidget>

#include "viz/image_picture.h"

namespace repose {

/// One image of a simulated sample with its scale, and with the true body outlined if the scene has a figure.
class RecordingPane : public QWidget {
 public:
  RecordingPane(ImageKind kind, const QString& name);

  /// Its sample may be null.
  void setScene(const Scene& scene);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  ImageKind kind_;
  Scene scene_;
  ImageRenderer renderer_;
};

}  // namespace repose
