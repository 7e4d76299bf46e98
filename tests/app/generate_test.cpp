#include <QComboBox>
#include <QDoubleSpinBox>
#include <QListView>
#include <QSlider>
#include <QTabBar>

#include "formats/files.h"
#include "formats/pickle.h"
#include "simulation/settings_file.h"
#include "support/demo_dataset.h"
#include "support/known_results.h"
#include "support/stand_in_smpl.h"
#include "widgets/generate/tableau_pane.h"
#include "window_driver.h"

using namespace repose;
using test::clickButton;
using test::WindowDriver;

namespace {

/// The window on its Generate workspace.
class Maker : public WindowDriver {
 public:
  Maker() { press({"Ctrl+Shift+G"}); }

  [[nodiscard]] const GenerateController& generator() const { return window.generateWorkspace()->controller(); }
  [[nodiscard]] const SimulationSettings& settings() const { return generator().recipe().settings; }
  [[nodiscard]] const SimulatedPose& shown() const { return generator().preview()->pose; }
  [[nodiscard]] QString problem() const {
    const auto* banner = find<QLabel>("recipeProblem");
    return banner->isVisible() ? banner->text() : QString();
  }

  void choose(const char* name, int index) {
    auto* choice = find<QComboBox>(name);
    choice->setFocus();
    press(index == 0 ? Qt::Key_Up : Qt::Key_Down);
    QCOMPARE(choice->currentIndex(), index);
  }

  void expectFolder(const std::filesystem::path& folder) {
    expect([folder](QDialog& dialog) {
      auto* field = dialog.findChild<QLineEdit*>("setFolder");
      field->setText(pathText(folder));
      QTest::keyClick(field, Qt::Key_Return);
    });
  }
};

}  // namespace

class GenerateTest : public QObject {
  Q_OBJECT

  test::ScratchFolder scratch_;

 private slots:
  void initTestCase() {
    QCoreApplication::setOrganizationName("repose-tests");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  }

  void init() {
    QSettings().clear();
    rememberRecipe({.settings = {}, .count = 3});
  }

  void previewsThePoseThatIsChosen() {
    Maker user;
    QCOMPARE(user.window.size(), QSize(1366, 728));
    QCOMPARE(user.shown().index, 0U);
    const auto* gallery = user.find<QListView>("gallery");
    QCOMPARE(gallery->model()->rowCount(), 3);
    QTest::mouseClick(gallery->viewport(), Qt::LeftButton, {},
                      gallery->visualRect(gallery->model()->index(2, 0)).center());
    user.settle();
    QCOMPARE(user.shown().pose, Simulator({}, {}, 0).simulate(2, {.covers = {}}).pose);

    user.watchFilm();
    auto* pane = user.window.findChild<TableauPane*>();
    const QImage atRest = pane->grab().toImage();
    auto* scrubber = user.find<QSlider>("scrubber");
    QCOMPARE_GT(scrubber->value(), 5);
    QTest::keyClick(scrubber, Qt::Key_Home);
    user.settle();
    QVERIFY(pane->grab().toImage() != atRest);
    user.press(Qt::Key_Space);
    user.watchFilm();
    QCOMPARE(pane->grab().toImage(), atRest);

    QTest::mousePress(pane, Qt::LeftButton, {}, {100, 100});
    QTest::mouseMove(pane, {180, 120});
    QTest::mouseRelease(pane, Qt::LeftButton, {}, {180, 120});
    user.press(Qt::Key_Escape);
    QVERIFY(pane->grab().toImage() != atRest);
    user.press(Qt::Key_B);
    QCOMPARE(pane->grab().toImage(), atRest);

    user.press(Qt::Key_C);
    QCOMPARE(user.shown().samples.at(0).id.cover, Cover::Uncovered);
    QCOMPARE(user.shown().scene.blanket.vertices.size(), 0);
    QVERIFY(user.shown().samples.at(0).mat->source == PressureSource::Simulated);
  }

  void changesAreSimulatedUndoneAndRemembered() {
    {
      Maker user;
      user.type("mat.rows.high", "64");
      QCOMPARE(user.settings().mat.rows, Range(64));
      QCOMPARE(user.shown().pressureKpa.rows(), 64);
      QVERIFY(user.find<QWidget>("mat.rows.reset")->isEnabled());
      QVERIFY(!user.find<QWidget>("mat.columns.reset")->isEnabled());
      user.press({"Ctrl+Z"});
      QCOMPARE(user.find<QDoubleSpinBox>("mat.rows")->value(), 192);
      QCOMPARE(user.shown().pressureKpa.rows(), 192);

      user.press({"Ctrl+F"});
      QTest::keyClicks(QApplication::focusWidget(), "bed sag");
      QVERIFY(user.find<QWidget>("mat.rows")->isHidden());
      user.press(Qt::Key_Return);
      user.press(Qt::Key_Up);
      QCOMPARE_GT(user.settings().bed.sagMm.low, SimulationSettings().bed.sagMm.low);
      user.press(Qt::Key_D);
      QVERIFY(user.settings() == SimulationSettings());
      user.type("bed.sag_mm.high", "12.5");
      user.type("seed", "7");
    }
    const Maker later;
    QCOMPARE(later.settings().bed.sagMm.high, 12.5);
    QCOMPARE(later.generator().recipe().seed, 7U);
  }

  void namesSettingsThatAreWrong() {
    Maker user;
    user.type("bed.width_mm", "80");
    QVERIFY(user.problem().contains("Bed › Width</a> must be from 800"));
    QVERIFY(!user.generator().preview());
    user.expectMessage("bed.width_mm");
    user.press({"Ctrl+R"});
    user.press({"Shift+D"});
    QCOMPARE(user.problem(), "");

    user.type("mat.saturation_kpa", "2");
    user.type("mat.threshold_kpa.high", "2.5");
    QVERIFY(user.problem().contains("Threshold") && user.problem().contains("Saturation"));
    user.press({"Ctrl+Z"});
    QVERIFY(user.generator().preview());
  }

  void savesAndLoadsTheSettingsFile() {
    Maker user;
    user.type("poses.spread", "0.5");
    user.expectFileDialog(scratch_ / "ward");
    user.press({"Ctrl+S"});
    QCOMPARE(readSettings(scratch_ / "ward.toml").poses.spread, Range(0.5));

    writeFile(scratch_ / "bad.toml", "[bed]\nwidht_mm = 900\n");
    user.expectFileDialog(scratch_ / "bad.toml");
    user.expectMessage("widht_mm");
    user.press({"Ctrl+L"});
    QCOMPARE(user.settings().poses.spread, Range(0.5));
    writeFile(scratch_ / "prone.toml", "[poses]\nsupine_share = 0\nleft_share = 0\nright_share = 0\n");
    user.expectFileDialog(scratch_ / "prone.toml");
    user.press({"Ctrl+L"});
    QCOMPARE(user.shown().posture, Posture::Prone);
    QCOMPARE(user.find<QAbstractButton>("onlyChanged")->text(), "Changed (3)");
  }

  void generatesASetAndOpensItInReview() {
    Maker user;
    writeFile(scratch_ / "occupied/mine.txt", "mine");
    user.expectFolder(scratch_ / "occupied");
    user.expectMessage("occupied");
    user.press({"Ctrl+R"});
    QCOMPARE(listFolder(scratch_ / "occupied").size(), 1U);

    user.expectFolder(scratch_ / "set");
    user.press({"Ctrl+R"});
    QVERIFY(test::textOf(*user.find<QWidget>("setOutcome")).contains("Generated 3 of 3"));
    user.expect([&](QDialog& dialog) {
      dialog.findChild<QLineEdit*>("studyFile")->setText(pathText(scratch_ / "set.repose"));
      clickButton(dialog, "Create study");
    });
    QTest::mouseClick(user.find<QWidget>("openSetButton"), Qt::LeftButton);
    user.settle();
    QVERIFY(user.window.workspace()->isVisible());
    QCOMPARE(user.list().rowCount(), 3);
    const MatFrame written = *user.controller().dataset().load(user.shown().samples.at(0).id, {}).mat;
    QVERIFY(written.source == PressureSource::Simulated);
    QVERIFY((written.values == user.shown().samples.at(0).mat->values).all());
  }

  void stopsALongRunAndOffersToGoOn() {
    Maker user;
    user.type("count", "50000");
    user.expectFolder(scratch_ / "long");
    QTest::keySequence(QApplication::focusWidget(), {"Ctrl+R"});
    QTRY_VERIFY_WITH_TIMEOUT(test::textOf(user.window).contains(QString("of %L1, about").arg(50000)),
                             WindowDriver::kPatienceMs);
    user.expectMessage("A set is being generated", "Keep generating");
    QVERIFY(!user.window.close());
    clickButton(user.window, "Stop");
    user.settle();
    QVERIFY(test::textOf(*user.find<QWidget>("setOutcome")).contains("Stopped"));
    user.expect([&](QDialog& dialog) {
      dialog.reject();
      QCOMPARE(dialog.findChild<QLineEdit*>("setFolder")->text(), pathText(scratch_ / "long"));
    });
    user.press({"Ctrl+R"});
  }

  void drawsOnTheUsersSmplAndAcceptedFits() {
    Maker user;
    user.type("people.female_share", "1");
    writeFile(scratch_ / "smpl/SMPL_FEMALE.pkl", encodePickle(test::standInSmpl(BuiltInBody::Female)));
    user.expectFileDialog(scratch_ / "smpl");
    user.choose("bodies", 1);
    QCOMPARE(user.shown().model->family, ModelFamily::Smpl);

    const Pose fromPrior = user.shown().pose;
    const Posture posture = user.shown().posture;
    user.choose("poses", 1);
    QVERIFY(user.problem().contains("No study with accepted fits"));
    const test::DemoDataset demo;
    test::addTrueResults(*Study::openOrCreate(demo.beside("study.repose"), openDataset(demo.path())),
                         demo.subjects().front(), {Verdict::Accepted});
    user.window.open(demo.beside("study.repose"));
    user.settle();
    const PoseId current = user.current();
    auto* tabs = user.find<QTabBar>("workspaceTabs");
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(1).center());
    user.settle();
    QCOMPARE(user.generator().options().examples.size(), 3U);
    QCOMPARE(user.shown().posture, posture);
    QVERIFY(user.shown().pose != fromPrior);

    // Review's keys are not for this workspace.
    user.press(Qt::Key_R);
    user.press(Qt::Key_N);
    QCOMPARE(user.current(), current);
    QCOMPARE(user.verdictOf(current), Verdict::Accepted);
    QCOMPARE(user.shown().index, 1U);
  }
};

QTEST_MAIN(GenerateTest)
#include "generate_test.moc"
