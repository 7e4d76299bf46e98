#include "widgets/views/painting.h"

#include <QCoreApplication>
#include <QPainter>
#include <QPalette>
#include <QWheelEvent>

namespace repose {
namespace {

struct Words {
  Q_DECLARE_TR_FUNCTIONS(Words)

 public:
  static Wording translated() {
    return {.colour = tr("Colour").toStdString(),
            .infrared = tr("Infrared").toStdString(),
            .depth = tr("Depth").toStdString(),
            .pressure = tr("Pressure, measured").toStdString(),
            .simulatedPressure = tr("Pressure, simulated").toStdString(),
            .pressureOfFit = tr("Simulated from the fit").toStdString(),
            .inferredPressure = tr("Pressure, inferred").toStdString(),
            .rescaledPressure = tr("Measured, rescaled").toStdString(),
            .rescaledSimulatedPressure = tr("Simulated, rescaled").toStdString(),
            .inferredDifference = tr("Inferred minus recorded").toStdString(),
            .simulatedDifference = tr("Simulated minus recorded").toStdString(),
            .notInferred = tr("No inferred body").toStdString(),
            .nothingToCompare = tr("Nothing to compare").toStdString(),
            .notFitted = tr("Needs a fit").toStdString(),
            .notRecorded = tr("Not recorded").toStdString(),
            .notRead = tr("Missing or unreadable").toStdString(),
            .left = tr("Left").toStdString(),
            .right = tr("Right").toStdString(),
            .distance = tr("From depth (mm) · grey: hidden").toStdString(),
            .height = tr("Height above bed (cm)").toStdString(),
            .calibratedPressure = tr("Pressure (kPa)").toStdString(),
            .rawPressure = tr("Uncalibrated (raw units)").toStdString(),
            .rescaledTo = tr("kPa, rescaled to %1 kg").toStdString(),
            .difference = tr("Difference (kPa)").toStdString(),
            .onSkinInKpa = tr("%1 (kPa) · grey: none").toStdString(),
            .onSkinRaw = tr("%1 (raw) · grey: none").toStdString()};
  }
};

}  // namespace

QColor toQColor(Colour colour) { return {colour.red, colour.green, colour.blue}; }

const Theme& themeOf(const QPalette& palette) {
  return palette.window().color().lightness() < palette.windowText().color().lightness() ? kDarkTheme : kLightTheme;
}

const Wording& translatedWording() {
  static const Wording wording = Words::translated();
  return wording;
}

Frame frameOf(QSize size, qreal devicePixelRatio) {
  return {qCeil(size.width() * devicePixelRatio), qCeil(size.height() * devicePixelRatio), devicePixelRatio};
}

double zoomFactorOf(const QWheelEvent& event) {
  constexpr double kZoomPerNotch = 1.25;
  return std::pow(kZoomPerNotch, event.angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep});
}

QImage toQImage(const Canvas& canvas, qreal devicePixelRatio) {
  const RgbImage& rgb = canvas.image();
  QImage image = QImage(rgb.pixels.data(), rgb.width, rgb.height, 3 * rgb.width, QImage::Format_RGB888)
                     .convertToFormat(QImage::Format_RGB32);
  image.setDevicePixelRatio(devicePixelRatio);
  return image;
}

void paintCanvas(QPainter& painter, const Canvas& canvas) {
  constexpr qreal kFontShare = 0.92;
  painter.drawImage(QPoint(), toQImage(canvas, canvas.scale()));
  painter.save();
  QFont font = painter.font();
  font.setPointSizeF(QFontInfo(font).pointSizeF() * kFontShare);
  for (const Label& label : canvas.labels()) {
    font.setWeight(label.bold ? QFont::DemiBold : QFont::Normal);
    painter.setFont(font);
    painter.setPen(toQColor(label.colour));
    const QFontMetricsF metrics(font);
    const QString text =
        metrics.elidedText(QString::fromStdString(label.text), Qt::ElideRight, canvas.width() / canvas.scale());
    const QPointF anchor = QPointF(label.anchor.x(), label.anchor.y()) / canvas.scale();
    const qreal before = metrics.horizontalAdvance(text) * static_cast<int>(label.align) / 2;
    painter.drawText(anchor + QPointF(-before, metrics.capHeight() / 2), text);
  }
  painter.restore();
}

}  // namespace repose
