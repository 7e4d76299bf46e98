#include <QTest>
#include <numbers>
#include <random>
#include <set>

#include "body/beta_net.h"
#include "body/body_library.h"
#include "body/rasterizer.h"

using namespace repose;

class GeometryTest : public QObject {
  Q_OBJECT

  std::mt19937 random_{7};

  Eigen::VectorXd randomVector(Eigen::Index size, double limit) {
    Eigen::VectorXd values(size);
    for (double& value : values) value = std::uniform_real_distribution(-limit, limit)(random_);
    return values;
  }

 private slots:
  void betaNetAgreesWithTheMesh() {
    for (const BuiltInBody body : {BuiltInBody::Female, BuiltInBody::Male, BuiltInBody::Infant}) {
      const auto model = builtInBody(body);
      const BetaNet net(*model);
      for (int trial = 0; trial < 40; ++trial) {
        const Betas betas = randomVector(model->betaCount(), 3);
        const Betas step = randomVector(model->betaCount(), 1e-6);
        Eigen::Matrix2Xd jacobian;
        const BodySize size = net(betas, &jacobian);
        QCOMPARE_LT(std::abs(size.heightM - measureBody(*model, betas).heightM), 1e-5);
        QCOMPARE_LT(std::abs(size.massKg - measureBody(*model, betas).massKg), 1e-3);
        QCOMPARE_LT(std::abs(net(betas + step).heightM - size.heightM - jacobian.row(0).dot(step)), 1e-11);
        QCOMPARE_LT(std::abs(net(betas + step).massKg - size.massKg - jacobian.row(1).dot(step)), 1e-9);
      }
    }
  }

  void aMirroredPoseIsTheReflection() {
    const auto model = builtInBody(Sex::Female);
    const Pose pose{randomVector(72, 1).reshaped(3, kJointCount), Eigen::Vector3d::Zero()};
    const JointVectors joints = poseSkeleton(model->meanJoints, pose).positions;
    const JointVectors reflected = poseSkeleton(model->meanJoints, mirrored(pose)).positions;
    for (int j = 0; j < kJointCount; ++j) {
      QCOMPARE_LT((reflected.col(kJointMirror[j]) - joints.col(j).cwiseProduct(Eigen::Vector3d(-1, 1, 1))).norm(),
                  1e-3);
    }
  }

  void builtInBodiesAreClosedAndSymmetric() {
    for (const BuiltInBody which : {BuiltInBody::Female, BuiltInBody::Male, BuiltInBody::Infant}) {
      const auto model = builtInBody(which);
      std::set<std::pair<int, int>> edges;
      for (const auto& face : model->faces.colwise()) {
        for (int k = 0; k < 3; ++k) QVERIFY(edges.emplace(face(k), face((k + 1) % 3)).second);
      }
      for (const auto& [from, to] : edges) QVERIFY(edges.contains({to, from}));
      const Betas betas = Betas::LinSpaced(model->betaCount(), -1, 1);
      const JointVectors joints = model->restJoints(betas);
      const JointVectors flipped =
          Eigen::Vector3d(-1, 1, 1).asDiagonal() * joints(Eigen::placeholders::all, kJointMirror);
      QCOMPARE_LT((joints - flipped).cwiseAbs().maxCoeff(), 1e-4);
      QCOMPARE_GT(joints(0, joint::LeftWrist), 0.0);
      const BodySize size = measureBody(*model, Betas::Zero(model->betaCount()));
      const double massIndex = size.massKg / (size.heightM * size.heightM);
      QCOMPARE_LT(std::abs(massIndex - (which == BuiltInBody::Infant ? 16 : 25)), 2.0);
    }
  }

  void posturesNameThePersonsOwnSide() {
    const auto posture = [](const Eigen::Vector3d& pelvis) {
      Pose pose;
      pose.rotations.col(joint::Pelvis) = pelvis;
      return postureOf(pose);
    };
    // The mean rotations of SLP-3Dfits' three groups of poses.
    QCOMPARE(posture({3.021, -0.007, -0.041}), Posture::Supine);
    QCOMPARE(posture({2.238, -0.178, 2.013}), Posture::Left);
    QCOMPARE(posture({2.066, 0.179, -2.257}), Posture::Right);
    QCOMPARE(posture({0, 0, std::numbers::pi}), Posture::Prone);
  }

  void theTwoSidesOfARasterEncloseTheVolume() {
    const auto model = builtInBody(Sex::Male);
    const Betas betas = Betas::Zero(model->betaCount());
    Eigen::Matrix3d pixelFromPlane;
    pixelFromPlane << 200, 0, 250, 0, 200, 300, 0, 0, 1;
    const auto z = [&](SeenFrom side) {
      return rasterize(model->restVertices(betas), model->faces, Projection::orthographic(pixelFromPlane), 500, 500,
                       side)
          .z;
    };
    const Image<float> thickness = z(SeenFrom::Below) - z(SeenFrom::Above);
    const double massKg = thickness.isNaN().select(0, thickness).sum() / (200 * 200) * kBodyDensityKgPerM3;
    QCOMPARE_LT(std::abs(massKg / measureBody(*model, betas).massKg - 1), 0.02);
  }
};

QTEST_GUILESS_MAIN(GeometryTest)
#include "geometry_test.moc"
