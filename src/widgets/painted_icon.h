#pragma once

#include <QIcon>
#include <functional>

class QPainter;

namespace repose {

/// `draw` paints on a square of 16 units, once for each size that a screen may ask for.
[[nodiscard]] QIcon paintedIcon(const std::function<void(QPainter&)>& draw);

}  // namespace repose
