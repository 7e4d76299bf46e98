#include "body/face_landmarks.h"

#include <algorithm>
#include <vector>

#include "core/error.h"

namespace repose {

FaceLandmarks findFaceLandmarks(const BodyModel& model) {
  std::vector<int> head;
  for (int v = 0; v < model.vertexCount(); ++v) {
    if (model.skinWeights(joint::Head, v) > 0.5F) head.push_back(v);
  }
  if (head.empty()) throw Error("{} has no vertices that follow its head", model.name);
  const auto at = [&](int v) -> Eigen::Vector3f { return model.meanVertices.col(v); };
  const auto best = [&](const auto& score) { return std::ranges::max(head, {}, [&](int v) { return score(at(v)); }); };

  // Heights are shares of the way from the nose's tip to the crown. The eyes lie about a quarter of the way up, and
  // the ears a little lower. An infant's forehead can stand out further than its nose, so height counts against a tip.
  const float crownY = at(best([](const Eigen::Vector3f& p) { return p.y(); })).y();
  const float jointY = static_cast<float>(model.meanJoints(1, joint::Head));
  const float browY = jointY + 0.45F * (crownY - jointY);
  const int nose = best([&](const Eigen::Vector3f& p) { return p.z() - std::max(p.y() - browY, 0.0F); });
  const Eigen::Vector3f tip = at(nose);
  const float rise = crownY - tip.y();

  const auto ear = [&](float side) {
    return best(
        [&](const Eigen::Vector3f& p) { return side * p.x() - 0.5F * std::abs(p.y() - tip.y() - 0.15F * rise); });
  };
  const auto eye = [&](int earVertex) {
    const Eigen::Vector2f target(tip.x() + 0.37F * (at(earVertex).x() - tip.x()), tip.y() + 0.25F * rise);
    // Of the vertices on this line through the head, the one in front.
    return best([&](const Eigen::Vector3f& p) { return 0.3F * p.z() - (p.head<2>() - target).norm(); });
  };
  return {nose, eye(ear(1)), eye(ear(-1)), ear(1), ear(-1)};
}

}  // namespace repose
