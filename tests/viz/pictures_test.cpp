#include <QTest>
#include <cmath>
#include <random>

#include "body/body_library.h"
#include "datasets/mat_grids.h"
#include "support/resting_pose.h"
#include "viz/image_picture.h"
#include "viz/picking.h"
#include "viz/pressure_map.h"
#include "viz/scene_renderer.h"

using namespace repose;

namespace {

constexpr Frame kFrame{300, 600, 1};
constexpr Layers kBare{.points = false, .bed = false, .skeleton = false, .outline = false};

Scene sceneWith(const std::function<void(Sample&, Pose&)>& change = [](Sample&, Pose&) {}) {
  const auto model = builtInBody(Sex::Female);
  const Betas betas = Betas::Zero(model->betaCount());
  Pose pose = test::restingPose(*model, betas, Posture::Supine, 0);
  static const Sample recorded = test::recordPose(*model, betas, pose);
  Sample sample = recorded;
  change(sample, pose);
  Scene scene;
  scene.sample = std::make_shared<Sample>(sample);
  scene.figure = std::make_shared<Figure>(model, model->posed(betas, pose));
  return scene;
}

/// On cells twice as wide, which reach beyond the foot of the mat.
std::shared_ptr<const MatFrame> inferredLike(const MatFrame& mat, float factor) {
  const Projection grid = Projection::orthographic(Eigen::Vector3d(0.5, 0.5, 1).asDiagonal() * mat.projection.matrix());
  auto inferred = std::make_shared<MatFrame>(resampled(mat, grid, 110, 42));
  inferred->values *= factor * *mat.kpaPerValue;
  inferred->kpaPerValue = 1;
  inferred->source = PressureSource::Inferred;
  return inferred;
}

Eigen::Vector3d jointOf(const Scene& scene, int joint) { return scene.figure->body.joints.col(joint); }

Colour colourAt(const Canvas& panel, const View& view, const Eigen::Vector3d& point) {
  const Eigen::Vector2i pixel = view.project(point).array().round().cast<int>();
  return panel.at(pixel.x(), pixel.y() + titleHeight(panel.scale()));
}

int difference(Colour a, Colour b) {
  return std::abs(a.red - b.red) + std::abs(a.green - b.green) + std::abs(a.blue - b.blue);
}

bool says(const Canvas& panel, std::string_view words) {
  return std::ranges::any_of(panel.labels(), [&](const Label& label) { return label.text.contains(words); });
}

/// CIE L*.
double lightness(Colour colour) {
  const auto linear = [](double level) {
    return level > 10 ? std::pow((level / 255 + 0.055) / 1.055, 2.4) : level / 255 / 12.92;
  };
  return 116 * std::cbrt(0.2126 * linear(colour.red) + 0.7152 * linear(colour.green) + 0.0722 * linear(colour.blue)) -
         16;
}

}  // namespace

class PicturesTest : public QObject {
  Q_OBJECT
 private slots:
  void colourMapsStepEvenlyInLightness() {
    for (const ColourMap map : {ColourMap::Height, ColourMap::Pressure, ColourMap::Distance}) {
      const auto at = [map](int tenth) { return lightness(mapped(map, static_cast<float>(tenth) / 10)); };
      const double step = (at(10) - at(0)) / 10;
      for (int tenth = 0; tenth < 10; ++tenth) QCOMPARE_LT(std::abs((at(tenth + 1) - at(tenth)) / step - 1), 0.25);
      QVERIFY(mapped(map, NAN) == mapped(map, 0));
      QVERIFY(mapped(map, INFINITY) == mapped(map, 1));
    }
  }

  void strokesSurviveWildCoordinates() {
    Canvas canvas(20, 20, 1, {});
    canvas.stroke({{{{NAN, 0}, {5, 5}}, {{INFINITY, 0}, {5, 5}}, {{-1e12, 10}, {1e12, 10}}}}, 2, kMiddleColour);
    QVERIFY(canvas.at(7, 10) == kMiddleColour);
    QVERIFY(canvas.at(5, 5) == Colour{});
  }

  void zoomKeepsThePointedPlaceInEveryView() {
    const Scene scene = sceneWith();
    std::mt19937 random(1);
    std::uniform_real_distribution<double> any(-1, 1);
    for (int trial = 0; trial < 20; ++trial) {
      const Orbit orbit{3 * any(random), any(random)};
      const std::array<std::function<View(const Viewport&)>, 3> viewsOf = {
          [](const Viewport& viewport) { return imageView(ImageKind::Depth, viewport, kFrame); },
          [](const Viewport& viewport) { return imageView(ImageKind::Mat, viewport, kFrame); },
          [&](const Viewport& viewport) { return parallelView(viewport, kFrame, orbit); }};
      for (const auto& viewOf : viewsOf) {
        Viewport viewport = wholeBed(scene);
        const Eigen::Vector2d pixel(150 + 100 * any(random), 300 + 200 * any(random));
        const Eigen::Vector3d place = viewOf(viewport).unproject(pixel, viewport.centre);
        viewport.zoom(std::exp(any(random)), place);
        const View view = viewOf(viewport);
        QCOMPARE_LT((view.project(place + 0.2 * view.lineOfSight(place)) - pixel).norm(), 1e-6);
      }
    }
  }

  void recordedImagesLieUnderTheirPlaces() {
    const Eigen::Vector3d place = test::bedCentre() + Eigen::Vector3d(0.3, -0.6, 0);
    const Scene scene = sceneWith([&](Sample& sample, Pose&) {
      const auto spot = [&](Image<float>& image, const Projection& projection, float value) {
        const Eigen::Vector2i pixel = projection.project(place).array().round().cast<int>();
        image.block<3, 3>(pixel.y() - 1, pixel.x() - 1) = value;
      };
      spot(sample.depth->zM, sample.depth->projection, 1);
      spot(sample.mat->values, sample.mat->projection, 1e4);
    });
    Viewport viewport = wholeBed(scene);
    viewport.zoom(3, place);
    for (const auto& [kind, map] :
         {std::pair(ImageKind::Depth, ColourMap::Height), {ImageKind::Mat, ColourMap::Pressure}}) {
      const View view = imageView(kind, viewport, kFrame);
      const Canvas panel = ImageRenderer().panel(scene, kind, view, kBare, kLightTheme);
      QVERIFY(colourAt(panel, view, place) == mapped(map, 1));
      QVERIFY(colourAt(panel, view, place + Eigen::Vector3d(0.03, 0, 0)) != mapped(map, 1));
    }
  }

  void leftAndRightKeepTheirColoursInEveryView() {
    const Scene scene = sceneWith();
    const auto check = [&](const Canvas& panel, const View& view) {
      QVERIFY(colourAt(panel, view, jointOf(scene, joint::LeftKnee)) == kLeftColour);
      QVERIFY(colourAt(panel, view, jointOf(scene, joint::RightKnee)) == kRightColour);
    };
    for (const ImageKind kind : {ImageKind::Colour, ImageKind::Depth, ImageKind::Mat}) {
      const View view = imageView(kind, wholeBed(scene), kFrame);
      check(ImageRenderer().panel(scene, kind, view, {}, kDarkTheme), view);
    }
    const View below = parallelView(wholeScene(scene), kFrame, kUndersideOrbit);
    check(renderer_.panel(scene, below, {}, kDarkTheme, ""), below);
  }

  void pressureHasUnitsOnlyIfCalibrated() {
    const auto panel = [](const Scene& scene) {
      return ImageRenderer().panel(scene, ImageKind::Mat, imageView(ImageKind::Mat, wholeBed(scene), kFrame), {},
                                   kLightTheme);
    };
    QVERIFY(says(panel(sceneWith()), "kPa"));
    QVERIFY(says(panel(sceneWith()), "measured"));
    const Canvas raw = panel(sceneWith([](Sample& sample, Pose&) { sample.mat->kpaPerValue.reset(); }));
    QVERIFY(says(raw, "raw") && !says(raw, "kPa"));
    QVERIFY(says(panel(sceneWith([](Sample& sample, Pose&) { sample.mat.reset(); })), "Not recorded"));
  }

  void renderedSkinIsWherePickingFindsIt() {
    const Scene scene = sceneWith();
    for (const Orbit& orbit : {kTopOrbit, kSideOrbit, Orbit{2.4, -0.7}}) {
      const View view = parallelView(wholeScene(scene), kFrame, orbit);
      const Canvas panel = renderer_.panel(scene, view, kBare, kDarkTheme, "");
      int skin = 0;
      int disagreements = 0;
      for (int row = 0; row < kFrame.height; row += 17) {
        for (int column = 0; column < kFrame.width; column += 11) {
          const bool picked = skinAt(scene, view, {column, row}).has_value();
          const bool drawn = difference(panel.at(column, row + titleHeight(1)), kDarkTheme.background) > 100;
          skin += picked;
          disagreements += picked != drawn;
        }
      }
      QCOMPARE_GT(skin, 50);
      QCOMPARE_LT(disagreements, skin / 10);
    }
  }

  void skinFarFromTheDepthPointsIsColoured() {
    const auto redness = [&](const Scene& scene) {
      const View view = parallelView(wholeScene(scene), kFrame);
      const Colour belly =
          colourAt(renderer_.panel(scene, view, kBare, kLightTheme, ""), view, jointOf(scene, joint::Spine1));
      return belly.red - belly.green;
    };
    QCOMPARE_LT(redness(sceneWith()), 30);
    QCOMPARE_GT(redness(sceneWith([](Sample&, Pose& pose) { pose.translation.z() -= 0.1; })), 100);
  }

  void doubtGlowsBesideItsLimbOnly() {
    Scene scene = sceneWith();
    const Canvas plain = thumbnail(scene, kFrame, kLightTheme);
    scene.doubtfulLimb = Limb::LeftLeg;
    const Canvas doubted = thumbnail(scene, kFrame, kLightTheme);
    const View view = imageView(ImageKind::Depth, wholeBed(scene), kFrame);
    const auto changesAround = [&](int joint) {
      const Eigen::Vector2i pixel = view.project(jointOf(scene, joint)).cast<int>();
      return std::ranges::count_if(std::views::iota(pixel.x() - 22, pixel.x() + 22), [&](int column) {
        return plain.at(column, pixel.y()) != doubted.at(column, pixel.y());
      });
    };
    QCOMPARE_GT(changesAround(joint::LeftKnee), 4);
    QCOMPARE(changesAround(joint::Spine3), 0);
  }

  void aSimulatedMatSaysSo() {
    const auto panel = [](const Scene& scene, ImageKind kind) {
      return ImageRenderer().panel(scene, kind, imageView(kind, wholeBed(scene), kFrame), kBare, kLightTheme);
    };
    for (const bool simulated : {false, true}) {
      const Scene scene = sceneWith([=](Sample& sample, Pose&) {
        sample.mat->source = simulated ? PressureSource::Simulated : PressureSource::Measured;
      });
      QCOMPARE(says(panel(scene, ImageKind::Mat), "simulated"), simulated);
      QCOMPARE(says(panel(scene, ImageKind::Mat), "measured"), !simulated);
    }
    Scene matless = sceneWith([](Sample& sample, Pose&) { sample.mat.reset(); });
    matless.simulatedMat = std::make_shared<MatFrame>(*sceneWith().sample->mat);
    QVERIFY(says(panel(matless, ImageKind::Mat), "Not recorded"));
    QVERIFY(says(panel(matless, ImageKind::SimulatedMat), "Simulated"));
    QVERIFY(says(panel(matless, ImageKind::SimulatedMat), "kPa"));
  }

  void theSkinShowsThePressureAndSaysWhose() {
    Scene scene = sceneWith();
    scene.inferredMat = inferredLike(*scene.sample->mat, 1);
    const auto panel = [&](ImageKind kind, const Orbit& orbit) {
      Layers layers{.points = false, .skeleton = false, .outline = false, .skin = kind};
      const View view = parallelView(wholeScene(scene), kFrame, orbit);
      const Canvas canvas = renderer_.panel(scene, view, layers, kLightTheme, "");
      const Colour chest = colourAt(canvas, view, jointOf(scene, joint::Spine3));
      return std::pair(canvas,
                       std::max({chest.red, chest.green, chest.blue}) - std::min({chest.red, chest.green, chest.blue}));
    };
    const auto [back, backColourfulness] = panel(ImageKind::InferredMat, kUndersideOrbit);
    QVERIFY(says(back, "inferred (kPa)"));
    QCOMPARE_GT(backColourfulness, 45);
    const auto [front, frontColourfulness] = panel(ImageKind::MatInKpa, kTopOrbit);
    QVERIFY(says(front, "measured (kPa)"));
    QCOMPARE_LT(frontColourfulness, 20);
  }

  void aRawMatIsRescaledBeforeItIsCompared() {
    const MatFrame calibrated = *sceneWith().sample->mat;
    Scene scene = sceneWith([](Sample& sample, Pose&) { sample.mat->kpaPerValue.reset(); });
    scene.inferredMat = inferredLike(calibrated, 1);
    QVERIFY(!hasImage(scene, ImageKind::Difference));
    scene.massKg = 1000 * calibrated.values.sum() * *calibrated.kpaPerValue * cellAreaM2(calibrated) / kGravityMPerS2;
    const PressureMap rescaled = pressureMap(scene, ImageKind::MatInKpa, {});
    QVERIFY(rescaled.scale.name.contains("rescaled to"));
    QCOMPARE(pressureMap(scene, ImageKind::InferredMat, {}).scale.high, rescaled.scale.high);
    QCOMPARE_LT(pressureMap(scene, ImageKind::Difference, {}).mat.values.abs().maxCoeff(), 0.01);

    scene.inferredMat = inferredLike(calibrated, 0.5F);
    const PressureMap lower = pressureMap(scene, ImageKind::Difference, {});
    QCOMPARE_LT(std::abs(lower.mat.values.sum() / scene.inferredMat->values.sum() + 1), 0.01);
    QCOMPARE_LT(lower.mat.values.rows(), scene.inferredMat->values.rows());
    QCOMPARE(lower.shareOf(0), 0.5F);
  }

  void theHeightScaleRisesForWhatIsHigh() {
    const auto endsAt = [](float raisedM, const char* centimetres) {
      const Scene scene = sceneWith([=](Sample& sample, Pose&) { sample.depth->zM -= raisedM; });
      const View view = imageView(ImageKind::Depth, wholeBed(scene), kFrame);
      return says(ImageRenderer().panel(scene, ImageKind::Depth, view, kBare, kLightTheme), centimetres);
    };
    QVERIFY(endsAt(0, "35"));
    QVERIFY(endsAt(0.45F, "75"));
  }

  void anOccludedMarkLooksDifferent() {
    const auto middleOfMark = [](bool occluded) {
      Scene scene = sceneWith([=](Sample& sample, Pose&) { sample.keypoints[mark::LeftKnee]->occluded = occluded; });
      scene.figure = nullptr;
      const View view = imageView(ImageKind::Depth, wholeBed(scene), kFrame);
      const Canvas panel = ImageRenderer().panel(scene, ImageKind::Depth, view, {.largeMarks = true}, kLightTheme);
      return colourAt(panel, view, *scene.markPoint(mark::LeftKnee));
    };
    QCOMPARE_LT(difference(middleOfMark(false), kLeftColour), 30);
    QCOMPARE_GT(difference(middleOfMark(true), kLeftColour), 100);
  }

  void anEmptySampleStillDraws() {
    Scene scene;
    Sample sample;
    sample.nominalBedZ = 2;
    scene.sample = std::make_shared<Sample>(sample);
    const Frame speck = pictureFrame({3, 3, 1.5});
    QCOMPARE(thumbnail(scene, speck, kLightTheme).width(), 3);
    QCOMPARE(lettered(renderer_.panel(scene, parallelView(wholeScene(scene), speck), {}, kLightTheme, "Top")).width, 3);
  }

 private:
  SceneRenderer renderer_;
};

QTEST_GUILESS_MAIN(PicturesTest)
#include "pictures_test.moc"
