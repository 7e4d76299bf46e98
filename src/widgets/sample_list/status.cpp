#include "widgets/sample_list/status.h"

#include <QCoreApplication>
#include <QPainter>

#include "widgets/display_names.h"
#include "widgets/painted_icon.h"

namespace repose {
namespace {

void draw(QPainter& painter, Status status) {
  const auto pen = [](const QColor& colour) { return QPen(colour, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin); };
  const auto fill = [&](const QColor& colour) {
    painter.setPen(pen(colour));
    painter.setBrush(colour);
  };
  const QRectF disc(1.5, 1.5, 13, 13);
  switch (status) {
    case Status::Unreviewed:
    case Status::Unfitted:
      painter.setPen(QPen(QColor(140, 146, 156), 1.3, status == Status::Unfitted ? Qt::DotLine : Qt::SolidLine));
      painter.drawEllipse(disc);
      break;
    case Status::Accepted:
      fill({0, 148, 108});
      painter.drawEllipse(disc);
      painter.setPen(pen(Qt::white));
      painter.drawPolyline(QPolygonF({{4.6, 8.3}, {7, 10.7}, {11.4, 5.6}}));
      break;
    case Status::Rejected:
      fill({204, 62, 52});
      painter.drawRoundedRect(disc.adjusted(0.4, 0.4, -0.4, -0.4), 2, 2);
      painter.setPen(pen(Qt::white));
      painter.drawLines(QList<QLineF>{{5.3, 5.3, 10.7, 10.7}, {5.3, 10.7, 10.7, 5.3}});
      break;
    case Status::Flagged:
      fill({178, 98, 196});
      painter.drawPolygon(QPolygonF({{3.5, 14.5}, {3.5, 1.8}, {13.5, 5.6}, {3.5, 9.4}}));
      break;
    case Status::Failed:
      fill({236, 186, 40});
      painter.drawPolygon(QPolygonF({{8, 1.8}, {14.7, 14}, {1.3, 14}}));
      painter.setPen(pen(Qt::black));
      painter.drawLines(QList<QLineF>{{8, 5.8, 8, 9.4}, {8, 12.2, 8, 12.3}});
      break;
  }
}

}  // namespace

Status statusOf(const PoseSummary& summary) {
  if (summary.verdict != Verdict::Unreviewed || summary.origin) return static_cast<Status>(summary.verdict);
  return summary.failure ? Status::Failed : Status::Unfitted;
}

QString displayName(Status status, Track track) {
  if (status == Status::Failed && track.isInference()) return QCoreApplication::translate("Names", "No body found");
  if (status == Status::Unfitted && track.isInference())
    return QCoreApplication::translate("Names", "Not inferred yet");
  if (status == Status::Failed) return QCoreApplication::translate("Names", "Could not be fitted");
  if (status == Status::Unfitted) return QCoreApplication::translate("Names", "Not fitted yet");
  return displayName(static_cast<Verdict>(status));
}

QIcon statusIcon(Status status) {
  return paintedIcon([status](QPainter& painter) { draw(painter, status); });
}

}  // namespace repose
