// Measures how well the quality score finds bad fits, and how many of them one drag in the real window mends.
//
//   ./run build bad_fits_benchmark
//   tests/support/with_display build/bin/bad_fits_benchmark MODELS TRUTH LAB…
//
// TRUTH holds pNNN.npz with the true `joints` of each pose. Each LAB is a roughened copy of those recordings.

#include <QApplication>
#include <QTemporaryDir>
#include <QTest>
#include <algorithm>
#include <print>

#include "app/window/main_window.h"
#include "app/window/review_workspace.h"
#include "formats/npz.h"
#include "widgets/views/sample_views.h"

namespace repose::benchmark {
namespace {

constexpr double kBadM = 0.1;
constexpr double kReviewedShare = 0.15;
constexpr auto kPane = SampleViews::Pane::Depth;

struct Outcome {
  double quality = 0;
  bool isBad = false;
  bool isMended = false;
};

JointVectors trueJoints(const std::filesystem::path& truth, const PoseId& pose) {
  const NamedArrays arrays = readNpz(truth / std::format("p{:03}.npz", pose.subject.number), {"joints"});
  return JointVectors::Map(&requiredArray(arrays, "joints").values<double>().at(3 * kJointCount * (pose.number - 1)));
}

void awaitSettled(ReviewWorkspace& workspace) {
  while (workspace.controller().isBusy() || !workspace.views().isUpToDate()) {
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
}

/// The pane shows the depth image scaled and shifted, so the joints that it draws tell where any pixel is.
QPoint inPane(ReviewWorkspace& workspace, const Eigen::Vector3d& point) {
  const Projection& camera = workspace.controller().sample()->depth->projection;
  const JointVectors& joints = workspace.controller().body()->posed.joints;
  const auto drawn = [&](int j) { return workspace.views().jointPosition(kPane, j).value(); };
  const Eigen::Vector2d pelvis = camera.project(joints.col(joint::Pelvis));
  const double scale = QLineF(drawn(joint::Pelvis), drawn(joint::Head)).length() /
                       (camera.project(joints.col(joint::Head)) - pelvis).norm();
  const Eigen::Vector2d offset = scale * (camera.project(point) - pelvis);
  return (drawn(joint::Pelvis) + QPointF(offset.x(), offset.y())).toPoint();
}

void dragToItsPlace(ReviewWorkspace& workspace, int worst, const Eigen::Vector3d& place) {
  workspace.controller().selectJoint(worst);
  QWidget* pane = workspace.views().pane(kPane);
  const QPoint from = workspace.views().jointPosition(kPane, worst).value().toPoint();
  const QPoint to = inPane(workspace, place);
  QTest::mousePress(pane, Qt::LeftButton, {}, from);
  // The detour starts the drag even when the joint is wrong only in depth.
  for (const QPoint at : {from + QPoint(8, 8), (from + to) / 2, to}) {
    QTest::mouseMove(pane, at);
    awaitSettled(workspace);
  }
  QTest::mouseRelease(pane, Qt::LeftButton, {}, to);
  awaitSettled(workspace);
}

std::vector<Outcome> review(const std::filesystem::path& lab, const std::filesystem::path& models,
                            const std::filesystem::path& truth, const std::filesystem::path& study) {
  FitOptions options;
  options.models = models;
  runFit(*Study::openOrCreate(study, openDataset(lab)), options);
  MainWindow window;
  window.resize(1366, 768);
  window.show();
  window.open(study);
  ReviewWorkspace& workspace = *window.workspace();
  ReviewController& controller = workspace.controller();
  std::vector<Outcome> outcomes;
  for (const PoseSummary& summary : controller.study().summaries()) {
    controller.setCurrent({summary.pose, Cover::Uncovered});
    if (!controller.body()) throw Error("{} has no fit", describe(summary.pose));
    const JointVectors places = trueJoints(truth, summary.pose);
    int worst = 0;
    const auto worstErrorM = [&] {
      return (controller.body()->posed.joints - places).colwise().norm().maxCoeff(&worst);
    };
    Outcome& outcome = outcomes.emplace_back(summary.quality.value(), worstErrorM() > kBadM);
    if (!outcome.isBad) continue;
    awaitSettled(workspace);
    const int dragged = worst;
    dragToItsPlace(workspace, dragged, places.col(dragged));
    const double afterM = worstErrorM();
    outcome.isMended = afterM <= kBadM;
    if (outcome.isMended) continue;
    const std::vector<Pin>& pins = controller.record().corrections.pins;
    std::println("{}: aimed at {}, pinned {}; {} is still {:.0f} mm off", describe(summary.pose), kJointNames[dragged],
                 pins.empty() ? "nothing" : kJointNames[pins.front().joint], kJointNames[worst], 1000 * afterM);
  }
  return outcomes;
}

}  // namespace
}  // namespace repose::benchmark

int main(int argc, char** argv) try {
  using namespace repose::benchmark;
  const QTemporaryDir scratch;
  qputenv("XDG_CONFIG_HOME", scratch.filePath("config").toLocal8Bit());
  const QApplication application(argc, argv);
  if (argc < 4) throw repose::Error("usage: bad_fits_benchmark MODELS TRUTH LAB…");
  std::vector<Outcome> all;
  for (int i = 3; i < argc; ++i) {
    all.append_range(review(argv[i], argv[1], argv[2], scratch.filePath(QString("%1.repose").arg(i)).toStdString()));
  }
  std::ranges::stable_sort(all, {}, &Outcome::quality);
  const auto reviewed = std::span(all).first(static_cast<std::size_t>(kReviewedShare * std::ssize(all)));
  std::println("{} fits, {} bad; {} of those in the worst-scored {:.0f}%; {} mended by one drag", all.size(),
               std::ranges::count_if(all, &Outcome::isBad), std::ranges::count_if(reviewed, &Outcome::isBad),
               100 * kReviewedShare, std::ranges::count_if(all, &Outcome::isMended));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
