#pragma once

#include <QWidget>

#include "widgets/views/picture_cache.h"
#include "widgets/views/tile_view.h"

class QLabel;

namespace repose {

class GenerateController;

/// The poses of the set as thumbnails, each simulated when it scrolls into sight. The current one is the preview's.
class Gallery : public QWidget {
  Q_OBJECT

 public:
  explicit Gallery(GenerateController& controller, QWidget* parent = nullptr);

  void step(int poses);
  /// Whether every tile in sight is drawn.
  [[nodiscard]] bool isUpToDate() const { return pictures_.isIdle(); }

 private:
  [[nodiscard]] Tile tile(int index, QSize size);
  void showCount();

  GenerateController& controller_;
  QLabel* heading_;
  TileView* view_;
  PictureCache pictures_;
};

}  // namespace repose
