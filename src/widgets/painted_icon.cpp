#include "widgets/painted_icon.h"

#include <QPainter>
#include <QPixmap>

namespace repose {

QIcon paintedIcon(const std::function<void(QPainter&)>& draw) {
  QIcon icon;
  for (const int side : {16, 24, 32, 64}) {
    QPixmap picture(side, side);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(side / 16.0, side / 16.0);
    draw(painter);
    painter.end();
    icon.addPixmap(picture);
  }
  return icon;
}

}  // namespace repose
