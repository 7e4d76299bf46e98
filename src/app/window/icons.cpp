#include "app/window/icons.h"

#include <QPainter>

#include "widgets/painted_icon.h"

namespace repose {

QIcon symbolIcon(Symbol symbol) {
  return paintedIcon([symbol](QPainter& painter) {
    const QColor blue(48, 140, 198);
    painter.setPen(QPen(blue, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    switch (symbol) {
      case Symbol::Play:
        painter.setBrush(blue);
        painter.drawPolygon(QPolygonF({{4, 2.5}, {13, 8}, {4, 13.5}}));
        break;
      case Symbol::Folder:
        painter.drawPolygon(QPolygonF({{1.5, 3}, {6, 3}, {7.5, 5}, {14.5, 5}, {14.5, 13}, {1.5, 13}}));
        break;
      case Symbol::File:
        painter.drawPolygon(QPolygonF({{3, 1.5}, {9.5, 1.5}, {13, 5}, {13, 14.5}, {3, 14.5}}));
        painter.drawLines(QList<QLineF>{{6, 8, 10, 8}, {6, 11, 10, 11}});
        break;
      case Symbol::Person:
        painter.setBrush(blue);
        painter.drawEllipse(QPointF(8, 2.6), 1.2, 1.2);
        painter.drawLines(QList<QLineF>{{2.5, 6.2, 13.5, 6.2}, {8, 6.2, 8, 10}, {8, 10, 5.5, 15}, {8, 10, 10.5, 15}});
        break;
      case Symbol::Bed:
        painter.drawLines(QList<QLineF>{{1.5, 3.5, 1.5, 13}, {1.5, 10.5, 14.5, 10.5}, {14.5, 10.5, 14.5, 13}});
        painter.setBrush(blue);
        painter.drawEllipse(QPointF(4.6, 7.2), 0.9, 0.9);
        painter.drawRoundedRect(QRectF(8, 6.2, 6.5, 2), 1, 1);
        break;
      case Symbol::Sliders:
        painter.drawLines(QList<QLineF>{{2, 3.5, 14, 3.5}, {2, 8, 14, 8}, {2, 12.5, 14, 12.5}});
        painter.setBrush(blue);
        for (const QPointF knob : {QPointF(10.5, 3.5), QPointF(5, 8), QPointF(9, 12.5)})
          painter.drawEllipse(knob, 1.3, 1.3);
        break;
    }
  });
}

}  // namespace repose
