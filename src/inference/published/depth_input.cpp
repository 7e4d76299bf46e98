#include "inference/published/depth_input.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "analysis/published_frame.h"
#include "analysis/resizing.h"
#include "datasets/slp_layout.h"
#include "networks/published/layout.h"

namespace repose::published {
namespace {

using networks::published::kDepthColumns;
using networks::published::kDepthRows;

/// Whatever is nearer at the head end is taken for hair or for the bed's frame.
constexpr float kNearestMm = 1800;

/// As OpenCV warps it for the authors: to a 32nd of a pixel, with lost readings blended in.
Image<float> onSlpMat(const Sample& sample, const PublishedFrame& frame) {
  const Image<float> depth = inInputMillimetres(sample.depth->zM, sample);
  const Eigen::Matrix3d pixelFromCell =
      sample.depth->projection.matrix() * slp::matFromRay(frame.matGrid(), sample.nominalBedZ).inverse();
  Image<float> cells(slp::kMatRows, slp::kMatColumns);
  for (int row = 0; row < cells.rows(); ++row) {
    for (int column = 0; column < cells.cols(); ++column) {
      const Eigen::Array2d pixel =
          (32 * (pixelFromCell * Eigen::Vector3d(column, row, 1)).hnormalized().array()).rint() / 32;
      cells(row, column) = static_cast<float>(valueAt(depth, pixel.x(), pixel.y()));
    }
  }
  return cells.rint();
}

/// The most frequent of the whole numbers less than `reach` from `around`, and the smallest of those that tie.
std::optional<float> modeOf(const Eigen::Ref<const Image<float>>& values, float around, float reach) {
  std::vector<int> counts(static_cast<std::size_t>(2 * reach));
  for (const auto& row : values.rowwise()) {
    for (const float value : row) {
      if (std::abs(value - around) < reach) ++counts[static_cast<std::size_t>(value - around + reach)];
    }
  }
  const auto most = std::ranges::max_element(counts);
  if (*most == 0) return std::nullopt;
  return around - reach + static_cast<float>(most - counts.begin());
}

/// Paints the bed over whatever stands at its head and foot.
Image<float> withEndsRepaired(const Image<float>& raw) {
  constexpr int kBandRows = 20;
  constexpr int kCheckedRows = 15;
  constexpr int kWindowReach = 10;
  constexpr float kAnyDepthMm = 32'768;
  Image<float> image = raw;
  const auto usual = modeOf(raw.topRows(kBandRows), kAnyDepthMm - 1, kAnyDepthMm);
  for (int column = 0; usual && column < kDepthColumns; ++column) {
    const int first = std::max(0, column - kWindowReach);
    const auto window = raw.middleCols(first, std::min(kDepthColumns - 1, column + kWindowReach) - first);
    // As in the authors' code, the foot end starts at row 0 too, and wraps round from there.
    const auto repair = [&](int step, float fill, float nearest, float farthest) {
      const auto pixel = [&](int index) -> float& { return image((kDepthRows + step * index) % kDepthRows, column); };
      int count = 1;
      for (int index = 0; index < kCheckedRows; ++index)
        count += pixel(index) < nearest || pixel(index) > farthest ? 1 : 0;
      for (int index = 0; index < count; ++index) pixel(index) = fill;
    };
    const auto headFill = modeOf(window.topRows(kBandRows), *usual, 50);
    if (!headFill) continue;
    repair(1, *headFill, kNearestMm, 2200);
    if (const auto fill = modeOf(window.middleRows(kDepthRows - 1 - kBandRows, kBandRows), *usual, 40)) {
      repair(-1, *fill, 1700, 2300);
    }
  }
  return image;
}

Image<float> withoutHair(const Image<float>& hairy) {
  constexpr int kHeadRows = 40;
  Image<float> image = hairy;
  for (int row = 2; row < kHeadRows; ++row) {
    for (int column = 2; column < kDepthColumns - 2; ++column) {
      if (hairy(row, column) >= kNearestMm) continue;
      const auto around = hairy.block<4, 4>(row - 2, column - 2);
      const float nearest = (around >= kNearestMm).select(around, INFINITY).minCoeff();
      if (std::isfinite(nearest)) image(row, column) = nearest;
    }
  }
  return image;
}

}  // namespace

Image<float> inInputMillimetres(const Image<float>& zM, const Sample& sample) {
  return (zM > 0).select((1000 * zM + (kBedMm - static_cast<float>(1000 * sample.nominalBedZ))).rint().max(0), 0);
}

Image<float> depthInput(const Sample& sample) {
  const PublishedFrame frame(sample);
  Image<float> image;
  if (frame.isAuthors()) {
    image = inInputMillimetres(sample.depth->zM, sample);
  } else {
    const Image<float> wide = resized(onSlpMat(sample, frame), kDepthRows, kDepthColumns + 2).round();
    image = withoutHair(withEndsRepaired(wide.middleCols(1, kDepthColumns)));
  }
  image.bottomRows(1).setZero();
  return image;
}

}  // namespace repose::published
