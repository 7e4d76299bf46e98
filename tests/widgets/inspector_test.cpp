#include "widgets/inspector/inspector.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QSignalSpy>
#include <QSlider>
#include <QTabBar>
#include <QTest>

#include "support/demo_dataset.h"
#include "widgets/review_controller.h"

using namespace repose;
using Page = Inspector::Page;
namespace fs = std::filesystem;

namespace {

const SampleId kFirst{{{"danaLab", 1}, 1}};
const SampleId kSecond{{{"danaLab", 1}, 16}};

}  // namespace

/// The controller, driven directly and through the inspector.
class InspectorTest : public QObject {
  Q_OBJECT

  test::DemoDataset demo_;
  std::unique_ptr<ReviewController> controller_;
  std::unique_ptr<Inspector> inspector_;
  QStringList failures_;

  void open(std::shared_ptr<Study> study) {
    controller_ = std::make_unique<ReviewController>(std::move(study));
    connect(controller_.get(), &ReviewController::failed, this, [this](const QString& text) { failures_ << text; });
    inspector_ = std::make_unique<Inspector>(*controller_);
    inspector_->resize(300, 640);
    inspector_->show();
    inspector_->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(inspector_.get()));
    controller_->setCurrent(kFirst, {kSecond});
  }
  void settle() const {
    QVERIFY(QTest::qWaitFor([this] { return !controller_->isBusy(); }, 60'000));
  }
  template <typename Widget>
  [[nodiscard]] Widget* find(const char* name) const {
    return inspector_->findChild<Widget*>(name);
  }
  void click(const char* name) const {
    QTest::mouseClick(find<QPushButton>(name), Qt::LeftButton);
    settle();
  }
  [[nodiscard]] std::size_t versionCount() const { return controller_->study().history(kFirst.pose).size(); }
  /// Leaves the button down.
  QSlider* slide(const char* name, int pixels) const {
    auto* slider = find<QWidget>(name)->findChild<QSlider*>();
    const int grip = slider->style()->pixelMetric(QStyle::PM_SliderLength);
    const QPoint start(grip / 2 + QStyle::sliderPositionFromValue(slider->minimum(), slider->maximum(), slider->value(),
                                                                  slider->width() - grip),
                       slider->height() / 2);
    QTest::mousePress(slider, Qt::LeftButton, {}, start);
    QTest::mouseMove(slider, start + QPoint(pixels / 2, 0));
    QTest::mouseMove(slider, start + QPoint(pixels, 0));
    return slider;
  }

 private slots:
  void initTestCase() { runFit(*Study::openOrCreate(demo_.beside("fitted"), openDataset(demo_.path())), {}); }
  void init() {
    fs::copy_file(demo_.beside("fitted"), demo_.beside("copy"), fs::copy_options::overwrite_existing);
    open(Study::open(demo_.beside("copy"), Access::Write));
  }
  void cleanup() {
    controller_.reset();
    inspector_.reset();
    QCOMPARE(std::exchange(failures_, {}), QStringList());
  }

  void aDragIsPreviewedThenPinnedAndUnpinned() {
    inspector_->showPage(Page::Joints);
    const auto wrist = [&] { return Eigen::Vector3d(controller_->body()->posed.joints.col(joint::LeftWrist)); };
    const Eigen::Vector3d target = wrist() + Eigen::Vector3d(0, 0, -0.1);
    controller_->dragJoint({joint::LeftWrist, target, Eigen::Vector3d::Zero()});
    QCOMPARE_LT((wrist() - target).norm(), 0.02);
    QCOMPARE(versionCount(), 1U);
    controller_->finishDrag();
    QVERIFY(controller_->isPreviewing());
    settle();
    QVERIFY(!controller_->isPreviewing());
    QCOMPARE(controller_->undoLabel(), "Pin joint");
    auto* pins = find<QListWidget>("pins");
    QCOMPARE(pins->item(0)->text(), "Left wrist");
    QTest::mouseClick(pins->viewport(), Qt::LeftButton, {}, pins->visualItemRect(pins->item(0)).center());
    click("unpin");
    QVERIFY(controller_->record().corrections.pins.empty());
  }

  void aVerdictAndANoteStayWithTheirPose() {
    controller_->setReviewer("<b>Ann</b>");
    controller_->setVerdict(Verdict::Accepted);
    settle();
    QVERIFY(find<QLabel>("verdict")->text().startsWith("Accepted by <b>Ann</b>"));
    inspector_->focusNote();
    QTest::keyClicks(find<QPlainTextEdit>("note"), "arm on pillow");
    controller_->setCurrent(kSecond);
    settle();
    QCOMPARE(controller_->study().record(kFirst.pose).review.note, "arm on pillow");
    QCOMPARE(find<QPlainTextEdit>("note")->toPlainText(), "");
    QCOMPARE(find<QLabel>("verdict")->text(), "Unreviewed");

    const QSignalSpy reveal(controller_.get(), &ReviewController::revealRequested);
    controller_->undo();
    settle();
    QCOMPARE(reveal.size(), 1);
    controller_->setCurrent(kFirst);
    QVERIFY(controller_->record().review.verdict == Verdict::Accepted && controller_->record().review.note.empty());
  }

  void aSlideIsOneStepOnOneAngle() {
    inspector_->showPage(Page::Joints);
    controller_->selectJoint(joint::LeftKnee);
    const Pose before = controller_->body()->pose;
    QSlider* slider = slide("axis0", 30);
    const Pose previewed = controller_->body()->pose;
    QCOMPARE((previewed.rotations - before.rotations).count(), 1);
    QCOMPARE(versionCount(), 1U);
    QTest::mouseRelease(slider, Qt::LeftButton);
    settle();
    QVERIFY(controller_->record().result->pose == previewed);
    QCOMPARE(versionCount(), 2U);
  }

  void shapeShowsItsSizeLiveAndHeightCanBeTyped() {
    inspector_->showPage(Page::Shape);
    const QString size = find<QLabel>("size")->text();
    QSlider* slider = slide("shape0", 20);
    QCOMPARE_NE(find<QLabel>("size")->text(), size);
    const Betas previewed = controller_->body()->betas;
    QTest::mouseRelease(slider, Qt::LeftButton);
    settle();
    QVERIFY(controller_->study().record(kSecond.pose).result->betas == previewed);

    auto* height = find<QDoubleSpinBox>("height");
    height->selectAll();
    QTest::keyClicks(height, "181\r");
    settle();
    QCOMPARE(controller_->session()->physique(kFirst.pose.subject).heightM.value(), 1.81);
    click("resetPhysique");
    QCOMPARE_LT(std::abs(height->value() - 100 * *demo_.subjects()[0].physique.heightM), 0.1);
  }

  void weightsChangeByKeyAndReset() {
    inspector_->showPage(Page::Weights);
    QTest::keyClick(find<QWidget>("mat")->findChild<QSlider*>(), Qt::Key_Home);
    QTest::keyClick(find<QWidget>("bed")->findChild<QSlider*>(), Qt::Key_End);
    settle();
    QCOMPARE(controller_->record().corrections.weights[Term::Mat], 0);
    QCOMPARE(controller_->record().corrections.weights[Term::Bed], 5);
    click("resetWeights");
    QVERIFY(controller_->record().corrections == Corrections{});
  }

  void versionsAreComparedAndRestored() {
    const Result first = *controller_->record().result;
    controller_->apply(edit::SetJointAngles{joint::LeftKnee, {1.5, 0, 0}});
    inspector_->showPage(Page::History);
    settle();
    auto* list = find<QListWidget>("history");
    QCOMPARE(list->count(), 2);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(1)).center());
    QVERIFY(controller_->comparedBody()->pose == first.pose);
    QVERIFY(find<QLabel>("comparison")->text().contains("Left"));
    click("restore");
    QVERIFY(controller_->record().result == first && !controller_->comparedBody());
    QCOMPARE(list->count(), 3);
  }

  void aBodyThatChangesInTheQueueIsNotAcceptedUnseen() {
    controller_->apply(edit::SetShape{controller_->body()->betas.array() + 0.5});
    controller_->setCurrent(kSecond);
    controller_->setVerdict(Verdict::Accepted);
    settle();
    QCOMPARE(controller_->record().review.verdict, Verdict::Unreviewed);
    QVERIFY(std::exchange(failures_, {}).join("").contains("Look at it again"));
  }

  void fitAllFillsInTheCurrentPose() {
    open(Study::openOrCreate(demo_.beside("new"), openDataset(demo_.path())));
    QVERIFY(!controller_->body() && !find<QWidget>("quality")->isVisible());
    QSignalSpy finished(controller_.get(), &ReviewController::fitFinished);
    controller_->fitAll();
    controller_->setVerdict(Verdict::Flagged);
    QVERIFY(finished.wait(60'000));
    settle();
    QVERIFY(controller_->body() && !controller_->hasJob() && find<QWidget>("quality")->isVisible());
    QCOMPARE(controller_->record().review.verdict, Verdict::Flagged);
  }

  void closingFinishesWhatWasAskedFor() {
    controller_->apply(edit::Restart{Posture::Prone, {}});
    controller_->setVerdict(Verdict::Rejected);
    controller_.reset();
    QCOMPARE(Study::open(demo_.beside("copy"), Access::Write)->summary(kFirst.pose).verdict, Verdict::Rejected);
  }

  void aSecondWindowOnlyLooks() {
    const auto first = std::move(controller_);
    open(Study::open(demo_.beside("copy"), Access::WriteOrRead));
    QVERIFY(controller_->body() && find<QPlainTextEdit>("note")->isReadOnly());
    controller_->setVerdict(Verdict::Rejected);
    settle();
    QVERIFY(std::exchange(failures_, {}).join("").contains("another window"));
  }

  void aSlideDoesNotReachTheNextPose() {
    inspector_->showPage(Page::Joints);
    QSlider* slider = slide("axis1", 30);
    QVERIFY(controller_->isPreviewing());
    controller_->setCurrent(kSecond);
    QTest::mouseMove(slider, QPoint(5, 5));
    QTest::mouseRelease(slider, Qt::LeftButton);
    settle();
    QVERIFY(!controller_->isPreviewing() && !controller_->study().nextUndo());
  }

  void everyPageFitsTheNarrowPanel() {
    QCOMPARE_LE(inspector_->tabBar()->sizeHint().width(), inspector_->width());
    controller_->setReviewer("Ann");
    controller_->apply(edit::PinJoint{{joint::LeftKnee, controller_->body()->posed.joints.col(4), {0, 0, 1}}, {}});
    controller_->setVerdict(Verdict::Accepted);
    controller_->selectJoint(joint::LeftKnee);
    for (int page = 0; page < inspector_->count(); ++page) {
      inspector_->setCurrentIndex(page);
      settle();
      QCoreApplication::processEvents();
      QCOMPARE(static_cast<QScrollArea*>(inspector_->currentWidget())->horizontalScrollBar()->maximum(), 0);
    }
  }
};

QTEST_MAIN(InspectorTest)
#include "inspector_test.moc"
