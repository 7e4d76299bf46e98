#include "fitting/fitter.h"

#include <Eigen/Geometry>
#include <QTest>
#include <limits>

#include "body/body_library.h"
#include "core/parallel.h"
#include "fitting/depth_cloud.h"
#include "fitting/joint_limits.h"
#include "fitting/setup.h"
#include "simulation/simulator.h"
#include "support/resting_pose.h"

using namespace repose;

namespace {

constexpr double kRestartMm = 100;
constexpr std::array kPostures = {Posture::Supine, Posture::Left, Posture::Right};

bool withinLimits(const Pose& pose) {
  return (pose.rotations.array() >= jointLimits().lower.array() &&
          pose.rotations.array() <= jointLimits().upper.array())
      .all();
}

}  // namespace

class FitterTest : public QObject {
  Q_OBJECT

  std::shared_ptr<const BodyModel> model_ = builtInBody(Sex::Female);
  Fitter fitter_{model_};
  Betas betas_ = Betas::LinSpaced(model_->betaCount(), 1.2, -1);
  Physique physique_;
  std::vector<Pose> truths_;
  std::vector<Sample> samples_;
  Calibration person_;

  static std::vector<Evidence> evidenceOf(const std::vector<Sample>& samples) {
    std::vector<Evidence> evidence;
    evidence.reserve(samples.size());
    for (const Sample& sample : samples) evidence.push_back({&sample, {}});
    return evidence;
  }
  [[nodiscard]] JointVectors joints(const Pose& pose) const {
    return poseSkeleton(model_->restJoints(person_.betas), pose).positions;
  }
  [[nodiscard]] JointVectors trueJoints(std::size_t index) const {
    return poseSkeleton(model_->restJoints(betas_), truths_[index]).positions;
  }
  [[nodiscard]] Eigen::RowVectorXd errorsMm(const Pose& pose, std::size_t index) const {
    return 1000 * (joints(pose) - trueJoints(index)).colwise().norm();
  }
  /// Fits every sample after `spoil` has had it, and gives the mean error of the joints.
  double meanErrorMm(const std::function<void(Sample&, std::size_t)>& spoil) const {
    Eigen::VectorXd errors(samples_.size());
    parallelFor(samples_.size(), [&](std::size_t i) {
      Sample sample = samples_[i];
      spoil(sample, i);
      errors[static_cast<int>(i)] = errorsMm(fitter_.fit(person_, {&sample, {}}).value().pose, i).mean();
    });
    return errors.mean();
  }
  [[nodiscard]] Pose withArmAstray(std::size_t index) const {
    Pose pose = truths_[index];
    pose.rotations.col(joint::LeftShoulder) << 0, -0.3, 1.0;
    pose.rotations.col(joint::LeftElbow) << 0, -0.4, 0;
    return pose;
  }

 private slots:
  void initTestCase() {
    const BodySize size = measureBody(*model_, betas_);
    physique_ = {Sex::Female, size.heightM + 0.01, size.massKg * 0.98};
    for (const Posture posture : kPostures) {
      for (int variant = 0; variant < 3; ++variant) {
        const auto seed = static_cast<unsigned>(samples_.size());
        truths_.push_back(test::restingPose(*model_, betas_, posture, variant, seed));
        samples_.push_back(test::recordPose(*model_, betas_, truths_.back(), kFittedModalities, seed));
      }
    }
    person_ = fitter_.calibrate(physique_, evidenceOf(samples_));
  }

  void findsTheShape() {
    const Eigen::Matrix3Xf miss = model_->restVertices(person_.betas) - model_->restVertices(betas_);
    QCOMPARE_LT(miss.colwise().norm().mean(), 0.004F);
  }

  void takesTheShapeFromHeightAndMassAlone() {
    const BodySize size = measureBody(*model_, fitter_.calibrate({Sex::Female, 1.74, 81}, {}).betas);
    QCOMPARE_LT(std::abs(size.heightM - 1.74), 0.01);
    QCOMPARE_LT(std::abs(size.massKg - 81), 2.0);
  }

  void findsEachPose() {
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      const Fit fit = fitter_.fit(person_, {&samples_[i], {}}).value();
      QCOMPARE_LT(errorsMm(fit.pose, i).mean(), 15.0);
      QCOMPARE_LT(errorsMm(fit.pose, i).maxCoeff(), kRestartMm);
      QCOMPARE(postureOf(fit.pose), kPostures[i / 3]);
      QVERIFY(withinLimits(fit.pose));
      QCOMPARE_LT(fit.assessment.markErrorMm.value(), 30.0);
    }
  }

  void givesTheSameResultOnAnyNumberOfThreads() {
    for (const int threads : {1, 5}) {
      withThreads(threads, [&] {
        const Calibration again = Fitter(model_).calibrate(physique_, evidenceOf(samples_));
        QVERIFY(again.betas == person_.betas && again.setup == person_.setup);
        QVERIFY(fitter_.fit(again, {&samples_[4], {}}) == fitter_.fit(person_, {&samples_[4], {}}));
      });
    }
  }

  void survivesExchangedSides() {
    const auto exchange = [](Sample& sample, std::size_t i) {
      const int first = i % 3 == 1 ? mark::RightWrist : 0;
      const int end = i % 3 == 2 ? mark::RightWrist : kMarkCount;
      for (int m = first; m < end; ++m) {
        if (kMarkMirror[m] > m) std::swap(sample.keypoints[m], sample.keypoints[kMarkMirror[m]]);
      }
    };
    QCOMPARE_LT(meanErrorMm(exchange), 12.0);
  }

  void survivesMisplacedAndMissingMarks() {
    const auto spoil = [](Sample& sample, std::size_t i) {
      sample.keypoints[i]->ray.x() += 0.15;
      sample.keypoints[(i + 5) % kMarkCount].reset();
      sample.keypoints[(i + 9) % kMarkCount]->ray.y() = std::numeric_limits<double>::quiet_NaN();
    };
    QCOMPARE_LT(meanErrorMm(spoil), 12.0);
  }

  void survivesAPillowAndNoMat() {
    const auto spoil = [&](Sample& sample, std::size_t i) {
      const Eigen::Vector2i head = sample.depth->projection.project(trueJoints(i).col(joint::Head)).cast<int>();
      auto pillow = sample.depth->zM.block(head.y() - 30, head.x() - 45, 45, 90);
      pillow = pillow.min(static_cast<float>(sample.nominalBedZ) - 0.06F);
      sample.mat.reset();
    };
    QCOMPARE_LT(meanErrorMm(spoil), 18.0);
  }

  void neverTakesAHeadForAPillow() {
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      const Eigen::Matrix3Xd points = personPoints(samples_[i], {}, 1).cast<double>();
      QCOMPARE_GT(((points.colwise() - trueJoints(i).col(joint::Head)).colwise().norm().array() < 0.12).count(), 400);
    }
  }

  void findsAMatThatIsOutOfLine() {
    std::vector<Sample> shifted = samples_;
    for (Sample& sample : shifted) {
      const Eigen::Affine2d shift(Eigen::Translation2d(0.02, -0.015));
      sample.mat->projection = Projection::orthographic(sample.mat->projection.matrix() * shift.matrix());
    }
    const auto setup = fitting::Setup::unpacked(fitter_.calibrate(physique_, evidenceOf(shifted)).setup);
    QCOMPARE_LT((setup.matShiftM.head<2>() - Eigen::Vector2d(0.02, -0.015)).norm(), 0.005);
  }

  void namesWhyASampleCannotBeFitted() {
    std::vector<Sample> bad(4, samples_[0]);
    bad[0].depth.reset();
    bad[1].depth->zM.setZero();
    bad[2].depth->zM.setConstant(static_cast<float>(bad[2].nominalBedZ));
    bad[3].keypoints = {};
    const std::array causes = {FitFailure::NoDepth, FitFailure::EmptyDepth, FitFailure::EmptyDepth,
                               FitFailure::NoKeypoints};
    for (std::size_t i = 0; i < bad.size(); ++i) {
      QCOMPARE(fitter_.fit(person_, {&bad[i], {}}).error(), causes[i]);
      QVERIFY(fitter_.refine(person_, {&bad[i], {}}, truths_[0]).pose.rotations.allFinite());
    }
    QVERIFY(fitter_.calibrate(physique_, evidenceOf(bad)).betas == fitter_.calibrate(physique_, {}).betas);
  }

  void scoresAWrongLimbLowAndNamesIt() {
    const Assessment right = fitter_.assess(person_, {&samples_[0], {}}, truths_[0]);
    const Assessment wrong = fitter_.assess(person_, {&samples_[0], {}}, withArmAstray(0));
    QCOMPARE_GT(right.quality, 0.9);
    QVERIFY(!right.doubtfulLimb);
    QCOMPARE_LT(wrong.quality, 0.3);
    QCOMPARE(wrong.doubtfulLimb, Limb::LeftArm);
  }

  void onePinMendsALimbAndHolds() {
    const Eigen::Vector3d wrist = trueJoints(0).col(joint::LeftWrist);
    Evidence evidence{&samples_[0], {}};
    evidence.corrections.pins = {{joint::LeftWrist, 0.9 * wrist, wrist.normalized()}};
    QCOMPARE_LT(errorsMm(fitter_.refine(person_, evidence, withArmAstray(0)).pose, 0).maxCoeff(), 50.0);

    const Eigen::Vector3d againstTheData = wrist + Eigen::Vector3d(0.08, -0.05, -0.05);
    evidence.corrections.pins = {{joint::LeftWrist, againstTheData}};
    const Pose pinned = fitter_.refine(person_, evidence, truths_[0]).pose;
    QCOMPARE_LT((joints(pinned).col(joint::LeftWrist) - againstTheData).norm(), 0.005);
  }

  void aDragMovesOneLimbWithinItsLimits() {
    const JointVectors before = joints(truths_[0]);
    const Pin near{joint::RightAnkle, before.col(joint::RightAnkle) + Eigen::Vector3d(-0.1, -0.15, 0)};
    const JointVectors after = joints(fitter_.drag(person_.betas, truths_[0], near, {}));
    QCOMPARE_LT((after.col(joint::RightAnkle) - near.position).norm(), 0.005);
    for (int j = 0; j < kJointCount; ++j) {
      if (limbOf(j) != Limb::RightLeg) QCOMPARE_LT((after - before).col(j).norm(), 1e-9);
      QVERIFY(withinLimits(fitter_.drag(person_.betas, truths_[0], {j, {3, -2, 0}}, {})));
    }
  }

  void restartsReachTheFit() {
    const Evidence evidence{&samples_[3], {}};
    QCOMPARE_LT(errorsMm(fitter_.restart(person_, evidence, Posture::Left).pose, 3).maxCoeff(), kRestartMm);
    QCOMPARE_LT(errorsMm(fitter_.restart(person_, evidence, truths_[4]).pose, 3).mean(), 30.0);
    const Fit limb =
        fitter_.restartLimb(person_, {&samples_[0], {}}, withArmAstray(0), Limb::LeftArm, typicalPose(Posture::Supine));
    QCOMPARE_LT(errorsMm(limb.pose, 0).mean(), errorsMm(withArmAstray(0), 0).mean());
  }

  void alternativesDifferAndTheBestComesFirst() {
    const std::vector<Fit> fits = fitter_.alternatives(person_, {&samples_[0], {}}, withArmAstray(0), Limb::LeftArm, 4);
    QCOMPARE_GE(fits.size(), 2U);
    QCOMPARE_LT(errorsMm(fits[0].pose, 0).maxCoeff(), 50.0);
    for (std::size_t i = 1; i < fits.size(); ++i) {
      QCOMPARE_GT((joints(fits[i].pose) - joints(fits[i - 1].pose)).colwise().norm().maxCoeff(), 0.07);
    }
  }

  void paintedOutPointsAreGone() {
    const Projection& camera = samples_[0].depth->projection;
    const std::array discs = {ErasedDisc{camera.project(trueJoints(0).col(joint::Spine2)), 20}};
    const auto countInside = [&](const Eigen::Matrix3Xf& points) {
      int count = 0;
      for (const auto& point : points.colwise())
        count += (camera.project(point.cast<double>()) - discs[0].centre).norm() < 19.9;
      return count;
    };
    QCOMPARE_GT(countInside(personPoints(samples_[0], {}, 1)), 1000);
    QCOMPARE(countInside(personPoints(samples_[0], discs, 1)), 0);
  }

  void distancesToDepthShowAShift() {
    const auto meanMm = [&](float shiftM) {
      Eigen::Matrix3Xf vertices = model_->posed(betas_, truths_[0]).vertices;
      vertices.row(2).array() -= shiftM;
      const Eigen::ArrayXf distances = distancesToDepth(samples_[0], vertices, model_->faces);
      return 1000 * distances.isNaN().select(0, distances).sum() / (!distances.isNaN()).count();
    };
    QCOMPARE_LT(meanMm(0), 5.0F);
    QCOMPARE_GT(meanMm(0.04F), 20.0F);
  }

  void limbsStayOffTheBedAndItsSurroundings_data() {
    QTest::addColumn<double>("supineShare");
    QTest::addColumn<double>("propShare");
    QTest::newRow("headboards") << 1.0 << 0.0;
    QTest::newRow("raised head end") << 1.0 << 1.0;
    QTest::newRow("wedges") << 0.0 << 1.0;
  }
  void limbsStayOffTheBedAndItsSurroundings() {
    QFETCH(double, supineShare);
    QFETCH(double, propShare);
    SimulationSettings settings;
    settings.people.posesEach = settings.people.femaleShare = 1;
    settings.poses.supineShare = supineShare;
    settings.poses.leftShare = settings.poses.rightShare = 1 - supineShare;
    settings.poses.proneShare = 0;
    settings.bed.raisedShare = settings.bed.wedgeShare = propShare;
    const Simulator simulator(settings, BodyLibrary(), 21);
    Eigen::ArrayXd worstMm(16);
    parallelFor(worstMm.size(), [&](std::size_t i) {
      const SimulatedPose truth = simulator.simulate(i, {{Cover::Uncovered}, kFittedModalities});
      const Pose pose = fitter_.fit({truth.betas, {}}, {&truth.samples.front(), {}}).value().pose;
      const JointVectors found = poseSkeleton(model_->restJoints(truth.betas), pose).positions;
      worstMm[static_cast<int>(i)] = 1000 * (found - truth.body.joints).colwise().norm().maxCoeff();
    });
    // An arm that is drawn to something else ends up much farther off than this.
    QCOMPARE_LE((worstMm > 2 * kRestartMm).count(), 1);
  }
};

QTEST_GUILESS_MAIN(FitterTest)
#include "fitter_test.moc"
