#include <Eigen/Geometry>
#include <QTest>
#include <random>

#include "body/built_in_joints.h"
#include "body/contact.h"
#include "core/resources.h"
#include "datasets/mat_grids.h"
#include "formats/files.h"
#include "inference/bed_net/bed_window.h"
#include "inference/infer.h"
#include "inference/weights.h"
#include "simulation/demo.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

using namespace repose;

namespace {

double meanDistanceMm(const JointVectors& first, const JointVectors& second) {
  return 1000 * (first - second).colwise().norm().mean();
}

JointVectors likeliestJoints(const Guide& guide) {
  JointVectors joints;
  for (int j = 0; j < kJointCount; ++j) joints.col(j) = guide.joints[j].front().position.cast<double>();
  return joints;
}

/// The same camera, looking at a surface of `heightAt(x, y)` over the mattress.
template <typename Heights>
Sample withSurface(Sample sample, const Heights& heightAt) {
  auto& [z, camera] = *sample.depth;
  for (int row = 0; row < z.rows(); ++row) {
    for (int column = 0; column < z.cols(); ++column) {
      const Eigen::Vector2d place = camera.unproject({column, row}, sample.nominalBedZ).head<2>() - *sample.bedCentre;
      z(row, column) = static_cast<float>(sample.nominalBedZ - heightAt(place.x(), place.y()));
    }
  }
  return sample;
}

}  // namespace

class BedNetTest : public QObject {
  Q_OBJECT

  [[nodiscard]] static Sample recording(const SimulatedPose& pose, Cover cover, Inputs inputs) {
    return *withOnly(inputs, pose.samples[static_cast<int>(cover)]);
  }
  [[nodiscard]] static JointVectors jointsOf(const BodyModel& model, const Inference& inference) {
    return poseSkeleton(model.restJoints(inference.body.person.betas), inference.body.fit.pose).positions;
  }
  [[nodiscard]] double meanErrorMm(Cover cover, Inputs inputs, Refinement refinement) const {
    double sum = 0;
    for (const SimulatedPose& pose : poses_) {
      const auto result =
          infer(*shippedPredictor(), *fitter_, pose.physique, recording(pose, cover, inputs), {}, refinement);
      sum += meanDistanceMm(jointsOf(fitter_->model(), result.value()), pose.body.joints);
    }
    return sum / static_cast<double>(poses_.size());
  }

  std::vector<SimulatedPose> poses_;
  std::unique_ptr<Fitter> fitter_;

 private slots:
  void initTestCase() {
    const DemoOptions demo{.modalities = kFittedModalities};
    for (const int number : {1, 2, 3, 16, 17, 18, 31, 32, 33})
      poses_.push_back(simulateDemoPose(demo, {{"danaLab", 1}, number}));
    fitter_ = std::make_unique<Fitter>(poses_.front().model);
  }

  void findsTheBodyFromEachInput() {
    QCOMPARE_LT(meanErrorMm(Cover::Blanket, Inputs::Depth, Refinement::No), 70);
    QCOMPARE_LT(meanErrorMm(Cover::Blanket, Inputs::Depth, Refinement::Yes), 60);
    QCOMPARE_LT(meanErrorMm(Cover::Blanket, Inputs::DepthAndMat, Refinement::Yes), 40);
    QCOMPARE_LT(meanErrorMm(Cover::Blanket, Inputs::Mat, Refinement::Yes), 90);
  }

  void refiningBringsABareBodyNearer() {
    const double refined = meanErrorMm(Cover::Uncovered, Inputs::Depth, Refinement::Yes);
    QCOMPARE_LT(refined, 20);
    QCOMPARE_LT(refined, 0.75 * meanErrorMm(Cover::Uncovered, Inputs::Depth, Refinement::No));
  }

  void thePressureBearsTheWeightWhereTheBodyLies() {
    for (const SimulatedPose& pose : poses_) {
      const auto result = infer(*shippedPredictor(), *fitter_, pose.physique,
                                recording(pose, Cover::Sheet, Inputs::Depth), {}, Refinement::Yes);
      const MatFrame& pressure = result->pressure;
      QVERIFY(pressure.source == PressureSource::Inferred && (pressure.values >= 0).all());
      const double massKg = 1000 * cellAreaM2(pressure) * pressure.values.sum() / kGravityMPerS2;
      QCOMPARE_LT(std::abs(massKg / *pose.physique.massKg - 1), 0.03);
      const Image<float> onMat =
          resampled(pressure, pose.matProjection, pose.pressureKpa.rows(), pose.pressureKpa.cols()).values;
      QCOMPARE_LT((onMat - pose.pressureKpa).square().mean(), 0.5 * pose.pressureKpa.square().mean());
    }
  }

  void aRaisedBackKeepsItsLoad() {
    SimulationSettings settings;
    settings.poses = {.supineShare = 1, .leftShare = 0, .rightShare = 0, .proneShare = 0};
    settings.bed = {.raisedShare = 1, .raiseDeg = 20};
    const Simulator simulator(settings, {}, 4);
    for (std::size_t index = 0; index < 3; ++index) {
      const SimulatedPose pose =
          simulator.simulate(index, {.covers = {Cover::Uncovered}, .modalities = kFittedModalities});
      const Fitter fitter(pose.model);
      const auto upperShare = [&](Refinement refinement) {
        const MatFrame pressure =
            infer(*shippedPredictor(), fitter, pose.physique, *withOnly(Inputs::Depth, pose.samples[0]), {}, refinement)
                ->pressure;
        const int waist = static_cast<int>(pressure.projection.project(pose.body.joints.col(joint::Spine1)).y());
        return pressure.values.topRows(waist).sum() / pressure.values.sum();
      };
      QCOMPARE_GT(upperShare(Refinement::Yes), 0.85 * upperShare(Refinement::No));
    }
  }

  void aMatsPeaksAreKept() {
    for (const SimulatedPose& pose : poses_) {
      const Sample sample = recording(pose, Cover::Blanket, Inputs::DepthAndMat);
      const MatFrame pressure =
          infer(*shippedPredictor(), *fitter_, pose.physique, sample, {}, Refinement::Yes)->pressure;
      const Image<float> felt =
          resampled(*sample.mat, pressure.projection, pressure.values.rows(), pressure.values.cols()).values;
      QCOMPARE_GT(pressure.values.maxCoeff() / pressure.values.sum(), 0.9 * felt.maxCoeff() / felt.sum());
    }
  }

  void guessesAnUnknownSize() {
    const SimulatedPose& pose = poses_.front();
    const auto result =
        infer(*shippedPredictor(), *fitter_, {}, recording(pose, Cover::Sheet, Inputs::Depth), {}, Refinement::Yes);
    QCOMPARE_LT(std::abs(result->size.heightM - *pose.physique.heightM), 0.07);
    QCOMPARE_LT(std::abs(result->size.massKg / *pose.physique.massKg - 1), 0.2);
  }

  void isLessSureOfCoveredArmsThanOfTheTrunk() {
    double trunk = 0;
    double arms = 0;
    for (const SimulatedPose& pose : poses_) {
      const auto result = infer(*shippedPredictor(), *fitter_, pose.physique,
                                recording(pose, Cover::Blanket, Inputs::Depth), {}, Refinement::No);
      const auto confidence = [&](Limb limb) {
        return result->body.fit.assessment.limbConfidence.value()[static_cast<int>(limb)];
      };
      trunk += confidence(Limb::Trunk);
      arms += std::min(confidence(Limb::LeftArm), confidence(Limb::RightArm));
    }
    QCOMPARE_LT(arms, 0.9 * trunk);
  }

  void aMatsUnitDoesNotMatter() {
    Sample sample = recording(poses_[3], Cover::Blanket, Inputs::Mat);
    const JointVectors calibrated = likeliestJoints(**guideFor(sample));
    sample.mat->values *= 37;
    sample.mat->kpaPerValue.reset();
    QCOMPARE_LT(meanDistanceMm(likeliestJoints(**guideFor(sample)), calibrated), 0.1);
  }

  void leftStaysLeftWhenTheHeadIsAtTheOtherEnd() {
    const Eigen::Matrix3d halfTurn = Eigen::Vector3d(-1, -1, 1).asDiagonal();
    for (const SimulatedPose& pose : poses_) {
      Sample sample = recording(pose, Cover::Sheet, Inputs::Depth);
      const JointVectors usual = likeliestJoints(**guideFor(sample));
      sample.depth->projection = Projection::perspective(sample.depth->projection.matrix() * halfTurn);
      *sample.bedCentre *= -1;
      QCOMPARE_LT(meanDistanceMm(likeliestJoints(*guideFor(sample).value()), halfTurn * usual), 1);
    }
  }

  void findsAPersonAwayFromTheMiddle() {
    Sample sample = recording(poses_.front(), Cover::Sheet, Inputs::Depth);
    sample.bedCentre->x() += 0.35;
    QCOMPARE_LT(meanDistanceMm(likeliestJoints(*guideFor(sample).value()), poses_.front().body.joints), 60);
  }

  void inventsNobody() {
    const Sample depth = recording(poses_.front(), Cover::Blanket, Inputs::Depth);
    const auto bed = [](double x, double y) { return std::abs(x) < 0.5 && std::abs(y) < 1.05 ? 0 : -0.55; };
    const auto madeBed = [&](double x, double y) {
      const double pillow = 0.11 * std::sqrt(std::max(0.0, 1 - std::pow(x / 0.3, 2) - std::pow((y + 0.8) / 0.2, 2)));
      return bed(x, y) + pillow + (y > -0.5 ? 0.03 + 0.012 * std::sin(25 * x + 9 * y) : 0);
    };
    QCOMPARE(guideFor(withSurface(depth, bed)).error_or({}), InferenceFailure::EmptyBed);
    QCOMPARE(guideFor(withSurface(depth, madeBed)).error_or({}), InferenceFailure::EmptyBed);

    std::mt19937 random(1);
    std::uniform_real_distribution<double> noise(-0.3, 0.5);
    QCOMPARE(guideFor(withSurface(depth, [&](double, double) { return noise(random); })).error_or({}),
             InferenceFailure::UnlikeABed);
    QCOMPARE(guideFor(withSurface(depth, [](double, double y) { return 0.15 * std::floor(y / 0.3); })).error_or({}),
             InferenceFailure::UnlikeABed);
    QCOMPARE(guideFor(withSurface(depth, [](double, double) { return -1.5; })).error_or({}),
             InferenceFailure::UnlikeABed);

    Sample mat = recording(poses_.front(), Cover::Blanket, Inputs::Mat);
    mat.mat->values.setZero();
    QCOMPARE(guideFor(mat).error_or({}), InferenceFailure::EmptyBed);
    mat.mat->values.block(100, 30, 20, 20) = 50;
    QVERIFY(!guideFor(mat));
  }

  void aGuideLetsTheFitterDoWithoutMarks() {
    const SimulatedPose& pose = poses_.front();
    const Sample sample = recording(pose, Cover::Uncovered, Inputs::DepthAndMat);
    const Calibration person{pose.betas, {}};
    QCOMPARE(fitter_->fit(person, {&sample, {}}).error_or({}), FitFailure::NoKeypoints);
    const Fit fit = fitter_->fit(person, {&sample, {}, *guideFor(sample)}).value();
    QCOMPARE_LT(meanDistanceMm(pose.model->posed(pose.betas, fit.pose).joints, pose.body.joints), 20);
  }

  void carriesTheJointsOverToAnotherSkeleton() {
    auto other = std::make_shared<BodyModel>(*poses_.front().model);
    other->family = ModelFamily::Smpl;
    other->meanJoints(1, joint::Spine2) -= 0.09;
    QCOMPARE_LT((stepsToBuiltInJoints(*other).col(joint::Spine2) - Eigen::Vector3d(0, 0.09, 0)).norm(), 1e-6);
    const SimulatedPose& pose = poses_.front();
    const auto result = infer(*shippedPredictor(), Fitter(other), pose.physique,
                              recording(pose, Cover::Uncovered, Inputs::Depth), {}, Refinement::No);
    const JointVectors misses = jointsOf(*other, *result) - other->posed(pose.betas, pose.pose).joints;
    QCOMPARE_LT(misses.col(joint::Spine2).norm(), 0.035);
  }

  void theWindowKeepsAMatsForceOnAnyGrid() {
    std::mt19937 random(2);
    std::uniform_real_distribution<double> pitchM(0.008, 0.06);
    for (int trial = 0; trial < 20; ++trial) {
      const Eigen::Array2d pitch(pitchM(random), pitchM(random));
      const Eigen::Array2i cells = (Eigen::Array2d(0.8, 1.9) / pitch).cast<int>();
      Sample sample;
      sample.mat = {Image<float>::Zero(cells.y(), cells.x()), 0.5F, std::nullopt,
                    Projection::orthographic(Eigen::Vector3d(1 / pitch.x(), 1 / pitch.y(), 1).asDiagonal())};
      sample.mat->values.block(cells.y() / 4, cells.x() / 4, cells.y() / 2, cells.x() / 3) = 8;
      const BedWindow window(sample);
      const MatFrame seen{window.loadsOf(sample.mat).max(0), 1, std::nullopt, window.grid()};
      QCOMPARE_LT(std::abs(seen.values.sum() * cellAreaM2(seen) / (0.5 * sample.mat->values.sum() * pitch.prod()) - 1),
                  1e-3);
    }
  }

  void namesWhatIsWrongWithWeights() {
    const test::ScratchFolder folder;
    EXPECT_ERROR("gone.pt: there is no such file", openPredictor(folder / "gone.pt"));
    const std::string_view whole = resource("networks/bednet.pt");
    writeFile(folder / "cut.pt", whole.substr(0, whole.size() / 2));
    EXPECT_ERROR("cut.pt: ", openPredictor(folder / "cut.pt"));

    const auto spoiled = [&](const auto& spoil) {
      networks::Blocks weights = shippedWeights();
      spoil(weights);
      writeFile(folder / "own.pt", networkBackend().encode(weights));
      return openPredictor(folder / "own.pt");
    };
    EXPECT_ERROR("own.pt: it lacks the tensor vote_head.bias",
                 spoiled([](auto& weights) { weights.erase("vote_head.bias"); }));
    EXPECT_ERROR("vote_head.bias has the shape [1]",
                 spoiled([](auto& weights) { weights["vote_head.bias"] = {{1}, {0}}; }));
    EXPECT_ERROR("not finite", spoiled([](auto& weights) { weights["vote_head.bias"].values[3] = NAN; }));
    QCOMPARE(spoiled([](auto&) {})->name(), "BedNet (own.pt)");
  }
};

QTEST_GUILESS_MAIN(BedNetTest)
#include "bed_net_test.moc"
