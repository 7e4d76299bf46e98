#pragma once

#include <QColor>
#include <QImage>

#include "viz/caption.h"

class QPainter;
class QPalette;
class QWheelEvent;

// Between the pictures of viz/ and Qt.
namespace repose {

[[nodiscard]] QColor toQColor(Colour colour);
[[nodiscard]] const Theme& themeOf(const QPalette& palette);
[[nodiscard]] const Wording& translatedWording();
[[nodiscard]] Frame frameOf(QSize size, qreal devicePixelRatio);
[[nodiscard]] double zoomFactorOf(const QWheelEvent& event);

/// A copy without the labels.
[[nodiscard]] QImage toQImage(const Canvas& canvas, qreal devicePixelRatio);
/// Draws the canvas pixel for pixel from the painter's origin, and its labels in the painter's font.
void paintCanvas(QPainter& painter, const Canvas& canvas);

}  // namespace repose
