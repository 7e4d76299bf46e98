#include "simulation/outfit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "body/face_landmarks.h"

namespace repose {
namespace {

using namespace joint;

/// Where each vertex is on the body at rest.
struct BodyMap {
  explicit BodyMap(const BodyModel& body)
      : model(body),
        x(body.meanVertices.row(0)),
        y(body.meanVertices.row(1)),
        z(body.meanVertices.row(2)),
        alongArm((x.abs() - at(LeftShoulder).x()) / (at(LeftWrist).x() - at(LeftShoulder).x())),
        alongLeg((at(LeftHip).y() - y) / (at(LeftHip).y() - at(LeftAnkle).y())),
        arm(share({LeftShoulder, RightShoulder, LeftElbow, RightElbow, LeftWrist, RightWrist, LeftHand, RightHand})),
        head(share({Head})) {}

  [[nodiscard]] Eigen::Vector3f at(int j) const { return model.meanJoints.col(j).cast<float>(); }
  [[nodiscard]] VertexValues share(std::initializer_list<int> joints) const {
    return model.skinWeights(std::vector(joints), Eigen::placeholders::all).colwise().sum();
  }
  /// 1 at `centre`, falling to 0 at the ellipsoid with these radii.
  [[nodiscard]] VertexValues spot(const Eigen::Vector3f& centre, const Eigen::Array3f& radiiM) const {
    return (1 - ((model.meanVertices.colwise() - centre).array().colwise() / radiiM).square().colwise().sum()).max(0);
  }

  const BodyModel& model;
  VertexValues x, y, z;
  VertexValues alongArm;  ///< 0 at the shoulder and 1 at the wrist.
  VertexValues alongLeg;  ///< 0 at the hip and 1 at the ankle.
  VertexValues arm, head;
};

void paint(PaintedMesh& mesh, const VertexValues& cover, const Eigen::Matrix3Xf& colours) {
  mesh.colours += (colours - mesh.colours) * cover.min(1).matrix().asDiagonal();
}

void tint(PaintedMesh& mesh, const VertexValues& cover, const Colour& colour) {
  paint(mesh, cover, colour.replicate(1, cover.size()));
}

/// Somewhere along a run of colours.
Colour among(std::span<const Colour> run, double share) {
  const double place = share * static_cast<double>(run.size() - 1);
  const auto below = std::min(static_cast<std::size_t>(place), run.size() - 2);
  return run[below] + (run[below + 1] - run[below]) * (place - static_cast<double>(below));
}

Colour drawSkin(Random& random) {
  const std::array<Colour, 5> tones = {
      {{240, 205, 185}, {224, 178, 148}, {198, 148, 112}, {148, 100, 72}, {88, 58, 44}}};
  return among(tones, random.uniform());
}

Colour drawHairColour(Random& random) {
  const std::array<Colour, 5> tones = {{{22, 20, 20}, {34, 28, 26}, {62, 44, 34}, {112, 72, 44}, {196, 164, 112}}};
  return random.chance(0.2) ? Colour::Constant(static_cast<float>(random.within({110, 215})))
                            : among(tones, random.uniform());
}

/// Paints eyes, brows, lips and perhaps a beard, and gives the scalp.
VertexValues paintFace(PaintedMesh& mesh, const BodyMap& map, const Colour& hair, Random& random) {
  const FaceLandmarks face = findFaceLandmarks(map.model);
  const auto at = [&](int v) -> Eigen::Vector3f { return map.model.meanVertices.col(v); };
  const Eigen::Vector3f nose = at(face.nose), ear = at(face.leftEar);
  const float riseM = map.y.maxCoeff() - nose.y();
  const Colour skin = mesh.colours.col(face.nose);
  const bool man = map.model.sex == Sex::Male;
  if (man && random.chance(0.3)) {
    const VertexValues jaw = map.head * beyond(-map.y, 0.015 - nose.y(), 0.02) * beyond(map.z, ear.z() + 0.015, 0.02);
    tint(mesh, jaw * random.within({0.3, 0.9}), hair);
  }
  for (const int eye : {face.leftEye, face.rightEye}) {
    tint(mesh, map.spot(at(eye), {0.018F, 0.008F, 0.03F}), 0.45F * skin);
    tint(mesh, map.spot(at(eye) + Eigen::Vector3f(0, 0.15F * riseM, 0), {0.026F, 0.009F, 0.04F}), hair);
  }
  tint(mesh, map.spot(nose - riseM * Eigen::Vector3f(0, 0.26F, 0.12F), {0.028F, 0.012F, 0.03F}),
       skin.cwiseProduct(Colour(0.85F, 0.62F, 0.64F)));

  // The hairline runs from the forehead, over the ear, to the nape.
  const VertexValues forward = (map.z - ear.z()) / (nose.z() - ear.z());
  const auto forehead = static_cast<float>(random.within({0.55, man ? 0.85 : 0.68}));
  const VertexValues line = (0.3F + 0.6F * forward.max(0) + 1.6F * forward.min(0)).min(forehead).max(-0.35F);
  VertexValues scalp = beyond((map.y - nose.y()) / riseM - line, 0, 0.12) * beyond(map.head, 0.2, 0.2);
  if (man && random.chance(0.15)) return scalp * beyond(-map.y, -nose.y() - random.within({0, 0.7}) * riseM, 0.03);
  return scalp;
}

constexpr double kHemM = 0.022;

/// From a neckline down to `hemY`, with sleeves that reach so far along the arm.
VertexValues top(const BodyMap& map, double hemY, double sleeves, Random& random) {
  const Eigen::Vector3f neck = map.at(Neck);
  const VertexValues fromNeck =
      ((map.x / random.within({0.075, 0.1})).square() +
       ((map.y - neck.y() - 0.03F).min(0) / (0.05F + beyond(map.z, neck.z(), 0.08) * random.within({0.02, 0.09})))
           .square())
          .sqrt();
  return beyond(fromNeck, 1, 0.15) * beyond(-map.head, -0.15, 0.1) * beyond(map.y, hemY, kHemM) *
         (1 - beyond(map.alongArm, sleeves, 2 * kHemM) * beyond(map.y, map.at(Spine2).y(), kHemM));
}

Range drawLength(Random& random, std::initializer_list<Range> kinds) {
  return kinds.begin()[random.wholeWithin({0, static_cast<double>(kinds.size() - 1)})];
}

Eigen::SparseMatrix<float> neighbourMeans(const BodyModel& model) {
  Eigen::VectorXf counts = Eigen::VectorXf::Zero(model.vertexCount());
  for (const int v : model.faces.reshaped()) ++counts[v];
  std::vector<Eigen::Triplet<float>> shares;
  for (const auto& face : model.faces.colwise()) {
    for (int corner = 0; corner < 3; ++corner)
      shares.emplace_back(face[(corner + 1) % 3], face[corner], 1 / counts[face[corner]]);
  }
  Eigen::SparseMatrix<float> means(model.vertexCount(), model.vertexCount());
  means.setFromTriplets(shares.begin(), shares.end());
  return means;
}

}  // namespace

Outfit::Outfit(const BodyModel& model, const SimulationSettings::People& settings, Random random)
    : neighbourMean_(neighbourMeans(model)), loosenessM_(VertexValues::Zero(model.vertexCount())) {
  const BodyMap map(model);
  const bool woman = model.sex == Sex::Female;
  const VertexValues mottle = randomField(model.meanVertices, {0.2F, 0.3F, 0.2F}, random);
  const VertexValues extremity = beyond(map.alongArm.max(map.alongLeg), 0.9, 0.6);
  rest_ = {model.meanVertices, model.faces, drawSkin(random) * (1 + 0.015F * mottle).matrix(),
           (0.93F + 0.07F * map.head + 0.02F * mottle - extremity * random.within({0, 0.35})).min(1)};
  creasePlaces_ = model.meanVertices;
  creasePlaces_.row(0) += (map.arm * (map.y - map.x)).matrix();
  creasePlaces_.row(1) += (map.arm * (map.x - map.y)).matrix();

  const Colour hairColour = drawHairColour(random);
  hair_ = paintFace(rest_, map, hairColour, random);
  hairDepthM_ = static_cast<float>(random.within({0.003, 0.022}));
  if (random.chance(woman ? 0.75 : 0.08)) hairLengthM_ = static_cast<float>(random.within({0.04, 0.16}));
  paint(rest_, hair_, hairColour * (1 + 0.12F * randomField(model.meanVertices, {0.03F, 0.1F, 0.1F}, random)).matrix());
  rest_.warmth.array() *= 1 - hair_ * (0.3F + 12 * hairDepthM_);

  const double usualM = random.within(settings.clothingLoosenessMm) / 1000;
  // Sleeves and trouser legs taper less than limbs do, and a top hangs from the shoulders.
  const VertexValues roominess = (1 + 0.5F * beyond(map.alongArm, 0.3, 0.6) + 0.7F * beyond(map.alongLeg, 0.5, 0.6)) *
                                 (1 - 0.6F * (1 - map.arm) * beyond(map.y, map.at(Spine3).y() + 0.1, 0.2));
  const auto wear = [&](const VertexValues& cover, double looseness, const Eigen::Matrix3Xf& colours) {
    paint(rest_, cover, colours);
    loosenessM_ = loosenessM_.max(cover * roominess * static_cast<float>(looseness * usualM));
    rest_.warmth.array() *= 1 - cover * static_cast<float>(std::min(0.12 + 14 * looseness * usualM, 0.5));
  };
  const auto plain = [&] { return Eigen::Matrix3Xf(randomDye(random).replicate(1, model.vertexCount())); };
  const double hipY = map.at(LeftHip).y();
  const double kneeY = map.at(LeftKnee).y();
  const VertexValues belowWaist =
      beyond(-map.y, -std::lerp(hipY, map.at(Spine1).y(), random.within({0.5, 0.9})), kHemM);
  const auto bottoms = [&](const VertexValues& hem) -> VertexValues {
    return belowWaist * (1 - beyond(map.alongLeg, 0, kHemM) * hem);
  };

  if (!random.chance(random.within(settings.clothedShare))) {
    const Eigen::Matrix3Xf underwear = plain();
    wear(bottoms(beyond(map.alongLeg, random.within({0.1, 0.22}), kHemM)), 0.15, underwear);
    if (woman) wear(top(map, map.at(Spine2).y(), -0.08, random), 0.15, underwear);
    return;
  }
  if (random.chance(0.35)) {
    const VertexValues socks = beyond(map.alongLeg, random.within({0.75, 0.95}), kHemM);
    wear(socks, 0.1, plain());
  }
  const Eigen::Matrix3Xf fabric = randomFabric(creasePlaces_, random);
  const double sleeves = random.within(drawLength(random, {{-0.05, 0.02}, {0.2, 0.4}, {0.25, 0.45}, {0.85, 0.97}}));
  if (random.chance(0.25)) {
    const double reach = random.within({0.65, 0.95});
    wear(top(map, std::lerp(hipY, kneeY, reach), sleeves, random), 1.2, fabric);
    skirt_.emplace(model, static_cast<float>(reach));
    return;
  }
  const double legs = random.within(drawLength(random, {{0.2, 0.45}, {0.88, 0.98}}));
  const bool pyjamas = random.chance(0.25);
  const double legLooseness = random.within({0.4, 1.3});
  wear(bottoms(beyond(map.alongLeg, legs, kHemM)), legLooseness, pyjamas ? fabric : plain());
  wear(top(map, hipY + random.within({-0.03, 0.07}), sleeves, random), 1, fabric);
}

Eigen::Matrix3Xf Outfit::hairOffsets(const Eigen::Matrix3Xf& normals, const JointVectors& joints,
                                     Random& random) const {
  const VertexValues locks = randomField(rest_.vertices, {0.07F, 0.12F, 0.12F}, random);
  Eigen::Matrix3Xf offsets = normals * (hair_ * hairDepthM_ * (1 + 0.2F * locks)).matrix().asDiagonal();
  // Long hair leaves the lower half of the head and spreads over what that lies on, mostly toward the shoulders.
  const Eigen::Vector3f towardChest = (joints.col(Spine3) - joints.col(Head)).normalized().cast<float>();
  const Eigen::Vector3f down = (Eigen::Vector3f::UnitZ() - towardChest.z() * towardChest).normalized();
  const Eigen::Vector3f drift = towardChest * random.within({0, 0.9}) + towardChest.cross(down) * random.around(0.4);
  for (Eigen::Index v = 0; v < hair_.size(); ++v) {
    if (hair_[v] == 0) continue;
    const float lowness = normals.col(v).dot(down);
    const Eigen::Vector3f outward = normals.col(v) - lowness * down;
    const float spreadM = hair_[v] * hairLengthM_ * std::clamp(1 - std::abs(lowness - 0.45F) / 0.7F, 0.0F, 1.0F);
    offsets.col(v) +=
        spreadM * (1 + 0.18F * locks[v]) * (outward * (0.65F + 0.3F * outward.dot(towardChest)) + drift * 0.6F);
  }
  return offsets;
}

PaintedMesh Outfit::on(const PosedBody& body, Random random) const {
  // Cloth spans the skin's hollows, and the further the looser it is.
  const Eigen::Matrix3Xf skinNormals = vertexNormals(body.vertices, rest_.faces);
  const VertexValues spanning = (loosenessM_ / 0.004F).min(1);
  Eigen::Matrix3Xf cloth = body.vertices;
  for (int pass = 0; pass < 14; ++pass) {
    const Eigen::Matrix3Xf mean = cloth * neighbourMean_;
    for (Eigen::Index v = 0; v < cloth.cols(); ++v) {
      const Eigen::Vector3f moved = cloth.col(v) + spanning[v] * (mean.col(v) - cloth.col(v));
      cloth.col(v) = moved + skinNormals.col(v) * larger(skinNormals.col(v).dot(body.vertices.col(v) - moved), 0);
    }
  }
  const Eigen::Matrix3Xf normals = vertexNormals(cloth, rest_.faces);

  // It lies close on top, hangs away at the sides and is pressed flat underneath. Creases follow the zeros of a field.
  const VertexValues lowness = normals.row(2);
  const VertexValues hang = (0.3F + 1.3F * beyond(lowness, -0.3, 1.3)) * (1 - beyond(lowness, 0.75, 0.4));
  const VertexValues across = randomField(creasePlaces_, {0.45F, 0.13F, 0.45F}, random);
  const VertexValues lengthwise = randomField(creasePlaces_, {0.13F, 0.4F, 0.2F}, random);
  const VertexValues mix = beyond(randomField(creasePlaces_, {0.5F, 0.5F, 0.5F}, random), 0, 1.5);
  const VertexValues creases = (1 - (mix * across + (1 - mix) * lengthwise).abs()).max(0).square();
  const VertexValues standOffM =
      loosenessM_ * hang * (0.7F + 0.4F * creases) + (1.5F * loosenessM_).min(0.005F + 0.5F * loosenessM_) * creases;

  PaintedMesh dressed = rest_;
  dressed.vertices = cloth + normals * standOffM.matrix().asDiagonal() + hairOffsets(normals, body.joints, random);
  dressed.warmth.array() *= (1 - 12 * loosenessM_ * creases).max(0);
  if (skirt_) append(dressed, skirt_->between(dressed, random));
  return dressed;
}

}  // namespace repose
