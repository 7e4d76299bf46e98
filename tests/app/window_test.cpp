#include <QComboBox>
#include <QListWidget>
#include <QMenu>
#include <QMenuBar>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QToolBar>

#include "datasets/slp_fits.h"
#include "formats/files.h"
#include "formats/pickle.h"
#include "jobs/export_job.h"
#include "support/demo_dataset.h"
#include "support/stand_in_smpl.h"
#include "widgets/display_names.h"
#include "window_driver.h"

using namespace repose;
using test::clickButton;
using test::DemoDataset;
using test::WindowDriver;
namespace fs = std::filesystem;

namespace {

void collectActions(const QWidget& menu, QSet<const QAction*>& actions) {
  for (const QAction* action : menu.actions()) {
    if (action->menu()) collectActions(*action->menu(), actions);
    if (!action->menu() && !action->isSeparator()) actions << action;
  }
}

void takeFirstPose(QDialog& picker) { clickButton(picker, "Use this pose"); }

}  // namespace

class WindowTest : public QObject {
  Q_OBJECT

  /// Two people in three poses each, fitted once. Each test works on a copy of the study.
  DemoDataset demo_{{.subjects = 2, .posesPerPosture = 1, .covers = {Cover::Uncovered, Cover::Blanket}}};

  [[nodiscard]] fs::path copyOfStudy(const std::string& suffix = {}) const {
    const fs::path copy = demo_.beside(QTest::currentTestFunction() + suffix + ".repose");
    fs::copy_file(demo_.beside("fitted.repose"), copy);
    return copy;
  }

 private slots:
  void initTestCase() {
    QCoreApplication::setOrganizationName("repose-tests");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const auto study = Study::openOrCreate(demo_.beside("fitted.repose"), openDataset(demo_.path()));
    QCOMPARE(runFit(*study, {}).fitted, 6U);
  }

  void init() { QSettings().clear(); }

  void replaysAReviewFromOpeningToExport() {
    WindowDriver user;
    user.expectFileDialog(demo_.path());
    user.expect([&](QDialog& dialog) {
      dialog.findChild<QLineEdit*>("studyFile")->setText(pathText(demo_.beside("work/review")));
      clickButton(dialog, "Create study");
    });
    QTest::mouseClick(user.find<QWidget>("openDatasetButton"), Qt::LeftButton);
    user.settle();
    QVERIFY(user.window.workspace());
    QCOMPARE(user.list().rowCount(), 6);

    clickButton(user.window.workspace()->toolBar(), "Fit all");
    user.settle();
    const std::vector<PoseId> queue = user.list().poses();
    for (int row = 1; row < 6; ++row)
      QCOMPARE_LE(*user.list().summary(row - 1).quality, *user.list().summary(row).quality);
    QCOMPARE(user.current(), queue[0]);

    user.dragJoint(SampleViews::Pane::Depth, joint::LeftKnee, {10, 4});
    QCOMPARE(user.controller().record().corrections.pins.size(), 1U);
    user.press({"Ctrl+Z"});
    QVERIFY(user.controller().record().corrections.pins.empty());
    user.press(Qt::Key_A);
    QCOMPARE(user.current(), queue[1]);

    const Keypoints marks = user.controller().keypoints();
    user.press(Qt::Key_0);
    QVERIFY(!user.find<QAction>("showOutline")->isChecked());
    user.press(Qt::Key_0);
    user.press(Qt::Key_X);
    QCOMPARE(user.controller().keypoints()[mark::LeftWrist], marks[mark::RightWrist]);
    user.press(Qt::Key_R);

    user.press(Qt::Key_W);
    QTest::keyClicks(QApplication::focusWidget(), "far arm, <b>grip</b>");
    user.press(Qt::Key_Return);
    QCOMPARE(user.current(), queue[2]);
    QCOMPARE(user.controller().record().review.note, "far arm, <b>grip</b>");
    QCOMPARE(user.verdictOf(queue[2]), Verdict::Unreviewed);
    user.press(Qt::Key_F);
    QCOMPARE(user.find<QLabel>("reviewed")->text(), "3 of 6 reviewed");
    QCOMPARE(user.list().poses(), queue);

    user.press(Qt::Key_G);
    user.press(Qt::Key_A);
    user.press(Qt::Key_Escape);
    QVERIFY(!user.window.workspace()->showsContactSheet());
    for (const int row : {0, 3, 4, 5}) QCOMPARE(user.verdictOf(queue[row]), Verdict::Accepted);
    QCOMPARE(user.verdictOf(queue[1]), Verdict::Rejected);
    QCOMPARE(user.verdictOf(queue[2]), Verdict::Flagged);

    user.expect([&](QDialog& dialog) {
      clickButton(dialog, "Export");
      QTRY_VERIFY_WITH_TIMEOUT(test::textOf(dialog).contains("Poses exported: 4"), WindowDriver::kPatienceMs);
      clickButton(dialog, "Close");
    });
    user.press({"Ctrl+E"});
    const std::vector<SlpFitFile> exported = findSlpFits(demo_.beside("work/review-slp-3dfits"));
    QCOMPARE(exported.size(), 4U);
    for (const SlpFitFile& each : exported) {
      QCOMPARE_LT((*readSlpFit(each.file).joints - demo_.trueBody(each.id).joints).colwise().norm().mean(), 0.05);
    }

    user.press({"Ctrl+W"});
    auto* recent = user.find<QListWidget>("recentStudies");
    QTest::mouseClick(recent->viewport(), Qt::LeftButton, {}, recent->visualItemRect(recent->item(0)).center());
    user.settle();
    QCOMPARE(user.find<QLabel>("reviewed")->text(), "6 of 6 reviewed");
  }

  void filtersAndJudgesSeveralAtOnce() {
    WindowDriver user;
    user.window.open(copyOfStudy());
    user.settle();
    user.find<QComboBox>("subjectFilter")->setCurrentIndex(2);
    QCOMPARE(user.list().rowCount(), 3);
    user.press({"Ctrl+A"});
    user.press(Qt::Key_F);
    QCOMPARE(user.current(), user.list().summary(2).pose);
    QCOMPARE(user.list().statusCounts()[static_cast<int>(Status::Flagged)], 3);
    user.press({"Ctrl+Z"});
    QCOMPARE(user.list().statusCounts()[static_cast<int>(Status::Flagged)], 0);

    user.find<QComboBox>("postureFilter")->setCurrentText("Left side");
    QCOMPARE(user.list().poses(), std::vector<PoseId>({{{"danaLab", 2}, 16}}));
    QCOMPARE(user.current().number, 16);
    user.press(Qt::Key_C);
    QCOMPARE(user.controller().current()->cover, Cover::Blanket);

    // A verdict leaves its row in place, and undoing it from under a filter brings the row back.
    user.window.workspace()->list().filterBy(Status::Unreviewed);
    user.press(Qt::Key_A);
    QCOMPARE(user.list().rowCount(), 1);
    user.find<QComboBox>("postureFilter")->setCurrentText("Supine");
    user.press({"Ctrl+Z"});
    QCOMPARE(user.current().number, 16);
    QCOMPARE(user.list().rowCount(), 6);

    user.press({"Ctrl+F"});
    QTest::keyClicks(QApplication::focusWidget(), "pose 1");
    QCOMPARE(user.list().rowCount(), 2);
    QTest::keyClicks(QApplication::focusWidget(), "7");
    user.press(Qt::Key_Escape);
    user.press(Qt::Key_A);
    QCOMPARE(user.list().statusCounts()[static_cast<int>(Status::Accepted)], 0);
  }

  void restartsByKeyAndByMenu() {
    WindowDriver user;
    user.window.open(copyOfStudy());
    user.settle();
    const auto changedAndUndone = [&](const QString& step) {
      QCOMPARE(user.controller().undoLabel(), step);
      user.press({"Ctrl+Z"});
    };
    for (const Qt::Key key : {Qt::Key_M, Qt::Key_1, Qt::Key_2}) {
      user.press(key);
      changedAndUndone("Restart");
    }
    user.expect(takeFirstPose);
    user.press(Qt::Key_5);
    changedAndUndone("Restart");
    user.expect([&](QDialog& picker) {
      QTRY_VERIFY_WITH_TIMEOUT(!user.controller().isBusy(), WindowDriver::kPatienceMs);
      picker.reject();
    });
    user.press({"Shift+V"});
    QVERIFY(!user.controller().isPreviewing());

    const Pose before = user.controller().record().result->pose;
    user.press(Qt::Key_Q);
    QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_G);
    QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_M);
    user.settle();
    QCOMPARE(user.controller().undoLabel(), "Restart");
    user.press({"Ctrl+Z"});
    QCOMPARE(user.controller().record().result->pose, before);
  }

  void everyCommandHasItsOwnKeyAndATooltip_data() {
    QTest::addColumn<QKeySequence>("workspace");
    QTest::addColumn<int>("leastCommands");
    QTest::newRow("review") << QKeySequence("Ctrl+Shift+R") << 50;
    QTest::newRow("generate") << QKeySequence("Ctrl+Shift+G") << 30;
  }

  void everyCommandHasItsOwnKeyAndATooltip() {
    QFETCH(const QKeySequence, workspace);
    QFETCH(const int, leastCommands);
    WindowDriver user;
    user.window.open(copyOfStudy(QTest::currentDataTag()));
    user.settle();
    user.press(workspace);
    QSet<const QAction*> actions;
    collectActions(*user.window.menuBar(), actions);
    QCOMPARE_GT(actions.size(), leastCommands);
    QSet<QKeySequence> taken;
    for (const QAction* action : actions) {
      QVERIFY2(!action->shortcut().isEmpty() && !action->statusTip().isEmpty(), qPrintable(action->text()));
      for (const QKeySequence& key : action->shortcuts()) {
        QVERIFY2(!taken.contains(key), qPrintable(key.toString()));
        taken << key;
      }
    }
    user.expect([](QDialog& overview) {
      const QSize size = overview.size();
      overview.reject();
      QVERIFY(size.width() <= 1366 && size.height() <= 728);
    });
    user.press(Qt::Key_F1);
    QCOMPARE(user.window.size(), QSize(1366, 728));
  }

  void keepsANewStudyOutOfTheDataset() {
    WindowDriver user;
    const fs::path inside = demo_.path() / "danaLab/study.repose";
    user.expect([&](QDialog& dialog) {
      dialog.findChild<QLineEdit*>("studyFile")->setText(pathText(inside));
      clickButton(dialog, "Create study");
      clickButton(dialog, "Cancel");
    });
    user.expectMessage("inside the dataset");
    user.window.open(demo_.path());
    QVERIFY(!exists(inside));
    QVERIFY(!user.window.workspace());
  }

  void opensWhatIsDroppedAndSurvivesWhatIsDamaged() {
    WindowDriver user;
    const fs::path study = copyOfStudy();
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(pathText(study))});
    QDragEnterEvent enter({600, 300}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
    QDropEvent drop({600, 300}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&user.window, &enter);
    QApplication::sendEvent(&user.window, &drop);
    QTRY_VERIFY(user.window.workspace());
    QCOMPARE(drop.dropAction(), Qt::CopyAction);

    writeFile(demo_.beside("<i>damaged.repose"), readFile(demo_.beside("fitted.repose")).substr(0, 5000));
    user.expectMessage("&lt;i&gt;damaged.repose");
    user.window.open(demo_.beside("<i>damaged.repose"));
    std::string newer = readFile(demo_.beside("fitted.repose"));
    newer[63] = 99;  // The low byte of SQLite's user_version.
    writeFile(demo_.beside("future.repose"), newer);
    user.expectMessage("newer");
    user.window.open(demo_.beside("future.repose"));
    user.window.open(study);
    QCOMPARE(user.controller().study().file(), study);
    QVERIFY(!user.controller().isReadOnly());
  }

  void showsALockedStudyReadOnly() {
    const auto writer = Study::open(copyOfStudy(), Access::Write);
    WindowDriver user;
    user.window.open(writer->file());
    user.settle();
    QVERIFY(user.find<QLabel>("readOnlyBanner")->text().contains("another window"));
    const PoseId first = user.current();
    user.press(Qt::Key_A);
    user.press(Qt::Key_N);
    QCOMPARE(user.verdictOf(first), Verdict::Unreviewed);
    QCOMPARE(user.current(), user.list().summary(1).pose);
  }

  void staysOpenWhenALastChangeFails() {
    WindowDriver user;
    const fs::path study = copyOfStudy();
    user.window.open(study);
    user.settle();
    fs::rename(study, demo_.beside("away"));
    user.controller().setVerdict(Verdict::Rejected);
    user.expectMessage("No verdict was saved for " + displayName(user.current(), user.controller().dataset()));
    QVERIFY(!user.window.close());
    user.settle();
    QVERIFY(user.window.close());
  }

  void keepsARefusedNoteUntilItCanBeSaved() {
    WindowDriver user;
    const fs::path study = copyOfStudy();
    user.window.open(study);
    user.settle();
    const PoseId pose = user.current();
    fs::rename(study, demo_.beside("away"));
    user.expectMessage("is not saved");
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_W);
    QTest::keyClicks(QApplication::focusWidget(), "hand under pillow");
    user.press(Qt::Key_Return);
    user.press(Qt::Key_N);
    QCOMPARE(user.find<QPlainTextEdit>("note")->toPlainText(), "");

    user.expectMessage("hand under pillow", "Keep the study open");
    user.press({"Ctrl+W"});
    QCOMPARE(user.current(), pose);
    QCOMPARE(user.find<QPlainTextEdit>("note")->toPlainText(), "hand under pillow");
    QVERIFY(user.find<QWidget>("saveNote")->isVisible());
    fs::rename(demo_.beside("away"), study);
    QVERIFY(user.window.close());
    QCOMPARE(Study::open(study, Access::Read)->summary(pose).note, "hand under pillow");
  }

  void asksForWhatHasMoved() {
    const DemoDataset moving;
    Study::openOrCreate(moving.beside("study.repose"), openDataset(moving.path()))
        ->setModelsFolder(moving.beside("gone"));
    fs::rename(moving.path(), moving.beside("elsewhere"));
    WindowDriver user;
    user.expectMessage("Where is the dataset?", "Locate dataset…");
    user.expectFileDialog(moving.beside("elsewhere"));
    user.expectMessage("Where are the body models?", "Open without them");
    user.window.open(moving.beside("study.repose"));
    QVERIFY(user.window.workspace());
    QVERIFY(user.controller().sample()->depth);
  }

  void namesTheLabWhereThereAreTwo() {
    const DemoDataset demo;
    fs::copy(demo.path() / "danaLab", demo.path() / "simLab", fs::copy_options::recursive);
    const fs::path study = Study::openOrCreate(demo.beside("labs.repose"), openDataset(demo.path()))->file();
    WindowDriver user;
    user.window.open(study);
    user.settle();
    QVERIFY(test::textOf(*user.window.workspace()).contains("Subject 1, pose 1 (danaLab)"));
    user.window.workspace()->list().reveal({{"simLab", 1}, 1});
    QVERIFY(test::textOf(*user.window.workspace()).contains("Subject 1, pose 1 (simLab)"));
    fs::rename(study, demo.beside("away"));
    user.expectMessage("No verdict was saved for Subject 1, pose 1 (simLab)");
    user.press(Qt::Key_R);
  }

  void importsFitsOntoTheUsersSmpl() {
    const DemoDataset demo;
    writeFile(demo.beside("smpl/SMPL_FEMALE.pkl"), encodePickle(test::standInSmpl(BuiltInBody::Female)));
    const auto source = Study::openOrCreate(demo.beside("source.repose"), openDataset(demo.path()));
    FitOptions fitting;
    fitting.models = demo.beside("smpl");
    runFit(*source, fitting);
    ExportOptions exporting;
    exporting.out = demo.beside("fits");
    exporting.acceptedOnly = false;
    QCOMPARE(runExport(*source, exporting).exported, 3U);

    WindowDriver user;
    const fs::path file = Study::openOrCreate(demo.beside("empty.repose"), source->dataset())->file();
    user.window.open(file);
    user.expectFileDialog(demo.beside("fits"));
    user.expectMessage("These fits need SMPL", "Locate SMPL…");
    user.expectFileDialog(demo.beside("smpl"));
    user.expectMessage("Imported: 3");
    user.press({"Ctrl+I"});
    QCOMPARE(user.list().summary(0).origin, Origin::Import);
    QCOMPARE(user.controller().body()->model->family, ModelFamily::Smpl);
  }

  void mergesAndShowsTheConflicts() {
    WindowDriver user;
    const std::array studies = {copyOfStudy("1"), copyOfStudy("2")};
    for (const auto& [study, key] : {std::pair{studies[0], Qt::Key_A}, {studies[1], Qt::Key_R}}) {
      user.window.open(study);
      user.settle();
      user.press(key);
    }
    const PoseId disputed = user.list().summary(0).pose;
    user.expectFileDialog(studies[0]);
    user.expectFileDialog(demo_.beside("merged"));
    user.expectMessage("Poses in conflict: 1");
    user.press({"Ctrl+M"});
    QCOMPARE(user.controller().study().file(), demo_.beside("merged.repose"));
    QCOMPARE(user.list().poses(), std::vector{disputed});
  }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
