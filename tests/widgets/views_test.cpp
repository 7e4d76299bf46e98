#include <QAction>
#include <QDialog>
#include <QLabel>
#include <QListView>
#include <QProcess>
#include <QSignalSpy>
#include <QTest>
#include <QWheelEvent>

#include "support/demo_dataset.h"
#include "viz/palette.h"
#include "widgets/review_controller.h"
#include "widgets/views/contact_sheet.h"
#include "widgets/views/painting.h"
#include "widgets/views/pose_picker.h"
#include "widgets/views/sample_views.h"
#include "widgets/views/thumbnail_provider.h"
#include "widgets/views/view_state.h"

using namespace repose;
using Pane = SampleViews::Pane;

namespace {

constexpr int kPatienceMs = 60000;

void dragMouse(QWidget* widget, QPoint from, QPoint to) {
  QTest::mousePress(widget, Qt::LeftButton, {}, from);
  for (int step = 1; step <= 4; ++step) QTest::mouseMove(widget, from + (to - from) * step / 4);
  QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
}

void show(QWidget& window) {
  window.resize(900, 640);
  window.show();
  window.activateWindow();
  QVERIFY(QTest::qWaitForWindowActive(&window));
}

/// The middle of the pixels of exactly `colour` near `around`, in the widget's coordinates, found in what it paints.
QPointF findOnScreen(QWidget* widget, QPointF around, Colour colour) {
  const QImage image = widget->grab().toImage();
  const qreal scale = image.devicePixelRatio();
  const int reach = qRound(4 * scale);
  QPointF sum;
  int count = 0;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      const QPoint pixel = (around * scale).toPoint() + QPoint(x, y);
      if (image.pixelColor(pixel) != toQColor(colour)) continue;
      sum += QPointF(pixel) + QPointF(0.5, 0.5);
      ++count;
    }
  }
  return count > 0 ? sum / count / scale : QPointF();
}

double distance(QPointF a, QPointF b) { return QLineF(a, b).length(); }

/// Runs one of these tests in a process of its own, since Qt and EGL read their settings once.
void runAgain(const QString& test, const QString& variable, const QString& value) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert(variable, value);
  QProcess process;
  process.setProcessEnvironment(environment);
  process.start(QCoreApplication::applicationFilePath(), {test});
  QVERIFY(process.waitForFinished(3 * kPatienceMs));
  QVERIFY2(process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0, process.readAll().constData());
}

}  // namespace

class ViewsTest : public QObject {
  Q_OBJECT
 private slots:
  void initTestCase() { runFit(*Study::openOrCreate(demo_.beside("fitted.repose"), openDataset(demo_.path())), {}); }

  void init() {
    const std::filesystem::path file = demo_.beside(std::format("{}.repose", ++studies_));
    std::filesystem::copy_file(demo_.beside("fitted.repose"), file);
    controller_ = std::make_unique<ReviewController>(Study::open(file, Access::Write));
    views_ = std::make_unique<SampleViews>(controller_.get());
    controller_->setCurrent(controller_->dataset().samples().front());
    show(*views_);
    settle();
  }

  void cleanup() {
    views_.reset();
    controller_.reset();
  }

  void jointsAreGrabbedWhereTheyAreDrawn() {
    QCOMPARE(views_->devicePixelRatio(), qEnvironmentVariable("QT_SCALE_FACTOR", "1").toDouble());
    for (const Pane which : {Pane::Scene, Pane::Camera, Pane::Depth, Pane::Mat}) {
      QWidget* pane = views_->pane(which);
      const QPointF knee = findOnScreen(pane, *views_->jointPosition(which, joint::LeftKnee), kLeftColour);
      QCOMPARE_LT(distance(knee, *views_->jointPosition(which, joint::LeftKnee)), 1);
      const QPoint target = knee.toPoint() + QPoint(12, -4);
      dragMouse(pane, knee.toPoint(), target);
      settle();
      QCOMPARE(controller_->record().corrections.pins.size(), 1UZ);
      QCOMPARE(controller_->record().corrections.pins[0].joint, joint::LeftKnee);
      QCOMPARE_LT(distance(*views_->jointPosition(which, joint::LeftKnee), target), 3);
      controller_->undo();
      controller_->selectJoint(std::nullopt);
      settle();
    }
  }

  void simulatedPressureFollowsTheFitAndChangesNothing() {
    const ViewState& state = *views_->findChild<ViewState*>();
    const PoseRecord record = controller_->record();
    const QImage recorded = views_->pane(Pane::Mat)->grab().toImage();
    const auto toggle = [this] {
      QTest::keySequence(views_.get(), {"Shift+P"});
      settle();
    };
    toggle();
    const auto first = state.scene()->simulatedMat;
    QVERIFY(first && first->source == PressureSource::Simulated && first->values.maxCoeff() > 1);
    QVERIFY(views_->pane(Pane::Mat)->grab().toImage() != recorded);
    QVERIFY(controller_->record() == record);
    toggle();
    QCOMPARE(views_->pane(Pane::Mat)->grab().toImage(), recorded);

    toggle();
    controller_->apply(edit::SetJointAngles{joint::LeftHip, {0, 0, 0.6}});
    settle();
    QCOMPARE_GT((state.scene()->simulatedMat->values - first->values).abs().maxCoeff(), 0.5);
    QVERIFY(state.scene()->sample == controller_->sample());
  }

  void pickingIsRightAtOtherScaleFactors() {
    for (const char* scale : {"1.5", "2"}) runAgain("jointsAreGrabbedWhereTheyAreDrawn", "QT_SCALE_FACTOR", scale);
  }

  void theBodyFollowsBeforeReleaseAndEscapeTakesItBack() {
    QWidget* pane = views_->pane(Pane::Depth);
    const QPointF start = *views_->jointPosition(Pane::Depth, joint::RightWrist);
    const QPoint target = start.toPoint() + QPoint(10, -15);
    QTest::mousePress(pane, Qt::LeftButton, {}, start.toPoint());
    QTest::mouseMove(pane, target);
    QCOMPARE_LT(distance(*views_->jointPosition(Pane::Depth, joint::RightWrist), target), 4);
    QTest::keyClick(pane, Qt::Key_Escape);
    QTest::mouseRelease(pane, Qt::LeftButton, {}, target);
    settle();
    QCOMPARE(*views_->jointPosition(Pane::Depth, joint::RightWrist), start);
    QVERIFY(controller_->undoLabel().isEmpty());
  }

  void aClickSelectsAndARightClickUnpins() {
    QWidget* pane = views_->pane(Pane::Scene);
    const auto ankle = [&] { return views_->jointPosition(Pane::Scene, joint::RightAnkle)->toPoint(); };
    QTest::mouseClick(pane, Qt::LeftButton, {}, ankle());
    settle();
    QCOMPARE(controller_->selectedJoint(), joint::RightAnkle);
    QVERIFY(controller_->record().corrections.pins.empty());
    dragMouse(pane, ankle(), ankle() + QPoint(-10, -5));
    settle();
    QCOMPARE(controller_->record().corrections.pins.size(), 1UZ);
    QTest::mouseClick(pane, Qt::RightButton, {}, ankle());
    settle();
    QVERIFY(controller_->record().corrections.pins.empty());
  }

  void imagesZoomAndPanTogether() {
    const auto thigh = [&](Pane which) {
      return distance(*views_->jointPosition(which, joint::LeftHip), *views_->jointPosition(which, joint::LeftKnee));
    };
    const double before = thigh(Pane::Mat);
    const QPointF hip = *views_->jointPosition(Pane::Depth, joint::LeftHip);
    QWheelEvent wheel(hip, hip, {}, {0, 360}, {}, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(views_->pane(Pane::Depth), &wheel);
    QCOMPARE_GT(thigh(Pane::Mat), 1.5 * before);
    QCOMPARE_LT(distance(*views_->jointPosition(Pane::Depth, joint::LeftHip), hip), 0.01);
    const QPointF inColour = *views_->jointPosition(Pane::Camera, joint::LeftHip);
    dragMouse(views_->pane(Pane::Mat), {5, 30}, {25, 60});
    QCOMPARE_LT(distance(*views_->jointPosition(Pane::Camera, joint::LeftHip), inColour + QPointF(20, 30)), 1);
    QTest::keyClick(views_.get(), Qt::Key_Z);
    QCOMPARE(thigh(Pane::Mat), before);
  }

  void hoveringMarksTheSamePlaceElsewhere() {
    const auto thigh = [&](Pane which) {
      return (*views_->jointPosition(which, joint::LeftHip) + *views_->jointPosition(which, joint::LeftKnee)) / 2;
    };
    for (const auto& [from, to] : {std::pair(Pane::Depth, Pane::Scene), {Pane::Scene, Pane::Mat}}) {
      QTest::mouseMove(views_->windowHandle(), {1, 1});
      const QImage before = views_->pane(to)->grab().toImage();
      QTest::mouseMove(views_->windowHandle(), views_->pane(from)->mapTo(views_.get(), thigh(from).toPoint()));
      const QImage after = views_->pane(to)->grab().toImage();
      QRect changed;
      for (int y = 0; y < after.height(); ++y) {
        for (int x = 0; x < after.width(); ++x) {
          if (after.pixel(x, y) != before.pixel(x, y)) changed |= QRect(x, y, 1, 1);
        }
      }
      QCOMPARE_LT(distance(QRectF(changed).center(), thigh(to)), 5);
    }
  }

  void eachKeyChangesTheScene() {
    for (const Qt::Key key : {Qt::Key_S, Qt::Key_S, Qt::Key_U, Qt::Key_T, Qt::Key_D, Qt::Key_B, Qt::Key_L, Qt::Key_H}) {
      const QImage before = views_->pane(Pane::Scene)->grab().toImage();
      QTest::keyClick(views_.get(), key);
      settle();
      QVERIFY2(views_->pane(Pane::Scene)->grab().toImage() != before, qPrintable(QKeySequence(key).toString()));
    }
  }

  void marksAreRemovedAddedByNameAndMoved() {
    QWidget* pane = views_->pane(Pane::Camera);
    QTest::keyClick(views_.get(), Qt::Key_K);
    const QPoint knee = views_->markPosition(Pane::Camera, mark::LeftKnee)->toPoint();
    QTest::mouseClick(pane, Qt::RightButton, {}, knee);
    settle();
    QVERIFY(!controller_->keypoints()[mark::LeftKnee]);
    QVERIFY(prompt().contains("Left knee"));
    QTest::mouseClick(pane, Qt::LeftButton, {}, knee + QPoint(3, 3));
    settle();
    QCOMPARE_LT(distance(*views_->markPosition(Pane::Camera, mark::LeftKnee), knee + QPoint(3, 3)), 0.01);
    dragMouse(pane, knee + QPoint(3, 3), knee - QPoint(5, 5));
    settle();
    QCOMPARE_LT(distance(*views_->markPosition(Pane::Camera, mark::LeftKnee), knee - QPoint(5, 5)), 0.01);
  }

  void aMarkCanBeAddedOnTopOfAnother() {
    QWidget* pane = views_->pane(Pane::Depth);
    QTest::keyClick(views_.get(), Qt::Key_K);
    QTest::mouseClick(pane, Qt::RightButton, {}, views_->markPosition(Pane::Depth, mark::LeftKnee)->toPoint());
    const QPointF right = *views_->markPosition(Pane::Depth, mark::RightKnee);
    QTest::mouseClick(pane, Qt::LeftButton, {}, right.toPoint());
    settle();
    QCOMPARE_LT(distance(views_->markPosition(Pane::Depth, mark::LeftKnee).value(), right), 1);
    QCOMPARE_LT(distance(views_->markPosition(Pane::Depth, mark::RightKnee).value(), right), 0.01);
  }

  void theViewsFollowADarkPalette() {
    views_->setPalette(QPalette(QColor(45, 45, 50)));
    settle();
    for (const Pane which : {Pane::Scene, Pane::Mat}) {
      QCOMPARE(views_->pane(which)->grab().toImage().pixelColor(1, 1), toQColor(kDarkTheme.background));
    }
  }

  void anUnlabelledRecordingIsAnnotatedFromNothing() {
    using namespace mark;
    QList<QPoint> clicks;
    for (const int index : {HeadTop, Neck, RightShoulder, RightElbow, RightWrist, LeftShoulder, LeftElbow, LeftWrist,
                            RightHip, RightKnee, RightAnkle, LeftHip, LeftKnee, LeftAnkle}) {
      clicks.append(views_->markPosition(Pane::Depth, index)->toPoint());
    }
    cleanup();
    const test::DemoDataset bare;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(bare.path())) {
      if (entry.path().extension() == ".mat") std::filesystem::remove(entry);
    }
    controller_ =
        std::make_unique<ReviewController>(Study::openOrCreate(bare.beside("bare.repose"), openDataset(bare.path())));
    const SampleId id = controller_->dataset().samples().front();
    controller_->setCurrent(id);
    views_ = std::make_unique<SampleViews>(controller_.get());
    show(*views_);
    QVERIFY(prompt().contains("no marks"));
    QTest::keyClick(views_.get(), Qt::Key_K);
    for (const QPoint click : clicks) QTest::mouseClick(views_->pane(Pane::Depth), Qt::LeftButton, {}, click);
    settle();
    QVERIFY(controller_->body());
    const JointVectors errors = controller_->body()->posed.joints - bare.trueBody(id.pose).joints;
    QCOMPARE_LT(errors.colwise().norm().mean(), 0.06);
    cleanup();
  }

  void theBrushErasesTheDepthPixelsUnderIt() {
    const auto at = [&](int joint) { return views_->jointPosition(Pane::Depth, joint)->toPoint(); };
    const JointVectors joints = controller_->body()->posed.joints;
    QTest::keyClick(views_.get(), Qt::Key_E);
    dragMouse(views_->pane(Pane::Depth), at(joint::LeftKnee), at(joint::LeftAnkle));
    settle();
    const auto isErased = [&](const Eigen::Vector3d& point) {
      const Eigen::Vector2d pixel = controller_->sample()->depth->projection.project(point);
      return std::ranges::any_of(controller_->record().corrections.erased,
                                 [&](const ErasedDisc& dab) { return (dab.centre - pixel).norm() < dab.radius / 2; });
    };
    for (const double share : {0.0, 0.3, 0.6, 0.9}) {
      QVERIFY(isErased((1 - share) * joints.col(joint::LeftKnee) + share * joints.col(joint::LeftAnkle)));
    }
    QVERIFY(!isErased(joints.col(joint::LeftHip)));
    controller_->undo();
    settle();
    QVERIFY(controller_->record().corrections.erased.empty());
  }

  void imagesWorkWithoutOpenGl() {
    if (!qEnvironmentVariableIsSet("__EGL_VENDOR_LIBRARY_FILENAMES")) {
      runAgain(QTest::currentTestFunction(), "__EGL_VENDOR_LIBRARY_FILENAMES",
               QString::fromStdString(demo_.beside("no driver.json")));
      return;
    }
    QVERIFY(!views_->jointPosition(Pane::Scene, joint::Pelvis));
    dragMouse(views_->pane(Pane::Scene), {100, 100}, {150, 150});
    theBodyFollowsBeforeReleaseAndEscapeTakesItBack();
  }

  void thumbnailsFollowTheirFits() {
    ThumbnailProvider thumbnails(controller_.get());
    QSignalSpy ready(&thumbnails, &ThumbnailProvider::ready);
    const auto picture = [&] { return thumbnails.thumbnail(controller_->current()->pose, {50, 100}, 2).toImage(); };
    QVERIFY(picture().isNull());
    QVERIFY(ready.wait(kPatienceMs));
    const QImage first = picture();
    QCOMPARE(first.size(), QSize(100, 200));
    controller_->apply(edit::SetJointAngles{joint::LeftHip, {0, 0, 0.6}});
    settle();
    QCOMPARE(picture(), first);
    QVERIFY(ready.wait(kPatienceMs));
    QVERIFY(picture() != first);
  }

  void theContactSheetAcceptsTheTickedInOneStep() {
    const std::vector<PoseId> all = poses();
    const auto verdict = [&](int index) { return controller_->study().summary(all[index]).verdict; };
    ThumbnailProvider thumbnails(controller_.get());
    ContactSheet sheet(controller_.get(), &thumbnails);
    QSignalSpy opened(&sheet, &ContactSheet::opened);
    sheet.setPoses(all);
    show(sheet);
    QWidget* tiles = sheet.focusProxy();
    QTest::keyClick(tiles, Qt::Key_Right);
    QTest::keyClick(tiles, Qt::Key_Space);
    QTest::keyClick(tiles, Qt::Key_A);
    settle();
    QCOMPARE(verdict(0), Verdict::Accepted);
    QCOMPARE(verdict(1), Verdict::Unreviewed);
    QCOMPARE(verdict(2), Verdict::Accepted);
    controller_->undo();
    controller_->setVerdict({all[0]}, Verdict::Rejected);
    settle();
    QCOMPARE(verdict(2), Verdict::Unreviewed);
    QTest::keyClick(tiles, Qt::Key_A);
    settle();
    QCOMPARE(verdict(0), Verdict::Rejected);
    QTest::keyClick(tiles, Qt::Key_Return);
    QVERIFY(opened.size() == 1 && opened[0][0].value<PoseId>() == all[1]);
  }

  void anAlternativeIsTakenByItsNumber() {
    controller_->apply(edit::SetJointAngles{joint::LeftShoulder, {0, 0, 1}});
    settle();
    const Pose before = controller_->record().result->pose;
    QSignalSpy offered(controller_.get(), &ReviewController::alternativesReady);
    QDialog* dialog = pickAlternative(controller_.get(), Limb::LeftArm, views_.get());
    QVERIFY(offered.wait(kPatienceMs));
    dialog->reject();
    QVERIFY(controller_->body()->pose == before);

    dialog = pickAlternative(controller_.get(), Limb::LeftArm, views_.get());
    QVERIFY(offered.wait(kPatienceMs));
    const auto alternatives = offered[1][0].value<std::vector<Result>>();
    QVERIFY(!alternatives.empty());
    dialog->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(dialog));
    QTest::keyClick(dialog, Qt::Key_1);
    settle();
    QVERIFY(controller_->record().result->pose == alternatives[0].pose);
  }

  void anotherSamplesPoseIsChosenWithTheKeys() {
    ThumbnailProvider thumbnails(controller_.get());
    QDialog* dialog = pickSourcePose(controller_.get(), &thumbnails, poses(), std::nullopt, views_.get());
    auto* tiles = dialog->findChild<QListView*>();
    QCOMPARE(tiles->model()->rowCount(), 2);
    QTest::keyClick(tiles, Qt::Key_Right);
    QTest::keyClick(tiles, Qt::Key_Return);
    settle();
    QCOMPARE(controller_->study().nextUndo(), Action::Restart);
  }

 private:
  void settle() const {
    QVERIFY(QTest::qWaitFor([&] { return !controller_->isBusy() && views_->isUpToDate(); }, kPatienceMs));
  }
  [[nodiscard]] QString prompt() const { return views_->findChild<QLabel*>("viewPrompt")->text(); }
  [[nodiscard]] std::vector<PoseId> poses() const {
    return controller_->dataset().samples() | std::views::transform(&SampleId::pose) | std::ranges::to<std::vector>();
  }

  test::DemoDataset demo_;
  int studies_ = 0;
  std::unique_ptr<ReviewController> controller_;
  std::unique_ptr<SampleViews> views_;
};

QTEST_MAIN(ViewsTest)
#include "views_test.moc"
