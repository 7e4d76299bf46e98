#include "widgets/views/tile_view.h"

#include <QPainter>
#include <QStringListModel>
#include <QStyledItemDelegate>

#include "widgets/display_names.h"
#include "widgets/views/thumbnail_provider.h"

namespace repose {
namespace {

constexpr int kPadding = 6;

void paintTick(QPainter& painter, const QRectF& picture, bool ticked, const QPalette& palette) {
  if (!ticked) {
    QColor veil = palette.base().color();
    veil.setAlpha(150);
    painter.fillRect(picture, veil);
  }
  const QRectF box(picture.topLeft() + QPointF(5, 5), QSizeF(18, 18));
  painter.setPen(QPen(ticked ? palette.highlightedText() : palette.text(), 1.2));
  painter.setBrush(ticked ? palette.highlight() : palette.base());
  painter.drawRoundedRect(box, 4, 4);
  if (!ticked) return;
  painter.setPen(QPen(palette.highlightedText(), 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(QPolygonF({{4.5, 9.5}, {7.8, 12.8}, {13.5, 5.5}}).translated(box.topLeft()));
}

class TileDelegate : public QStyledItemDelegate {
 public:
  TileDelegate(TileView::Source source, TileView* view)
      : QStyledItemDelegate(view), source_(std::move(source)), view_(view) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override {
    return view_->pictureSize() + view_->tileMargins();
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Tile tile = source_(index.row(), view_->pictureSize());
    const QRect picture(option.rect.topLeft() + QPoint(kPadding, kPadding), view_->pictureSize());
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    if (index == view_->currentIndex()) {
      QColor wash = option.palette.color(QPalette::Active, QPalette::Highlight);
      painter->setPen(QPen(wash, 2));
      wash.setAlpha(40);
      painter->setBrush(wash);
      painter->drawRoundedRect(option.rect.adjusted(2, 2, -2, -2), 6, 6);
    }
    painter->fillRect(picture, option.palette.window());
    painter->drawPixmap(picture.topLeft(), tile.picture);
    if (tile.ticked) paintTick(*painter, picture, *tile.ticked, option.palette);

    QRect line(picture.left(), picture.bottom() + 3, picture.width(), option.fontMetrics.height());
    QColor ink = option.palette.text().color();
    for (const QString& text : {tile.title, tile.detail}) {
      painter->setPen(ink);
      painter->drawText(line, Qt::AlignCenter, option.fontMetrics.elidedText(text, Qt::ElideRight, line.width()));
      line.translate(0, line.height());
      ink.setAlpha(170);
    }
    painter->restore();
  }

 private:
  TileView::Source source_;
  TileView* view_;
};

}  // namespace

QString tileTitle(const PoseId& pose) {
  return TileView::tr("S%1 · pose %2").arg(pose.subject.number).arg(pose.number);
}

QString qualityText(double quality) { return TileView::tr("Quality %L1%").arg(qRound(100 * quality)); }

QString tileDetail(const PoseSummary& summary) {
  if (summary.verdict != Verdict::Unreviewed) return displayName(summary.verdict);
  if (summary.failure == FailureCause::EmptyBed) return displayName(*summary.failure);
  return summary.quality ? qualityText(*summary.quality) : TileView::tr("No body");
}

TileView::TileView(Source source, QWidget* parent) : QListView(parent) {
  setModel(new QStringListModel(this));
  setItemDelegate(new TileDelegate(std::move(source), this));
  setFlow(LeftToRight);
  setWrapping(true);
  setResizeMode(Adjust);
  setUniformItemSizes(true);
  setEditTriggers(NoEditTriggers);
  setFrameShape(NoFrame);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void TileView::setCount(int count) {
  qobject_cast<QStringListModel*>(model())->setStringList(QStringList(count));
  setCurrentRow(0);
}

void TileView::setCurrentRow(int row) { setCurrentIndex(model()->index(row, 0)); }

void TileView::setPictureHeight(int height) {
  pictureSize_ = {qRound(height / ThumbnailProvider::kAspect), height};
  setGridSize(pictureSize_ + tileMargins());
}

QSize TileView::tileMargins() const { return {2 * kPadding, 2 * kPadding + 2 * fontMetrics().height() + 2}; }

}  // namespace repose
