#include <ceres/jet.h>

#include <Eigen/Geometry>
#include <QTest>
#include <random>

#include "body/body_library.h"
#include "fitting/energy.h"
#include "fitting/nearest_skin.h"
#include "support/resting_pose.h"

using namespace repose;
using namespace repose::fitting;

namespace {

using Dual = ceres::Jet<double, 1>;
using DualVector = Eigen::Matrix<Dual, 3, 1>;
using DualMatrix = Eigen::Matrix<Dual, 3, 3>;

Eigen::VectorXd randomVector(Eigen::Index size, double spread, std::mt19937& random) {
  std::normal_distribution<double> normal(0, spread);
  Eigen::VectorXd values(size);
  for (double& value : values) value = normal(random);
  return values;
}

DualMatrix turn(const DualVector& axis, const Dual& angle) {
  return Eigen::AngleAxis<Dual>(angle, axis).toRotationMatrix();
}

/// Skinning written the plain way, differentiated automatically by the one of the parameters and betas at `variable`.
Eigen::Matrix3Xd automaticDerivatives(const BodyState& body, int variable) {
  const ShapedRig& person = body.person();
  const auto parameter = [&](int i) {
    return i == variable ? Dual(body.parameters()[i], 0) : Dual(body.parameters()[i]);
  };
  const auto three = [&](int i) { return DualVector(parameter(i), parameter(i + 1), parameter(i + 2)); };
  const auto shaped = [&](const Eigen::Vector3d& point, const Eigen::Matrix3Xd& offsets) {
    DualVector result = point.cast<Dual>();
    for (int axis = 0; axis < 3 && variable >= kParameterCount; ++axis) {
      result[axis].v[0] = offsets(axis, variable - kParameterCount);
    }
    return result;
  };
  std::array<DualVector, kJointCount> rest;
  std::array<DualVector, kJointCount> places;
  std::array<DualMatrix, kJointCount> turns;
  for (int j = 0; j < kJointCount; ++j) {
    rest[j] = shaped(person.restJoints.col(j), person.rig.model.jointShapeOffsets.middleRows<3>(3 * j));
  }
  places[0] = three(0);
  turns[0] = turn(DualVector::UnitX(), Dual(std::numbers::pi)) * turn(DualVector::UnitZ(), parameter(kHeading)) *
             turn(DualVector::UnitX(), parameter(kPitch)) * turn(DualVector::UnitY(), parameter(kRoll));
  for (int j = 1; j < kJointCount; ++j) {
    const int parent = kJointParent[j];
    const DualVector axisAngle = three(firstParameterOf(j));
    places[j] = places[parent] + turns[parent] * (rest[j] - rest[parent]);
    turns[j] = turns[parent] * turn(axisAngle / axisAngle.norm(), axisAngle.norm());
  }
  Eigen::Matrix3Xd derivatives = Eigen::Matrix3Xd::Zero(3, body.anchorCount());
  for (int i = 0; i < body.anchorCount(); ++i) {
    const Anchor& anchor = body.anchor(i);
    const DualVector point = shaped(anchor.restPosition.head<3>().cast<double>(),
                                    person.rig.shapeOffsets.middleRows<3>(3 * anchor.rigIndex).cast<double>());
    for (int k = 0; k < anchor.boneCount; ++k) {
      const int bone = anchor.bones[k];
      const DualVector moved = turns[bone] * (point - rest[bone]) + places[bone];
      for (int axis = 0; axis < 3; ++axis) derivatives(axis, i) += anchor.weights[k] * moved[axis].v[0];
    }
  }
  return derivatives;
}

}  // namespace

class DerivativesTest : public QObject {
  Q_OBJECT

  std::shared_ptr<const BodyModel> model_ = builtInBody(Sex::Male);
  Rig rig_{*model_};
  Betas betas_ = Betas::Constant(model_->betaCount(), 0.4);
  ShapedRig person_{rig_, betas_, MarkOffsets::Zero()};
  Pose truth_ = test::restingPose(*model_, betas_, Posture::Left, 0);
  // Noise in the depth would add to the jumps in the costs.
  Sample sample_ = test::recordPose(*model_, betas_, truth_, kFittedModalities, 0, 0);

 private slots:
  void parametersGiveThePoseBack() {
    std::mt19937 random(1);
    for (int trial = 0; trial < 200; ++trial) {
      const Pose pose{randomVector(72, 1, random).reshaped(3, kJointCount), randomVector(3, 1, random)};
      const Pose back = toPose(toParameters(pose, person_.restJoints.col(0)), person_.restJoints.col(0));
      const JointVectors miss =
          poseSkeleton(person_.restJoints, back).positions - poseSkeleton(person_.restJoints, pose).positions;
      QCOMPARE_LT(miss.norm(), 1e-9);
    }
  }

  void normalEquationsMatchAutomaticDerivatives_data() {
    QTest::addColumn<int>("limb");
    for (int limb = 0; limb < kLimbCount; ++limb) QTest::addRow("limb %d", limb) << limb;
  }
  void normalEquationsMatchAutomaticDerivatives() {
    QFETCH(int, limb);
    const Scope& scope = Scope::of(static_cast<Limb>(limb));
    std::mt19937 random(limb);
    BodyState body(person_, 300, Scope::wholeBody().bones);
    body.moveTo(randomVector(kParameterCount, 0.5, random));
    Residuals residuals;
    for (int i = 0; i < body.anchorCount(); ++i) {
      Eigen::Vector4f direction;
      direction << randomVector(3, 1, random).cast<float>(), 0;
      residuals.add({.direction = direction,
                     .value = static_cast<float>(randomVector(1, 1, random)[0]),
                     .weight = 1.0F + i % 3,
                     .anchor = i,
                     .oppositeAnchor = i % 5 == 0 ? (i * 7 + 3) % body.anchorCount() : -1});
    }
    const bool whole = scope.bones.all();
    std::vector<int> variables = scope.parameters;
    for (int b = 0; whole && b < model_->betaCount(); ++b) variables.push_back(kParameterCount + b);

    NormalEquations analytic;
    buildNormalEquations(body, residuals, scope, whole ? WithShape::Yes : WithShape::No, analytic);
    Eigen::MatrixXd jacobian(residuals.points.size(), variables.size());
    Eigen::VectorXd values(jacobian.rows());
    for (int column = 0; column < jacobian.cols(); ++column) {
      const Eigen::Matrix3Xd motion = automaticDerivatives(body, variables[column]);
      for (int row = 0; row < jacobian.rows(); ++row) {
        const PointResidual& residual = residuals.points[row];
        Eigen::Vector3d moved = motion.col(residual.anchor);
        if (residual.oppositeAnchor >= 0) moved -= motion.col(residual.oppositeAnchor);
        jacobian(row, column) = std::sqrt(residual.weight) * moved.dot(residual.direction.head<3>().cast<double>());
        values[row] = std::sqrt(residual.weight) * residual.value;
      }
    }
    // Each column is judged against its own size, so that a wrist's cannot hide behind the pelvis's.
    const Eigen::VectorXd scale = jacobian.colwise().norm().cwiseInverse();
    for (int i = 0; i < jacobian.cols(); ++i) {
      QCOMPARE_LT(std::abs(analytic.gradient[i] - jacobian.col(i).dot(values)) * scale[i], 1e-3);
      for (int j = 0; j < jacobian.cols(); ++j) {
        QCOMPARE_LT(std::abs(analytic.hessian(i, j) - jacobian.col(i).dot(jacobian.col(j))) * scale[i] * scale[j],
                    2e-3);
      }
    }
  }

  void eachTermsGradientMatchesItsCost_data() {
    QTest::addColumn<int>("term");
    for (int term = 0; term < kTermCount; ++term) QTest::newRow(kTermNames[term].data()) << term;  // NOLINT: literals
  }
  void eachTermsGradientMatchesItsCost() {
    QFETCH(int, term);
    Corrections corrections{.keypoints = {}, .pins = {}, .erased = {}, .weights = PerTerm::filled(0)};
    corrections.weights[static_cast<Term>(term)] = 1;
    corrections.pins = {{joint::LeftWrist, {0.1, 0.2, 1.9}, Eigen::Vector3d::UnitZ()}, {joint::Head, {0.2, -0.6, 2}}};
    Guide guide;
    const JointVectors joints = poseSkeleton(person_.restJoints, truth_).positions;
    for (int j = 0; j < kJointCount; ++j) guide.joints[j] = {{joints.col(j).cast<float>(), {0.02F, 0.03F, 0.01F}}};
    const Scene scene(sample_, corrections, Setup{}, term == static_cast<int>(Term::Network) ? &guide : nullptr);
    const auto problem = bodyProblem(scene, person_, kMedium);

    // A pose that offends every term: out of place, sunk, with legs through each other and a knee bent backward.
    Parameters pose = toParameters(truth_, person_.restJoints.col(0));
    pose.head<3>() += Eigen::Vector3d(0.02, 0.01, term == static_cast<int>(Term::FreeSpace) ? -0.03 : 0.06);
    pose.segment<3>(firstParameterOf(joint::LeftHip)) << -0.05, 0, -0.3;
    pose.segment<3>(firstParameterOf(joint::RightHip)) << 0, 0.1, 0.3;
    pose[firstParameterOf(joint::LeftKnee)] = -0.3;
    QCOMPARE_GT(problem->evaluate(pose).cost, 0.1);
    const Eigen::VectorXd analytic = problem->equations(WithShape::No).gradient;

    // Matches change hands as the body moves, so the cost has small jumps, which the median steps over.
    Eigen::VectorXd numeric(analytic.size());
    for (int i = 0; i < numeric.size(); ++i) {
      std::array<double, 7> slopes{};
      constexpr double kStep = 2e-5;
      const auto costAt = [&](double steps) {
        return problem->evaluateNearby(pose + steps * kStep * Parameters::Unit(Scope::wholeBody().parameters[i])).cost;
      };
      for (int k = 0; k < std::ssize(slopes); ++k) slopes[k] = (costAt(k - 2.5) - costAt(k - 3.5)) / kStep;
      std::ranges::sort(slopes);
      numeric[i] = slopes[3];
    }
    // Free space jumps at every pixel's border, too often for that.
    QCOMPARE_LT((analytic - numeric).norm() / numeric.norm(), term == static_cast<int>(Term::FreeSpace) ? 0.2 : 0.05);
  }

  void nearestSkinAgreesWithBruteForce() {
    const Scene scene(sample_, {}, Setup{});
    BodyState body(person_, 900, Scope::wholeBody().bones);
    body.moveTo(toParameters(truth_, person_.restJoints.col(0)));
    NearestSkin nearest;
    nearest.rebuild(body, *scene.camera);
    std::mt19937 random(3);
    for (int trial = 0; trial < 500; ++trial) {
      Eigen::Vector4f point = body.position(trial % body.anchorCount());
      point.head<3>() += randomVector(3, trial % 2 == 0 ? 0.01 : 0.15, random).cast<float>();
      float least = 1e9;
      for (int i = body.firstSkinAnchor(); i < body.anchorCount(); ++i) {
        if (scene.camera->faces(body.position(i), body.normal(i)))
          least = std::min(least, (body.position(i) - point).norm());
      }
      const int found = nearest.find(point, 0.2F);
      if (found < 0) {
        QCOMPARE_GT(least, 0.2F);
      } else {
        QCOMPARE_LT((body.position(found) - point).norm(), least * 1.001F);
      }
    }
  }
};

QTEST_GUILESS_MAIN(DerivativesTest)
#include "derivatives_test.moc"
