#include "fitting/pose_prior.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/resources.h"
#include "formats/npz.h"

namespace repose::fitting {
namespace {

constexpr int kLearnedCount = kParameterCount - kPitch;

PosePrior::Component makeComponent(double share, const Eigen::VectorXd& mean, const Eigen::MatrixXd& learnedScale,
                                   const std::vector<int>& judged) {
  PosePrior::Component component{.mean = Parameters::Zero(), .precision = ParameterMatrix::Zero()};
  Eigen::MatrixXd precision = Eigen::MatrixXd::Identity(std::ssize(judged), std::ssize(judged));
  Eigen::MatrixXd scale = precision;
  for (int i = 0; i < scale.rows(); ++i) {
    component.mean[judged[i]] = mean[judged[i] - kPitch];
    for (int j = 0; j < scale.cols(); ++j) scale(i, j) = learnedScale(judged[i] - kPitch, judged[j] - kPitch);
  }
  // The fits that the prior was learned from had no marks beyond wrists and ankles, so they kept both too still.
  constexpr double kEndSpread = 0.15;
  for (int i = 0; i < scale.rows(); ++i) {
    const int j = judged[i] / 3 - 1;
    const bool isEnd =
        j == joint::LeftAnkle || j == joint::RightAnkle || j == joint::LeftWrist || j == joint::RightWrist;
    if (isEnd) scale(i, i) += kEndSpread * kEndSpread;
  }
  const Eigen::LLT<Eigen::MatrixXd> factor(scale);
  factor.solveInPlace(precision);
  component.precision(judged, judged) = precision;
  component.baseCost = factor.matrixLLT().diagonal().array().log().sum() - std::log(share);
  component.share = share;
  component.posture = postureOf(toPose(component.mean, Eigen::Vector3d::Zero()));
  return component;
}

void addTypicalLimbs(PosePrior& prior, const Array& angles, Limb left, Limb right) {
  const Image<double> rows = angles.matrix<double>();
  for (const auto& row : rows.rowwise()) {
    Pose pose;
    for (int j = 0, column = 0; column < row.size(); ++j) {
      if (limbOf(j) != left) continue;
      pose.rotations.col(j) = row.segment<3>(column).transpose();
      column += 3;
    }
    prior.typicalLimbs[static_cast<int>(left)].push_back(toParameters(pose, Eigen::Vector3d::Zero()));
    prior.typicalLimbs[static_cast<int>(right)].push_back(toParameters(mirrored(pose), Eigen::Vector3d::Zero()));
  }
}

PosePrior load() {
  const NamedArrays arrays = decodeNpz(resource("priors/resting_poses.npz"),
                                       {"freedom", "shares", "means", "scales", "left_arms", "left_legs"});
  const std::vector<double> shares = requiredArray(arrays, "shares").values<double>();
  const Image<double> means = requiredArray(arrays, "means").matrix<double>();
  const Image<double> scales = requiredArray(arrays, "scales").matrix<double>();
  std::vector<int> judged = Scope::wholeBody().parameters;
  std::erase_if(judged, [](int parameter) { return parameter < kPitch; });

  PosePrior prior;
  prior.freedom = requiredArray(arrays, "freedom").values<double>().front();
  prior.dimensions = static_cast<double>(judged.size());
  for (int k = 0; k < std::ssize(shares); ++k) {
    prior.components.push_back(makeComponent(shares[k], means.row(k).transpose(),
                                             scales.middleRows(k * kLearnedCount, kLearnedCount), judged));
  }
  const double least = std::ranges::min_element(prior.components, {}, &PosePrior::Component::baseCost)->baseCost;
  for (auto& component : prior.components) component.baseCost -= least;
  addTypicalLimbs(prior, requiredArray(arrays, "left_arms"), Limb::LeftArm, Limb::RightArm);
  addTypicalLimbs(prior, requiredArray(arrays, "left_legs"), Limb::LeftLeg, Limb::RightLeg);
  return prior;
}

}  // namespace

Parameters PosePrior::Component::deviation(const Parameters& pose) const {
  Parameters result = pose - mean;
  result[kRoll] = std::remainder(result[kRoll], 2 * std::numbers::pi);
  return result;
}

const PosePrior& PosePrior::resting() {
  static const PosePrior kPrior = load();
  return kPrior;
}

double PosePrior::cost(const Component& component, double squaredDistance) const {
  return component.baseCost + (freedom + dimensions) / 2 * std::log1p(squaredDistance / freedom);
}

double PosePrior::weight(double squaredDistance) const { return (freedom + dimensions) / (freedom + squaredDistance); }

const PosePrior::Component& PosePrior::likeliest(const Parameters& pose) const {
  const Component* best = nullptr;
  double least = 0;
  for (const Component& component : components) {
    const Parameters deviation = component.deviation(pose);
    // A component of another posture is not worth the product.
    if (best != nullptr && std::abs(deviation[kRoll]) > std::numbers::pi / 2) continue;
    const double candidate = cost(component, deviation.dot(component.precision * deviation));
    if (best == nullptr || candidate < least) {
      best = &component;
      least = candidate;
    }
  }
  return *best;
}

}  // namespace repose::fitting
