#include "fitting/marked_outline.h"

#include <algorithm>

namespace repose::fitting {

bool MarkedOutline::Capsule::contains(const Eigen::Vector2f& point) const {
  const Eigen::Vector2f along = to - from;
  const float share = std::clamp((point - from).dot(along) / (along.squaredNorm() + 1e-6F), 0.0F, 1.0F);
  return (point - from - share * along).squaredNorm() < radius * radius;
}

MarkedOutline::MarkedOutline(const MarkPixels& marks, float pitchM) {
  using namespace mark;
  const auto middle = [&](int left) -> std::optional<Eigen::Vector2f> {
    const auto& right = marks[kMarkMirror[left]];
    if (!marks[left] || !right) return marks[left] ? marks[left] : right;
    return (*marks[left] + *right) / 2;
  };
  const auto hips = middle(LeftHip);
  const auto shoulders = middle(LeftShoulder);
  if (!hips || !shoulders) return;
  broad_.push_back({*hips, *hips + 0.8F * (*shoulders - *hips), 0.2F / pitchM});
  for (const int knee : {LeftKnee, RightKnee}) {
    if (marks[knee]) broad_.push_back({*hips, *marks[knee], 0.13F / pitchM});
  }
  if (marks[HeadTop]) {
    const Eigen::Vector2f toCrown = *marks[HeadTop] - marks[Neck].value_or(*shoulders);
    broad_.push_back({*marks[HeadTop] - 0.7F * toCrown, *marks[HeadTop] - 0.4F * toCrown, 0.09F / pitchM});
  }

  whole_.push_back({*hips, *shoulders, 0.22F / pitchM});
  whole_.push_back({*shoulders, marks[HeadTop].value_or(*shoulders), (marks[HeadTop] ? 0.12F : 0.4F) / pitchM});
  const auto addLimb = [&](const Eigen::Vector2f& trunk, std::array<int, 3> chain, float radiusM, float boneM) {
    const Eigen::Vector2f root = marks[chain[0]].value_or(trunk);
    const auto& bend = marks[chain[1]];
    const auto& end = marks[chain[2]];
    if (!bend || !end) {
      whole_.push_back({bend.value_or(root), bend.value_or(root), (bend ? 1.6F : 2.6F) * boneM / pitchM});
      if (!bend) return;
    }
    whole_.push_back({root, *bend, radiusM / pitchM});
    if (!end) return;
    whole_.push_back({*bend, *end, radiusM / pitchM});
    const Eigen::Vector2f tip = *end + 0.07F / pitchM * (*end - *bend).normalized();
    whole_.push_back({tip, tip, 0.15F / pitchM});
  };
  addLimb(*shoulders, {LeftShoulder, LeftElbow, LeftWrist}, 0.09F, 0.3F);
  addLimb(*shoulders, {RightShoulder, RightElbow, RightWrist}, 0.09F, 0.3F);
  addLimb(*hips, {LeftHip, LeftKnee, LeftAnkle}, 0.12F, 0.43F);
  addLimb(*hips, {RightHip, RightKnee, RightAnkle}, 0.12F, 0.43F);
}

bool MarkedOutline::isOnBroadPart(const Eigen::Vector2f& pixel) const {
  return std::ranges::any_of(broad_, [&](const Capsule& part) { return part.contains(pixel); });
}

bool MarkedOutline::mayBeOnPerson(const Eigen::Vector2f& pixel) const {
  return std::ranges::any_of(whole_, [&](const Capsule& part) { return part.contains(pixel); });
}

}  // namespace repose::fitting
