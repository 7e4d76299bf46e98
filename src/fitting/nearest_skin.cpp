#include "fitting/nearest_skin.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace repose::fitting {
namespace {

constexpr int kLanes = 8;
constexpr std::uint32_t kSlotMask = 0xFFF;
static_assert(Rig::kMostSkinAnchors + kLanes <= kSlotMask);
constexpr float kFarAway = 1e4F;

}  // namespace

inline int NearestSkin::bandOf(float y) const {
  return static_cast<int>(std::min(std::max(0.0F, (y - firstY_) * bandsPerM_), kMostBands - 1.0F));
}

void NearestSkin::rebuild(const BodyState& body, const SurfaceView& view) {
  bandHeight_ = body.skinReach() * 0.7F;
  bandsPerM_ = 1 / bandHeight_;
  firstY_ = body.position(jointAnchor(joint::Pelvis)).y() - bandHeight_ * kMostBands / 2;
  facing_.resize(body.anchorCount());
  int count = 0;
  for (int i = body.firstSkinAnchor(); i < body.anchorCount(); ++i) {
    facing_[count] = i;
    count += view.faces(body.position(i), body.normal(i)) ? 1 : 0;
  }
  facing_.resize(count);
  bandStarts_.fill(0);
  for (const int i : facing_) ++bandStarts_[bandOf(body.position(i).y()) + 2];
  std::partial_sum(bandStarts_.begin(), bandStarts_.end(), bandStarts_.begin());
  anchors_.assign(count + kLanes, -1);
  for (auto& values : coordinates_) values.assign(count + kLanes, kFarAway);
  for (const int i : facing_) {
    const int slot = bandStarts_[bandOf(body.position(i).y()) + 1]++;
    anchors_[slot] = i;
    for (int axis = 0; axis < 3; ++axis) coordinates_[axis][slot] = body.position(i)[axis];
  }
}

inline std::uint32_t NearestSkin::scan(const Eigen::Vector4f& point, int firstSlot, int endSlot) const {
  const float* x = coordinates_[0].data();
  const float* y = coordinates_[1].data();
  const float* z = coordinates_[2].data();
  // Whole registers only: the slots past the end hold other anchors or padding, and neither does harm.
  const int count = (endSlot - firstSlot + kLanes - 1) / kLanes * kLanes;
  std::uint32_t least = ~0U;
  for (int i = 0; i < count; ++i) {
    const int slot = firstSlot + i;
    const float dx = x[slot] - point.x();
    const float dy = y[slot] - point.y();
    const float dz = z[slot] - point.z();
    least = std::min(least, (std::bit_cast<std::uint32_t>(dx * dx + dy * dy + dz * dz) & ~kSlotMask) | slot);
  }
  return least;
}

int NearestSkin::find(const Eigen::Vector4f& point, float rangeM) const {
  const auto within = [&](float distance) {
    return scan(point, bandStarts_[bandOf(point.y() - distance)], bandStarts_[bandOf(point.y() + distance) + 1]);
  };
  const auto squaredDistance = [](std::uint32_t key) { return std::bit_cast<float>(key & ~kSlotMask); };
  std::uint32_t key = within(bandHeight_);
  if (!(squaredDistance(key) <= bandHeight_ * bandHeight_))
    key = within(std::min(rangeM, std::sqrt(squaredDistance(key))));
  return squaredDistance(key) <= rangeM * rangeM ? anchors_[key & kSlotMask] : -1;
}

}  // namespace repose::fitting
