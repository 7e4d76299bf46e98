#include "fitting/normal_equations.h"

#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <memory>
#include <ranges>
#include <utility>

namespace repose::fitting {
namespace {

// A bone's motion is a turn about the pelvis (0-2) and a shift (4-6). The padding makes each one vector register.
using Twist = Eigen::Matrix<float, 8, 1>;
using TwistBlock = Eigen::Matrix<float, 8, 8>;
using Twists = Eigen::Matrix<float, 8, Eigen::Dynamic>;

/// How one residual changes with each bone that it depends on.
struct BoneDerivatives {
  std::array<Twist, 2 * Anchor::kMostBones> twists;
  std::array<int, 2 * Anchor::kMostBones> drivers{};
  int count = 0;

  void add(const BodyState& body, const Scope& scope, int anchorIndex, const Eigen::Vector4f& direction,
           const Eigen::Vector4f& lever) {
    const Anchor& anchor = body.anchor(anchorIndex);
    const Eigen::Vector4f shift = lever - body.position(jointAnchor(joint::Pelvis));
    for (int k = 0; k < anchor.boneCount; ++k) {
      const int bone = anchor.bones[k];
      const int driver = scope.drivers[bone];
      if (driver < 0) continue;
      const Eigen::Vector4f arm = body.worldFromRest(bone) * anchor.restPosition + shift;
      const Eigen::Vector4f force = anchor.weights[k] * direction;
      twists[count] << arm.cross3(force), force;
      drivers[count++] = driver;
    }
  }
};

/// How the posed anchors move with the betas.
class ShapeDerivatives {
 public:
  explicit ShapeDerivatives(const BodyState& body) : body_(body) {
    const auto restJoint = [&](int j) { return body.person().rig.model.jointShapeOffsets.middleRows<3>(3 * j); };
    const auto& turns = body.skeleton().worldFromBone;
    std::array<Eigen::Matrix3Xd, kJointCount> joints;
    joints[0].setZero(3, body.person().betas.size());
    for (int j = 0; j < kJointCount; ++j) {
      const int parent = kJointParent[j];
      if (parent >= 0) joints[j] = joints[parent] + turns[parent].lazyProduct(restJoint(j) - restJoint(parent));
      boneOrigins_[j] = (joints[j] - turns[j].lazyProduct(restJoint(j))).transpose().cast<float>();
    }
  }

  void add(int anchorIndex, const Eigen::Vector3f& direction, Eigen::VectorXf& sum) const {
    const Anchor& anchor = body_.anchor(anchorIndex);
    Eigen::Vector3f atRest = Eigen::Vector3f::Zero();
    for (int k = 0; k < anchor.boneCount; ++k) {
      const Eigen::Vector3f force = anchor.weights[k] * direction;
      atRest += body_.worldFromRest(anchor.bones[k]).topLeftCorner<3, 3>().transpose() * force;
      sum += boneOrigins_[anchor.bones[k]].lazyProduct(force);
    }
    sum += body_.person().rig.shapeOffsets.middleRows<3>(3 * anchor.rigIndex).transpose().lazyProduct(atRest);
  }

 private:
  const BodyState& body_;
  std::array<Eigen::MatrixX3f, kJointCount> boneOrigins_;
};

/// Sums of weighted products of the residuals' derivatives, by the place in the scope of the joint that drives them.
struct BoneSums {
  std::array<std::array<TwistBlock, kJointCount>, kJointCount> pairs;
  std::array<Twist, kJointCount> gradients;
  std::array<Twists, kJointCount> withShape;
};

/// A joint moves every bone below it, so each bone's sums are added to its parent's.
void sumOverSubtrees(const Scope& scope, BoneSums& sums) {
  const int count = static_cast<int>(scope.joints.size());
  std::array<int, kJointCount> parents{};
  for (int i = 1; i < count; ++i) parents[i] = scope.drivers[kJointParent[scope.joints[i]]];
  for (int row = count - 1; row >= 0; --row) {
    if (row > 0) {
      sums.gradients[parents[row]] += sums.gradients[row];
      sums.withShape[parents[row]] += sums.withShape[row];
      for (int column = 0; column < count; ++column) sums.pairs[parents[row]][column] += sums.pairs[row][column];
    }
    for (int column = count - 1; column > 0; --column) sums.pairs[row][parents[column]] += sums.pairs[row][column];
  }
}

struct ParameterMotion {
  int bone = 0;
  Twist twist = Twist::Zero();
};

std::vector<ParameterMotion> parameterMotions(const BodyState& body, const Scope& scope) {
  std::vector<ParameterMotion> motions(scope.parameters.size());
  Eigen::Matrix3d axes;
  int axesJoint = -1;
  for (auto&& [parameter, motion] : std::views::zip(scope.parameters, motions)) {
    if (parameter < 3) {
      motion.twist[4 + parameter] = 1;
      continue;
    }
    motion.bone = parameter / 3 - 1;
    if (std::exchange(axesJoint, motion.bone) != motion.bone) axes = body.turnAxes(motion.bone);
    const Eigen::Vector3d centre = body.skeleton().positions.col(motion.bone) - body.skeleton().positions.col(0);
    motion.twist.head<3>() = axes.col(parameter % 3).cast<float>();
    motion.twist.segment<3>(4) = centre.cross(axes.col(parameter % 3)).cast<float>();
  }
  return motions;
}

}  // namespace

void buildNormalEquations(const BodyState& body, const Residuals& residuals, const Scope& scope, WithShape withShape,
                          NormalEquations& out) {
  const int poseCount = static_cast<int>(scope.parameters.size());
  const int betaCount = withShape == WithShape::Yes ? static_cast<int>(body.person().betas.size()) : 0;
  out.hessian.setZero(poseCount + betaCount, poseCount + betaCount);
  out.gradient.setZero(poseCount + betaCount);

  const auto drivers = std::views::iota(std::size_t{0}, scope.joints.size());
  const auto sums = std::make_unique_for_overwrite<BoneSums>();
  for (const std::size_t driver : drivers) {
    sums->gradients[driver].setZero();
    sums->withShape[driver].setZero(8, betaCount);
    for (const std::size_t other : drivers) sums->pairs[driver][other].setZero();
  }

  std::optional<ShapeDerivatives> shapeDerivatives;
  if (betaCount > 0) shapeDerivatives.emplace(body);
  Eigen::VectorXf byShape(betaCount);
  Eigen::MatrixXf shapeHessian = Eigen::MatrixXf::Zero(betaCount, betaCount);
  BoneDerivatives byBone;
  for (const PointResidual& residual : residuals.points) {
    byBone.count = 0;
    byBone.add(body, scope, residual.anchor, residual.direction, residual.lever);
    if (residual.oppositeAnchor >= 0)
      byBone.add(body, scope, residual.oppositeAnchor, -residual.direction, residual.lever);
    for (int k = 0; k < byBone.count; ++k) {
      const Twist weighted = residual.weight * byBone.twists[k];
      sums->gradients[byBone.drivers[k]] += residual.value * weighted;
      for (int l = 0; l < byBone.count; ++l) {
        TwistBlock& block = sums->pairs[byBone.drivers[k]][byBone.drivers[l]];
        const Twist& other = byBone.twists[l];
        const auto addColumns = [&](auto... column) { ((block.col(column) += other[column] * weighted), ...); };
        addColumns(0, 1, 2, 4, 5, 6);
      }
    }
    if (!shapeDerivatives) continue;
    byShape.setZero();
    shapeDerivatives->add(residual.anchor, residual.direction.head<3>(), byShape);
    if (residual.oppositeAnchor >= 0)
      shapeDerivatives->add(residual.oppositeAnchor, -residual.direction.head<3>(), byShape);
    for (int k = 0; k < byBone.count; ++k) {
      sums->withShape[byBone.drivers[k]].noalias() += residual.weight * byBone.twists[k] * byShape.transpose();
    }
    shapeHessian.noalias() += residual.weight * byShape * byShape.transpose();
    out.gradient.tail(betaCount) += (residual.weight * residual.value * byShape).cast<double>();
  }
  sumOverSubtrees(scope, *sums);

  const std::vector<ParameterMotion> motions = parameterMotions(body, scope);
  for (int column = 0; column < poseCount; ++column) {
    const Twist& twist = motions[column].twist;
    const int driver = scope.drivers[motions[column].bone];
    const int parameter = scope.parameters[column];
    Twist response;
    for (int row = column; row < poseCount; ++row) {
      if (row == column || motions[row].bone != motions[row - 1].bone) {
        response = sums->pairs[scope.drivers[motions[row].bone]][driver].lazyProduct(twist);
      }
      out.hessian(row, column) = motions[row].twist.dot(response);
      if (residuals.priorPrecision == nullptr) continue;
      out.hessian(row, column) += residuals.priorWeight * (*residuals.priorPrecision)(scope.parameters[row], parameter);
    }
    out.hessian(column, column) += residuals.curvatures[parameter];
    out.gradient[column] = twist.dot(sums->gradients[driver]) + residuals.gradient[parameter];
    if (betaCount > 0)
      out.hessian.col(column).tail(betaCount) = (sums->withShape[driver].transpose() * twist).cast<double>();
  }
  out.hessian.bottomRightCorner(betaCount, betaCount) = shapeHessian.cast<double>();
  out.hessian.triangularView<Eigen::StrictlyUpper>() = out.hessian.transpose();
}

std::array<double, kJointCount> jointSpreadsM(const BodyState& body, const Eigen::MatrixXd& hessian) {
  const std::vector<ParameterMotion> motions = parameterMotions(body, Scope::wholeBody());
  Eigen::MatrixXd slopes = Eigen::MatrixXd::Zero(std::ssize(motions), 3 * kJointCount);
  for (int j = 0; j < kJointCount; ++j) {
    std::bitset<kJointCount> chain;
    for (int bone = j; bone >= 0; bone = kJointParent[bone]) chain.set(bone);
    const Eigen::Vector3f arm = (body.position(jointAnchor(j)) - body.position(jointAnchor(joint::Pelvis))).head<3>();
    for (int i = 0; i < slopes.rows(); ++i) {
      const auto& [bone, twist] = motions[i];
      if (chain[bone]) slopes.block<1, 3>(i, 3 * j) = (twist.head<3>().cross(arm) + twist.segment<3>(4)).cast<double>();
    }
  }
  Eigen::MatrixXd factor = hessian;
  regularise(factor);
  Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(factor).matrixL().solveInPlace(slopes);
  std::array<double, kJointCount> spreads{};
  for (int j = 0; j < kJointCount; ++j) spreads[j] = slopes.middleCols<3>(3 * j).norm();
  return spreads;
}

}  // namespace repose::fitting
