#include "body/anatomy.h"

#include <algorithm>
#include <cmath>

namespace repose {
namespace {

using namespace joint;

/// The vertex at which a ray from inside the body leaves it.
int skinAlong(const Eigen::Matrix3Xf& vertices, const Eigen::Vector3f& from, const Eigen::Vector3f& direction) {
  const Eigen::Matrix3Xf offsets = vertices.colwise() - from;
  const Eigen::RowVectorXf along = direction.normalized().transpose() * offsets;
  const Eigen::RowVectorXf aside = (offsets - direction.normalized() * along).colwise().norm();
  Eigen::Index vertex = 0;
  (along.array() > 0).select(aside + 0.05F * along, 1e9F).minCoeff(&vertex);
  return static_cast<int>(vertex);
}

/// Models put the hip joints at different heights, so the pelvis's bones are placed from the crotch.
float crotchHeight(const BodyModel& model, float statureM) {
  const auto inMiddle = (model.meanVertices.row(0).array() - model.meanJoints(0, Pelvis)).abs() < 0.005F * statureM;
  const auto ofPelvis = model.skinWeights.row(Pelvis).array() > 0.5F;
  return (inMiddle && ofPelvis).select(model.meanVertices.row(1).array(), model.meanJoints(1, Pelvis)).minCoeff();
}

}  // namespace

std::vector<BonyLandmark> findBonyLandmarks(const BodyModel& model) {
  const float stature = model.meanVertices.row(1).maxCoeff() - model.meanVertices.row(1).minCoeff();
  const float crotch = crotchHeight(model, stature);
  const auto at = [&](int j) -> Eigen::Vector3f { return model.meanJoints.col(j).cast<float>(); };
  const auto inPelvis = [&](float across, float up) {
    return Eigen::Vector3f(at(Pelvis).x() + across * stature, crotch + up * stature, at(Pelvis).z());
  };
  const Eigen::Vector3f left = Eigen::Vector3f::UnitX();
  const Eigen::Vector3f up = Eigen::Vector3f::UnitY();
  const Eigen::Vector3f back = -Eigen::Vector3f::UnitZ();

  std::vector<BonyLandmark> landmarks;
  // Radii and offsets are shares of the stature.
  const auto add = [&](Prominence prominence, Side side, Eigen::Vector3f from, Eigen::Vector3f toward, float radius) {
    if (side == Side::Right) {
      from.x() = 2 * at(Pelvis).x() - from.x();
      toward.x() = -toward.x();
    }
    landmarks.push_back({prominence, side, skinAlong(model.meanVertices, from, toward), radius * stature});
  };
  const float crown = model.meanVertices.row(1).maxCoeff();
  add(Prominence::Occiput, Side::Middle, {at(Head).x(), crown - 0.055F * stature, at(Head).z()}, back, 0.04F);
  add(Prominence::Sacrum, Side::Middle, inPelvis(0, 0.08F), back, 0.048F);
  for (const Side side : {Side::Left, Side::Right}) {
    add(Prominence::Scapula, side, at(LeftShoulder) - (0.05F * left + 0.03F * up) * stature, back, 0.036F);
    add(Prominence::Shoulder, side, at(LeftShoulder) + 0.018F * stature * left, up, 0.042F);
    add(Prominence::Elbow, side, at(LeftElbow), back, 0.024F);
    add(Prominence::IliacSpine, side, inPelvis(0.06F, 0.09F), -back, 0.018F);
    add(Prominence::Trochanter, side, inPelvis(0.05F, 0.042F), left - 0.15F * back, 0.038F);
    add(Prominence::Knee, side, at(LeftKnee), left - 0.5F * back, 0.036F);
    add(Prominence::Malleolus, side, at(LeftAnkle), left, 0.02F);
    add(Prominence::Heel, side, at(LeftAnkle), back - 0.8F * up, 0.026F);
  }
  return landmarks;
}

Eigen::VectorXf fleshThicknessM(const BodyModel& model, double massIndexKgPerM2) {
  // Round figures for an adult of usual build, in the order of the joints.
  constexpr std::array<float, kJointCount> kAroundBoneMm = {50, 45, 45, 40, 35, 35, 30, 10, 10, 25, 6, 6,
                                                            20, 22, 22, 6,  25, 25, 16, 16, 8,  8,  6, 6};
  // In the order of the prominences.
  constexpr std::array<float, 10> kOverProminenceMm = {4, 13, 4, 3, 12, 10, 6, 7, 3, 3};
  constexpr double kUsualMassIndex = 24;
  Eigen::ArrayXf thicknessMm =
      model.skinWeights.transpose() * Eigen::Matrix<float, kJointCount, 1>::Map(kAroundBoneMm.data());
  for (const BonyLandmark& landmark : findBonyLandmarks(model)) {
    const Eigen::ArrayXf away =
        (model.meanVertices.colwise() - model.meanVertices.col(landmark.vertex)).colwise().squaredNorm() /
        (landmark.radiusM * landmark.radiusM);
    thicknessMm += (kOverProminenceMm[static_cast<int>(landmark.prominence)] - thicknessMm) * (-away.square()).exp();
  }
  return thicknessMm / 1000 * std::clamp(massIndexKgPerM2 / kUsualMassIndex, 0.5, 2.0);
}

}  // namespace repose
