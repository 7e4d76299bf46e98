// A folder of depth frames, through the command line and the window. With REPOSE_PICTURES set to a folder, it leaves
// the manual's picture there.

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPushButton>
#include <QStatusBar>

#include "app/window/run_window.h"
#include "datasets/camera/camera_recording.h"
#include "formats/files.h"
#include "jobs/bed_correction.h"
#include "jobs/export_job.h"
#include "jobs/infer_job.h"
#include "jobs/merge_job.h"
#include "jobs/study_bodies.h"
#include "support/camera_folder.h"
#include "support/expect_error.h"
#include "support/program.h"
#include "support/scratch_folder.h"
#include "widgets/bed_corners/corners_view.h"
#include "window_driver.h"

using namespace repose;
using test::clickButton;
using test::WindowDriver;
namespace fs = std::filesystem;

namespace {

const PoseId kFirst{{"camera", 1}, 1};
constexpr Track kInferences = inferencesUnder(Cover::Uncovered);

const CameraRecording& recordingOf(Study& study) { return dynamic_cast<const CameraRecording&>(*study.dataset()); }

/// In the camera's own frame, which no bed changes.
JointVectors jointsBeforeCamera(Study& study, const Result& result) {
  const auto model = StudyBodies(std::nullopt).model(result.model);
  return recordingOf(study).bed()->worldFromCamera.transpose() * model->posed(result.betas, result.pose).joints;
}

float pressureUnderPelvisKpa(const Result& result) {
  const MatFrame mat = unpack(result.inferred->pressure);
  const auto model = StudyBodies(std::nullopt).model(result.model);
  const Eigen::Vector2d cell = mat.projection.project(model->posed(result.betas, result.pose).joints.col(0));
  return mat.values.block<5, 5>(std::lround(cell.y()) - 2, std::lround(cell.x()) - 2).mean();
}

}  // namespace

class OwnCameraTest : public QObject {
  Q_OBJECT

  test::ScratchFolder scratch_;
  const test::CameraView view_ = test::writeCameraFolder(scratch_ / "ward", 3);

  [[nodiscard]] BedCorners trueCorners() const { return view_.bed.corners(view_.pixelFromCamera); }

  [[nodiscard]] std::shared_ptr<Study> inferredStudy(const fs::path& dataset) const {
    auto study =
        Study::openOrCreate(scratch_ / std::format("{}.repose", QTest::currentTestFunction()), openDataset(dataset));
    std::ignore = runInfer(*study, {});
    return study->on(kInferences);
  }

 private slots:
  void initTestCase() {
    qputenv("XDG_DATA_HOME", (scratch_ / "data").c_str());
    qputenv("XDG_CONFIG_HOME", (scratch_ / "config").c_str());
    setUpApplication();
  }

  void takesCornersOnTheCommandLine() {
    const auto run = [&](const std::vector<std::string>& arguments) {
      return test::Program(scratch_.path(), arguments).finish();
    };
    const auto bedOf = [&](const char* path) {
      return QJsonDocument::fromJson(run({"info", path, "--json"}).out.toUtf8())["bed"].toObject();
    };
    QCOMPARE(bedOf("ward")["placed_by"].toString(), "depth");
    std::string corners;
    for (const Eigen::Vector2d& corner : trueCorners())
      corners += std::format("{:.0f},{:.0f} ", corner.x(), corner.y());
    QCOMPARE(run({"fit", "ward", "--study", "typed.repose", "--bed-corners", "1,2,3"}).status, 2);
    QCOMPARE(run({"fit", "ward", "--study", "typed.repose", "--bed-corners", "0,0 9,0 0,9 9,9"}).status, 1);
    QVERIFY(!exists(scratch_ / "typed.repose"));
    QVERIFY(run({"fit", "ward", "--study", "typed.repose", "--bed-corners", corners}).out.contains("Fitted 3 poses"));
    QCOMPARE(bedOf("typed.repose")["placed_by"].toString(), "corners");
    QCOMPARE(run({"infer", "ward", "--study", "typed.repose", "--bed-corners", "found"}).status, 0);
    QCOMPARE(bedOf("typed.repose"), bedOf("ward"));
  }

  void keepsResultsOnThePersonWhenTheBedChanges() {
    auto study = inferredStudy(scratch_ / "ward");
    const BedPlace found = *recordingOf(*study).bed();
    study->commit(Action::Pin, "Ann", [&] {
      PoseRecord record = study->record(kFirst);
      record.corrections.pins = {{joint::Head, {0.1, -0.5, 1.9}, Eigen::Vector3d::UnitZ()}};
      record.review.verdict = Verdict::Accepted;
      return Changes{.poses = {{kFirst, record}}, .subjects = {}};
    });
    const PoseRecord before = study->record(kFirst);
    const JointVectors joints = jointsBeforeCamera(*study, *before.result);
    const auto [a, b, c, d] = found.corners(view_.pixelFromCamera);
    correctBedTo(*study, BedCorners{c, d, a + Eigen::Vector2d(6, 0), b});

    const fs::path file = study->file();
    study.reset();
    study = Study::open(file, Access::Write)->on(kInferences);
    const BedPlace turned = *recordingOf(*study).bed();
    QVERIFY(turned.corrected && turned.worldFromCamera.row(1).dot(found.worldFromCamera.row(1)) < -0.9);
    QCOMPARE(study->history(kFirst).size(), 2U);
    for (const Version& version : study->history(kFirst)) {
      QVERIFY((jointsBeforeCamera(*study, *version.record.result) - joints).isZero(1e-6));
    }
    const PoseRecord after = study->record(kFirst);
    QVERIFY((turned.worldFromCamera.transpose() * after.corrections.pins[0].position)
                .isApprox(found.worldFromCamera.transpose() * before.corrections.pins[0].position));
    QCOMPARE(pressureUnderPelvisKpa(*after.result), pressureUnderPelvisKpa(*before.result));

    const InferSummary again = runInfer(*study, {});
    QCOMPARE(again.replaced, 2U);
    QCOMPARE(again.kept.size(), 1U);
    correctBedTo(*study, std::nullopt);
    QCOMPARE(recordingOf(*study).bed(), found);
    QVERIFY(study->record(kFirst).result->pose.translation.isApprox(before.result->pose.translation));
  }

  void keepsItsBedAndItsNumbersWhenFilesComeAndGo() {
    const fs::path folder = scratch_ / "growing";
    fs::copy(scratch_ / "ward", folder, fs::copy_options::recursive);
    const auto [file, memory] = [&] {
      const auto study = inferredStudy(folder);
      return std::pair(study->file(), recordingOf(*study).memory());
    }();
    fs::rename(folder / "depth/frame2.png", folder / "depth/frame0.png");
    fs::remove(folder / "depth/frame1.png");
    QVERIFY(findCameraRecording(folder)->bed() != memory.bed);

    const auto study = Study::openOrCreate(file, openDataset(folder));
    QCOMPARE(recordingOf(*study).bed(), memory.bed);
    QCOMPARE(runInfer(*study, {}).inferred, 1U);
    ExportOptions options;
    options.format = ExportFormat::Measures;
    options.acceptedOnly = false;
    options.out = scratch_ / "table.csv";
    std::ignore = runExport(*study, options);
    const QStringList rows = QString::fromStdString(readFile(options.out)).split('\n');
    QVERIFY(rows[3].startsWith("camera/00001/03") && rows[3].endsWith(",depth/frame3.png"));
    QVERIFY(rows[4].startsWith("camera/00001/04") && rows[4].endsWith(",depth/frame0.png"));
    const auto manifest =
        QJsonDocument::fromJson(QByteArray::fromStdString(readFile(scratch_ / "table.csv.manifest.json")));
    QCOMPARE(manifest["exported"][0]["file"].toString(), "depth/frame1.png");
    QCOMPARE(manifest["camera"]["world_axes"].toArray().size(), 3);
  }

  void mergesOnlyStudiesOfOneBed() {
    const MergeOptions options{.studies = {scratch_ / "ann.repose", scratch_ / "bob.repose"},
                               .out = scratch_ / "both.repose"};
    const auto ann = Study::openOrCreate(options.studies[0], openDataset(scratch_ / "ward"));
    const auto bob = Study::openOrCreate(options.studies[1], openDataset(scratch_ / "ward"));
    BedCorners corners = trueCorners();
    corners[0].x() += 8;
    correctBedTo(*ann, corners);
    EXPECT_ERROR("has another bed", runMerge(options));
    correctBedTo(*bob, corners);
    std::ignore = runMerge(options);
    QCOMPARE(recordingOf(*Study::open(options.out, Access::Read)).bed(), recordingOf(*ann).bed());
  }

  void correctsTheBedInTheWindow() {
    const fs::path file = inferredStudy(scratch_ / "ward")->file();
    WindowDriver user;
    user.window.open(file);
    user.settle();
    const auto bed = [&] { return *recordingOf(*user.window.workspace()->study()).bed(); };
    const BedPlace found = bed();
    QCOMPARE(user.list().index(user.list().rowCount() - 1).data().toString().left(5), "frame");

    user.expect([&](QDialog& dialog) {
      auto* view = dialog.findChild<CornersView*>();
      QTRY_VERIFY((dialog.activateWindow(), view->hasFocus()));
      const QPolygonF start = view->corners();
      const QDir pictures(qEnvironmentVariable("REPOSE_PICTURES", pathText(scratch_.path())));
      dialog.grab().toImage().convertToFormat(QImage::Format_RGB555).save(pictures.filePath("bed-corners.png"));
      // Across the bed, which no outline can be.
      const QPolygonF at = view->widgetFromPicture().map(start);
      QTest::mousePress(view, Qt::LeftButton, {}, at[0].toPoint());
      QTest::mouseMove(view, (at[1] + (at[1] - at[0]) / 2).toPoint());
      QTest::mouseRelease(view, Qt::LeftButton);
      const bool objected = test::textOf(dialog).contains("do not go around a bed");
      QTest::keySequence(view, QKeySequence::Undo);
      const bool undone = QTest::qWaitFor([&] { return view->corners() == start; });

      clickButton(dialog, "Click four corners");
      for (const Eigen::Vector2d& corner : trueCorners()) {
        QTest::mouseClick(view, Qt::LeftButton, {},
                          view->widgetFromPicture().map(QPointF(corner.x(), corner.y())).toPoint());
      }
      const QPolygonF clicked = view->corners();
      QTest::keyClick(view, Qt::Key_2);
      QTest::keyClick(view, Qt::Key_Right);
      const bool nudged = view->corners()[1].x() > clicked[1].x() && view->corners()[0] == clicked[0];
      clickButton(dialog, "Swap head and foot");
      QTest::keyClick(view, Qt::Key_Return);
      QVERIFY(objected && undone && nudged);
    });
    user.press({"Ctrl+K"});
    QVERIFY(bed().corrected && (bed().sizeM - view_.bed.sizeM).norm() < 0.06);
    QVERIFY(bed().worldFromCamera.row(1).dot(view_.bed.worldFromCamera.row(1)) < -0.99);
    QCOMPARE(user.controller().sample()->bedCentre, bed().centre.head<2>().eval());

    user.expect([&](QDialog& dialog) {
      clickButton(dialog, "Reset to the found bed");
      clickButton(dialog, "Use this bed");
    });
    user.press({"Ctrl+K"});
    QCOMPARE(bed(), found);
  }
};

QTEST_MAIN(OwnCameraTest)
#include "own_camera_test.moc"
