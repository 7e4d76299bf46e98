#include <QCoreApplication>
#include <QProcess>
#include <QTest>
#include <csignal>

#include "datasets/slp_fits.h"
#include "datasets/slp_layout.h"
#include "formats/files.h"
#include "formats/npz.h"
#include "jobs/export_job.h"
#include "jobs/fit_job.h"
#include "jobs/import_job.h"
#include "jobs/merge_job.h"
#include "jobs/review_session.h"
#include "support/demo_dataset.h"
#include "support/errors.h"
#include "support/stand_in_smpl.h"

using namespace repose;
using test::messageOf;
namespace fs = std::filesystem;

namespace {

constexpr const char* kDieWhileFitting = "--die-while-fitting";

PoseId poseOf(int subject, int number) { return {{"danaLab", subject}, number}; }

std::map<PoseId, std::optional<Result>> resultsOf(const Study& study) {
  std::map<PoseId, std::optional<Result>> results;
  for (const PoseSummary& summary : study.summaries()) results[summary.pose] = study.record(summary.pose).result;
  return results;
}

FitOptions with(const std::function<void(FitOptions&)>& change) {
  FitOptions options;
  change(options);
  return options;
}

}  // namespace

class FitAndMergeTest : public QObject {
  Q_OBJECT

  test::DemoDataset demo_{{.subjects = 2, .posesPerPosture = 1, .covers = {Cover::Uncovered}}};
  std::shared_ptr<Study> whole_;
  FitSummary wholeSummary_;
  std::optional<test::ScratchFolder> scratch_;

  [[nodiscard]] std::shared_ptr<Study> create(const char* name) const {
    return Study::openOrCreate(*scratch_ / name, openDataset(demo_.path()));
  }
  [[nodiscard]] std::shared_ptr<ReviewSession> reviewerOfCopy(const std::string& name, const fs::path& original) const {
    fs::copy_file(original, *scratch_ / name);
    auto session = std::make_shared<ReviewSession>(Study::open(*scratch_ / name, Access::Write));
    session->setReviewer(name);
    return session;
  }
  /// A user's download, with a woman only.
  [[nodiscard]] fs::path modelsFolder() const {
    writeNpz(*scratch_ / "models/SMPL_FEMALE.npz", test::standInSmpl(BuiltInBody::Male));
    return *scratch_ / "models";
  }

 private slots:
  void initTestCase() {
    whole_ = Study::openOrCreate(demo_.beside("whole.repose"), openDataset(demo_.path()));
    wholeSummary_ = runFit(*whole_, with([](auto& o) { o.threads = 1; }));
  }
  void init() { scratch_.emplace(); }

  void fitsEachPoseOnce() {
    QCOMPARE(wholeSummary_.fitted, 6U);
    QVERIFY(wholeSummary_.failed.empty() && wholeSummary_.meanMarkErrorMm < 60);
    const StudyBodies bodies(std::nullopt);
    for (const auto& [pose, result] : resultsOf(*whole_)) {
      QCOMPARE(result->model.sex, pose.subject.number == 1 ? Sex::Female : Sex::Male);
      const JointVectors joints = bodies.model(result->model)->posed(result->betas, result->pose).joints;
      QCOMPARE_LT((joints - demo_.trueBody(pose).joints).colwise().norm().mean(), 0.06);
    }
    const FitSummary again = runFit(*whole_, with([](auto& o) { o.physique.massKg = 99; }));
    QCOMPARE(again.skipped, 6U);
    QCOMPARE(again.warnings.size(), 2U);
    QCOMPARE(again.meanMarkErrorMm, wholeSummary_.meanMarkErrorMm);
    QCOMPARE(whole_->history(poseOf(1, 1)).size(), 1U);
    QVERIFY(!whole_->nextUndo());
  }

  void aKilledFitResumesToTheSameResultsOnMoreThreads() {
    const fs::path file = create("killed.repose")->file();
    QProcess child;
    child.start(QCoreApplication::applicationFilePath(), {kDieWhileFitting, file.c_str()});
    QVERIFY(child.waitForFinished(-1));
    QCOMPARE(child.exitStatus(), QProcess::CrashExit);
    const auto study = Study::open(file, Access::Write);
    QVERIFY(runFit(*study, with([](auto& o) { o.threads = 4; })).skipped > 0);
    QVERIFY(resultsOf(*study) == resultsOf(*whole_));
  }

  void aCancelledFitIsNoFinishedShard() {
    const auto study = create("a.repose");
    std::stop_source source;
    source.request_stop();
    QVERIFY(runFit(*study, with([](auto& o) { o.shard = {1, 2}; }), {{}, source.get_token()}).cancelled);
    QVERIFY(study->summaries().empty() && study->subjects().empty() && finishedShards(*study).empty());
  }

  void aBadSampleFailsAloneAndIsTriedAgain() {
    fs::copy(demo_.path(), *scratch_ / "data", fs::copy_options::recursive);
    const fs::path frame = *scratch_ / "data/danaLab/00001" / slp::frameFile(slp::Stream::Depth, Cover::Uncovered, 16);
    const std::string good = readFile(frame);
    writeFile(frame, good.substr(0, 300));
    const auto study = Study::openOrCreate(*scratch_ / "a.repose", openDataset(*scratch_ / "data"));
    const FitOptions options = with([](auto& o) { o.subjects = {1}; });
    const FitSummary summary = runFit(*study, options);
    QCOMPARE(summary.fitted, 2U);
    QCOMPARE(summary.failed.at(0).failure.cause, FailureCause::NoDepth);
    QVERIFY(study->record(poseOf(1, 16)).failure->detail.contains(frame.filename().string()));

    writeFile(frame, good);
    QCOMPARE(runFit(*study, options).fitted, 1U);
    QVERIFY(!study->record(poseOf(1, 16)).failure);
  }

  void aReviewerAtWorkWinsOverTheFit() {
    const auto study = create("a.repose");
    ReviewSession session(study);
    std::optional<Result> edited;
    bool interfered = false;
    const auto interfere = [&](std::size_t, std::size_t) {
      if (std::exchange(interfered, true)) return;
      session.apply(poseOf(1, 31), edit::Restart{Posture::Prone, {}});
      session.setNote(std::array{poseOf(1, 16)}, "keep me");
      edited = study->record(poseOf(1, 31)).result;
    };
    QCOMPARE(runFit(*study, with([](auto& o) { o.subjects = {1}; }), {interfere, {}}).fitted, 2U);
    QVERIFY(study->record(poseOf(1, 31)).result == edited);
    QCOMPARE(study->record(poseOf(1, 16)).review.note, "keep me");
  }

  void modelsAreRememberedAndNeverMixed() {
    const FitOptions options = with([&](auto& o) { o.models = modelsFolder(); });
    QVERIFY(messageOf([&] { runFit(*whole_, options); }).contains("cannot be mixed"));
    QVERIFY(!whole_->modelsFolder());

    const auto study = create("a.repose");
    const FitSummary summary = runFit(*study, options);
    QCOMPARE(summary.fitted, 3U);
    QCOMPARE(summary.failed.size(), 3U);
    QCOMPARE(summary.failed[0].failure.cause, FailureCause::NoModel);
    QVERIFY(
        messageOf([&] { runMerge({{whole_->file(), study->file()}, *scratch_ / "out"}); }).contains("cannot be mixed"));

    fs::rename(*scratch_ / "models", *scratch_ / "moved");
    writeNpz(*scratch_ / "models/SMPL_FEMALE.npz", test::standInSmpl(BuiltInBody::Female));
    ReviewSession session(study);
    QVERIFY(messageOf([&] { session.apply(poseOf(1, 1), edit::Refit{}); }).contains("nothing on another model"));
    QVERIFY(messageOf([&] { runFit(*study, {}); }).contains("cannot be mixed"));
    session.setModelsFolder(*scratch_ / "moved");
    QCOMPARE(messageOf([&] { session.apply(poseOf(1, 1), edit::Refit{}); }), "");
  }

  void wrongOptionsAreRefused() {
    QVERIFY(parseShard("2/3") == (Shard{2, 3}));
    for (const char* text : {"", "3", "0/2", "3/2", "1/2x", "-1/-1", "/", "1/99999999999"}) {
      QVERIFY(messageOf([&] { std::ignore = parseShard(text); }).contains("not a shard"));
    }
    QVERIFY(messageOf([&] { runFit(*whole_, with([](auto& o) { o.subjects = {7}; })); }).contains("subject 7"));
    QVERIFY(messageOf([&] { runFit(*whole_, with([](auto& o) { o.cover = Cover::Sheet; })); }).contains("no samples"));
    QVERIFY(messageOf([&] { runFit(*whole_, with([](auto& o) { o.physique.heightM = 170; })); }).contains("cm"));
  }

  void importsFitsOnTheirOwnModelOnly() {
    ExportOptions out;
    out.out = *scratch_ / "fits";
    out.acceptedOnly = false;
    runExport(*whole_, out);
    writeFile(out.out / slpFitName(poseOf(2, 16)), "broken");
    ImportOptions options;
    options.fits = out.out;
    options.models = modelsFolder();
    const auto study = create("a.repose");
    QVERIFY(messageOf([&] { runImport(*study, options); }).contains("does not belong"));

    options.models.reset();
    const ImportSummary summary = runImport(*study, options);
    QCOMPARE(summary.imported, 5U);
    QVERIFY(summary.problems.at(0).contains("s16.pkl"));
    const Result result = *study->record(poseOf(1, 31)).result;
    QCOMPARE(result.origin, Origin::Import);
    QVERIFY(result.pose.translation.isApprox(whole_->record(poseOf(1, 31)).result->pose.translation, 1e-5));
    QCOMPARE_LT(*result.assessment.depthErrorMm, 30);
    QCOMPARE(runImport(*study, options).skipped, 5U);
    QCOMPARE(runFit(*study, {}).fitted, 1U);
  }

  void tellsOfPosesRecordedOnlyUnderOtherCovers() {
    const test::DemoDataset demo;
    const fs::path depth = demo.path() / "danaLab/00001/depthRaw";
    fs::create_directory(depth / "cover1");
    fs::copy_file(depth / "uncover/000001.npy", depth / "cover1/000002.npy");
    const FitSummary summary = runFit(*Study::openOrCreate(demo.beside("a.repose"), openDataset(demo.path())), {});
    QCOMPARE(summary.fitted, 3U);
    QVERIFY(summary.warnings.at(0).contains("no uncover recording: 1, from danaLab subject 1, pose 2"));
  }

  void shardsMergeIntoTheWhole() {
    std::vector<fs::path> files;
    for (const int index : {1, 2}) {
      const auto study = create(index == 1 ? "1.repose" : "2.repose");
      QCOMPARE(runFit(*study, with([&](auto& o) { o.shard = {index, 3}; })).fitted, 3U);
      files.push_back(study->file());
    }
    const MergeOptions options{files, *scratch_ / "below/all.repose"};
    const MergeSummary summary = runMerge(options);
    QVERIFY(summary.conflicts.empty() && summary.subjectConflicts.empty());
    QVERIFY(summary.missingShards == (std::vector<Shard>{{3, 3}}));
    const auto merged = Study::open(options.out, Access::Read);
    QVERIFY(resultsOf(*merged) == resultsOf(*whole_));
    QVERIFY(merged->subjects() == whole_->subjects());
    QCOMPARE(merged->dataset()->samples().size(), 6U);
    QVERIFY(messageOf([&] { runMerge(options); }).contains("exists already"));
    QCOMPARE(listFolder(*scratch_ / "below").size(), 1U);
  }

  void reviewersMergeWithTheirConflictsListed() {
    const auto ann = reviewerOfCopy("ann", whole_->file());
    const auto bob = reviewerOfCopy("bob", whole_->file());
    const PoseId onlyAnn = poseOf(1, 1);
    const PoseId agreed = poseOf(1, 16);
    const PoseId disputed = poseOf(1, 31);
    const PoseId edited = poseOf(2, 1);
    const PoseId noted = poseOf(2, 16);
    ann->setVerdict(std::array{onlyAnn, agreed, disputed, edited}, Verdict::Accepted);
    ann->setNote(std::array{noted}, "pillow");
    bob->setVerdict(std::array{agreed, noted}, Verdict::Accepted);
    bob->setVerdict(std::array{disputed}, Verdict::Rejected);
    bob->apply(edited, edit::SetJointAngles{joint::LeftKnee, {1, 0, 0}});

    const MergeSummary summary = runMerge({{ann->study().file(), bob->study().file()}, *scratch_ / "both"});
    QCOMPARE(summary.conflicts.size(), 2U);
    QVERIFY(summary.conflicts[0].pose == disputed && summary.conflicts[1].pose == edited);
    QVERIFY(summary.conflicts[0].description.contains("rejected (bob)"));
    const auto merged = Study::open(*scratch_ / "both", Access::Read);
    for (const PoseId& pose : {onlyAnn, agreed, noted}) QCOMPARE(merged->summary(pose).verdict, Verdict::Accepted);
    QCOMPARE(merged->summary(noted).note, "pillow");
    QCOMPARE(merged->summary(disputed).verdict, Verdict::Flagged);
    QCOMPARE(merged->history(edited).size(), 4U);
    QVERIFY(std::ranges::contains(merged->history(edited), bob->study().record(edited), &Version::record));

    // Work that goes on after a merge, an undo included, joins it with no new conflict.
    ann->setVerdict(std::array{onlyAnn}, Verdict::Flagged);
    const auto cy = reviewerOfCopy("cy", ann->study().file());
    cy->undo();
    QVERIFY(
        runMerge({{merged->file(), ann->study().file(), cy->study().file()}, *scratch_ / "later"}).conflicts.empty());
    QCOMPARE(Study::open(*scratch_ / "later", Access::Read)->summary(onlyAnn).verdict, Verdict::Accepted);
  }

  void oneSubjectsFolderNeverNarrowsAStudy() {
    const auto fitFolder = [&](const char* study, const char* subject) {
      return runFit(*Study::openOrCreate(*scratch_ / study, openDataset(demo_.path() / "danaLab" / subject)), {})
          .fitted;
    };
    const auto samplesOf = [&](const char* study) {
      return Study::open(*scratch_ / study, Access::Read)->dataset()->samples().size();
    };
    create("whole").reset();
    QCOMPARE(fitFolder("whole", "00001"), 3U);
    QCOMPARE(samplesOf("whole"), 6U);
    Study::open(*scratch_ / "whole", Access::Write)->relinkDataset(demo_.path() / "danaLab/00002");
    QCOMPARE(samplesOf("whole"), 6U);

    QCOMPARE(fitFolder("first", "00001") + fitFolder("second", "00002"), 6U);
    QCOMPARE(samplesOf("first"), 3U);
    runMerge({{*scratch_ / "first", *scratch_ / "second"}, *scratch_ / "merged"});
    QCOMPARE(samplesOf("merged"), 6U);
    QCOMPARE(fitFolder("first", "00002"), 3U);
    QCOMPARE(samplesOf("first"), 6U);
  }

  void studiesOfOtherRecordingsDoNotMerge() {
    const test::DemoDataset other({.subjects = 2, .posesPerPosture = 1, .covers = {Cover::Uncovered}, .seed = 5});
    const auto study = Study::openOrCreate(*scratch_ / "a.repose", openDataset(other.path()));
    QVERIFY(messageOf([&] {
              runMerge({{whole_->file(), study->file()}, *scratch_ / "out"});
            }).contains("other recordings"));
  }
};

int main(int argc, char** argv) {
  if (argc == 3 && std::string_view(argv[1]) == kDieWhileFitting) {
    runFit(*Study::open(argv[2], Access::Write), with([](auto& o) { o.onCommitted = [](auto&) { raise(SIGKILL); }; }));
    return 0;
  }
  const QCoreApplication application(argc, argv);
  FitAndMergeTest test;
  return QTest::qExec(&test, argc, argv);
}

#include "fit_and_merge_test.moc"
