#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include "datasets/mat_grids.h"
#include "datasets/slp_fits.h"
#include "datasets/slp_layout.h"
#include "formats/files.h"
#include "formats/npy.h"
#include "formats/npz.h"
#include "formats/pickle.h"
#include "jobs/export_job.h"
#include "jobs/fit_job.h"
#include "jobs/infer_job.h"
#include "jobs/info_job.h"
#include "jobs/merge_job.h"
#include "jobs/review_session.h"
#include "jobs/study_examples.h"
#include "support/body_pressure_files.h"
#include "support/demo_dataset.h"
#include "support/expect_error.h"
#include "support/known_results.h"
#include "support/stand_in_smpl.h"

using namespace repose;
namespace fs = std::filesystem;

namespace {

constexpr Track kUnderBlanket = inferencesUnder(Cover::Blanket);
/// A body that is found at all lies well within this of the truth. The benchmarks measure how well.
constexpr double kFoundM = 0.12;

PoseId poseOf(int number, int subject = 1) { return {{"danaLab", subject}, number}; }

template <typename Options = InferOptions>
Options with(const std::function<void(std::type_identity_t<Options>&)>& change) {
  Options options;
  change(options);
  return options;
}

/// The first person's samples under the blanket, as the network alone sees them.
InferOptions quick(Inputs inputs) {
  return with([&](auto& o) {
    o.subjects = {1};
    o.cover = Cover::Blanket;
    o.inputs = inputs;
    o.refine = false;
  });
}

double massOnKg(const MatFrame& mat) { return 1000 * mat.values.sum() * cellAreaM2(mat) / 9.81; }

}  // namespace

class InferTest : public QObject {
  Q_OBJECT

  test::DemoDataset demo_{{.subjects = 2,
                           .posesPerPosture = 1,
                           .covers = {Cover::Uncovered, Cover::Blanket},
                           .modalities = kFittedModalities}};
  InferSummary wholeSummary_;
  std::vector<SampleId> committed_;
  std::optional<test::ScratchFolder> scratch_;

  [[nodiscard]] std::shared_ptr<Study> create(const char* name, const fs::path& dataset = {}) const {
    return Study::openOrCreate(*scratch_ / name, openDataset(dataset.empty() ? demo_.path() : dataset));
  }
  /// With every sample inferred.
  [[nodiscard]] std::shared_ptr<Study> copyOfWhole(const char* name = "copy.repose") const {
    fs::copy_file(demo_.beside("whole.repose"), *scratch_ / name);
    return Study::open(*scratch_ / name, Access::Write);
  }
  [[nodiscard]] fs::path copyOfDataset() const {
    fs::copy(demo_.path(), *scratch_ / "data", fs::copy_options::recursive);
    return *scratch_ / "data";
  }
  [[nodiscard]] fs::path frameInCopy(slp::Stream stream, int pose) const {
    return *scratch_ / "data/danaLab/00001" / slp::frameFile(stream, Cover::Blanket, pose);
  }
  /// Leaves the mattress, with nothing on it.
  void emptyBedInCopy(int pose) const {
    const Sample sample = openDataset(demo_.path())->load({poseOf(pose), Cover::Blanket}, kFittedModalities);
    const Image<float> flatMm = 1000 * (sample.depth->zM > 0).select(sample.depth->zM.max(sample.nominalBedZ), 0);
    writeNpy(frameInCopy(slp::Stream::Depth, pose), Array::ofMatrix(flatMm.cast<std::uint16_t>()));
    writeNpy(frameInCopy(slp::Stream::Mat, pose), Array::ofMatrix(0 * sample.mat->values));
  }
  [[nodiscard]] double errorM(const Study& study, const PoseId& pose) const {
    const Result result = study.record(pose).result.value();
    const auto model = StudyBodies(std::nullopt).model(result.model);
    return (model->posed(result.betas, result.pose).joints - demo_.trueBody(pose).joints).colwise().norm().mean();
  }

 private slots:
  void initTestCase() {
    const auto record = [&](const std::vector<SampleId>& ids) { committed_.append_range(ids); };
    wholeSummary_ = runInfer(*Study::openOrCreate(demo_.beside("whole.repose"), openDataset(demo_.path())),
                             with([&](auto& o) { o.onCommitted = record; }));
  }
  void init() { scratch_.emplace(); }

  void infersEachSampleOnce() {
    const auto study = copyOfWhole();
    QCOMPARE(wholeSummary_.inferred, 12U);
    std::ranges::sort(committed_);
    QVERIFY(committed_ == study->dataset()->samples());
    QVERIFY(study->summaries().empty() && study->subjects().empty() && !study->nextUndo());
    for (const SampleId& id : committed_) {
      const auto track = study->on(inferencesUnder(id.cover));
      const Result result = track->record(id.pose).result.value();
      QCOMPARE(result.origin, Origin::Inference);
      QCOMPARE(result.inferred->recipe.inputs, Inputs::DepthAndMat);
      QCOMPARE_LT(errorM(*track, id.pose), kFoundM);
      QCOMPARE_LT(std::abs(massOnKg(unpack(result.inferred->pressure)) / result.inferred->size.massKg - 1), 0.35);
      QCOMPARE_LT(result.inferred->pressure.cells.size(), 4000U);
    }
    const InferSummary again = runInfer(*study, {});
    QVERIFY(again.upToDate == 12 && again.inferred == 0 && again.madeOtherwise == 0 && !again.cancelled);
  }

  void aStoppedJobResumes() {
    const auto study = create("a.repose");
    std::stop_source source;
    source.request_stop();
    QVERIFY(runInfer(*study, with([](auto& o) { o.shard = {1, 2}; }), {{}, source.get_token()}).cancelled);
    QVERIFY(study->tracks().empty() && finishedShards(*study->on(kUnderBlanket)).empty());
    QCOMPARE(runInfer(*study, with([](auto& o) { o.samples = {{poseOf(16), Cover::Blanket}}; })).inferred, 1U);
    const InferSummary rest = runInfer(*study, with([](auto& o) {
      o.subjects = {1};
      o.cover = Cover::Blanket;
      o.threads = 1;
    }));
    QVERIFY(rest.inferred == 2 && rest.upToDate == 1);
    QVERIFY(study->on(kUnderBlanket)->record(poseOf(1)) == copyOfWhole()->on(kUnderBlanket)->record(poseOf(1)));
  }

  void otherOptionsReplaceAllButAReviewersWork() {
    ReviewSession session(copyOfWhole()->on(kUnderBlanket));
    Study& study = session.study();
    session.setVerdict(std::array{poseOf(1)}, Verdict::Accepted);
    session.apply(poseOf(16), edit::SetJointAngles{joint::LeftKnee, {0.9, 0, 0}});
    const std::array reviewed = {study.record(poseOf(1)), study.record(poseOf(16))};
    const InferSummary summary = runInfer(study, quick(Inputs::Depth));
    QVERIFY(summary.inferred == 1 && summary.replaced == 1 && summary.kept.size() == 2);
    QCOMPARE(summary.madeOtherwise, 9U);
    QVERIFY(reviewed == (std::array{study.record(poseOf(1)), study.record(poseOf(16))}));
    const auto history = study.history(poseOf(31));
    QCOMPARE(history.size(), 2U);
    QVERIFY(!history[1].record.result->inferred->recipe.refined);

    InferOptions heavier = quick(Inputs::Depth);
    heavier.physique.massKg = 90;
    QCOMPARE(runInfer(study, heavier).replaced, 1U);
    QCOMPARE(study.record(poseOf(31)).result->inferred->size.massKg, 90);
    session.apply(poseOf(31), edit::Restore{history[0].id});
    QCOMPARE(runInfer(study, heavier).kept.size(), 3U);
  }

  void aReviewerAtWorkWinsOverTheJob() {
    ReviewSession session(copyOfWhole()->on(kUnderBlanket));
    const auto before = session.study().record(poseOf(31)).result;
    const auto accept = [&](std::size_t, std::size_t) {
      session.setVerdict(std::array{poseOf(31)}, Verdict::Accepted);
    };
    QCOMPARE(runInfer(session.study(), quick(Inputs::Mat), {accept, {}}).replaced, 2U);
    QVERIFY(session.study().record(poseOf(31)).result == before);
  }

  void anEmptyBedGetsNoBodyAndABadSampleFailsAlone() {
    const auto study = create("a.repose", copyOfDataset())->on(kUnderBlanket);
    QCOMPARE(runInfer(*study, quick(Inputs::Depth)).inferred, 3U);
    emptyBedInCopy(1);
    writeFile(frameInCopy(slp::Stream::Mat, 16), "damaged");
    const InferSummary summary = runInfer(*study, quick(Inputs::DepthAndMat));
    QVERIFY(summary.emptyBeds == (std::vector<SampleId>{{poseOf(1), Cover::Blanket}}));
    QVERIFY(!study->record(poseOf(1)).result);
    QCOMPARE(summary.failed.at(0).failure.cause, FailureCause::NoMat);
    QVERIFY(summary.failed[0].failure.detail.contains(frameInCopy(slp::Stream::Mat, 16).string()));
    QVERIFY(summary.inferred == 1 && summary.madeOtherwise == 1 && study->record(poseOf(16)).result);

    const FitSummary fits = runFit(*study, with<FitOptions>([](auto& o) {
      o.subjects = {1};
      o.cover = Cover::Blanket;
    }));
    QCOMPARE(fits.fitted, 2U);
    QCOMPARE(fits.failed.at(0).failure.cause, FailureCause::EmptyBed);

    // A reviewer who knows better can still give it a body.
    ReviewSession(study).apply(poseOf(1), edit::Restart{Posture::Supine, {}});
    QVERIFY(study->record(poseOf(1)).result.value().inferred.value().recipe.network.empty());
  }

  void aLostFileDoesNotCostAnInference() {
    const auto study = create("a.repose", copyOfDataset());
    InferOptions options = quick(Inputs::DepthAndMat);
    options.inputs.reset();
    runInfer(*study, options);
    const PoseRecord before = study->on(kUnderBlanket)->record(poseOf(1));
    fs::resize_file(frameInCopy(slp::Stream::Depth, 1), 100);
    options.physique.heightM = 1.8;
    const InferSummary summary = runInfer(*study, options);
    QVERIFY(summary.inferred == 2 && summary.failed.size() == 1);
    QVERIFY(study->on(kUnderBlanket)->record(poseOf(1)) == before);
  }

  void swapsTheLegsOfABodyWithNoMarks() {
    const auto track = copyOfWhole()->on(kUnderBlanket);
    const auto ankles = [&] {
      const Result result = track->record(poseOf(16)).result.value();
      const JointVectors joints =
          StudyBodies(std::nullopt).model(result.model)->posed(result.betas, result.pose).joints;
      return std::pair<Eigen::Vector2d, Eigen::Vector2d>(joints.col(joint::LeftAnkle).head<2>(),
                                                         joints.col(joint::RightAnkle).head<2>());
    };
    const auto [left, right] = ankles();
    ReviewSession(track).apply(poseOf(16), edit::SwapSides{edit::Sides::Legs});
    QCOMPARE(track->record(poseOf(16)).corrections.pins.size(), 2U);
    QCOMPARE_LT((ankles().first - right).norm(), 0.02);
    QCOMPARE_LT((ankles().second - left).norm(), 0.02);
  }

  void refusesWhatItCannotDo() {
    const auto study = create("a.repose");
    writeFile(*scratch_ / "broken.pt", "no weights");
    EXPECT_ERROR("broken.pt", runInfer(*study, with([&](auto& o) { o.weights = *scratch_ / "broken.pt"; })));
    EXPECT_ERROR("under this cover", runInfer(*study, with([](auto& o) { o.cover = Cover::Sheet; })));
    EXPECT_ERROR("pose 2", runInfer(*study, with([](auto& o) { o.samples = {{poseOf(2), Cover::Blanket}}; })));
    QVERIFY(study->tracks().empty());
  }

  void everyEditWorksAndThePressureFollows() {
    ReviewSession session(copyOfWhole()->on(kUnderBlanket));
    const Study& study = session.study();
    const PoseId pose = poseOf(1);
    const PoseRecord first = study.record(pose);
    const Eigen::Vector3d knee = demo_.trueBody(pose).joints.col(joint::LeftKnee) + Eigen::Vector3d(0.1, 0, 0);
    Pose bent = first.result->pose;
    bent.rotations(0, joint::RightKnee) += 0.3;
    const std::vector<Edit> edits = {edit::PinJoint{{joint::LeftKnee, knee, {0, 0, 0}}, {}},
                                     edit::SwapSides{edit::Sides::Legs},
                                     edit::Unpin{},
                                     edit::SetKeypoint{mark::LeftKnee, Keypoint{knee.head<2>() / knee.z()}},
                                     edit::ResetKeypoints{},
                                     edit::EraseDepth{{{{200, 250}, 20}}},
                                     edit::RestoreDepth{},
                                     edit::Restart{poseOf(16), Limb::LeftArm},
                                     edit::Restart{Posture::Supine, {}},
                                     edit::ChooseAlternative{bent},
                                     edit::SetWeights{PerTerm::filled(2)},
                                     edit::SetShape{first.result->betas.array() + 0.3},
                                     edit::SetPhysique{{{}, {}, 90}}};
    for (const Edit& edit : edits) {
      const Result before = *study.record(pose).result;
      QCOMPARE(session.apply(pose, edit).changed.poses.size(), 1U);
      const Result after = *study.record(pose).result;
      QCOMPARE(after.origin, Origin::HandEdit);
      InferenceRecipe recipe = first.result->inferred->recipe;
      if (std::holds_alternative<edit::SetPhysique>(edit)) recipe.known.massKg = 90;
      QVERIFY(after.inferred->recipe == recipe);
      QCOMPARE(after.inferred->pressure == before.inferred->pressure, sameBody(before, after));
    }
    const Inferred last = *study.record(pose).result->inferred;
    QCOMPARE(last.pressure.source, PressureSource::Simulated);
    QCOMPARE(last.size.massKg, 90);
    QCOMPARE_LT(std::abs(massOnKg(unpack(last.pressure)) - 90), 12);
    QVERIFY(!study.subject(pose.subject).shape);

    while (study.nextUndo()) QVERIFY(session.on(kFits)->undo().changed.track == kUnderBlanket);
    QVERIFY(study.record(pose) == first);
  }

  void theNetworkOffersAnAlternativeToAWrongFit() {
    ReviewSession session(create("a.repose"));
    test::addTrueResults(session.study(), demo_.subjects()[0], {Verdict::Unreviewed});
    Pose wrong = demo_.subjects()[0].poses.at(1);
    wrong.translation.x() += 0.3;
    session.apply(poseOf(1), edit::ChooseAlternative{wrong});
    const Result offered = session.alternatives(poseOf(1), std::nullopt, 2).back();
    QCOMPARE(offered.origin, Origin::Inference);
    session.apply(poseOf(1), edit::ChooseAlternative{offered.pose});
    QCOMPARE_LT(errorM(session.study(), poseOf(1)), kFoundM);
  }

  void unmarkedRecordingsAreFitted() {
    const fs::path data = copyOfDataset();
    for (const auto camera : {slp::Camera::Colour, slp::Camera::Infrared}) {
      fs::remove(data / "danaLab/00001" / slp::marksFile(camera));
    }
    const auto study = create("a.repose", data);
    const FitSummary summary = runFit(*study, with<FitOptions>([](auto& o) { o.subjects = {1}; }));
    QVERIFY(summary.fitted == 3 && !summary.meanMarkErrorMm);
    for (const PoseSummary& fit : study->summaries()) QCOMPARE_LT(errorM(*study, fit.pose), kFoundM);
  }

  void anExportAsksWhichResultsAndHoldsThePressure() {
    const auto study = copyOfWhole();
    ExportOptions options;
    options.out = *scratch_ / "out";
    options.acceptedOnly = false;
    EXPECT_ERROR("--cover uncover|cover2", runExport(*study, options));
    options.cover = Cover::Sheet;
    EXPECT_ERROR("no inferences under cover1", runExport(*study, options));
    options.cover = Cover::Blanket;
    QCOMPARE(runExport(*study, options).exported, 6U);

    const Inferred inferred = *study->on(kUnderBlanket)->record(poseOf(16)).result->inferred;
    const auto pressure = readPickle(options.out / slpFitName(poseOf(16)), {"pressure_kpa"}).at("pressure_kpa");
    QVERIFY(pressure.shape() == (Shape{192, 84}));
    const Projection grid = study->dataset()->load({poseOf(16), Cover::Blanket}, kFittedModalities).mat->projection;
    QVERIFY(pressure.matrix<float>().isApprox(resampled(unpack(inferred.pressure), grid, 192, 84).values));
    const auto manifest = QJsonDocument::fromJson(readFile(options.out / "manifest.json").c_str());
    QCOMPARE(manifest["source"].toString(), "inference");
    QCOMPARE(manifest["exported"][0]["inference"]["inputs"].toString(), "depth+mat");
    QCOMPARE(manifest["exported"][0]["inference"]["network"].toString().toStdString(), inferred.recipe.network);

    test::addTrueResults(*study, demo_.subjects()[0], {Verdict::Accepted});
    options.overwrite = true;
    EXPECT_ERROR("--source fit", runExport(*study, options));
    for (const auto& [format, file] :
         {std::pair(ExportFormat::Ply, "p001/s01.ply"), {ExportFormat::Vtp, "p001/s01.vtp"}}) {
      for (const Source source : {Source::Fit, Source::Inference}) {
        options.format = format;
        options.source = source;
        QCOMPARE(runExport(*study, options).exported, source == Source::Fit ? 3U : 6U);
        QCOMPARE(readFile(options.out / file).contains("pressure_kpa"), source == Source::Inference);
      }
    }
  }

  void shardsMergeAndAreCounted() {
    for (const int index : {1, 2}) {
      InferOptions options = quick(Inputs::Depth);
      options.subjects = {};
      options.shard = {index, 2};
      QCOMPARE(runInfer(*create(index == 1 ? "1.repose" : "2.repose"), options).inferred, 3U);
    }
    QCOMPARE(runMerge({{*scratch_ / "1.repose"}, *scratch_ / "half.repose"}).missingShards.size(), 1U);
    const MergeSummary summary = runMerge({{*scratch_ / "1.repose", *scratch_ / "2.repose"}, *scratch_ / "all.repose"});
    QVERIFY(summary.inferences == 6 && summary.poses == 0 && summary.missingShards.empty());
    const auto info = QJsonDocument::fromJson(describePath(*scratch_ / "all.repose", InfoStyle::Json).c_str());
    QCOMPARE(info["inferences"][0]["cover"].toString(), "cover2");
    QCOMPARE(info["inferences"][0]["inferred"].toInt(), 6);
    QVERIFY(info["inferred_by"][0].toString().endsWith("from depth, not refined: 6"));
  }

  void verdictsOnAnInferenceCanConflict() {
    ReviewSession(copyOfWhole("a.repose")->on(kUnderBlanket)).setVerdict(std::array{poseOf(1)}, Verdict::Accepted);
    ReviewSession(copyOfWhole("b.repose")->on(kUnderBlanket)).setVerdict(std::array{poseOf(1)}, Verdict::Rejected);
    const MergeSummary summary = runMerge({{*scratch_ / "a.repose", *scratch_ / "b.repose"}, *scratch_ / "c.repose"});
    QVERIFY(summary.conflicts.size() == 1 && summary.conflicts[0].track == kUnderBlanket);
    const auto merged = Study::open(*scratch_ / "c.repose", Access::Read);
    QCOMPARE(merged->on(kUnderBlanket)->summary(poseOf(1)).verdict, Verdict::Flagged);
    QCOMPARE(merged->on(inferencesUnder(Cover::Uncovered))->summary(poseOf(1)).verdict, Verdict::Unreviewed);
  }

  void acceptedResultsAreExamples() {
    const auto study = copyOfWhole();
    const DemoSubject& subject = demo_.subjects()[0];
    test::addTrueResults(*study, subject, {Verdict::Rejected, Verdict::Accepted});
    ReviewSession(study->on(kUnderBlanket)).setVerdict(std::array{poseOf(1, 2)}, Verdict::Accepted);
    const auto readers = acceptedExamples(study);
    QCOMPARE(readers.size(), 2U);
    QVERIFY(readers[1]().at(0).pose == study->on(kUnderBlanket)->record(poseOf(1, 2)).result->pose);
    const std::vector<Example> examples = readers[0]();
    QCOMPARE(examples.size(), 2U);
    QVERIFY(examples[0].pose == subject.poses.at(16) && !examples[0].pressure);
    QVERIFY(examples[0].samples.size() == 2 && examples[0].samples[1].depth && examples[0].samples[1].mat);
    QCOMPARE(examples[0].massKg, study->dataset()->physique(subject.id).massKg);
  }

  void storedBodiesAreExamples() {
    test::writePair(*scratch_ / "data_BP", "train_slp_lay_f_1to40_2");
    const auto data = findBodyPressureData(*scratch_ / "data_BP");
    EXPECT_ERROR("SMPL", storedExamples(data, std::nullopt));
    writeNpz(*scratch_ / "models/SMPL_FEMALE.npz", test::standInSmpl(BuiltInBody::Female));
    const auto readers = storedExamples(data, *scratch_ / "models");
    QCOMPARE(readers.size(), 2U);
    const Example example = readers[0]().at(0);
    const JointVectors joints = example.model->posed(example.betas, example.pose).joints;
    QVERIFY(joints.isApprox(data->storedBody(example.samples.at(1).id.pose).joints, 1e-4));
    QCOMPARE(example.heightM, 1.65);
    EXPECT_ERROR("finite", readers[1]());
  }
};

QTEST_GUILESS_MAIN(InferTest)
#include "infer_test.moc"
