// Clothes, covers and cameras, on a person in a fixed pose.

#include <QTest>
#include <numbers>

#include "body/body_library.h"
#include "body/rasterizer.h"
#include "datasets/slp_layout.h"
#include "simulation/bed.h"
#include "simulation/blanket.h"
#include "simulation/camera.h"
#include "simulation/outfit.h"
#include "simulation/piercing.h"
#include "support/resting_pose.h"

using namespace repose;

namespace {

const SimulationSettings kUsual;
constexpr SimulationSettings::Camera kFaultless{.noiseMm = 0, .holeShare = 0, .flyingShare = 0, .markNoiseMm = 0};
constexpr std::array kUncovered = {CoverMesh{}};

/// In the bed frame.
struct Sleeper {
  Sleeper(Posture posture, int variant, double raiseDeg = 0) {
    Pose pose = test::restingPose(*model, betas, posture, variant);
    pose.translation -= test::bedCentre();
    body = model->posed(betas, pose);
    const Contact contact =
        pressInto(bed.surface(), body.vertices, model->faces, Eigen::VectorXf::Zero(model->vertexCount()));
    bed.bend.angle = raiseDeg * std::numbers::pi / 180;
    body = {bed.bend.bent(body.vertices), bed.bend.bent(body.joints.cast<float>()).cast<double>()};
    person = Outfit(*model, kUsual.people, Random(variant)).on(body, Random(0));
    bedding = test::beddingUnder(bed, contact);
  }

  [[nodiscard]] std::optional<PaintedMesh> cover(double thicknessM, unsigned seed, double partwayShare = 0) const {
    return drapeCover({person, bedding, body.joints, bed.floorZ()}, thicknessM, {.partwayShare = partwayShare},
                      Random(seed));
  }
  [[nodiscard]] std::vector<Sample> seenBy(const Cameras& cameras, std::span<const CoverMesh> covers = kUncovered,
                                           Modalities modalities = {}) const {
    return cameras.record(*model, body, person, bedding, covers, bed.floorZ(), modalities, Random(0));
  }

  std::shared_ptr<const BodyModel> model = builtInBody(Sex::Female);
  Betas betas = Betas::Zero(model->betaCount());
  Bed bed{{.widthMm = 1100, .lengthMm = 2150, .sagMm = 0}, kUsual.mattress, Random(0)};
  PosedBody body;
  PaintedMesh person;
  PaintedMesh bedding;
};

/// The z of a mesh's top, straight above or below a point. NaN if it is not there.
float topAt(const PaintedMesh& mesh, const Eigen::Vector3d& point) {
  const Eigen::Affine2d pixelFromBed = Eigen::Scaling(100.0) * Eigen::Translation2d(-point.head<2>());
  return rasterize(mesh.vertices, mesh.faces, Projection::orthographic(pixelFromBed.matrix()), 1, 1).z(0);
}

Eigen::Vector2i pixelOf(const Projection& camera, const Eigen::Vector3d& point) {
  return camera.project(point).array().round().cast<int>();
}

}  // namespace

class AppearanceTest : public QObject {
  Q_OBJECT

  const Sleeper supine_{Posture::Supine, 0};

 private slots:
  void clothesAndHairStandOffTheSkinAndVary() {
    const BodyModel& model = *supine_.model;
    const Eigen::Matrix3Xf normals = vertexNormals(supine_.body.vertices, model.faces);
    Eigen::Index fingertip = 0;
    model.meanVertices.row(0).maxCoeff(&fingertip);
    const auto standOffM = [&](const PaintedMesh& dressed) -> Eigen::ArrayXf {
      return (dressed.vertices.leftCols(model.vertexCount()) - supine_.body.vertices)
          .cwiseProduct(normals)
          .colwise()
          .sum();
    };
    int gowns = 0;
    Eigen::ArrayXf skinReds(24);
    for (int seed = 0; seed < skinReds.size(); ++seed) {
      const auto dress = [&](double loosenessMm) {
        return Outfit(model, {.clothedShare = 1, .clothingLoosenessMm = loosenessMm}, Random(seed))
            .on(supine_.body, Random(0));
      };
      const PaintedMesh loose = dress(15);
      QVERIFY(loose.vertices.allFinite() && loose.colours.allFinite());
      QVERIFY(loose.warmth.minCoeff() >= 0 && loose.warmth.maxCoeff() <= 1);
      QCOMPARE_GT(standOffM(loose).mean(), standOffM(dress(0)).mean() + 0.002F);
      QCOMPARE_LT((standOffM(loose) < -0.002F).count(), model.vertexCount() / 100);
      QCOMPARE(standOffM(loose)[fingertip], 0.0F);
      gowns += loose.vertices.cols() > model.vertexCount();
      skinReds[seed] = loose.colours(0, fingertip);
    }
    QVERIFY(gowns > 0 && gowns < skinReds.size());
    QCOMPARE_GT(skinReds.maxCoeff() - skinReds.minCoeff(), 100.0F);
  }

  void aPointBetweenACoversVerticesIsFound() {
    PaintedMesh slope{Eigen::Matrix3Xf(3, 4), gridFaces(2, 2), {}, {}};
    slope.vertices << 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0, 1;
    QVERIFY(pierces(Eigen::Vector3f(0.3F, 0.6F, 0.299F), slope));
    QVERIFY(!pierces(Eigen::Vector3f(0.3F, 0.6F, 0.301F), slope));
    QVERIFY(!pierces(Eigen::Vector3f(1.1F, 0.6F, -1), slope));
  }

  void coversLieOnThePersonAndHangOverTheEdges() {
    for (int seed = 0; seed < 12; ++seed) {
      const Sleeper sleeper(static_cast<Posture>(seed % 3), seed);
      const double thicknessM = seed % 2 == 0 ? 0.001 : 0.04;
      const std::optional<PaintedMesh> cover = sleeper.cover(thicknessM, seed);
      QVERIFY(cover);
      const Projection grid = sleeper.bed.surface().grid;
      const Image<float> gapM = rasterize(sleeper.person.vertices, sleeper.person.faces, grid, 215, 111).z -
                                rasterize(cover->vertices, cover->faces, grid, 215, 111).z;
      const float leastM = gapM.minCoeff<Eigen::PropagateNumbers>();
      QVERIFY(leastM > 0 && leastM < thicknessM + 0.005);
      QVERIFY(std::isfinite(topAt(*cover, sleeper.body.joints.col(joint::Spine2))));
      QVERIFY(std::isnan(topAt(*cover, sleeper.body.joints.col(joint::Head) - Eigen::Vector3d(0, 0.05, 0))));
      QCOMPARE_GT(cover->vertices.row(2).maxCoeff(), 0.05F);
      QCOMPARE_LT(cover->vertices.row(2).maxCoeff(), sleeper.bed.floorZ() + 0.05F);
      QCOMPARE_GT(cover->warmth.maxCoeff(), 0.15F);
      const auto nearTheFloor = cover->vertices.row(2).array() > 0.4F;
      QCOMPARE_LT(nearTheFloor.select(cover->warmth.array(), 0).maxCoeff(), 0.02F);
    }
  }

  void aCoverBridgesTheLegsAndMayStopPartway() {
    const Eigen::Vector3d betweenKnees =
        (supine_.body.joints.col(joint::LeftKnee) + supine_.body.joints.col(joint::RightKnee)) / 2;
    QVERIFY(std::isnan(topAt(supine_.person, betweenKnees)));
    QCOMPARE_LT(topAt(supine_.cover(0.01, 1).value(), betweenKnees), -0.04F);
    QVERIFY(std::isnan(topAt(supine_.cover(0.01, 1, 1).value(), supine_.body.joints.col(joint::LeftCollar))));
  }

  void aCoverStaysOnARaisedBed() {
    const Sleeper sitting(Posture::Supine, 0, 70);
    for (const unsigned seed : {0, 1, 2}) {
      const PaintedMesh cover = sitting.cover(0.002, seed).value();
      QCOMPARE_LT(cover.vertices.row(2).minCoeff(), sitting.body.joints(2, joint::Spine3));
    }
  }

  void watchingACoverFallChangesNothing() {
    int moments = 0;
    const auto watched = drapeCover({supine_.person, supine_.bedding, supine_.body.joints, supine_.bed.floorZ()}, 0.03,
                                    {.partwayShare = 0}, Random(3), [&](const PaintedMesh&) { ++moments; });
    QCOMPARE_GT(moments, 10);
    QVERIFY(watched.value().vertices == supine_.cover(0.03, 3).value().vertices);
  }

  void theUsualCamerasSeeTheWholeBed() {
    for (int seed = 0; seed < 8; ++seed) {
      const Cameras cameras(kUsual.camera, Random(seed));
      const Sample sample = supine_.seenBy(cameras).front();
      QCOMPARE(sample.nominalBedZ, 2.101);
      QCOMPARE_LT((sample.depth->projection.project({0, 0, 1}) - slp::depthPrincipalPoint()).norm(), 1e-9);
      const auto sees = [&](const Projection& camera, double columns, double rows) {
        return std::ranges::all_of(supine_.bedding.vertices.colwise(), [&](const Eigen::Vector3f& vertex) {
          const Eigen::Array2d pixel = camera.project(vertex.cast<double>() + cameras.bedInWorld());
          return (pixel >= 0 && pixel < Eigen::Array2d(columns, rows)).all();
        });
      };
      QVERIFY(sees(sample.depth->projection, 424, 512));
      QVERIFY(sees(sample.colour->projection, sample.colour->image.width, sample.colour->image.height));
      QVERIFY(sees(sample.infrared->projection, 120, 160));
    }
  }

  void aTiltedCameraGivesTheWorldsHeights() {
    SimulationSettings::Camera settings = kFaultless;
    settings.rows = 333, settings.columns = 301, settings.focalPx = 250, settings.tiltDeg = 45, settings.turnDeg = 180;
    for (int seed = 0; seed < 4; ++seed) {
      const Cameras cameras(settings, Random(seed));
      const Sample sample = supine_.seenBy(cameras).front();
      const auto& [z, camera] = *sample.depth;
      QCOMPARE_LT(std::abs(camera.matrix().row(2).norm() - 1), 1e-12);
      QCOMPARE_LT(std::abs(camera.matrix()(2, 2) - std::sqrt(0.5)), 1e-12);
      const Eigen::Vector2i bare = pixelOf(camera, cameras.bedInWorld() + Eigen::Vector3d(0.48, 0.5, 0));
      QCOMPARE_LT(std::abs(z(bare.y(), bare.x()) - sample.nominalBedZ), 0.001);

      const Eigen::Vector3d belly = supine_.body.joints.col(joint::Spine1) + cameras.bedInWorld();
      const Eigen::Vector2i pixel = pixelOf(camera, belly);
      const Eigen::Vector3d seen =
          camera.unproject(pixel.cast<double>(), z(pixel.y(), pixel.x())) - cameras.bedInWorld();
      QCOMPARE_LT(std::abs(topAt(supine_.person, seen) - seen.z()), 0.003);
      const Eigen::Vector2i warm = pixelOf(sample.infrared->projection, belly);
      QCOMPARE_GT(sample.infrared->image.pixels[3 * (120 * warm.y() + warm.x())], 80);
    }
  }

  void depthHasTheFaultsThatItIsGiven() {
    const auto depth = [&](Range noiseMm, Range holeShare, Range flyingShare) {
      const Cameras cameras({.shiftMm = 0, .noiseMm = noiseMm, .holeShare = holeShare, .flyingShare = flyingShare},
                            Random(0));
      return supine_.seenBy(cameras, kUncovered, kFittedModalities).front().depth->zM;
    };
    const Image<float> clean = depth(0, 0, 0);
    QVERIFY((clean > 0).all());
    const Image<float> noisy = depth(3, 0, 0);
    QCOMPARE_LT((noisy * 1000 - (noisy * 1000).round()).abs().maxCoeff(), 0.001F);
    const auto spreadMm = [&](int row, int column) {
      return 1000 * std::sqrt((noisy - clean).block<30, 15>(row, column).square().mean());
    };
    QCOMPARE_LT(std::abs(spreadMm(245, 280) - 3.2F), 0.5F);
    QCOMPARE_GT(spreadMm(0, 0), 1.5F * spreadMm(245, 280));

    const Image<bool> atEdge = (clean.rightCols(423) - clean.leftCols(423)).abs() > 0.06F;
    const auto shareAtEdges = [&](const Image<bool>& marked) {
      return 1.0 * (marked.leftCols(423) && atEdge).count() / atEdge.count();
    };
    const Image<bool> holes = depth(0, 0.002, 0) == 0;
    QVERIFY(holes.count() > 0.002 * holes.size() && holes.count() < 0.02 * holes.size());
    QCOMPARE_GT(shareAtEdges(holes), 0.08);
    const Image<bool> flown = depth(0, 0, 0.4) != clean;
    QCOMPARE_LT(std::abs(shareAtEdges(flown) - 0.4), 0.06);
    QCOMPARE_LT(flown.count(), flown.size() / 50);
  }

  void marksLieOnTheirJointsAndKnowWhenTheyAreHidden() {
    const Cameras cameras(kFaultless, Random(0));
    const Keypoints marks = supine_.seenBy(cameras, kUncovered, kFittedModalities).front().keypoints;
    for (int m = 0; m < mark::HeadTop; ++m) {
      const Eigen::Vector3d place = supine_.body.joints.col(kMarkJoint[m]) + cameras.bedInWorld();
      QCOMPARE_LT((marks[m]->ray - place.hnormalized()).norm(), 1e-9);
      QVERIFY(!marks[m]->occluded);
    }
    const Keypoints onLeft = Sleeper(Posture::Left, 1).seenBy(cameras, kUncovered, kFittedModalities).front().keypoints;
    QVERIFY(onLeft[mark::LeftHip]->occluded && !onLeft[mark::RightHip]->occluded);
  }

  void leavingSomethingOutChangesNothingElse() {
    const Cameras cameras(kUsual.camera, Random(0));
    const PaintedMesh blanket = supine_.cover(0.02, 0).value();
    const std::array covers = {CoverMesh{}, CoverMesh{Cover::Blanket, &blanket}};
    const std::vector<Sample> all = supine_.seenBy(cameras, covers);
    const auto alone = [&](Modalities modalities) {
      return supine_.seenBy(cameras, std::span(covers).last(1), modalities).front();
    };
    QVERIFY((alone(kFittedModalities).depth->zM == all[1].depth->zM).all());
    const Sample pictures = alone({.depth = false});
    QVERIFY(!pictures.depth && pictures.keypoints == all[0].keypoints);
    QVERIFY(pictures.colour->image.pixels == all[1].colour->image.pixels);
    QVERIFY(pictures.infrared->image.pixels == all[1].infrared->image.pixels);
    QVERIFY(all[0].colour->image.pixels != all[1].colour->image.pixels);
  }
};

QTEST_GUILESS_MAIN(AppearanceTest)
#include "appearance_test.moc"
