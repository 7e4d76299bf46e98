#include "networks/published/noise.h"

#include "networks/published/layout.h"

namespace repose::networks::published {
namespace {

/// 0 at both ends of `count` pixels, and 1 in the middle.
Tensor arch(const Tensor& pixel, int count) { return 4 * pixel * (count - 1 - pixel) / ((count - 1) * (count - 1)); }

/// For half of the images, a box of up to 70% of the area.
Tensor randomBoxes(const Tensor& rows, const Tensor& columns, std::int64_t count) {
  constexpr int kDraws = 32;
  constexpr double kLeastRatio = 0.3;
  const auto uniform = [&](std::int64_t draws = 1) { return at::rand({count, draws, 1, 1}, rows.options()); };
  const Tensor areas = 0.7 * kDepthRows * kDepthColumns * uniform(kDraws);
  const Tensor ratios = kLeastRatio + (1 / kLeastRatio - kLeastRatio) * uniform(kDraws);
  const Tensor heights = (areas * ratios).sqrt();
  const Tensor widths = (areas / ratios).sqrt();
  const Tensor firstThatFits = ((heights < kDepthRows) & (widths < kDepthColumns)).to(at::kInt).argmax(1, true);
  const auto span = [&](const Tensor& pixels, const Tensor& lengths, int limit) {
    const Tensor length = lengths.gather(1, firstThatFits);
    const Tensor start = (limit - length) * uniform();
    return (pixels >= start) & (pixels < start + length);
  };
  return span(rows, heights, kDepthRows) & span(columns, widths, kDepthColumns) & (uniform() < 0.5);
}

}  // namespace

void addSensorNoise(Tensors& examples) {
  constexpr double kDeepestSagMm = 101.6;
  constexpr double kLargestShiftMm = 50.8;
  constexpr double kPixelM = 0.0143;
  constexpr double kLostShareSpread = 0.05;
  constexpr double kLargestJitterMm = 10;
  Tensor& depth = examples.at("depth");
  Tensor& pelvis = examples.at("pelvis");
  const std::int64_t count = depth.size(0);
  const auto uniform = [&] { return at::rand({count, 1, 1, 1}, depth.options()); };
  const Tensor rows = at::arange(kDepthRows, depth.options()).unsqueeze(1);
  const Tensor columns = at::arange(kDepthColumns, depth.options());

  const Tensor sag = kDeepestSagMm * uniform();
  const Tensor shift = kLargestShiftMm * (2 * uniform() - 1);
  const auto dropAt = [&](const Tensor& row, const Tensor& column) {
    return shift + sag * arch(row, kDepthRows) * arch(column, kDepthColumns);
  };
  const auto pelvisPixel = [&](int axis, int limit) {
    return (pelvis.select(1, axis) / kPixelM).clamp(0, limit - 1).view({-1, 1, 1, 1});
  };
  const Tensor pelvisDrop = dropAt(pelvisPixel(1, kDepthRows), pelvisPixel(0, kDepthColumns));
  examples.at("bed_shift") = -pelvisDrop.flatten();
  pelvis = pelvis.clone();
  pelvis.select(1, 2) -= pelvisDrop.flatten() / 1000;
  if (const auto alone = examples.find("body_depth"); alone != examples.end()) {
    alone->second = alone->second + pelvisDrop * (alone->second > 0);
  }

  const Tensor lostShare = kLostShareSpread * at::randn({count, 1, 1, 1}, depth.options()).abs();
  depth = (depth + dropAt(rows, columns)) * (at::rand_like(depth) >= lostShare);
  depth = depth + kLargestJitterMm * uniform() * at::randn_like(depth);
  const Tensor staticMm = at::rand_like(depth) * depth.amax({2, 3}, true);
  depth = at::where(randomBoxes(rows, columns, count), staticMm, depth).clamp_min(0).round();
}

Tensor rootTerms(const Tensors& parameters) {
  const Tensor root = parameters.at("angles").select(1, 0);
  return at::cat({root.cos(), root.sin()}, 1);
}

Tensor shaken(const Tensor& values, const Tensors& truth) {
  constexpr double kShare = 0.25;
  const auto spread = [](const Tensor& rows) { return rows.flatten(1).std(0, /*unbiased=*/false); };
  const Tensor spreads =
      at::cat({spread(truth.at("betas")), spread(truth.at("pelvis")) / 2, spread(rootTerms(truth)) / 2,
               spread(truth.at("angles").slice(1, 1)), at::zeros({1}, values.options())});
  const Tensor strength = (1 + 0.5 * at::randn({values.size(0), 1}, values.options())).clamp(0, 2);
  return values + kShare * spreads * strength * at::randn_like(values);
}

}  // namespace repose::networks::published
