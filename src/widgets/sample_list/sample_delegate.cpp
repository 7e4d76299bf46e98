#include "widgets/sample_list/sample_delegate.h"

#include <QPainter>

#include "widgets/sample_list/sample_list_model.h"
#include "widgets/views/thumbnail_provider.h"

namespace repose {

SampleDelegate::SampleDelegate(const SampleListModel& model, ThumbnailProvider& thumbnails, QObject* parent)
    : QStyledItemDelegate(parent), model_(model), thumbnails_(thumbnails) {}

void SampleDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  constexpr int kGap = 8;
  painter->save();
  // A tint, on which the status icons and the text keep their own colours.
  if (option.state & QStyle::State_Selected) {
    QColor accent = option.palette.color(QPalette::Active, QPalette::Highlight);
    painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), accent);
    accent.setAlphaF(0.22F);
    painter->fillRect(option.rect, accent);
  }

  const QRect row = option.rect.adjusted(kGap, 3, -kGap, -3);
  const QRect picture(row.topLeft(), QSize(qRound(row.height() / ThumbnailProvider::kAspect), row.height()));
  const QPixmap thumbnail =
      thumbnails_.thumbnail(model_.summary(index.row()).pose, picture.size(), painter->device()->devicePixelRatio());
  if (thumbnail.isNull()) painter->fillRect(picture, option.palette.alternateBase());
  painter->drawPixmap(picture, thumbnail);

  const int lineHeight = option.fontMetrics.height() + 1;
  const QRect icon(row.right() - 17, row.center().y() - 8, 18, 18);
  index.data(Qt::DecorationRole).value<QIcon>().paint(painter, icon);

  QStringList lines = {index.data().toString(), index.data(SampleListModel::kDetailRole).toString(),
                       index.data(SampleListModel::kNoteRole).toString()};
  lines.removeAll(QString());
  QRect line(picture.right() + kGap, row.center().y() - static_cast<int>(lines.size()) * lineHeight / 2,
             icon.left() - picture.right() - kGap - 2, lineHeight);
  QColor ink = option.palette.color(QPalette::Text);
  for (const QString& text : lines) {
    painter->setPen(ink);
    painter->drawText(line, Qt::AlignVCenter, option.fontMetrics.elidedText(text, Qt::ElideRight, line.width()));
    line.translate(0, lineHeight);
    ink.setAlphaF(0.68F);
  }
  painter->restore();
}

QSize SampleDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
  return {0, 3 * option.fontMetrics.height() + 20};
}

}  // namespace repose
