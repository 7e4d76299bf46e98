#include "networks/bed_net/lessons.h"

#include <array>
#include <vector>

namespace repose::networks::bed_net {
namespace {

constexpr float kHalfLengthM = kRows * kCellM / 2;
constexpr float kHalfWidthM = kColumns * kCellM / 2;

Tensor keptWhere(const Tensor& condition, const Tensor& image) { return torch::where(condition, image, kUnknown); }

/// Random values for a batch of images, shaped to broadcast over them.
class Dice {
 public:
  explicit Dice(const Tensor& images)
      : x(torch::linspace(kCellM / 2 - kHalfWidthM, kHalfWidthM - kCellM / 2, kColumns, images.options())),
        y(torch::linspace(kCellM / 2 - kHalfLengthM, kHalfLengthM - kCellM / 2, kRows, images.options()).unsqueeze(1)),
        count_(images.size(0)),
        options_(images.options()) {}

  [[nodiscard]] Tensor within(double low, double high) const {
    return torch::rand({count_, 1, 1}, options_) * (high - low) + low;
  }
  [[nodiscard]] Tensor around(double spread) const { return torch::randn({count_, 1, 1}, options_) * spread; }
  [[nodiscard]] Tensor chance(double share) const { return within(0, 1) < share; }
  /// Of about unit spread, and smooth over `cells` cells.
  [[nodiscard]] Tensor field(int cells) const {
    const Tensor knots = torch::randn({count_, 1, kRows / cells, kColumns / cells}, options_);
    return (cells == 1 ? knots : torch::upsample_bilinear2d(knots, {kRows, kColumns}, false) * 1.4).squeeze(1);
  }
  /// From 1 in the middle to 0 outside, with the flat top of a pillow.
  [[nodiscard]] Tensor mound(const Tensor& atX, const Tensor& atY, double leastM, double mostM) const {
    const Tensor across = ((x - atX) / within(leastM, mostM)).square().square();
    const Tensor along = ((y - atY) / within(0.7 * leastM, 0.7 * mostM)).square().square();
    return (1 - across - along).relu().sqrt();
  }

  const Tensor x;
  const Tensor y;

 private:
  std::int64_t count_;
  torch::TensorOptions options_;
};

Tensor blurred(const Tensor& images, int width) {
  return torch::avg_pool2d(images.unsqueeze(1), width, 1, width / 2, false, false).squeeze(1);
}

Tensors underCovers(const Tensors& rows, const Tensor& covers, const Tensor& drape) {
  const Tensor& all = rows.at("heights");
  const Tensor bare = all.select(1, 0);
  const Tensor covered = all.gather(1, covers.view({-1, 1, 1, 1}).expand({-1, 1, kRows, kColumns})).squeeze(1);
  const Tensor comparable = isKnown(bare) & isKnown(covered) & (rows.at("is_bare").view({-1, 1, 1}) > 0);
  const Tensor heights = torch::where(comparable, bare + drape * (covered - bare), covered);
  Tensors lessons = rows;
  lessons["heights"] = heights;
  lessons["gap"] = keptWhere(comparable, (heights - bare).clamp(0, 0.3));
  lessons["sight"] = torch::full({all.size(0)}, Person, all.options().dtype(torch::kLong));
  return lessons;
}

/// Half are moved by whole cells only, and so stay as sharp as a recording is.
void moveOnBed(Tensors& lessons, const Dice& dice) {
  const Tensor isSharp = dice.chance(0.5);
  const Tensor isMirrored = dice.chance(0.5);
  const Tensor turn = dice.around(0.06) * ~isSharp;
  const Tensor scale = 1 + dice.around(0.025) * ~isSharp;
  const Tensor side = 1 - 2 * isMirrored;
  const Tensor shiftX = (dice.around(0.06) / kCellM).round() * kCellM;
  const Tensor shiftY = (dice.around(0.08) / kCellM).round() * kCellM;
  const Tensor cosine = turn.cos();
  const Tensor sine = turn.sin();

  const Tensor x = (dice.x - shiftX) / scale;
  const Tensor y = (dice.y - shiftY) / scale;
  const Tensor sources =
      torch::stack({side * (cosine * x + sine * y) / kHalfWidthM, (cosine * y - sine * x) / kHalfLengthM}, 3);
  const std::array names = {"heights", "mat", "pressure", "body", "gap"};
  std::vector<Tensor> images;
  images.reserve(names.size());
  for (const char* name : names) images.push_back(lessons.at(name));
  const Tensor stacked = torch::stack(images, 1);
  const Tensor known = isKnown(stacked).to(torch::kFloat);
  const auto moved = torch::grid_sampler(torch::cat({stacked * known, known}, 1), sources, 0, 0, false).chunk(2, 1);
  images = keptWhere(moved[1] > 0.5, moved[0] / moved[1].clamp_min(0.5)).unbind(1);
  for (std::size_t i = 0; i < names.size(); ++i) lessons[names[i]] = images[i];

  Tensor& joints = lessons.at("joints");
  const auto axes = torch::where(isMirrored, withSidesExchanged(joints), joints).chunk(3, 2);
  joints = torch::cat({scale * (cosine * side * axes[0] - sine * axes[1]) + shiftX,
                       scale * (sine * side * axes[0] + cosine * axes[1]) + shiftY, axes[2]},
                      2);
  lessons["size"] = lessons.at("size") * torch::cat({scale, scale.square()}, 1).squeeze(2);
}

/// Real people hold limbs up or rest them on things, and real mattresses are uneven. What is lifted bears less.
void liftParts(Tensors& lessons, const Dice& dice) {
  constexpr double kRaisedM = 0.06;
  const Tensor lift =
      (dice.field(24) + 0.6 * dice.field(12)) * dice.within(-0.01, 0.028).relu() + dice.within(-0.02, 0.02).relu();
  Tensor& heights = lessons.at("heights");
  heights = heights + (lift * (heights / kRaisedM).clamp(0, 1)).maximum(-0.8 * heights.relu());
  Tensor& joints = lessons.at("joints");
  const Tensor places = torch::stack({joints.select(2, 0) / kHalfWidthM, joints.select(2, 1) / kHalfLengthM}, 2);
  joints.select(2, 2) += torch::grid_sampler(lift.unsqueeze(1), places.unsqueeze(1), 0, 1, false).flatten(1);

  const Tensor reliefKpa = lift * dice.within(30, 100);
  for (const char* name : {"mat", "pressure"}) {
    Tensor& image = lessons.at(name);
    const Tensor before = image.relu();
    const Tensor after = (before - reliefKpa.maximum(-before)).relu() + 1e-3 * before;
    image = keptWhere(isKnown(image), after * before.sum({1, 2}, true) / (after.sum({1, 2}, true) + 1e-6));
  }
}

/// Beds differ in size and in what stands around them, and none is quite where it is said to be.
void varyRoom(Tensors& lessons, const Dice& dice) {
  Tensor& heights = lessons.at("heights");
  const Tensor beyond = torch::maximum((dice.x - dice.around(0.04)).abs() - dice.within(0.42, 0.6),
                                       (dice.y - dice.around(0.05)).abs() - dice.within(0.98, 1.15));
  const Tensor isCleared = dice.chance(0.35) & (beyond > 0) & (blurred(lessons.at("body").relu(), 3) == 0);
  heights =
      torch::where(isCleared, keptWhere(beyond > dice.within(-0.1, 0.3), torch::full_like(heights, kFloorM)), heights);

  const Tensor lift = dice.around(0.018);
  const Tensor slopeX = dice.around(0.012);
  const Tensor slopeY = dice.around(0.012);
  const Tensor roughness = dice.field(12) * dice.within(0, 0.005) + dice.field(3) * dice.within(-0.003, 0.004).relu() +
                           dice.field(1) * dice.within(-0.002, 0.003).relu();
  const Tensor isSeen = isKnown(heights) & (dice.field(2) < dice.within(2.3, 6));
  heights = keptWhere(isSeen, heights + lift + slopeX * dice.x + slopeY * dice.y + roughness);
  Tensor& joints = lessons.at("joints");
  joints.narrow(2, 2, 1) += lift + slopeX * joints.narrow(2, 0, 1) + slopeY * joints.narrow(2, 1, 1);
}

/// Other makes are smaller or coarser, and answer otherwise to a load.
void varyMat(Tensor& mat, const Dice& dice) {
  const Tensor isOnMat =
      isKnown(mat) & (dice.x.abs() < dice.within(0.33, 0.9)) & (dice.y.abs() < dice.within(0.8, 1.8));
  Tensor load = mat.relu();
  load = load / (load.amax({1, 2}, true) + 1e-6);
  load = load.lerp(blurred(load, 3), dice.within(-1, 1).relu());
  load = (load - dice.within(-0.04, 0.04).relu()).relu().pow(dice.around(0.2).exp());
  mat = keptWhere(isOnMat, load * (dice.field(1) * dice.within(0, 0.15) + dice.field(8) * dice.within(0, 0.12)).exp());
}

/// The last rows become what is not a person lying the usual way.
void addOtherSights(Tensors& lessons) {
  constexpr std::int64_t kRowsPerOther = 12;
  const std::int64_t count = lessons.at("sight").size(0) / kRowsPerOther;
  if (count == 0) return;
  const Tensor heights = lessons.at("heights").narrow(0, -count, count);
  const Tensor mat = lessons.at("mat").narrow(0, -count, count);
  const Dice dice(heights);
  const auto anywhere = [&](double leastM, double mostM) {
    return dice.mound(dice.around(0.2), dice.within(-1, 1), leastM, mostM);
  };

  const Tensor isBed = (dice.x.abs() < dice.within(0.43, 0.7)) & (dice.y.abs() < dice.within(0.95, 1.25));
  const Tensor bedding =
      dice.around(0.02) + dice.field(4).abs() * dice.within(-0.01, 0.025).relu() +
      dice.field(12) * dice.within(0, 0.015) +
      dice.mound(dice.around(0.08), dice.within(-0.9, -0.6), 0.22, 0.36) * dice.within(-0.06, 0.16).relu() +
      anywhere(0.15, 0.5) * dice.within(-0.2, 0.2).relu();
  const Tensor surroundings = torch::where((heights < 0) | (dice.y.abs() > 1.05), heights, kFloorM);
  const Tensor emptyBed = torch::where(isBed, bedding, surroundings);
  const Tensor idleMat = (dice.field(1) - dice.within(0, 3)).relu() + anywhere(0.05, 0.3) * dice.within(-9, 9).relu();

  const Tensor furniture = (anywhere(0.2, 0.9) > 0) * dice.within(-0.5, 0.6) +
                           (dice.field(16) > 0.5) * dice.within(-0.4, 0.4) + dice.x * dice.around(0.3) +
                           dice.y * dice.around(0.2) + dice.field(12) * dice.within(-0.1, 0.2).relu() +
                           dice.field(1) * dice.within(-0.2, 0.1).relu();
  const Tensor junkMat = (dice.field(6) * dice.within(0, 1) + dice.field(1) * dice.within(0, 1) + dice.within(0, 2));

  const Tensor draw = dice.within(0, 1);
  const Tensor isEmpty = draw < 0.4;
  const Tensor isTurned = draw > 0.65;
  heights.copy_(torch::where(isTurned, heights.flip({1, 2}),
                             torch::where(isEmpty, emptyBed, furniture.clamp(kFloorM, kCeilingM))));
  mat.copy_(torch::where(isTurned, mat.flip({1, 2}),
                         keptWhere(isKnown(mat), torch::where(isEmpty, idleMat, junkMat.relu()))));
  const Tensor sights =
      torch::where(isTurned, int{PersonUpsideDown}, torch::where(isEmpty, int{EmptyBed}, int{UnlikeABed}));
  lessons.at("sight").narrow(0, -count, count).copy_(sights.flatten());
}

void leaveOutInputs(Tensors& lessons, const Dice& dice) {
  constexpr double kDepthAloneShare = 0.55;
  constexpr double kMatAloneShare = 0.15;
  const auto isPresent = [&](const char* name) { return isKnown(lessons.at(name).amax({1, 2}, true)); };
  const Tensor hasBoth = isPresent("heights") & isPresent("mat");
  const Tensor draw = dice.within(0, 1);
  lessons["mat"] = keptWhere(~hasBoth | (draw > kDepthAloneShare), lessons.at("mat"));
  lessons["heights"] = keptWhere(~hasBoth | (draw < 1 - kMatAloneShare), lessons.at("heights"));
  lessons["gap"] = keptWhere(isKnown(lessons.at("heights")), lessons.at("gap"));
}

}  // namespace

Tensor withSidesExchanged(const Tensor& byJoint) {
  const Tensor otherSide =
      torch::tensor({0, 2, 1, 3, 5, 4, 6, 8, 7, 9, 11, 10, 12, 14, 13, 15, 17, 16, 19, 18, 21, 20, 23, 22});
  return byJoint.index_select(1, otherSide.to(byJoint.device()));
}

Tensors plainLessons(const Tensors& rows) {
  const Tensor& heights = rows.at("heights");
  const Tensor covers = torch::arange(heights.size(0), heights.options().dtype(torch::kLong)) % heights.size(1);
  Tensors lessons = underCovers(rows, covers, torch::ones({}, heights.options()));
  lessons["mat"] = keptWhere(~isKnown(lessons.at("heights").amax({1, 2}, true)), lessons.at("mat"));
  return lessons;
}

Tensors variedLessons(const Tensors& rows) {
  const Dice dice(rows.at("mat"));
  // A bare person is the easiest, and gets a fifth of the lessons.
  const Tensor covers = (dice.within(0.5, 3).clamp_max(2.5)).to(torch::kLong);
  // A cover may be tucked in or cling, and so stand off the body less than it was found to.
  const Tensor drape =
      torch::where(dice.chance(0.5), (dice.within(0.2, 1.1) + 0.2 * dice.field(12)).clamp(0.1, 1.2), 1);
  Tensors lessons = underCovers(rows, covers, drape);
  moveOnBed(lessons, dice);
  liftParts(lessons, dice);
  varyRoom(lessons, dice);
  varyMat(lessons.at("mat"), dice);
  addOtherSights(lessons);
  leaveOutInputs(lessons, dice);
  return lessons;
}

}  // namespace repose::networks::bed_net
