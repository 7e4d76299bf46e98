#include <QTest>

#include "body/body_library.h"
#include "datasets/slp_fits.h"
#include "datasets/slp_layout.h"
#include "formats/files.h"
#include "formats/npy.h"
#include "formats/npz.h"
#include "jobs/export_job.h"
#include "jobs/info_job.h"
#include "jobs/simulate/person_writer.h"
#include "jobs/simulate/set_folder.h"
#include "jobs/simulate_job.h"
#include "simulation/settings_file.h"
#include "support/demo_dataset.h"
#include "support/expect_error.h"
#include "support/known_results.h"

using namespace repose;
namespace fs = std::filesystem;

namespace {

/// Hidden files too.
std::map<fs::path, std::string> contentsOf(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    files[entry.path().lexically_relative(folder)] = entry.is_directory() ? "" : readFile(entry);
  }
  return files;
}

/// Runs the job, and gives its poses in order.
std::map<std::size_t, SimulatedPose> posesOf(SimulateOptions options) {
  std::map<std::size_t, SimulatedPose> poses;
  options.onPose = [&](const SimulatedPose& pose) { poses[pose.index] = pose; };
  runSimulate(options);
  return poses;
}

bool isNear(const Projection& one, const Projection& other, const Eigen::Vector3d& point, double pixels) {
  return (one.project(point) - other.project(point)).norm() < pixels;
}

}  // namespace

class SimulateTest : public QObject {
  Q_OBJECT
  const test::ScratchFolder folder_;

  /// Women in two poses each, before a small camera.
  [[nodiscard]] SimulateOptions small(const std::string& name, std::size_t count) const {
    SimulateOptions options{.out = folder_ / name, .count = count, .seed = 5, .colour = false};
    options.settings = decodeSettings(
        "people = {poses_each = 2, female_share = 1}\ncamera = {rows = 128, columns = 106, focal_px = 92}");
    return options;
  }

 private slots:
  void settingsSurviveTheirFile() {
    SimulationSettings settings;
    QVERIFY(decodeSettings("") == settings);
    settings.mat.noise = {1e-5, 0.1 + 0.2 / 3};
    settings.camera.rows = 240;
    writeSettings(folder_ / "settings.toml", settings);
    QVERIFY(readSettings(folder_ / "settings.toml") == settings);
    QVERIFY(std::ranges::all_of(encodeSettings(settings), [](unsigned char letter) { return letter < 128; }));
    const auto typed = decodeSettings("\xEF\xBB\xBF[Mat]\r\nROWS = 64 # cells\r\nnoise = [0, 0.02]");
    QVERIFY(typed.mat.rows == Range(64) && typed.mat.noise == Range(0, 0.02) && typed.bed == settings.bed);
  }

  void wrongSettingsAreNamed() {
    const std::vector<std::pair<std::string, QString>> cases = {
        {"[mat]\ncolums = 3", "line 2: there is no setting mat.colums; the nearest is columns under [mat]"},
        {"[bed]\nwidth = 900", "nearest is width_mm under [bed]"},
        {"tilt_deg = 3", "tilt_deg under [camera]"},
        {"[mat]\nrows = 9000", "mat.rows must be from"},
        {"[mat]\nnoise = nan", "mat.noise must be from"},
        {"[mat]\nrows = 64\nRows = 32", "mat.rows is given twice"},
        {"[mat]\nnoise = true", "mat.noise takes a number"},
        {"[mat]\nnoise = \"0.1\"", "mat.noise takes a number"},
        {"[mat]\nnoise = [0,1, 0,2]", "mat.noise takes a number"},
        {"[poses]\nspread = [1,5]", "poses.spread takes one number"},
        {"[mat]\r\nnoise = 0,1\r\n", "line 2: \"noise = 0,1\""},
        {std::string("\xFF\xFE[\0m\0", 6), "UTF-8"},
        {std::string(100'000, '#'), "larger than"}};
    for (const auto& [text, words] : cases) {
      writeFile(folder_ / "wrong.toml", text);
      EXPECT_ERROR("wrong.toml: ", readSettings(folder_ / "wrong.toml"));
      EXPECT_ERROR(words, readSettings(folder_ / "wrong.toml"));
    }
  }

  void defaultsFollowSlpConventionsWithoutTheCalibration() {
    const SimulateOptions options{.out = folder_ / "default", .count = 1};
    const SimulatedPose pose = posesOf(options).at(0);
    fs::remove(options.out / "danaLab/00001" / slp::kCalibrationFile);
    const auto dataset = openDataset(options.out);
    QCOMPARE(dataset->samples().size(), 3U);
    QCOMPARE(dataset->physique(pose.id.subject).sex, pose.physique.sex);
    const Sample read = dataset->load({pose.id, Cover::Blanket}, {});
    const Sample& made = pose.samples.back();
    QVERIFY(read.problems.empty() && read.infrared);
    QCOMPARE(read.colour->image.pixels, made.colour->image.pixels);
    QCOMPARE_LT((read.depth->zM - made.depth->zM).abs().maxCoeff(), 0.0006F);
    for (const auto& joint : pose.body.joints.colwise()) {
      QVERIFY(isNear(read.depth->projection, made.depth->projection, joint, 0.02));
      QVERIFY(isNear(read.colour->projection, made.colour->projection, joint, 0.03));
      QVERIFY(isNear(read.mat->projection, made.mat->projection, joint, 0.02));
    }
  }

  void anyCameraAndMatAreReadBackAndExportedInTheFrameOfTheTruth() {
    SimulateOptions options = small("tilted", 2);
    options.meshes = true;
    options.settings.camera.tiltDeg = 25;
    options.settings.camera.heightMm = 1800;
    options.settings.mat =
        decodeSettings("mat = {rows = 64, columns = 32, row_pitch_mm = 30, column_pitch_mm = 25, levels = 1000}").mat;
    const SimulatedPose pose = posesOf(options).at(1);
    const auto dataset = openDataset(options.out);
    const Sample read = dataset->load({pose.id, Cover::Uncovered}, {});
    const Sample& made = pose.samples.front();
    QCOMPARE(read.nominalBedZ, 1.8);
    QCOMPARE_LT((read.depth->zM - made.depth->zM).abs().maxCoeff(), 0.001F);
    QVERIFY(read.mat->source == PressureSource::Simulated && read.mat->saturation == 1000 &&
            read.mat->kpaPerValue == made.mat->kpaPerValue);
    QVERIFY((read.mat->values == made.mat->values).all() && read.mat->values.maxCoeff() > 255);
    const Eigen::Vector3d wrist = pose.body.joints.col(joint::LeftWrist);
    QVERIFY(isNear(read.depth->projection, made.depth->projection, wrist, 1e-6));
    QVERIFY(isNear(read.mat->projection, made.mat->projection, wrist, 1e-6));
    QVERIFY(read.keypoints[mark::Neck]->ray.isApprox(made.keypoints[mark::Neck]->ray, 1e-6));
    const Image<float> stored = readNpy(options.out / "danaLab/00001/depthRaw/uncover/000002.npy").matrix<float>();
    const Eigen::Vector3d seen = made.depth->projection.unproject({20, 100}, made.depth->zM(100, 20));
    QCOMPARE_LT(std::abs(stored(100, 20) - 1000 * made.depth->projection.matrix().row(2).dot(seen)), 0.6);
    QVERIFY(readFile(options.out / "meshes/p001/s02_blanket.ply").starts_with("ply"));

    const auto study = Study::openOrCreate(folder_ / "tilted.repose", dataset);
    QCOMPARE(runFit(*study, {}).fitted, 2U);
    runExport(*study, {.out = folder_ / "fits", .acceptedOnly = false, .source = {}, .cover = {}, .models = {}});
    const auto truth = readNpz(options.out / "truth/p001.npz", {"joints"}).at("joints").values<double>();
    const JointVectors trueJoints = JointVectors::Map(&truth.at(3 * kJointCount));
    QVERIFY(trueJoints == pose.body.joints);
    QCOMPARE_LT((*readSlpFit(folder_ / "fits/p001/s02.pkl").joints - trueJoints).colwise().norm().mean(), 0.08);

    writeFile(options.out / "danaLab/00001" / slp::kCalibrationFile, "damaged");
    const Sample unplaced = openDataset(options.out)->load(read.id, {});
    QVERIFY(!unplaced.depth && !unplaced.mat && !unplaced.problems.empty());
  }

  void theTrainingFormatKeepsPixelsWhereTheyWere() {
    SimulateOptions options = small("training", 2);
    options.format = SetFormat::Training;
    options.settings.camera = {};
    const SimulatedPose pose = posesOf(options).at(1);
    const NamedArrays arrays = readNpz(options.out / "people/p000001.npz",
                                       {"depth_mm", "depth_projection", "mat", "pressure_kpa", "vertex_pressure_kpa"});
    const Shape shape = arrays.at("depth_mm").shape();
    QVERIFY(shape[0] == 2 && shape[1] == 3 && shape[2] < 256 && shape[3] < 140);
    const auto values = arrays.at("depth_mm").values<float>();
    const auto last = Image<float>::Map(&values[5 * shape[2] * shape[3]], shape[2], shape[3]);
    const Projection crop = Projection::perspective(arrays.at("depth_projection").matrix<double>());
    const DepthFrame& whole = *pose.samples.back().depth;
    for (const auto& joint : pose.body.joints.colwise()) {
      const Eigen::Vector2d pixel = crop.project(joint).array().round();
      QVERIFY((pixel.array() >= 0).all() && pixel.x() < last.cols() && pixel.y() < last.rows());
      const Eigen::Vector2i source = whole.projection.project(crop.unproject(pixel, 2)).array().round().cast<int>();
      QCOMPARE(last(int(pixel.y()), int(pixel.x())), std::rint(1000 * whole.zM(source.y(), source.x())));
    }
    QCOMPARE(arrays.at("mat").shape(), (Shape{2, 3, 192, 84}));
    const auto pressure = arrays.at("pressure_kpa").values<float>();
    QVERIFY(Image<float>::Map(&pressure[192 * 84], 192, 84).isApprox(pose.pressureKpa, 1e-3F));
    QCOMPARE(arrays.at("vertex_pressure_kpa").size(), 2U * pose.model->vertexCount());
    QVERIFY(describePath(options.out / "people", InfoStyle::Json).contains("\"poses\": 2"));
  }

  void stopsLargerCountsAndShardsGiveTheSameBytes() {
    SimulateOptions whole = small("whole", 6);
    whole.threads = 1;
    QCOMPARE(runSimulate(whole).written, 6U);

    SimulateOptions parts = small("parts", 6);
    parts.shard = {3, 3};
    QCOMPARE(runSimulate(parts).written, 2U);
    QVERIFY(describePath(parts.out, InfoStyle::Text).contains("subjects 1-2"));
    QCOMPARE(runSimulate(small("parts", 1)).written, 1U);
    std::stop_source stop;
    parts = small("parts", 6);
    parts.threads = 1;
    parts.onPose = [&](const SimulatedPose& pose) {
      if (pose.index == 2) stop.request_stop();
    };
    const SimulateSummary stopped = runSimulate(parts, {{}, stop.get_token()});
    QVERIFY(stopped.cancelled && stopped.written == 1 && stopped.kept == 3);
    // What a kill would leave.
    writeFile(parts.out / ".person2.partial/danaLab/00002/PMcali.npy", "cut");
    writeFile(parts.out / "danaLab/00002/depthRaw/uncover/000001.npy", "cut");
    QCOMPARE(runSimulate(small("parts", 6)).written, 2U);
    QCOMPARE(runSimulate(small("parts", 3)).kept, 3U);
    QVERIFY(contentsOf(parts.out) == contentsOf(whole.out));
  }

  void anotherSetOrOtherThingsAreLeftUntouched() {
    SimulateOptions first = small("taken", 1);
    first.onPose = [&](const SimulatedPose&) { EXPECT_ERROR("another run", runSimulate(small("taken", 2))); };
    runSimulate(first);
    const auto before = contentsOf(first.out);
    const auto with = [&](void (*change)(SimulateOptions&)) {
      SimulateOptions options = small("taken", 2);
      change(options);
      return options;
    };
    EXPECT_ERROR("seed 5, not 6", runSimulate(with([](auto& options) { options.seed = 6; })));
    EXPECT_ERROR("mat.rows", runSimulate(with([](auto& options) { options.settings.mat.rows = 64; })));
    EXPECT_ERROR("format", runSimulate(with([](auto& options) { options.format = SetFormat::Training; })));
    EXPECT_ERROR("poses", runSimulate(with([](auto& options) { options.examples.emplace_back(); })));
    EXPECT_ERROR("other things", runSimulate(with([](auto& options) { options.out /= "danaLab"; })));
    EXPECT_ERROR("it is a file", runSimulate(with([](auto& options) { options.out /= "settings.toml"; })));
    QVERIFY(contentsOf(first.out) == before);
    QVERIFY(readSettings(first.out / "settings.toml") == first.settings);
  }

  void aPoseThatFailsIsReportedAndTheRestGoOn() {
    SimulateOptions options = small("failing", 2);
    options.settings.people.heightCm = 220;
    options.settings.people.massKg = 200;
    options.settings.poses = {.supineShare = 0, .leftShare = 0, .rightShare = 0, .spread = 0};
    options.settings.bed = {.widthMm = 800, .lengthMm = 1900};
    const SimulateSummary summary = runSimulate(options);
    QVERIFY(summary.written == 0 && !summary.cancelled && summary.problems.size() == 2);
    QVERIFY(summary.problems.back().starts_with("Subject 1, pose 2: "));
    QVERIFY(fs::is_empty(options.out));

    options = small("gap", 2);
    runSimulate(options);
    const SimulatedPose second = Simulator(options.settings, {}, options.seed).simulate(1);
    PersonWriter writer(options.out, options, 1);
    writer.add(second);
    writer.finish();
    const NamedArrays truth = readNpz(options.out / "truth/p001.npz", {"numbers", "transl"});
    QCOMPARE(truth.at("numbers").values<int>(), std::vector{2});
    QCOMPARE(surveySet(options.out).missing, std::vector<std::string>{"poses that could not be made, of subjects 1"});
    const Image<double> translations = truth.at("transl").matrix<double>();
    QVERIFY(translations.row(0).isNaN().all() && translations.row(1).matrix().transpose() == second.pose.translation);
  }

  void onlyAcceptedFitsAreExamples() {
    const test::DemoDataset demo;
    const auto study = Study::openOrCreate(demo.beside("demo.repose"), openDataset(demo.path()));
    EXPECT_ERROR("no accepted fits", acceptedPoses(*study));
    test::addTrueResults(*study, demo.subjects().front(), {Verdict::Accepted, Verdict::Rejected});
    QVERIFY(acceptedPoses(*study) == std::vector{demo.subjects().front().poses.begin()->second});
  }
};

QTEST_GUILESS_MAIN(SimulateTest)
#include "simulate_test.moc"
