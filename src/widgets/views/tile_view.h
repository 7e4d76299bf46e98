#pragma once

#include <QListView>
#include <functional>
#include <optional>

#include "study/records.h"

namespace repose {

struct Tile {
  QPixmap picture;
  QString title;
  QString detail;
  std::optional<bool> ticked;  ///< Absent: it has no box.
};

/// Short enough to fit under a thumbnail.
[[nodiscard]] QString tileTitle(const PoseId& pose);
[[nodiscard]] QString tileDetail(const PoseSummary& summary);
[[nodiscard]] QString qualityText(double quality);

/// A grid of captioned thumbnails with a keyboard cursor. Tiles are asked for as they are painted.
class TileView : public QListView {
  Q_OBJECT

 public:
  using Source = std::function<Tile(int index, QSize pictureSize)>;

  TileView(Source source, QWidget* parent);

  /// Puts the cursor on the first.
  void setCount(int count);
  void setPictureHeight(int height);
  /// The room that a tile takes beyond its picture.
  [[nodiscard]] QSize tileMargins() const;
  [[nodiscard]] QSize pictureSize() const { return pictureSize_; }
  [[nodiscard]] int currentRow() const { return currentIndex().row(); }
  void setCurrentRow(int row);

 private:
  QSize pictureSize_;
};

}  // namespace repose
