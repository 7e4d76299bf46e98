// Walks through docs/review-guide.md on the demo, and through docs/generate-guide.md. With REPOSE_PICTURES set to a
// folder, it leaves their pictures there.

#include <QMenu>
#include <QPainter>

#include "app/window/run_window.h"
#include "support/scratch_folder.h"
#include "window_driver.h"

using namespace repose;
using test::WindowDriver;

class GuideTest : public QObject {
  Q_OBJECT

  test::ScratchFolder scratch_;

  /// Once it has stopped changing, since thumbnails come late.
  void save(QWidget& widget, const QString& name, int height = QWIDGETSIZE_MAX) const {
    QImage picture;
    for (QImage before; picture.isNull() || picture != before; QTest::qWait(400)) {
      before = std::exchange(picture, widget.grab({0, 0, widget.width(), std::min(height, widget.height())}).toImage());
    }
    if (QWidget* menu = QApplication::activePopupWidget()) {
      QPainter(&picture).drawPixmap(widget.mapFromGlobal(menu->pos()), menu->grab());
    }
    const QDir folder(qEnvironmentVariable("REPOSE_PICTURES", pathText(scratch_.path())));
    // Fewer bits hide the sensors' noise, which would double the files.
    QVERIFY(picture.convertToFormat(QImage::Format_RGB555).save(folder.filePath(name + ".png"), nullptr, 0));
  }

 private slots:
  void initTestCase() {
    qputenv("XDG_DATA_HOME", (scratch_ / "data").c_str());
    qputenv("XDG_CONFIG_HOME", (scratch_ / "config").c_str());
    qputenv("USER", "demo");
    setUpApplication();
  }

  void followsTheReviewGuide() {
    WindowDriver user;
    save(user.window, "start");
    QTest::mouseClick(user.find<QWidget>("openDemoButton"), Qt::LeftButton);
    QTRY_VERIFY_WITH_TIMEOUT(user.window.workspace(), WindowDriver::kPatienceMs);
    user.settle();
    QCOMPARE(user.list().statusCounts()[static_cast<int>(Status::Unreviewed)], 24);
    for (const Qt::Key key : {Qt::Key_A, Qt::Key_F, Qt::Key_A}) user.press(key);
    user.window.workspace()->list().reveal({{"danaLab", 1}, 18});
    user.settle();
    save(user.window, "window");

    user.window.workspace()->list().reveal({{"danaLab", 1}, 1});
    user.settle();
    SampleViews& views = user.window.workspace()->views();
    user.press({"Shift+P"});
    save(views, "simulated-pressure");
    user.press({"Shift+P"});

    // The demo's fits are right, so one is spoilt for the guide to mend.
    const auto wrist = [&] { return *views.jointPosition(SampleViews::Pane::Depth, joint::LeftWrist); };
    const QPointF right = wrist();
    user.controller().apply(edit::SetJointAngles{joint::LeftElbow, {0, -2.0, 0}});
    user.settle();
    save(views, "wrong-fit");
    user.expect([&](QDialog& picker) {
      QTRY_VERIFY_WITH_TIMEOUT(!user.controller().isBusy(), WindowDriver::kPatienceMs);
      save(picker, "alternatives");
      picker.reject();
    });
    user.press(Qt::Key_V);
    QCOMPARE_GT((right - wrist()).manhattanLength(), 20);
    user.dragJoint(SampleViews::Pane::Depth, joint::LeftWrist, (right - wrist()).toPoint());
    QCOMPARE_LT((right - wrist()).manhattanLength(), 4);

    user.press({"Ctrl+5"});
    user.press(Qt::Key_Q);
    save(user.window, "restart");
    QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Escape);
    user.settle();

    user.press(Qt::Key_F5);
    user.press(Qt::Key_G);
    user.press(Qt::Key_Right);
    user.press(Qt::Key_Space);
    save(user.window, "contact-sheet");
    user.expect([this](QDialog& overview) {
      save(overview, "shortcuts");
      overview.reject();
    });
    user.press(Qt::Key_F1);

    user.press(Qt::Key_Escape);
    user.press({"Ctrl+1"});
    user.controller().selectJoint(std::nullopt);
    user.window.workspace()->list().reveal({{"danaLab", 2}, 2});
    for (int cover = 0; cover < 2; ++cover) user.press(Qt::Key_C);
    user.press({"Ctrl+Shift+I"});
    user.window.workspace()->list().reveal({{"danaLab", 2}, 2});
    user.settle();
    QCOMPARE(user.controller().record().result.value().origin, Origin::Inference);
    save(user.window, "inference");
    user.press({"Shift+U"});
    save(views, "pressure");
    user.expect([this](QDialog& settings) {
      save(settings, "inference-settings");
      settings.reject();
    });
    user.press({"Ctrl+,"});
  }

  void followsTheGenerateGuide() {
    WindowDriver user;
    QTest::mouseClick(user.find<QWidget>("showGenerateButton"), Qt::LeftButton);
    user.settle();
    user.type("people.poses_each", "3");
    user.press(Qt::Key_Escape);
    for (int step = 0; step < 8; ++step) user.press(Qt::Key_N);
    QCOMPARE(user.window.generateWorkspace()->controller().problem(), "");
    user.watchFilm();
    save(user.window, "generate");

    user.type("mat.saturation_kpa", "2");
    user.type("mat.threshold_kpa.high", "2.5");
    user.find<QWidget>("onlyChanged")->setFocus();
    user.press(Qt::Key_Space);
    QVERIFY(user.find<QWidget>("mat.rows")->isHidden());
    save(user.window, "generate-problem", 310);
    user.press({"Shift+D"});
    user.expect([this](QDialog& dialog) {
      dialog.findChild<QLineEdit*>("setFolder")->setText("~/Documents/Repose/simulated");
      save(dialog, "generate-dialog");
      dialog.reject();
    });
    user.press({"Ctrl+R"});
  }
};

QTEST_MAIN(GuideTest)
#include "guide_test.moc"
