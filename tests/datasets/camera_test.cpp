#include <QTest>
#include <numbers>

#include "datasets/camera/camera_recording.h"
#include "datasets/frames.h"
#include "formats/files.h"
#include "formats/npy.h"
#include "formats/png.h"
#include "support/camera_folder.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

using namespace repose;
namespace fs = std::filesystem;

namespace {

/// How far a bed is from the true one, whichever end it takes for the head.
struct BedError {
  BedError(const BedPlace& found, const BedPlace& truth) {
    constexpr double kDegrees = 180 / std::numbers::pi;
    const Eigen::Matrix3d turn = truth.worldFromCamera * found.worldFromCamera.transpose();
    const Eigen::Vector3d shift = turn * found.centre - truth.centre;
    tiltDeg = kDegrees * std::acos(std::min(turn(2, 2), 1.0));
    headingDeg = kDegrees * std::abs(std::atan(turn(0, 1) / turn(1, 1)));
    heightM = std::abs(shift.z());
    middleM = shift.head<2>().norm();
    headIsRight = turn(1, 1) > 0;
  }

  /// What the networks tolerate.
  [[nodiscard]] bool isSmall() const { return tiltDeg < 2 && headingDeg < 8 && heightM < 0.05 && middleM < 0.15; }
  [[nodiscard]] QByteArray text() const {
    return QByteArray::fromStdString(std::format("tilt {:.1f}°, heading {:.1f}°, height {:.3f} m, middle {:.3f} m",
                                                 tiltDeg, headingDeg, heightM, middleM));
  }

  double tiltDeg, headingDeg, heightM, middleM;
  bool headIsRight;
};

BedFinder finderOf(const test::CameraView& view) { return {std::span(&view.depthM, 1), view.pixelFromCamera}; }

PoseId pose(int number) { return {{"camera", 1}, number}; }

QString problemsOf(const Sample& sample) {
  return sample.problems.empty() ? QString() : QString::fromStdString(sample.problems.front());
}

}  // namespace

class CameraTest : public QObject {
  Q_OBJECT

  const test::CameraView view_{
      Simulator(test::cameraSettings(2000, 25), {}, 3).simulate(0, test::depthUnder(Cover::Blanket))};

 private Q_SLOTS:
  void findsTheBedFromAnyHeightTiltAndTurn() {
    constexpr int kRooms = 40;
    SimulationSettings settings = test::cameraSettings({1300, 3500}, {0, 45});
    settings.people.posesEach = 1;
    settings.bed.widthMm = {850, 1500};
    const Simulator simulator(settings, {}, 5);
    int rightHeads = 0;
    for (int room = 0; room < kRooms; ++room) {
      const SimulatedPose made = simulator.simulate(room, test::depthUnder(kCovers[room % 3]));
      test::CameraView view(made);
      const Eigen::Vector3d& centre = view.bed.centre;
      if (room % 2 == 1) view.addWall(0, centre.x() + std::copysign(1.0, centre.x()));
      if (room % 4 != 0 && centre.y() < 1) view.addWall(1, centre.y() - 1.25);
      const auto bed = finderOf(view).find();
      QVERIFY2(bed, QByteArray::number(room));
      const BedError error(*bed, view.bed);
      QVERIFY2(error.isSmall(), QByteArray::number(room) + ": " + error.text());
      QVERIFY(std::abs(bed->worldFromCamera.determinant() - 1) < 1e-12);
      QVERIFY2(error.headIsRight || made.headRaiseDeg < 25, QByteArray::number(room));
      rightHeads += error.headIsRight ? 1 : 0;
    }
    QCOMPARE_GE(rightHeads, kRooms * 2 / 3);
  }

  void findsAMattressThatFillsTheView() {
    SimulationSettings settings = test::cameraSettings(1500, 0);
    settings.bed.widthMm = 2000;
    settings.bed.raisedShare = 0;
    settings.camera.focalPx = 310;
    settings.camera.shiftMm = 0;
    const test::CameraView view(Simulator(settings, {}, 1).simulate(0, test::depthUnder(Cover::Uncovered)));
    const BedError error(finderOf(view).find().value(), view.bed);
    QVERIFY2(error.tiltDeg < 2 && error.heightM < 0.05 && error.headingDeg < 20, error.text());
  }

  void findsNoBedInABareRoom() {
    test::CameraView view = view_;
    view.depthM.setConstant(9);
    view.addWall(2, 2.6);
    QVERIFY(!finderOf(view).find());
    view.addWall(0, 1.2);
    view.addWall(1, -1.3);
    QVERIFY(!finderOf(view).find());

    const test::ScratchFolder folder;
    view.writeFrame(folder / "1.png");
    view.writeIntrinsics(folder / "intrinsics.json");
    const Sample sample = openDataset(folder.path())->load({pose(1)}, {});
    QVERIFY(!sample.depth);
    QVERIFY(problemsOf(sample).contains("no bed was found"));
  }

  void placesTheBedBetweenRoughCorners() {
    const BedFinder finder = finderOf(view_);
    BedCorners corners = view_.bed.corners(view_.pixelFromCamera);
    Random random(1);
    for (Eigen::Vector2d& corner : corners) corner += Eigen::Vector2d{random.around(3), random.around(3)};
    const auto& [a, b, c, d] = corners;
    for (const BedCorners& order : {corners, BedCorners{b, a, d, c}}) {
      const BedPlace bed = finder.between(order);
      const BedError error(bed, view_.bed);
      QVERIFY2(error.isSmall() && error.headIsRight && bed.corrected, error.text());
      QVERIFY((bed.sizeM - view_.bed.sizeM).norm() < 0.08);
    }
    QVERIFY(!BedError(finder.between({c, d, a, b}), view_.bed).headIsRight);
    EXPECT_ERROR("in order", finder.between({a, b, d, c}));
    EXPECT_ERROR("in order", finder.between({a, a, a, a}));
    EXPECT_ERROR("two corners at the head", finder.between({b, c, d, a}));
    const Eigen::Vector2d away(0, 900);
    EXPECT_ERROR("no mattress", finder.between({a + away, b + away, c + away, d + away}));
  }

  void givesSamplesInTheBedsWorld() {
    const test::ScratchFolder folder;
    const test::CameraView view = test::writeCameraFolder(folder.path(), 2);
    for (const char* part : {"", "depth", "depth/frame2.png", "intrinsics.json"}) {
      QCOMPARE(openDataset(folder / part)->root(), folder.path());
    }
    const auto recording = findCameraRecording(folder.path());
    QCOMPARE(recording->bed(), findCameraRecording(folder.path())->bed());
    const Sample sample = recording->load({pose(1)}, {});
    QCOMPARE(problemsOf(sample), "");
    QVERIFY(std::abs(sample.nominalBedZ - view.bed.centre.z()) < 0.05);
    QCOMPARE(sample.bedCentre, recording->bed()->centre.head<2>().eval());
    for (const auto& [column, row] : {std::pair(160, 144), {20, 270}, {300, 30}}) {
      const Eigen::Vector3d seen =
          view.depthM(row, column) * view.pixelFromCamera.inverse() * Eigen::Vector3d(column, row, 1);
      const Eigen::Vector3d placed = sample.depth->projection.unproject({column, row}, sample.depth->zM(row, column));
      QVERIFY((placed - recording->bed()->worldFromCamera * seen).norm() < 0.002);
    }
  }

  void ordersFramesAsPeopleDoAndGoesOnPastDamage() {
    const test::ScratchFolder folder;
    view_.writeIntrinsics(folder / "camera.json");
    for (const char* name : {"d10.png", "D9.png", "d2.png", "d1.png", "ir_1.png"}) view_.writeFrame(folder / name);
    writePng(folder / "colour1.png", Image<std::uint8_t>::Zero(4, 4));
    writeFile(folder / "d1.png", readFile(folder / "d2.png").substr(0, 4000));
    writeFile(folder / "d11.png", "");
    writeNpy(folder / "d12.npy", Array::ofMatrix(Image<float>::Constant(5, 4, 2)));
    const auto recording = findCameraRecording(folder.path());
    const std::vector<std::string> names{"d1.png", "d2.png", "D9.png", "d10.png", "d11.png", "d12.npy"};
    QCOMPARE(recording->memory().frames, names);
    QVERIFY(problemsOf(recording->load({pose(1)}, {})).endsWith("d1.png: it is damaged or cut short"));
    QVERIFY(recording->load({pose(2)}, {}).depth);
    QVERIFY(problemsOf(recording->load({pose(5)}, {})).endsWith("d11.png: it is empty"));
    QVERIFY(problemsOf(recording->load({pose(6)}, {})).contains("4×5, and the other frames are 320×288"));

    fs::rename(folder / "d2.png", folder / "d3.png");
    const CameraRecording later(findCameraRecording(folder.path())->files(), recording->memory());
    QCOMPARE(later.samples()[1].pose, pose(3));
    QCOMPARE(later.fileOf(pose(3)), "D9.png");
    QCOMPARE(later.fileOf(pose(7)), "d3.png");
  }

  void readsIntrinsicsAsPeopleHaveThem_data() {
    QTest::addColumn<QString>("text");
    QTest::newRow("intrinsics.json") << R"({"fx": 210.5, "fy": 211, "cx": 158, "cy": "145"})";
    QTest::newRow("realsense.json") << R"({"color": {"fx": 9, "fy": 9, "ppx": 9, "ppy": 9, "width": 9}, "depth":
      {"width": 320, "height": 288, "fx": 210.5, "fy": 211, "ppx": 158, "ppy": 145, "coeffs": [0, 0, 0, 0, 0]}})";
    QTest::newRow("open3d.json")
        << R"({"width": 320, "height": 288, "intrinsic_matrix": [210.5, 0, 0, 0, 211, 0, 158, 145, 1]})";
    QTest::newRow("K.json") << "[[210.5, 0, 158], [0, 211, 145], [0, 0, 1]]";
    QTest::newRow("camera.txt") << "\xEF\xBB\xBF# Ward 3\r\nFx = 210.5 px\r\nFy = 211 px\r\nc_x: 158\r\nc_y: 145\r\n";
    QTest::newRow("intrinsic_depth.txt") << "2.105e+02 0 158 0\n0 211 145 0\n0 0 1 0\n0 0 0 1\n";
    QTest::newRow("K.csv") << "210.5;0;158\n0;211;145\n0;0;1\n";
    QTest::newRow("calibration.csv") << "name,cx,cy,fx,fy\nD435,158,145,210.5,211\n";
    QTest::newRow("camera_info.yaml")
        << "height: 288\nwidth: 320\nD: [0, 0]\nK:\n- 210.5\n- 0.\n- 158.\n- 0\n- 211\n- 145\n- 0\n- 0\n- 1\nroi:\n"
           "  height: 0\n  width: 0\n";
    QTest::newRow("opencv.yml")
        << "%YAML:1.0\n---\nimage_width: 320\nimage_height: 288\ncamera_matrix: !!opencv-matrix\n  rows: 3\n  cols: 3\n"
           "  dt: d\n  data: [ 210.5, 0., 158., 0.,\n    211., 145., 0., 0., 1. ]\nrectification_matrix:\n  rows: 3\n"
           "  cols: 3\n  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]\n";
  }

  void readsIntrinsicsAsPeopleHaveThem() {
    QFETCH(QString, text);
    const test::ScratchFolder folder;
    view_.writeFrame(folder / "1.png");
    writeFile(folder / "notes.txt", "Recorded on 3 May");
    writeFile(folder / QTest::currentDataTag(), text.toStdString());
    QCOMPARE(findCameraRecording(folder.path())->files().intrinsics.pixelFromCamera,
             Eigen::Matrix3d({{210.5, 0, 158}, {0, 211, 145}, {0, 0, 1}}));
  }

  void refusesIntrinsicsThatCannotBeRight() {
    const test::ScratchFolder folder;
    view_.writeFrame(folder / "1.png");
    EXPECT_ERROR(R"({"width": 320, "height": 288, "fx": FX)", openDataset(folder.path()));
    const auto openWith = [&](const char* text) {
      writeFile(folder / "camera.txt", text);
      return openDataset(folder.path());
    };
    EXPECT_ERROR("camera.txt: it gives no 'cy'", openWith("fx 210 fy 210 cx 160"));
    EXPECT_ERROR("by name", openWith("210 160 210 144"));
    EXPECT_ERROR("Decimals take a point", openWith("fx 210,5 fy 210,5 cx 160 cy 144"));
    EXPECT_ERROR("'fx' twice", openWith("fx 210 fy 210 cx 160 cy 144 fx 300"));
    EXPECT_ERROR("NaN", openWith("fx nan fy 210 cx 160 cy 144"));
    EXPECT_ERROR("not focal lengths in pixels", openWith("fx 0.66 fy 0.73 cx 0.5 cy 0.5"));
    EXPECT_ERROR("far from the middle", openWith("fx 420 fy 420 cx 320 cy 288"));
    EXPECT_ERROR("640×576, and the depth is 320×288", openWith("width 640 height 576 fx 420 fy 420 cx 320 cy 288"));
    QVERIFY(openWith("width 320 height 288 fx 210 fy 210 cx 60 cy 144"));
    writeNpy(folder / "K.npy",
             Array::ofMatrix(view_.pixelFromCamera.unaryExpr([](double x) { return std::round(x); })));
    EXPECT_ERROR("disagrees with K.npy", openDataset(folder.path()));
    writeFile(folder / "intrinsics.json", R"({"fx": 210, "fy": 210, "cx": 160, "cy": 14)");
    EXPECT_ERROR("intrinsics.json: it is not JSON", openDataset(folder.path()));
  }

  void aStudysMemoryHoldsOnlyForItsOwnIntrinsics() {
    CameraRecording::Files files{.root = {}, .folder = {}, .intrinsics = {}, .imageSize = {4, 4}, .frames = {}};
    files.intrinsics.file = "intrinsics.json";
    const RecordingMemory memory = CameraRecording(files, {.frames = {}, .bed = BedPlace{}}).memory();
    QVERIFY(CameraRecording(files, memory).memory() == memory);
    files.intrinsics.pixelFromCamera(0, 0) *= 1.2;
    EXPECT_ERROR("intrinsics.json: it has changed", CameraRecording(files, memory));
  }

  void neverGuessesUnits() {
    const test::ScratchFolder folder;
    const auto read = [&](const Array& frame, const std::string& scale) {
      writeNpy(folder / "1.npy", frame);
      writeFile(folder / "intrinsics.txt", "fx 210 fy 210 cx 160 cy 144 " + scale);
      return findCameraRecording(folder.path())->axisDepthM(pose(1));
    };
    const Image<float>& metres = view_.depthM;
    const auto whole = [&](float perMetre) { return Array::ofMatrix((metres * perMetre).rint().cast<int>()); };
    for (const auto& [frame, scale] : {std::pair(whole(1000), ""),
                                       {whole(5000), "depth_scale 5000"},
                                       {whole(4000), "depth_scale 0.00025"},
                                       {Array::ofMatrix(metres), ""},
                                       {Array::ofMatrix(metres * 1000), ""},
                                       {Array::ofMatrix(metres * 100), "depth_scale 0.01"}}) {
      QVERIFY((read(frame, scale) - metres).abs().maxCoeff() < 0.001);
    }
    EXPECT_ERROR("where no bed can be", read(whole(5000), ""));
    EXPECT_ERROR("where no bed can be", read(whole(1000), "depth_scale 1"));
    EXPECT_ERROR("neither metres nor millimetres", read(Array::ofMatrix(metres * 100), ""));
    EXPECT_ERROR("neither metres nor millimetres", read(Array::ofMatrix(metres / metres.maxCoeff()), ""));
    EXPECT_ERROR("a preview", read(Array::ofMatrix((metres * 30).cast<std::uint8_t>()), ""));
    fs::remove(folder / "1.npy");
    writePng(folder / "1.png", (metres * 30).cast<std::uint8_t>());
    EXPECT_ERROR("previews and not measurements", openDataset(folder.path()));
  }
};

QTEST_GUILESS_MAIN(CameraTest)
#include "camera_test.moc"
