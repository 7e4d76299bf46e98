#include <Eigen/Geometry>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>
#include <cstring>
#include <numbers>
#include <ranges>
#include <sstream>

#include "body/model_file.h"
#include "datasets/slp_fits.h"
#include "formats/files.h"
#include "formats/npz.h"
#include "formats/pickle.h"
#include "jobs/export_job.h"
#include "support/demo_dataset.h"
#include "support/expect_error.h"
#include "support/known_results.h"
#include "support/stand_in_smpl.h"

using namespace repose;
namespace fs = std::filesystem;

namespace {

const PoseId kSupine{{"danaLab", 1}, 1};
const PoseId kOnLeft{{"danaLab", 1}, 16};
const Eigen::Isometry3d kYUp =
    Eigen::Translation3d(0, 2.101, 0) * Eigen::AngleAxisd(std::numbers::pi / 2, Eigen::Vector3d::UnitX());
const Eigen::Isometry3d kZUp =
    Eigen::Translation3d(0, 0, 2.101) * Eigen::AngleAxisd(std::numbers::pi, Eigen::Vector3d::UnitX());

QJsonObject readJson(const fs::path& file) {
  return QJsonDocument::fromJson(QByteArray::fromStdString(readFile(file))).object();
}

Eigen::VectorXd vectorOf(const Array& array) {
  return Eigen::VectorXd::Map(array.values<double>().data(), static_cast<Eigen::Index>(array.size()));
}

Pose poseOf(const Array& rotations, const Array& translation) {
  return {vectorOf(rotations).reshaped(3, kJointCount), vectorOf(translation)};
}

bool near(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) { return (a - b).cwiseAbs().maxCoeff() < 2e-5; }

/// Plays a one-frame BVH as an animation program would.
JointVectors jointsOfBvh(const std::string& text) {
  std::istringstream words(text);
  std::istringstream frame(text.substr(text.rfind('\n', text.size() - 2)));
  std::vector<Eigen::Isometry3d> chain{Eigen::Isometry3d::Identity()};
  JointVectors joints;
  std::string name;
  for (std::string word; words >> word && word != "MOTION";) {
    Eigen::Vector3d offset;
    double value = 0;
    if (word == "ROOT" || word == "JOINT") words >> name;
    if (word == "OFFSET" && words >> offset.x() >> offset.y() >> offset.z())
      chain.push_back(chain.back() * Eigen::Translation3d(offset));
    if (word == "}") chain.pop_back();
    if (word.ends_with("position") && frame >> value)
      chain.back().translate(value * Eigen::Vector3d::Unit(word[0] - 'X'));
    if (word.ends_with("rotation") && frame >> value) {
      chain.back().rotate(Eigen::AngleAxisd(value * std::numbers::pi / 180, Eigen::Vector3d::Unit(word[0] - 'X')));
      joints.col(std::ranges::find(kJointNames, name) - kJointNames.begin()) = chain.back().translation();
    }
  }
  return joints;
}

std::vector<std::string> namesIn(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename().string());
  std::ranges::sort(names);
  return names;
}

}  // namespace

class ExportTest : public QObject {
  Q_OBJECT
  const test::DemoDataset demo_{{.subjects = 1, .posesPerPosture = 1, .covers = {Cover::Uncovered, Cover::Blanket}}};
  const DemoSubject& person_ = demo_.subjects().front();
  std::optional<test::ScratchFolder> folder_;
  std::shared_ptr<Study> study_;
  fs::path out_;

  void startStudy(const fs::path& dataset) {
    study_ = Study::openOrCreate(*folder_ / (dataset.filename().string() + ".repose"), openDataset(dataset));
  }
  fs::path copyOfDataset() {
    fs::copy(demo_.path(), *folder_ / "copy", fs::copy_options::recursive);
    return *folder_ / "copy";
  }
  ExportSummary run(ExportFormat format, ExportOptions options = {}, const Progress& progress = {}) {
    options.format = format;
    if (options.out.empty()) options.out = out_;
    return runExport(*study_, options, progress);
  }
  ExportSummary replace(ExportFormat format, const Progress& progress = {}) {
    ExportOptions options;
    options.overwrite = true;
    return run(format, options, progress);
  }

 private slots:
  void init() {
    study_.reset();
    folder_.emplace();
    out_ = *folder_ / "exports/out";
    startStudy(demo_.path());
    test::addTrueResults(*study_, person_, {Verdict::Accepted, Verdict::Accepted, Verdict::Rejected});
  }

  void fitsHaveThePublishedKeysAndSayWhatWasLeftOut() {
    const ExportSummary summary = run(ExportFormat::Slp3dFits);
    QCOMPARE(summary.describeLeftOut(), "Left out 1 pose: 1 rejected.");
    QCOMPARE(namesIn(out_ / "p001"), (std::vector<std::string>{"s01.pkl", "s16.pkl"}));
    const std::map<std::string, Shape> published = {{"gt_joints", {25, 2}},
                                                    {"betas", {10}},
                                                    {"body_pose", {69}},
                                                    {"transl", {3}},
                                                    {"global_orient", {3}},
                                                    {"camera_rotation", {3, 3}},
                                                    {"camera_translation", {3}},
                                                    {"camera_focal_length_x", {}},
                                                    {"camera_focal_length_y", {}},
                                                    {"camera_center", {2}},
                                                    {"joints", {24, 3}}};
    const NamedArrays arrays =
        readPickle(out_ / "p001/s16.pkl", std::ranges::to<ArrayNames>(std::views::keys(published)));
    for (const auto& [key, shape] : published) {
      QCOMPARE(arrays.at(key).shape(), shape);
      QCOMPARE(arrays.at(key).dtype().code(), "<f4");
    }
    const Keypoint wrist = study_->dataset()->load({kOnLeft}, {}).keypoints[mark::LeftWrist].value();
    const Eigen::Vector2d pixel = arrays.at("gt_joints").matrix<double>().row(7);
    QVERIFY(near((pixel - vectorOf(arrays.at("camera_center"))) / 367.8, wrist.ray));

    const QJsonObject manifest = readJson(summary.manifest);
    QCOMPARE(manifest["models"][0]["fingerprint"].toString().toStdString(), person_.model->fingerprint);
    QVERIFY(manifest["models"][0]["licence"].toString().contains("CC0"));
    QCOMPARE(manifest["verdicts"]["accepted"].toInt(), 2);
    QCOMPARE(manifest["left_out"][0]["pose"].toString(), "danaLab/00001/31");
  }

  void aBuiltInBodyIsNeverPassedOffAsSmpl() {
    QVERIFY(run(ExportFormat::Slp3dFits).notes.at(0).contains("not SMPL"));
    QCOMPARE(readPickle(out_ / "p001/s16.pkl", {"model_type"}).at("model_type").text(), "repose");
    const SlpFit fit = readSlpFit(out_ / "p001/s16.pkl");
    const BodyModel shipped = modelFromArrays(readNpz(out_ / "bodies/female.npz", modelArrayNames()));
    QVERIFY(near(shipped.posed(fit.betas, fit.pose).joints, *fit.joints));
    QVERIFY(near(*fit.joints, demo_.trueBody(kOnLeft).joints));
    EXPECT_ERROR("built-in", loadBodyModel(out_ / "bodies/female.npz"));

    replace(ExportFormat::Amass);
    QCOMPARE(readNpz(out_ / "p001/s16.npz", {"surface_model_type"}).at("surface_model_type").text(), "repose");
    replace(ExportFormat::Smpl);
    QCOMPARE(readNpz(out_ / "p001/s16.smpl", {"bodyPose", "shapeParameters"}).size(), 1U);
  }

  void parametersGiveTheBodyInEachFormatsFrame() {
    writeFile(*folder_ / "smpl/SMPL_FEMALE.pkl", encodePickle(test::standInSmpl(BuiltInBody::Female)));
    DemoSubject onSmpl = person_;
    onSmpl.model = BodyLibrary(*folder_ / "smpl").adult(Sex::Female);
    test::addTrueResults(*study_, onSmpl, {Verdict::Accepted});
    EXPECT_ERROR("SMPL female", run(ExportFormat::Amass));
    study_->setModelsFolder(*folder_ / "smpl");
    const JointVectors joints = demo_.trueBody(kOnLeft).joints;

    QVERIFY(run(ExportFormat::Amass).notes.empty());
    NamedArrays file = readNpz(out_ / "p001/s16.npz", {"poses", "trans", "betas", "surface_model_type"});
    QCOMPARE(file["surface_model_type"].text(), "smpl");
    QVERIFY(
        near(onSmpl.model->posed(vectorOf(file["betas"]), poseOf(file["poses"], file["trans"])).joints, kZUp * joints));

    replace(ExportFormat::Smpl);
    file = readNpz(out_ / "p001/s16.smpl", {"bodyPose", "bodyTranslation", "shapeParameters", "gender"});
    QCOMPARE(file["gender"], Array::ofScalar(2));
    const Pose pose = poseOf(file["bodyPose"], file["bodyTranslation"]);
    QVERIFY(near(onSmpl.model->posed(vectorOf(file["shapeParameters"]), pose).joints, kYUp * joints));

    replace(ExportFormat::Smplx);
    file = readNpz(out_ / "p001/s16.npz", {"body_pose", "model_type"});
    QCOMPARE(file.size(), 1U);
    QCOMPARE(file["body_pose"].shape(), (Shape{1, 69}));

    replace(ExportFormat::Bvh);
    QVERIFY(near(jointsOfBvh(readFile(out_ / "p001/s16.bvh")), kYUp * joints));
  }

  void meshesStartWithTheBodysFirstVertex() {
    const Eigen::Vector3d first = demo_.trueBody(kSupine).vertices.col(0).cast<double>();
    const auto floatsAfter = [&](const char* name, std::string_view marker, std::size_t skip) -> Eigen::Vector3d {
      const std::string bytes = readFile(out_ / "p001" / name);
      Eigen::Vector3f values;
      std::memcpy(values.data(), &bytes.at(bytes.find(marker) + marker.size() + skip), sizeof values);
      return values.cast<double>();
    };
    replace(ExportFormat::Ply);
    QVERIFY(near(floatsAfter("s01.ply", "end_header\n", 0), first));
    replace(ExportFormat::Gltf);
    QVERIFY(near(floatsAfter("s01.glb", "BIN", 1), kYUp * first));
    replace(ExportFormat::Vtp);
    QVERIFY(near(floatsAfter("s01.vtp", "\n_", 8 + 12 * person_.model->vertexCount()), first));
    replace(ExportFormat::Obj);
    QVERIFY(readFile(out_ / "p001/s01.obj").starts_with(std::format("v {:.6f} {:.6f}", first.x(), first.y())));
  }

  void cocoPointsLieOnTheColourImages() {
    const fs::path dataset = copyOfDataset();
    writeFile(dataset / "danaLab/00001/RGB/cover2/image_000016.png", "junk");
    study_->relinkDataset(dataset);
    const ExportSummary summary = run(ExportFormat::Coco);
    QCOMPARE(summary.leftOut.at(Omission::Unreadable), 1U);
    QVERIFY(summary.problems.at(0).contains("image_000016.png"));

    const QJsonObject coco = readJson(out_ / "coco.json");
    QCOMPARE(coco["images"][1]["file_name"].toString(), "00001/RGB/cover2/image_000001.png");
    const Projection camera = study_->dataset()->load({kSupine}, {}).colour->projection;
    const Eigen::Vector2d wrist = camera.project(demo_.trueBody(kSupine).joints.col(joint::LeftWrist));
    const QJsonValue points = coco["annotations"][0]["keypoints"];
    QCOMPARE(coco["categories"][0]["keypoints"][9].toString(), "left_wrist");
    QCOMPARE_LT((wrist - Eigen::Vector2d(points[27].toDouble(), points[28].toDouble())).norm(), 0.01);
    QCOMPARE_GT(points[3].toDouble(), points[6].toDouble());  // Face up, the left eye is to the image's right.
    QCOMPARE(points[2].toInt(), 2);
    QCOMPARE(coco["annotations"][1]["keypoints"][29].toInt(), 1);
  }

  void measuresHaveARowForEachSampleAndInertLabels() {
    out_ = *folder_ / "table.csv";
    ExportOptions options;
    options.acceptedOnly = false;
    options.cover = Cover::Blanket;
    QCOMPARE(run(ExportFormat::Measures, options).manifest.filename(), "table.csv.manifest.json");
    const QStringList rows = QString::fromStdString(readFile(out_)).trimmed().split('\n');
    QCOMPARE(rows.size(), 4);
    QVERIFY(rows[0].startsWith("sample,time_s,posture,"));
    QVERIFY2(rows[3].startsWith(
                 "danaLab/00001/31/cover2,,right,danaLab,1,31,cover2,rejected,\"Reviewer, \"\"A\"\"\",\"'=1+1\","),
             qPrintable(rows[3]));
    QCOMPARE(rows[3].count(','), rows[0].count(',') + 1);
    replace(ExportFormat::Measures);
    QCOMPARE(std::ranges::count(readFile(out_), '\n'), 5);
    options.cover = Cover::Sheet;
    EXPECT_ERROR("nothing to export. Left out 3 poses: 3 not recorded under that cover",
                 run(ExportFormat::Ply, options));
  }

  void twoLabsDoNotCollide() {
    const fs::path dataset = copyOfDataset();
    fs::copy(dataset / "danaLab", dataset / "simLab", fs::copy_options::recursive);
    startStudy(dataset);
    DemoSubject other = person_;
    other.id.lab = "simLab";
    test::addTrueResults(*study_, person_, {Verdict::Accepted});
    test::addTrueResults(*study_, other, {Verdict::Accepted});
    run(ExportFormat::Slp3dFits);
    const auto fits = findSlpFits(out_);
    QCOMPARE(fits.size(), 6U);
    QCOMPARE(fits.front().file, out_ / "p001/s01.pkl");
    QCOMPARE(fits.back().id.subject, other.id);

    fs::remove_all(dataset / "simLab");
    QVERIFY(replace(ExportFormat::Slp3dFits).problems.at(0).contains("does not have simLab subject 1"));
  }

  void onlyAnEarlierExportIsReplacedAndOnlyWhenAsked() {
    fs::create_directories(out_);
    run(ExportFormat::Bvh);
    QVERIFY_THROWS_EXCEPTION(ExportExists, run(ExportFormat::Ply));
    writeFile(out_ / "p001/notes.txt", "mine");
    EXPECT_ERROR("notes.txt: is not part of an earlier export", replace(ExportFormat::Ply));
    fs::rename(out_ / "p001/notes.txt", *folder_ / "notes.csv");
    replace(ExportFormat::Ply);
    QCOMPARE(namesIn(out_ / "p001"), (std::vector<std::string>{"s01.ply", "s16.ply"}));

    for (const fs::path& taken : {*folder_ / "notes.csv", study_->file(), folder_->path()}) {
      out_ = taken;
      EXPECT_ERROR("never replaced", replace(ExportFormat::Measures));
      EXPECT_ERROR("never replaced", replace(ExportFormat::Bvh));
    }
    QCOMPARE(readFile(*folder_ / "notes.csv"), "mine");
    fs::create_directory_symlink(demo_.path() / "danaLab/00001", *folder_ / "link");
    out_ = *folder_ / "link/new/fits";
    EXPECT_ERROR("inside the dataset", replace(ExportFormat::Bvh));
    QVERIFY(!fs::exists(out_.parent_path()));
  }

  void anInterruptedExportLeavesNothing() {
    const auto stoppedMidway = [&] {
      std::stop_source source;
      const auto stop = [&](std::size_t done, std::size_t) { done > 0 && source.request_stop(); };
      return replace(ExportFormat::Ply, {stop, source.get_token()}).cancelled;
    };
    QVERIFY(stoppedMidway());
    QVERIFY(namesIn(out_.parent_path()).empty());

    // What a killed export leaves.
    writeFile(out_.parent_path() / ".out.partial-export/new/p009/s01.bvh", "half");
    run(ExportFormat::Bvh);
    QVERIFY(stoppedMidway());
    QCOMPARE(namesIn(out_.parent_path()), std::vector<std::string>{"out"});
    QCOMPARE(namesIn(out_), (std::vector<std::string>{"manifest.json", "p001"}));
    QCOMPARE(namesIn(out_ / "p001"), (std::vector<std::string>{"s01.bvh", "s16.bvh"}));
  }

  void aSecondExportToOnePlaceIsRefused() {
    QString refusal;
    const auto meanwhile = [&](std::size_t done, std::size_t) {
      if (done == 0) refusal = test::messageOf([&] { run(ExportFormat::Ply); });
    };
    QCOMPARE(run(ExportFormat::Bvh, {}, {meanwhile, {}}).exported, 2U);
    QVERIFY(refusal.contains("another export"));
  }

  void addsSimulatedPressureOnlyWhenAsked() {
    const ArrayNames keys = {"simulated_pressure_kpa", "simulated_pressure_projection"};
    QVERIFY(!readJson(run(ExportFormat::Slp3dFits).manifest)["simulated_pressure"].toBool());
    QVERIFY(readPickle(out_ / slpFitName(kSupine), keys).empty());
    ExportOptions options;
    options.simulatePressure = options.overwrite = true;
    QVERIFY_THROWS_EXCEPTION(Error, run(ExportFormat::Ply, options));
    QVERIFY(readJson(run(ExportFormat::Slp3dFits, options).manifest)["simulated_pressure"].toBool());

    const NamedArrays arrays = readPickle(out_ / slpFitName(kSupine), keys);
    const Image<double> pressureKpa = arrays.at(keys[0]).matrix<double>();
    QCOMPARE(arrays.at(keys[0]).shape(), Shape({192, 84}));
    const Eigen::Matrix3d cellFromPlane = arrays.at(keys[1]).matrix<double>().matrix();
    const double cellM2 = 1 / (cellFromPlane / cellFromPlane(2, 2)).topLeftCorner<2, 2>().determinant();
    const double massKg = 1000 * pressureKpa.sum() * std::abs(cellM2) / 9.81;
    QCOMPARE_LT(std::abs(massKg / *study_->dataset()->physique(kSupine.subject).massKg - 1), 0.05);
  }
};

QTEST_GUILESS_MAIN(ExportTest)
#include "export_test.moc"
