#pragma once

#include <QStyledItemDelegate>

namespace repose {

class SampleListModel;
class ThumbnailProvider;

/// Draws a row of the sample list: thumbnail, name, quality and posture, note, and status.
class SampleDelegate : public QStyledItemDelegate {
 public:
  SampleDelegate(const SampleListModel& model, ThumbnailProvider& thumbnails, QObject* parent);

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  const SampleListModel& model_;
  ThumbnailProvider& thumbnails_;
};

}  // namespace repose
