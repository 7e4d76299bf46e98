#include <QTest>
#include <numbers>

#include "body/anatomy.h"
#include "body/beta_net.h"
#include "core/parallel.h"
#include "simulation/arrangement.h"
#include "simulation/pressure_mat.h"
#include "simulation/pressure_of_fit.h"
#include "simulation/simulator.h"
#include "support/expect_error.h"

using namespace repose;

namespace {

const SimulationRequest kRestOnly{.covers = {}};

SimulationSettings onABareBed() {
  SimulationSettings settings;
  settings.people.posesEach = 2;
  settings.bed.raisedShare = settings.bed.wedgeShare = settings.bed.pillowShare = settings.bed.kneePillowShare = 0;
  return settings;
}

SimulationSettings only(Posture posture, SimulationSettings settings = onABareBed()) {
  auto& poses = settings.poses;
  const std::array shares = {&poses.supineShare, &poses.leftShare, &poses.rightShare, &poses.proneShare};
  for (int p = 0; p < 4; ++p) *shares[p] = p == static_cast<int>(posture) ? 1 : 0;
  return settings;
}

std::vector<SimulatedPose> rests(const SimulationSettings& settings, std::size_t count,
                                 const std::vector<Pose>& examples = {}) {
  const Simulator simulator(settings, BodyLibrary(), 5, examples);
  std::vector<SimulatedPose> poses(count);
  parallelFor(count, [&](std::size_t index) { poses[index] = simulator.simulate(index, kRestOnly); });
  return poses;
}

double massOnMatKg(const Image<float>& kpa, const Projection& grid) {
  return kpa.sum() * 1000 / std::abs(grid.matrix().determinant()) / kGravityMPerS2;
}

/// The median over poses of the highest pressure near a landmark, against the mean over the skin in contact.
double peakOver(const std::vector<SimulatedPose>& poses, Prominence prominence) {
  std::vector<double> ratios;
  for (const SimulatedPose& pose : poses) {
    const Eigen::Matrix3Xf& skin = pose.model->meanVertices;
    float peakKpa = 0;
    for (const BonyLandmark& landmark : findBonyLandmarks(*pose.model)) {
      if (landmark.prominence != prominence) continue;
      const auto isNear = (skin.colwise() - skin.col(landmark.vertex)).colwise().norm().array() < landmark.radiusM;
      peakKpa = std::max(peakKpa, isNear.transpose().select(pose.vertexPressureKpa.array(), 0).maxCoeff());
    }
    ratios.push_back(peakKpa * static_cast<float>((pose.pressureKpa > 0).count()) / pose.pressureKpa.sum());
  }
  std::ranges::sort(ratios);
  return ratios[ratios.size() / 2];
}

constexpr SimulationSettings::Mat kFaultlessMat{.rows = 40,
                                                .columns = 40,
                                                .levels = 1000,
                                                .saturationKpa = 10,
                                                .thresholdKpa = 0,
                                                .responseExponent = 1,
                                                .crosstalk = 0,
                                                .ghosting = 0,
                                                .creases = 0,
                                                .gainSpread = 0,
                                                .noise = 0,
                                                .deadShare = 0,
                                                .drift = 0};

}  // namespace

class RestTest : public QObject {
  Q_OBJECT

 private slots:
  void segmentsWeighWhatAPersonsDo() {
    const auto model = builtInBody(Sex::Male);
    const auto segments = cutIntoSegments(*model, Betas::Zero(model->betaCount()), 100);
    std::array<double, kLimbCount> percent{};
    for (int j = 0; j < kJointCount; ++j) percent[static_cast<int>(limbOf(j))] += segments[j].massKg;
    QCOMPARE_LT(std::abs(std::reduce(percent.begin(), percent.end()) - 100), 1e-6);
    // Cadaver studies give a leg 16 to 20% of the mass, and a forearm with its hand a little over 2%.
    QCOMPARE_LT(std::abs(percent[static_cast<int>(Limb::LeftLeg)] - 17), 3);
    QCOMPARE_LT(std::abs(segments[joint::RightElbow].massKg + segments[joint::RightWrist].massKg - 2.2), 0.6);
  }

  void anyMatBearsTheWeight() {
    SimulationSettings settings;
    settings.people.posesEach = 2;
    settings.bed.raisedShare = 0;
    settings.bed.wedgeShare = settings.bed.kneePillowShare = 0.5;
    settings.mattress = {.stiffnessKpaPerM = {25, 900}, .tensionNPerM = {0, 600}};
    settings.mat.rows = settings.mat.columns = {110, 130};
    settings.mat.rowPitchMm = {20, 60};
    settings.mat.columnPitchMm = {11, 60};
    for (const SimulatedPose& pose : rests(settings, 24)) {
      const double massKg = measureBody(*pose.model, pose.betas).massKg;
      QCOMPARE_LT(std::abs(massOnMatKg(pose.pressureKpa, pose.matProjection) / massKg - 1), 0.002);
    }
  }

  void thePressureCentresUnderTheCentreOfMass() {
    for (const SimulatedPose& pose : rests(onABareBed(), 12)) {
      Eigen::Vector3d moment = Eigen::Vector3d::Zero();
      double volume = 0;
      for (const auto& face : pose.model->faces.colwise()) {
        const Eigen::Matrix3d corners = pose.body.vertices(Eigen::placeholders::all, face).cast<double>();
        moment += corners.determinant() * corners.rowwise().sum() / 4;
        volume += corners.determinant();
      }
      const Image<double> share = (pose.pressureKpa / pose.pressureKpa.sum()).cast<double>();
      const auto mean = [](const Eigen::VectorXd& shares) {
        return shares.dot(Eigen::VectorXd::LinSpaced(shares.size(), 0, static_cast<double>(shares.size() - 1)));
      };
      const Eigen::Vector2d cell(mean(share.colwise().sum().transpose()), mean(share.rowwise().sum()));
      QCOMPARE_LT((pose.matProjection.unproject(cell, 0) - moment / volume).head<2>().norm(), 0.035);
    }
  }

  void eachPostureLiesOnItsOwnSide() {
    for (const Posture posture : {Posture::Supine, Posture::Left, Posture::Right, Posture::Prone}) {
      for (const SimulatedPose& pose : rests(only(posture), 4)) {
        QCOMPARE(pose.posture, posture);
        const Eigen::Matrix3Xf areas = vertexAreasM2(pose.model->meanVertices, pose.model->faces);
        // The way that the loaded skin faces on the standing body, whose left is +x and whose front is +z.
        const Eigen::Vector3f loaded = (areas * pose.vertexPressureKpa).normalized();
        const std::array toward = {-loaded.z(), loaded.x(), -loaded.x(), loaded.z()};
        QCOMPARE_GT(toward[static_cast<int>(posture)], 0.3F);
      }
    }
  }

  void bonesShowAsPeaks() {
    const auto supine = rests(only(Posture::Supine), 21);
    for (const Prominence bone : {Prominence::Sacrum, Prominence::Scapula, Prominence::Occiput, Prominence::Heel}) {
      QCOMPARE_GT(peakOver(supine, bone), 1.8);
    }
    QCOMPARE_GT(peakOver(supine, Prominence::Elbow), 1);
    QCOMPARE_GT(peakOver(rests(only(Posture::Left), 11), Prominence::Trochanter), 3);
  }

  void aRaisedBedLiftsTheHead() {
    SimulationSettings settings = only(Posture::Supine);
    settings.bed.raisedShare = 1;
    settings.bed.raiseDeg = 45;
    for (const SimulatedPose& pose : rests(settings, 4)) {
      QCOMPARE(pose.headRaiseDeg, 45.0);
      QCOMPARE_GT(pose.body.joints(2, joint::Pelvis) - pose.body.joints(2, joint::Head), 0.25);
    }
    const Bend bend{0.9, 0.1};
    const Eigen::Matrix3Xf flat = Eigen::Vector3f(1, 1, 0.2F).asDiagonal() * Eigen::Matrix3Xf::Random(3, 200);
    QCOMPARE_LT((bend.flattened(bend.bent(flat)) - flat).cwiseAbs().maxCoeff(), 1e-5F);
  }

  void posesAreDrawnAroundTheExamples() {
    SimulationSettings settings = only(Posture::Supine);
    settings.poses.spread = 0.2;
    const std::vector<SimulatedPose> usual = rests(settings, 8);
    const auto knee = [](const SimulatedPose& pose) { return pose.pose.rotations(0, joint::LeftKnee); };
    const auto [straight, bent] = std::ranges::minmax_element(usual, {}, knee);
    QCOMPARE_GT(knee(*bent) - knee(*straight), 0.8);
    for (const auto example : {straight, bent}) {
      for (const SimulatedPose& pose : rests(settings, 3, {example->pose})) {
        QCOMPARE_LT(std::abs(knee(pose) - knee(*example)), 0.4);
      }
    }
  }

  void posesThatNeverSuitGiveWayToOthers() {
    SimulationSettings settings = only(Posture::Left);
    settings.poses.spread = 0;
    for (const SimulatedPose& pose : rests(settings, 6)) QCOMPARE(postureOf(pose.pose), Posture::Left);

    settings = only(Posture::Supine);
    settings.bed.raisedShare = 1;
    settings.bed.raiseDeg = 40;
    const Pose proppedUp = rests(settings, 1).front().pose;
    for (const SimulatedPose& pose : rests(settings, 2, {proppedUp})) QCOMPARE_GT(pose.redraws.unsuitable, 100);
  }

  void peopleHaveTheHeightAndMassAskedFor() {
    for (const auto& [heightCm, massKg] : {std::pair(170.0, 70.0), {135.0, 32.0}, {190.0, 180.0}}) {
      SimulationSettings settings = onABareBed();
      settings.people = {.posesEach = 1, .heightCm = heightCm, .massKg = massKg};
      for (const SimulatedPose& pose : rests(settings, 4)) {
        const BodySize size = measureBody(*pose.model, pose.betas);
        QCOMPARE_LT(std::abs(100 * size.heightM - heightCm) + std::abs(size.massKg - massKg), 0.1);
      }
    }
  }

  void aPoseDependsOnlyOnTheSeedAndItsIndex() {
    const std::vector<SimulatedPose> all = rests({}, 12);
    int moments = 0;
    const SimulatedPose alone =
        Simulator({}, BodyLibrary(), 5).simulate(10, {.covers = {Cover::Sheet}, .watch = [&](auto&) { ++moments; }});
    QCOMPARE(alone.pose, all[10].pose);
    QVERIFY((alone.pressureKpa == all[10].pressureKpa).all());
    QCOMPARE_GT(moments, 10);
    QCOMPARE_NE(Simulator({}, BodyLibrary(), 6).simulate(10, kRestOnly).pose, alone.pose);
  }

  void eachFaultOfAMatShows() {
    const auto reading = [](Range SimulationSettings::Mat::* fault, double amount, float kpa) {
      SimulationSettings::Mat settings = kFaultlessMat;
      settings.*fault = amount;
      const MatFrame frame = PressureMat(settings, Random(1)).read(Image<float>::Constant(40, 40, kpa), 1, Random(2));
      return Image<float>(frame.values * *frame.kpaPerValue);
    };
    const auto spread = [](const Image<float>& kpa) { return std::sqrt((kpa / kpa.mean() - 1).square().mean()); };
    using Mat = SimulationSettings::Mat;
    QCOMPARE(reading(&Mat::noise, 0, 3).maxCoeff(), 3.0F);
    QCOMPARE(reading(&Mat::noise, 0, 30).maxCoeff(), 10.0F);
    QCOMPARE(reading(&Mat::thresholdKpa, 1, 0.9F).maxCoeff(), 0.0F);
    QCOMPARE(reading(&Mat::drift, 0.1, 3).maxCoeff(), 3.3F);
    QCOMPARE(reading(&Mat::responseExponent, 2, 2).maxCoeff(), 1.0F);
    QCOMPARE_LT(std::abs(spread(reading(&Mat::noise, 0.1, 3)) - 0.1), 0.01);
    QCOMPARE_LT(std::abs(spread(reading(&Mat::gainSpread, 0.1, 3)) - 0.1), 0.015);
    QCOMPARE_LT(std::abs((reading(&Mat::deadShare, 0.1, 3) == 0).count() - 160), 40);
    QCOMPARE_GT(reading(&Mat::creases, 10, 3).maxCoeff(), 4.0F);
  }

  void aFitGetsThePressureOfItsPose() {
    for (const SimulatedPose& pose : rests(onABareBed(), 4)) {
      Sample sample;
      const MatFrame own = simulatePressure(*pose.model, pose.betas, pose.pose, sample, 90);
      QVERIFY(own.source == PressureSource::Simulated);
      QCOMPARE_GT(massOnMatKg(own.values, own.projection), 84);
      QCOMPARE_LT(massOnMatKg(own.values, own.projection), 90.1);

      sample.mat = MatFrame{0 * pose.pressureKpa, std::nullopt, std::nullopt, pose.matProjection};
      const Image<float> kpa = simulatePressure(*pose.model, pose.betas, pose.pose, sample).values;
      QCOMPARE_GT((kpa * pose.pressureKpa).sum() / kpa.matrix().norm() / pose.pressureKpa.matrix().norm(), 0.8);
    }
  }

  void aFitPressesOnlyWhereItsBodyIs() {
    // The upper arm lies along the side, where a loose one would slip off behind the back.
    for (SimulatedPose& pose : rests(only(Posture::Left), 6)) {
      pose.pose.rotations.col(joint::RightShoulder) << 0, -0.3, 1.2;
      pose.pose.rotations.col(joint::RightElbow).setZero();
      const MatFrame mat = simulatePressure(*pose.model, pose.betas, pose.pose, {});
      const Eigen::Matrix2Xf skin = pose.model->posed(pose.betas, pose.pose).vertices.topRows<2>();
      for (int row = 0; row < mat.values.rows(); ++row) {
        for (int column = 0; column < mat.values.cols(); ++column) {
          if (mat.values(row, column) < 2) continue;
          const Eigen::Vector2f cell = mat.projection.unproject({column, row}, 0).head<2>().cast<float>();
          QCOMPARE_LT((skin.colwise() - cell).colwise().norm().minCoeff(), 0.07F);
        }
      }
    }
  }

  void impossibleSettingsAreNamed() {
    SimulationSettings settings;
    settings.mattress.stiffnessKpaPerM = 0;
    EXPECT_ERROR("mattress.stiffness_kpa_per_m must be from", Simulator(settings, BodyLibrary(), 0));
    settings = {};
    settings.people.heightCm = 140;
    settings.people.massKg = 190;
    EXPECT_ERROR("people.height_cm and people.mass_kg", Simulator(settings, BodyLibrary(), 0));
  }
};

QTEST_GUILESS_MAIN(RestTest)
#include "rest_test.moc"
