// The ragdoll moves in rounds. Before each, the whole skin is pressed into the mattress, and that contact is turned
// into a spring at each vertex near the bed. The springs are cheap enough for every step, and at rest they give exactly
// the forces of the contact, so each limb bears its own weight on the surface that the mat sees.
#include "simulation/settling.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <utility>

#include "body/anatomy.h"
#include "body/beta_net.h"

namespace repose {
namespace {

using namespace joint;

constexpr int kStepsInRound = 12;
constexpr int kLeastRounds = 3;
constexpr int kMostRounds = 24;
/// No joint of a body at rest moves farther than this in a round.
constexpr double kStillM = 0.01;
constexpr float kFriction = 0.8F;

/// The end of a limb, which must come to lie on something.
struct Extremity {
  std::array<int, 2> segments;
  float fromJointM;  ///< Nearer its joint than this, a support leaves it in the air, as an elbow does a raised forearm.
  std::array<int, 2> holdingJoints;
};
constexpr std::array<Extremity, 5> kExtremities = {{
    {{LeftElbow, LeftWrist}, 0.07F, {LeftShoulder, LeftElbow}},
    {{RightElbow, RightWrist}, 0.07F, {RightShoulder, RightElbow}},
    {{LeftKnee, LeftAnkle}, 0.1F, {LeftHip, LeftKnee}},
    {{RightKnee, RightAnkle}, 0.1F, {RightHip, RightKnee}},
    {{Neck, Head}, 0.05F, {Neck, Head}},
}};

/// Holds one vertex up, and by friction in its place.
struct Spring {
  int vertex;
  int segment;
  Eigen::Vector3f inSegment;
  Eigen::Vector3f inward;
  Eigen::Vector3f place;
  float stiffnessNPerM;
  float forceN;  ///< Negative while there is a gap.
};

class Settler {
 public:
  Settler(const PhysicalBody& person, const Bed& bed, const Pose& start, Limbs limbs)
      : person_(person),
        bed_(bed),
        coarse_(bed.surface().coarsened()),
        ragdoll_(person.ragdoll),
        limbs_(limbs),
        start_(poseSkeleton(person.restJoints, start)),
        intended_(start.rotations),
        frictionN_(Eigen::Matrix3Xf::Zero(3, person.model.vertexCount())) {
    rest.pose = start;
    press(coarse_, {.loadN = weightN(), .tolerance = 0.03});
    ragdoll_.place(rest.pose);
  }

  /// Returns whether the body is at rest.
  bool runRound(const SettlingWatch& watch) {
    const JointVectors before = rest.body.joints;
    makeSprings();
    for (int i = 0; i < kStepsInRound; ++i) {
      if (watch && i % (kStepsInRound / 3) == 0)
        watch(person_.model.posed(person_.betas, rest.pose), rest.contact.dentM);
      step();
    }
    press(coarse_, {.previous = &rest.contact, .tolerance = 0.03});
    const double movedM = (rest.body.joints - before).colwise().norm().maxCoeff();
    rest.hovering = std::ranges::any_of(kExtremities, [&](const Extremity& end) { return !isBorne(end); }) ||
                    !(movedM < 3 * kStillM);
    return (limbs_ == Limbs::InPlace || !rest.hovering) && movedM < kStillM;
  }

  void finish() {
    // A raised bed bears part of the weight by friction.
    press(bed_.surface(), {.loadN = bed_.bend.angle == 0 ? std::optional(weightN()) : std::nullopt});
    rest.overlapM = deepestOverlapM(ragdoll_);
  }

  RestingBody rest;

 private:
  [[nodiscard]] double weightN() const { return person_.massKg * kGravityMPerS2; }

  void press(const SoftSurface& surface, const ContactOptions& options) {
    rest.body = person_.model.posed(person_.betas, rest.pose);
    flat_ = bed_.bend.flattened(rest.body.vertices);
    rest.contact = pressInto(surface, flat_, person_.model.faces, person_.yieldMPerKpa, options);
    const double dropM = rest.contact.dropM;
    rest.pose.translation.z() += dropM;
    rest.body.joints.row(2).array() += dropM;
    rest.body.vertices.row(2).array() += static_cast<float>(dropM);
    flat_.row(2).array() += static_cast<float>(dropM);
  }

  void makeSprings() {
    constexpr float kFarthestFallM = 0.2F;
    // The contact stiffens as it grows, so its slope is steeper than its force over its depth.
    constexpr float kStiffening = 1.4F;
    const PosedSkeleton skeleton = poseSkeleton(person_.restJoints, rest.pose);
    const Eigen::Matrix3Xf areas = vertexAreasM2(flat_, person_.model.faces);
    const Eigen::Matrix<float, 2, 3> cellFromPlane = coarse_.grid.matrix().topRows<2>().cast<float>();
    springs_.clear();
    std::array<float, kJointCount> skippedM2{};
    for (int v = 0; v < flat_.cols(); ++v) {
      const float forceN = rest.contact.vertexForcesN[v];
      if (forceN == 0) frictionN_.col(v).setZero();
      if (forceN == 0 && areas(2, v) <= 0) continue;
      const Eigen::Array2i cell = (cellFromPlane * flat_.col(v).head<2>().homogeneous()).array().rint().cast<int>();
      const int column = std::clamp<int>(cell.x(), 0, coarse_.zM.cols() - 1);
      const int row = std::clamp<int>(cell.y(), 0, coarse_.zM.rows() - 1);
      const float depthM = flat_(2, v) - coarse_.zM(row, column);
      const float gapM = std::max(rest.contact.dentM(row, column) - depthM, 0.0F);
      if (forceN == 0 && (gapM > kFarthestFallM || column != cell.x() || row != cell.y())) continue;

      // Skin that is still in the air needs fewer springs, the farther it has to fall.
      const int segment = person_.segmentOfVertex[v];
      float areaM2 = areas(2, v);
      if (forceN == 0) {
        skippedM2[segment] += areaM2;
        if (skippedM2[segment] < 2e-4F + 0.015F * gapM) continue;
        areaM2 = std::exchange(skippedM2[segment], 0);
      }
      const float ownNPerM = 1000 * areaM2 / (1 / coarse_.stiffnessKpaPerM(row, column) + person_.yieldMPerKpa[v]);
      const float stiffness = kStiffening * std::max(ownNPerM, forceN / std::max(depthM, 0.005F));
      const Eigen::Vector3f place = rest.body.vertices.col(v);
      springs_.push_back({v, segment,
                          skeleton.worldFromBone[segment].cast<float>().transpose() *
                              (place - skeleton.positions.col(segment).cast<float>()),
                          bed_.bend.inward(flat_(1, v)), place, stiffness, forceN > 0 ? forceN : -stiffness * gapM});
    }
  }

  void step() {
    const PosedSkeleton skeleton = poseSkeleton(person_.restJoints, rest.pose);
    joints_ = skeleton.positions.cast<float>();
    std::array<Eigen::Matrix3f, kJointCount> turns;
    std::ranges::transform(skeleton.worldFromBone, turns.begin(),
                           [](const Eigen::Matrix3d& turn) -> Eigen::Matrix3f { return turn.cast<float>(); });
    std::array<Wrench, kJointCount> loads;
    for (Spring& spring : springs_) {
      const Eigen::Vector3f lever = turns[spring.segment] * spring.inSegment;
      const Eigen::Vector3f place = joints_.col(spring.segment) + lever;
      const Eigen::Vector3f strainN = spring.stiffnessNPerM * (place - spring.place);
      const float inwardN = strainN.dot(spring.inward);
      spring.place = place;
      spring.forceN += inwardN;
      if (spring.forceN <= 0) continue;
      auto frictionN = frictionN_.col(spring.vertex);
      frictionN -= strainN - inwardN * spring.inward;
      frictionN *= std::min(1.0F, kFriction * spring.forceN / (frictionN.norm() + 1e-9F));
      const Eigen::Vector3f forceN = frictionN - spring.forceN * spring.inward;
      loads[spring.segment].forceN += forceN;
      loads[spring.segment].momentNm += lever.cross(forceN);
    }
    if (limbs_ == Limbs::InPlace) holdInPlace(skeleton, loads);
    ragdoll_.step(loads, intended_);
    rest.pose = ragdoll_.pose();
    if (limbs_ == Limbs::Loose && ++steps_ % 3 == 0) lowerFreeLimbs(skeleton);
  }

  /// Level forces, so they bear none of the weight.
  void holdInPlace(const PosedSkeleton& skeleton, std::array<Wrench, kJointCount>& loads) const {
    constexpr double kNewtonsPerKgM = 900;
    for (int j = 0; j < kJointCount; ++j) {
      const Segment& segment = person_.segments[j];
      const Eigen::Vector3d lever = skeleton.worldFromBone[j] * segment.centreOfMass;
      const Eigen::Vector3d strayM =
          skeleton.positions.col(j) + lever - start_.positions.col(j) - start_.worldFromBone[j] * segment.centreOfMass;
      const Eigen::Vector3d forceN = -kNewtonsPerKgM * segment.massKg * Eigen::Vector3d(strayM.x(), strayM.y(), 0);
      loads[j].forceN += forceN.cast<float>();
      loads[j].momentNm += lever.cross(forceN).cast<float>();
    }
  }

  /// People do not hold a limb in the air. They lower it until it lies on something, the harder the longer it takes.
  void lowerFreeLimbs(const PosedSkeleton& skeleton) {
    constexpr double kLeadGain = 0.025;
    constexpr double kMostLead = 1.2;
    touches_ = ragdoll_.touches();
    for (std::size_t i = 0; i < kExtremities.size(); ++i) {
      if (isBorne(kExtremities[i])) continue;
      leads_[i] = std::min(leads_[i] + kLeadGain, kMostLead);
      const int last = kExtremities[i].segments[1];
      const Eigen::Vector3d end =
          skeleton.positions.col(last) + skeleton.worldFromBone[last] * person_.segments[last].centreOfMass;
      // A head is laid back on a raised bed, and not dropped on the chest.
      const Eigen::Vector3d down = bed_.bend.inward(last == Head ? -1e3F : 1e3F).cast<double>();
      for (const int j : kExtremities[i].holdingJoints) {
        const Eigen::Vector3d axis = (end - skeleton.positions.col(j)).cross(down).normalized();
        intended_.col(j) =
            axisAngleFromRotation(rotationFromAxisAngle(rest.pose.rotations.col(j)) *
                                  rotationFromAxisAngle(leads_[i] * skeleton.worldFromBone[j].transpose() * axis));
      }
    }
  }

  [[nodiscard]] bool isBorne(const Extremity& end) const {
    constexpr double kLeastShare = 0.1;
    const auto bears = [&](int segment, const Eigen::Vector3f& place) {
      return segment == end.segments[1] ||
             (segment == end.segments[0] && (place - joints_.col(segment)).norm() > end.fromJointM);
    };
    double upwardN = 0;
    for (const Spring& spring : springs_) {
      if (spring.forceN > 0 && bears(spring.segment, spring.place)) upwardN += spring.forceN;
    }
    for (const Touch& touch : touches_) {
      if (bears(touch.segment, touch.place.cast<float>())) upwardN += std::max(-touch.forceN.z(), 0.0);
    }
    const double massKg = person_.segments[end.segments[0]].massKg + person_.segments[end.segments[1]].massKg;
    return upwardN > kLeastShare * massKg * kGravityMPerS2;
  }

  const PhysicalBody& person_;
  const Bed& bed_;
  SoftSurface coarse_;  ///< Fine enough to share the weight out among the limbs.
  Ragdoll ragdoll_;
  Limbs limbs_;
  PosedSkeleton start_;
  JointVectors intended_;
  Eigen::Matrix3Xf frictionN_;
  Eigen::Matrix3Xf flat_;
  Eigen::Matrix<float, 3, kJointCount> joints_;
  std::vector<Spring> springs_;
  std::vector<Touch> touches_;
  std::array<double, kExtremities.size()> leads_{};  ///< How far ahead of each limb its joints aim, in radians.
  int steps_ = 0;
};

}  // namespace

PhysicalBody::PhysicalBody(const BodyModel& bodyModel, Betas shape, double mass, double fleshKpa, double muscleTone)
    : model(bodyModel),
      betas(std::move(shape)),
      massKg(mass),
      restJoints(model.restJoints(betas)),
      segmentOfVertex(vertexSegments(model)),
      yieldMPerKpa(fleshThicknessM(model, massKg / std::pow(measureBody(model, betas).heightM, 2)) / fleshKpa),
      segments(cutIntoSegments(model, betas, massKg)),
      ragdoll(segments, restJoints, muscleTone * massKg / 70) {}

RestingBody settle(const PhysicalBody& person, const Bed& bed, const Pose& start, Limbs limbs,
                   const SettlingWatch& watch) {
  Settler settler(person, bed, start, limbs);
  for (int round = 1; round <= kMostRounds; ++round) {
    if (settler.runRound(watch) && round >= kLeastRounds) break;
  }
  settler.finish();
  return std::move(settler.rest);
}

double deepestOverlapM(const Ragdoll& ragdoll) {
  double deepestM = 0;
  for (const Touch& touch : ragdoll.touches()) deepestM = std::max(deepestM, touch.overlapM);
  return deepestM;
}

}  // namespace repose
