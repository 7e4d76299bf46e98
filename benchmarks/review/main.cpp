// Drives the real window with keys and the mouse in a study of 14,000 samples, and prints how fast it answers.
//
//   ./run build review_benchmark
//   tests/support/with_display build/bin/review_benchmark SLP/danaLab [--models DIR] [--samples N] [--size WxH]

#include <QApplication>
#include <QCommandLineParser>
#include <QElapsedTimer>
#include <QTemporaryDir>
#include <QTest>
#include <QTimer>
#include <print>
#include <set>

#include "app/window/main_window.h"
#include "app/window/review_workspace.h"
#include "large_study.h"
#include "measuring.h"
#include "widgets/views/sample_views.h"

namespace repose::benchmark {
namespace {

using Pane = SampleViews::Pane;

class Reviewer {
 public:
  explicit Reviewer(MainWindow& window)
      : window_(window), controller_(window.workspace()->controller()), views_(window.workspace()->views()) {
    awaitSettled();
  }

  /// A stall is a gap between the ticks of a timer. The reviewer goes on to the next sample four times a second.
  void fitAll() {
    Timings gaps;
    QElapsedTimer sinceTick;
    QTimer ticks;
    ticks.setTimerType(Qt::PreciseTimer);
    ticks.callOnTimeout([&] {
      gaps.add(static_cast<double>(sinceTick.nsecsElapsed()) / 1e6);
      sinceTick.start();
    });
    QTimer steps;
    steps.callOnTimeout([&] { press(Qt::Key_N); });
    sinceTick.start();
    ticks.start(2);
    steps.start(250);
    press(Qt::Key_R, Qt::ControlModifier);
    if (!controller_.hasJob()) throw Error("Fit all did not start");
    await([&] { return !controller_.hasJob(); });
    steps.stop();
    QTest::qWait(100);
    gaps.print("Stall during Fit all");
  }

  void drag(Pane which, std::string_view name) {
    constexpr std::array kJoints = {joint::LeftWrist, joint::RightKnee, joint::RightElbow, joint::LeftAnkle};
    constexpr int kDrags = 20;
    constexpr int kMoves = 15;
    Timings frames;
    Timings refits;
    QWidget* pane = views_.pane(which);
    for (int index = 0; index < kDrags; ++index) {
      nextFitted();
      QPoint at = views_.jointPosition(which, kJoints[index % kJoints.size()])->toPoint();
      QTest::mousePress(pane, Qt::LeftButton, {}, at);
      at += QPoint(2, 0);
      for (int move = 0; move < kMoves; ++move) {
        at += QPoint(1, index % 2 == 0 ? 2 : -2);
        frames.time([&] {
          QTest::mouseMove(pane, at);
          awaitSettled();
        });
      }
      if (!controller_.isPreviewing()) throw Error("The drag did not move the body");
      refits.time([&] {
        QTest::mouseRelease(pane, Qt::LeftButton, {}, at);
        awaitEdit();
      });
    }
    frames.print(std::format("Frame of a drag in {}", name));
    std::println("{:<32} {:5.0f} frames/s", "", frames.perSecond());
    refits.print(std::format("Refit after a drag in {}", name));
  }

  void restart(std::string_view name, const std::function<int(Posture present)>& keyFor) {
    Timings refits;
    for (int round = 0; round < 20; ++round) {
      nextFitted();
      refits.time([&] {
        press(static_cast<Qt::Key>(keyFor(postureOf(controller_.body()->pose))));
        awaitEdit();
      });
    }
    refits.print(name);
  }

  /// As fast as samples are drawn, so reading ahead gets no pause to work in. Every eighth step is to another cover.
  void step(std::size_t samples) {
    press(Qt::Key_F5);
    awaitSettled();
    Timings steps;
    std::set<SampleId> seen;
    while (seen.size() < samples) {
      steps.time([&] {
        press(seen.size() % 8 == 7 ? Qt::Key_C : Qt::Key_N);
        awaitSettled();
      });
      if (!seen.insert(*controller_.current()).second) throw Error("The list ended after {} samples", seen.size());
      if (!controller_.sample()->problems.empty()) throw Error("{}", controller_.sample()->problems.front());
      if (seen.size() % std::max(1UZ, samples / 10) == 0) {
        std::println("After {:5} samples: {:5.0f} MB, {} open files", seen.size(), residentMegabytes(), openFiles());
      }
    }
    steps.print("Next sample drawn");
  }

 private:
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) { QTest::keyClick(&window_, key, modifiers); }

  /// Sleeps until there is an event: polling would add its interval to every time.
  static void await(const std::function<bool()>& done) {
    while (!done()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }

  void awaitSettled() {
    await([&] { return !controller_.isBusy() && views_.isUpToDate(); });
  }

  void awaitEdit() {
    if (!controller_.isBusy()) throw Error("The window did not start a refit");
    awaitSettled();
  }

  void nextFitted() {
    press(Qt::Key_N);
    awaitSettled();
    if (!controller_.body()) throw Error("{} has no fit", describe(controller_.current()->pose));
    QTest::qWait(100);
  }

  MainWindow& window_;
  ReviewController& controller_;
  SampleViews& views_;
};

void run(const QCommandLineParser& arguments, const std::filesystem::path& scratch) {
  std::optional<std::filesystem::path> models;
  if (arguments.isSet("models")) models = arguments.value("models").toStdString();
  const std::filesystem::path study = makeLargeStudy(arguments.positionalArguments()[0].toStdString(), models, scratch);

  MainWindow window;
  const QString size = arguments.value("size");
  window.resize(size.section('x', 0, 0).toInt(), size.section('x', 1).toInt());
  window.show();
  window.activateWindow();
  if (!QTest::qWaitForWindowActive(&window)) throw Error("The window did not get the keyboard");
  std::optional<Reviewer> reviewer;
  Timings opening;
  opening.time([&] {
    window.open(study);
    reviewer.emplace(window);
  });
  std::println("{} samples, in a window of {}×{} at scale {}",
               window.workspace()->controller().dataset().samples().size(), window.width(), window.height(),
               window.devicePixelRatio());
  opening.print("Study opened and drawn");
  reviewer->fitAll();
  reviewer->step(arguments.value("samples").toUInt());
  QTest::keyClick(&window, Qt::Key_F5);
  reviewer->drag(Pane::Scene, "3D");
  reviewer->drag(Pane::Depth, "an image");
  const auto keyOf = [](Posture posture) { return Qt::Key_1 + static_cast<int>(posture); };
  reviewer->restart("Restart from the same posture", keyOf);
  reviewer->restart("Restart from another posture", [&](Posture present) {
    return keyOf(present == Posture::Supine ? Posture::Left : Posture::Supine);
  });
  reviewer->restart("Restart mirrored", [](Posture) { return Qt::Key_M; });
}

}  // namespace
}  // namespace repose::benchmark

int main(int argc, char** argv) try {
  repose::benchmark::limitOpenFiles(256);
  const QTemporaryDir scratch;
  qputenv("XDG_CONFIG_HOME", scratch.filePath("config").toLocal8Bit());
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("repose");
  QCommandLineParser arguments;
  arguments.addHelpOption();
  arguments.addPositionalArgument("LAB", "The folder of one SLP lab. Two subjects are enough.");
  arguments.addOptions({{"models", "The folder of SMPL; otherwise the built-in bodies.", "DIR"},
                        {"samples", "How many samples to step through.", "N", "5000"},
                        {"size", "The window's size.", "WxH", "1366x768"}});
  arguments.process(application);
  if (arguments.positionalArguments().size() != 1) arguments.showHelp(2);
  repose::benchmark::run(arguments, scratch.path().toStdString());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
