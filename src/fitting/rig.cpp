#include "fitting/rig.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "body/built_in_joints.h"

namespace repose::fitting {
namespace {

/// A vertex to a row, so that loops over all of them vectorise.
using Columns = Eigen::Array<float, Eigen::Dynamic, 3>;

auto squaredDistances(const Columns& points, Eigen::Index from) {
  return (points.col(0) - points(from, 0)).square() + (points.col(1) - points(from, 1)).square() +
         (points.col(2) - points(from, 2)).square();
}

/// Each next vertex is the farthest from those before it.
std::vector<int> spreadVertices(const BodyModel& model, const Eigen::Matrix3Xf& normals, int count) {
  // Measuring a little above the skin gives both sides of a hand their own anchors.
  const Columns lifted = (model.meanVertices + 0.01F * normals).transpose();
  Eigen::ArrayXf gaps = Eigen::ArrayXf::Constant(lifted.rows(), 1e9F);
  std::vector<int> chosen{0};
  while (std::ssize(chosen) < count) {
    gaps = gaps.min(squaredDistances(lifted, chosen.back()));
    chosen.push_back(
        static_cast<int>(std::find(gaps.data(), gaps.data() + gaps.size(), gaps.maxCoeff()) - gaps.data()));
  }
  return chosen;
}

/// The mean rate at which the normal turns along the edges around each vertex.
Eigen::ArrayXf curvatures(const BodyModel& model, const Eigen::Matrix3Xf& normals) {
  constexpr float kTightest = 30;
  Eigen::ArrayXf turns = Eigen::ArrayXf::Zero(model.vertexCount());
  Eigen::ArrayXf lengths = Eigen::ArrayXf::Constant(model.vertexCount(), 1e-12F);
  for (const auto& face : model.faces.colwise()) {
    for (int corner = 0; corner < 3; ++corner) {
      const int from = face[corner];
      const int to = face[(corner + 1) % 3];
      const Eigen::Vector3f edge = model.meanVertices.col(to) - model.meanVertices.col(from);
      turns[from] += edge.dot(normals.col(to) - normals.col(from));
      lengths[from] += edge.squaredNorm();
    }
  }
  return (turns / lengths).max(0).min(kTightest);
}

Anchor skinAnchor(const BodyModel& model, int vertex) {
  constexpr float kLeastWeight = 0.02F;
  const auto weights = model.skinWeights.col(vertex);
  std::array<std::uint8_t, kJointCount> bones{};
  std::iota(bones.begin(), bones.end(), 0);
  std::ranges::partial_sort(bones, bones.begin() + Anchor::kMostBones, std::greater(),
                            [&](int j) { return weights[j]; });
  Anchor anchor{.boneCount = 0};
  float total = 0;
  for (int k = 0; k < Anchor::kMostBones && weights[bones[k]] >= kLeastWeight; ++k, ++anchor.boneCount) {
    anchor.bones[k] = bones[k];
    total += anchor.weights[k] = weights[bones[k]];
  }
  for (float& weight : anchor.weights) weight /= total;
  return anchor;
}

/// The largest balls that fit inside the skin and overlap each other little.
std::vector<Rig::Ball> fillWithBalls(const BodyModel& model, const Eigen::Matrix3Xf& normals,
                                     const std::vector<int>& skin) {
  constexpr std::size_t kTried = 800;
  const std::vector<int> tried(skin.begin(), skin.begin() + std::min(kTried, skin.size()));
  const Columns points = model.meanVertices(Eigen::placeholders::all, skin).transpose();
  const float leastRadius = 0.008F * (points.col(1).maxCoeff() - points.col(1).minCoeff());
  std::vector<Rig::Ball> candidates;
  for (int i = 0; i < std::ssize(tried); ++i) {
    const Eigen::Vector3f normal = normals.col(tried[i]);
    const Eigen::ArrayXf inward = points.row(i).matrix().dot(normal) - (points.matrix() * normal).array();
    Eigen::Index other = 0;
    const float radius = 0.5F / (inward / (squaredDistances(points, i) + 1e-9F)).maxCoeff(&other);
    // The second vertex must lie across the ball, or the two would not place it.
    if (radius > leastRadius && inward[other] > 1.6F * radius) candidates.push_back({{tried[i], skin[other]}, radius});
  }
  std::ranges::stable_sort(candidates, std::greater(), &Rig::Ball::radius);
  const auto centre = [&](const Rig::Ball& ball) -> Eigen::Vector3f {
    return model.meanVertices.col(ball.vertices[0]) - ball.radius * normals.col(ball.vertices[0]);
  };
  std::vector<Rig::Ball> balls;
  for (const Rig::Ball& candidate : candidates) {
    const auto crowds = [&](const Rig::Ball& ball) {
      return (centre(ball) - centre(candidate)).norm() < ball.radius + 0.2F * candidate.radius;
    };
    if (std::ranges::none_of(balls, crowds)) balls.push_back(candidate);
  }
  return balls;
}

/// Flesh gives way where limbs join, so only parts that are far apart in the skeleton count as colliding.
bool mayCollide(int first, int second) {
  const auto isRoot = [](int bone) { return limbOf(bone) != limbOf(std::max(kJointParent[bone], 0)); };
  const auto isTrunk = [](int bone) {
    return limbOf(bone) == Limb::Trunk || bone == joint::LeftCollar || bone == joint::RightCollar ||
           bone == joint::Neck;
  };
  if (limbOf(first) == limbOf(second)) return false;
  if (isTrunk(first)) return !isTrunk(second) && !isRoot(second) && second != joint::Head;
  return !isTrunk(second) || mayCollide(second, first);
}

}  // namespace

Rig::Rig(const BodyModel& bodyModel) : model(bodyModel), toBuiltInJoints(stepsToBuiltInJoints(model)) {
  const Eigen::Matrix3Xf normals = vertexNormals(model.meanVertices, model.faces);
  skinVertices = spreadVertices(model, normals, std::min(kMostSkinAnchors, model.vertexCount()));
  balls = fillWithBalls(model, normals, skinVertices);
  firstSkinAnchor = kFirstBallAnchor + static_cast<int>(balls.size());
  shapeOffsets.resize(3 * (firstSkinAnchor + std::ssize(skinVertices)), model.betaCount());

  const auto add = [&](Anchor anchor, const Eigen::Vector3f& position, const Eigen::Matrix3Xf& offsets) {
    anchor.restPosition = position.homogeneous();
    anchor.rigIndex = static_cast<int>(anchors.size());
    shapeOffsets.middleRows<3>(3 * anchor.rigIndex) = offsets;
    anchors.push_back(anchor);
  };
  const auto onBone = [](int bone) { return Anchor{.bones = {static_cast<std::uint8_t>(std::max(bone, 0))}}; };
  const auto addJoint = [&](int j) {
    add(onBone(kJointParent[j]), model.meanJoints.col(j).cast<float>(),
        model.jointShapeOffsets.middleRows<3>(3 * j).cast<float>());
  };
  const auto offsetsOf = [&](Eigen::Index vertex) { return model.shapeOffsets.middleRows<3>(3 * vertex); };

  for (int j = 0; j < kJointCount; ++j) addJoint(j);
  for (int m = 0; m < mark::HeadTop; ++m) addJoint(kMarkJoint[m]);
  Eigen::Index crown = 0;
  model.meanVertices.row(1).maxCoeff(&crown);
  add(onBone(joint::Head), model.meanVertices.col(crown), offsetsOf(crown));
  for (const auto& [vertices, radius] : balls) {
    add(onBone(skinAnchor(model, vertices[0]).bones[0]),
        model.meanVertices.col(vertices[0]) - radius * normals.col(vertices[0]),
        (offsetsOf(vertices[0]) + offsetsOf(vertices[1])) / 2);
  }
  const Eigen::ArrayXf curvature = curvatures(model, normals);
  for (const int vertex : skinVertices) {
    Anchor anchor = skinAnchor(model, vertex);
    anchor.restNormal << normals.col(vertex), 0;
    anchor.curvature = curvature[vertex];
    add(anchor, model.meanVertices.col(vertex), offsetsOf(vertex));
  }

  for (int a = 0; a < std::ssize(balls); ++a) {
    for (int b = 0; b < a; ++b) {
      if (mayCollide(anchors[kFirstBallAnchor + a].bones[0], anchors[kFirstBallAnchor + b].bones[0])) {
        collidingBalls.push_back({a, b});
      }
    }
  }
  for (const auto& face : model.faces.colwise()) {
    const Eigen::Vector3f origin = model.meanVertices.col(face[0]);
    skinAreaM2 += (model.meanVertices.col(face[1]) - origin).cross(model.meanVertices.col(face[2]) - origin).norm() / 2;
  }
}

float Rig::reach(int count) const {
  // Half again the radius of an anchor's share of the skin, since the shares are not round.
  return 1.5F * std::sqrt(skinAreaM2 / std::numbers::pi_v<float> / std::min<float>(count, skinVertices.size()));
}

ShapedRig::ShapedRig(const Rig& meanRig, const Betas& shape, const MarkOffsets& markOffsets)
    : rig(meanRig), betas(shape), restJoints(rig.model.restJoints(shape)), anchors(rig.anchors) {
  const Eigen::VectorXf weights = betas.cast<float>();
  const Eigen::VectorXf offsets = rig.shapeOffsets * weights;
  for (Anchor& anchor : anchors) anchor.restPosition.head<3>() += offsets.segment<3>(3 * anchor.rigIndex);
  for (int m = 0; m < kMarkCount; ++m)
    anchors[markAnchor(m)].restPosition.head<3>() += markOffsets.col(m).cast<float>();
  for (const auto& [vertices, radius] : rig.balls) {
    const auto& [a, b] = vertices;
    const Eigen::Vector3f across = rig.model.meanVertices.col(a) - rig.model.meanVertices.col(b);
    const Eigen::Vector3f growth =
        (rig.model.shapeOffsets.middleRows<3>(3 * a) - rig.model.shapeOffsets.middleRows<3>(3 * b)) * weights;
    ballRadii.push_back(radius * (across + growth).norm() / across.norm());
  }
}

}  // namespace repose::fitting
