#include <QCheckBox>
#include <QComboBox>
#include <QProgressBar>
#include <QRadioButton>
#include <QStatusBar>
#include <QToolBar>

#include "datasets/slp_fits.h"
#include "formats/files.h"
#include "support/demo_dataset.h"
#include "widgets/views/view_state.h"
#include "window_driver.h"

using namespace repose;
using test::clickButton;
using test::DemoDataset;
using test::WindowDriver;
namespace fs = std::filesystem;

/// Inference as a user meets it, with the network that comes with Repose.
class InferenceWindowTest : public QObject {
  Q_OBJECT

  DemoDataset demo_{{.subjects = 1, .posesPerPosture = 1, .covers = {Cover::Uncovered, Cover::Blanket}}};

  /// Opens a new study of `dataset`.
  static fs::path begin(WindowDriver& user, const DemoDataset& dataset) {
    const fs::path file = dataset.beside(std::string(QTest::currentTestFunction()) + ".repose");
    std::ignore = Study::openOrCreate(file, openDataset(dataset.path()));
    user.window.open(file);
    user.settle();
    return file;
  }
  static const ViewState& views(const WindowDriver& user) { return *user.window.workspace()->findChild<ViewState*>(); }
  static QString prompt(const WindowDriver& user) { return user.find<QLabel>("viewPrompt")->text(); }

 private slots:
  void initTestCase() {
    QCoreApplication::setOrganizationName("repose-tests");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  }

  void init() { QSettings().clear(); }

  void infersUnderTheBlanketThenReviewsCorrectsAndExports() {
    WindowDriver user;
    begin(user, demo_);
    user.press(Qt::Key_C);
    const PoseId first = user.current();
    clickButton(user.window.workspace()->toolBar(), "Infer");
    user.settle();
    QCOMPARE(user.controller().track(), inferencesUnder(Cover::Blanket));
    QCOMPARE(user.current(), first);
    QVERIFY(user.find<QAbstractButton>("showInferences")->isChecked());
    QCOMPARE_LT((user.controller().body()->posed.joints - demo_.trueBody(first).joints).colwise().norm().mean(), 0.15);
    QCOMPARE(user.find<QLabel>("inputs")->text(), "Depth and mat");
    QVERIFY(user.find<QLabel>("inferredMass")->text().contains("kg"));
    QVERIFY(user.find<QProgressBar>("confidence2")->isVisible());
    QVERIFY(user.find<QProgressBar>("confidence2")->text().startsWith("Left arm"));
    QCOMPARE(views(user).layers().skin, ImageKind::InferredMat);
    QVERIFY(!user.controller().keypoints()[mark::LeftKnee]);

    user.press({"Ctrl+Shift+I"});
    QVERIFY(user.window.statusBar()->currentMessage().contains("Samples inferred: 5. Done before: 1."));
    QCOMPARE(user.list().statusCounts()[static_cast<int>(Status::Unreviewed)], 3);
    user.dragJoint(SampleViews::Pane::Depth, joint::Head, {6, 0});
    QCOMPARE(user.controller().record().corrections.pins.size(), 1U);
    QCOMPARE(views(user).scene()->inferredMat->source, PressureSource::Simulated);
    const PoseId corrected = user.current();
    user.press(Qt::Key_A);

    // The verdict belongs to this cover's inference alone, and undoing it leads back there.
    user.press(Qt::Key_C);
    QCOMPARE(user.controller().track(), inferencesUnder(Cover::Uncovered));
    QCOMPARE(user.verdictOf(corrected), Verdict::Unreviewed);
    user.press(Qt::Key_F6);
    QCOMPARE(user.list().statusCounts()[static_cast<int>(Status::Unfitted)], 3);
    QVERIFY(!user.controller().body());
    user.press({"Ctrl+Z"});
    QCOMPARE(user.controller().current(), SampleId(corrected, Cover::Blanket));
    QCOMPARE(user.controller().track(), inferencesUnder(Cover::Blanket));
    user.press({"Ctrl+Y"});

    user.expect([](QDialog& dialog) {
      clickButton(dialog, "Export");
      QTRY_VERIFY_WITH_TIMEOUT(test::textOf(dialog).contains("Poses exported: 1"), WindowDriver::kPatienceMs);
      clickButton(dialog, "Close");
    });
    user.press({"Ctrl+E"});
    const auto exported =
        findSlpFits(demo_.beside(QTest::currentTestFunction() + std::string("-inferred-cover2-slp-3dfits")));
    QCOMPARE(exported.size(), 1U);
    QCOMPARE(exported.front().id, corrected);

    const fs::path study = user.controller().study().file();
    user.press({"Ctrl+W"});
    user.window.open(study);
    user.settle();
    QVERIFY(user.controller().track().isInference() && user.controller().body());
  }

  void thePressureViewServesFitsAndInferencesAndPutsAllBack() {
    WindowDriver user;
    begin(user, demo_);
    user.press(Qt::Key_Y);
    SampleViews& panes = user.window.workspace()->views();
    const QImage before = panes.pane(SampleViews::Pane::Scene)->grab().toImage();
    user.press({"Shift+U"});
    QCOMPARE(views(user).layers().skin, ImageKind::MatInKpa);
    QVERIFY(hasImage(*views(user).scene(), ImageKind::Difference));
    user.press({"Shift+I"});
    QCOMPARE(views(user).layers().skin, ImageKind::InferredMat);
    QVERIFY(hasImage(*views(user).scene(), ImageKind::Difference));
    user.press({"Shift+M"});
    QCOMPARE(views(user).layers().skin, ImageKind::MatInKpa);
    user.press(Qt::Key_F6);
    user.press({"Shift+U"});
    QCOMPARE(panes.pane(SampleViews::Pane::Scene)->grab().toImage(), before);
  }

  void aNoteStaysWithTheTrackThatItWasTypedIn() {
    WindowDriver user;
    begin(user, demo_);
    user.press(Qt::Key_W);
    QTest::keyClicks(QApplication::focusWidget(), "on the fit");
    user.press(Qt::Key_F6);
    QCOMPARE(user.controller().record().review.note, "");
    QCOMPARE(user.controller().study().on(kFits)->summary(user.current()).note, "on the fit");
  }

  void theSettingsReachTheResultAndBadWeightsAreNamed() {
    WindowDriver user;
    begin(user, demo_);
    writeFile(demo_.beside("damaged.pt"), "no weights");
    user.expect([&](QDialog& dialog) {
      dialog.findChild<QLineEdit*>("weights")->setText(pathText(demo_.beside("damaged.pt")));
      clickButton(dialog, "OK");
      for (QRadioButton* choice : dialog.findChildren<QRadioButton*>()) {
        if (choice->text().contains("with Repose")) choice->click();
      }
      dialog.findChild<QComboBox*>("inputs")->setCurrentText("Depth");
      dialog.findChild<QCheckBox*>("refine")->setChecked(false);
      dialog.accept();
    });
    user.expectMessage("damaged.pt");
    user.press({"Ctrl+,"});
    user.press({"Shift+I"});
    QCOMPARE(user.find<QLabel>("inputs")->text(), "Depth");
    QVERIFY(user.find<QLabel>("networkName")->text().endsWith("not refined"));

    // Weights may go missing after they were chosen.
    InferOptions options;
    options.weights = demo_.beside("gone.pt");
    setPreferredInference(options);
    const PoseRecord before = user.controller().record();
    for (const char* keys : {"Shift+I", "Ctrl+Shift+I"}) {
      user.expectMessage("gone.pt");
      user.press({keys});
    }
    QVERIFY(user.controller().record() == before);
  }

  void recordingsWithNoKeypointsLeadStraightToABody() {
    const DemoDataset unmarked;
    for (const auto& entry : fs::recursive_directory_iterator(unmarked.path())) {
      if (entry.path().filename().string().starts_with("joints_gt")) fs::remove(entry);
    }
    WindowDriver user;
    begin(user, unmarked);
    QVERIFY(user.controller().track().isInference());
    QVERIFY(user.controller().body());
  }

  void anEmptyBedIsSaidInPlaceOfABody() {
    WindowDriver user;
    begin(user, demo_);
    const PoseId pose = user.current();
    const fs::path file = user.controller().study().file();
    user.press({"Ctrl+W"});
    Changes changes;
    changes.poses[pose].failure = Failure{FailureCause::EmptyBed, {}};
    Study::open(file, Access::Write)->on(inferencesUnder(Cover::Blanket))->commit(Action::Infer, {}, [&] {
      return changes;
    });
    user.window.open(file);
    user.settle();
    QCOMPARE(user.controller().current(), SampleId(pose, Cover::Blanket));
    QVERIFY(prompt(user).contains("Nobody lies in this bed"));
    QVERIFY(user.find<QLabel>("problem")->text().contains("Empty bed"));
    QVERIFY(!user.controller().body());
  }
};

QTEST_MAIN(InferenceWindowTest)
#include "inference_test.moc"
