#include <vtkFreeTypeTools.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkStdString.h>
#include <vtkTextProperty.h>

#include <cmath>
#include <mutex>

#include "viz/canvas.h"

namespace repose {

RgbImage lettered(Canvas canvas) {
  constexpr double kFontSize = 12;
  constexpr int kDotsPerInch = 72;
  static std::mutex fontCache;
  const std::scoped_lock lock(fontCache);
  vtkFreeTypeTools* fonts = vtkFreeTypeTools::GetInstance();
  for (const Label& label : canvas.labels()) {
    if (label.text.empty()) continue;
    vtkNew<vtkTextProperty> style;
    style->SetFontSize(static_cast<int>(std::lround(kFontSize * canvas.scale())));
    style->SetBold(label.bold);
    vtkNew<vtkImageData> glyphs;
    std::array<int, 2> size{};
    if (!fonts->RenderString(style, vtkStdString(label.text), kDotsPerInch, glyphs, size.data())) continue;
    const int left = static_cast<int>(label.anchor.x()) - size[0] * static_cast<int>(label.align) / 2;
    const int bottom = static_cast<int>(label.anchor.y()) + size[1] / 2;
    const auto* rgba = static_cast<const std::uint8_t*>(glyphs->GetScalarPointer());
    const int stride = glyphs->GetDimensions()[0];
    for (int y = std::max(0, bottom - canvas.height() + 1); y < std::min(size[1], bottom + 1); ++y) {
      for (int x = std::max(0, -left); x < std::min(size[0], canvas.width() - left); ++x) {
        canvas.blend(left + x, bottom - y, label.colour, static_cast<float>(rgba[4 * (y * stride + x) + 3]) / 255);
      }
    }
  }
  return canvas.image();
}

}  // namespace repose
