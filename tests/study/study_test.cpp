#include "study/study.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <QTest>
#include <csignal>
#include <random>
#include <thread>

#include "formats/files.h"
#include "study/database.h"
#include "study/encoding.h"
#include "support/demo_dataset.h"
#include "support/errors.h"
#include "support/program.h"

using namespace repose;
using test::messageOf;
namespace fs = std::filesystem;

namespace {

PoseId poseNumber(int number) { return {{"danaLab", 1}, number}; }

/// Every member differs from its default and from those of other seeds.
PoseRecord fullRecord(int seed) {
  std::mt19937 random(seed);
  const auto number = [&] { return std::uniform_real_distribution<double>(-1, 1)(random); };
  const auto terms = [&] {
    PerTerm values;
    std::ranges::generate(values.values, number);
    return values;
  };
  PoseRecord record;
  record.result = {{"f00d", "SMPL male", ModelFamily::Smpl, Sex::Male},
                   Origin::HandEdit,
                   Cover::Sheet,
                   Betas::NullaryExpr(10, number),
                   {JointVectors::NullaryExpr(number), Eigen::Vector3d::NullaryExpr(number)},
                   {number(), Limb::LeftLeg, number(), number(), terms()}};
  record.result->assessment.limbConfidence = {number(), 1, 0, 1, 0, 1};
  record.result->inferred = {
      {Inputs::Mat, false, "BPWnet", "beef", {Sex::Male, 1.8, {}}},
      Eigen::VectorXd::NullaryExpr(4, number),
      {number(), number()},
      {2, 3, Eigen::Matrix3d::NullaryExpr(number), number(), PressureSource::Simulated, {0, 255}}};
  record.corrections.keypoints.emplace()[3] = {{number(), number()}, true};
  record.corrections.pins = {{7, {number(), 2, 3}, {0, 0, 1}}};
  record.corrections.erased = {{{number(), 5}, 6}};
  record.corrections.weights = terms();
  record.review = {Verdict::Flagged, "'); DROP TABLE versions; -- \xE5\xBA\x8A\n" + std::to_string(seed), "O'Neil",
                   Time(std::chrono::milliseconds(1'700'000'000'000 + seed))};
  return record;
}

void put(Study& study, const std::map<PoseId, PoseRecord>& records, Action action = Action::Pin) {
  study.commit(action, "Ann", [&] { return Changes{.poses = records, .subjects = {}}; });
}

std::map<PoseId, PoseRecord> contentsOf(const Study& study) {
  std::map<PoseId, PoseRecord> records;
  for (const PoseSummary& summary : study.summaries()) {
    if (auto record = study.record(summary.pose); record != PoseRecord{}) records[summary.pose] = std::move(record);
  }
  return records;
}

/// Runs `work` in a process of its own, which exits with 0 only if it returns true.
pid_t startChild(const std::function<bool()>& work) {
  const pid_t child = fork();
  if (child != 0) return child;
  try {
    _exit(work() ? 0 : 1);
  } catch (...) {
    _exit(2);
  }
}

bool succeeds(pid_t child) {
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace

class StudyTest : public QObject {
  Q_OBJECT

  test::DemoDataset demo_;
  std::optional<test::ScratchFolder> scratch_;

  [[nodiscard]] fs::path file() const { return *scratch_ / "a.repose"; }
  [[nodiscard]] std::shared_ptr<Study> create() const { return Study::openOrCreate(file(), openDataset(demo_.path())); }
  void copyDemoTo(const fs::path& folder) const {
    fs::create_directories(folder);
    fs::copy(demo_.path(), folder, fs::copy_options::recursive);
  }

 private slots:
  void init() { scratch_.emplace(); }

  void keepsEveryBitInOneFile() {
    PoseRecord failed;
    failed.failure = {FailureCause::EmptyDepth, "caf\xE9.npy: not UTF-8"};
    const std::map<PoseId, PoseRecord> records{{poseNumber(1), fullRecord(1)}, {{{"simLab", 1}, 1}, failed}};
    const SubjectRecord person{{Sex::Male, 1.8, 77.5},
                               SubjectShape{fullRecord(1).result->model, {Betas::Constant(10, 0.1), Betas::Ones(3)}},
                               true};
    create()->commit(Action::Shape, "Ann", [&] { return Changes{records, {{poseNumber(1).subject, person}}}; });

    QCOMPARE(std::ranges::distance(fs::directory_iterator(scratch_->path())), 1);
    QVERIFY(Study::isStudy(file()));
    const auto study = Study::open(file(), Access::Read);
    QVERIFY(contentsOf(*study) == records);
    QVERIFY(study->subject(poseNumber(1).subject) == person);
    QCOMPARE(study->summary(poseNumber(1)).verdict, Verdict::Flagged);
    QCOMPARE(study->summary(poseNumber(2)).version, 0);
    QCOMPARE(study->history(poseNumber(1)).at(0).author, "Ann");
    QCOMPARE(study->models().size(), 1U);
  }

  void undoesAndRedoesAnySequence() {
    std::mt19937 random(1);
    auto study = create();
    std::vector<std::map<PoseId, PoseRecord>> states(1);
    std::size_t at = 0;
    std::size_t versions = 0;
    for (int step = 1; step <= 200; ++step) {
      const unsigned choice = random() % 10;
      if (choice < 4) {
        std::map<PoseId, PoseRecord> batch;
        for (unsigned left = 1 + random() % 3; left > 0; --left) batch[poseNumber(random() % 4)] = fullRecord(step);
        put(*study, batch);
        states.resize(++at);
        states.push_back(states.back());
        for (const auto& [pose, record] : batch) states.back()[pose] = record;
      } else if (choice < 7) {
        study->undo("Ann");
        at -= at > 0 ? 1 : 0;
      } else if (choice < 9) {
        study->redo("Ann");
        at += at + 1 < states.size() ? 1 : 0;
      } else {
        study.reset();
        study = Study::open(file(), Access::Write);
      }
      QVERIFY(contentsOf(*study) == states[at]);
      QCOMPARE(study->nextUndo().has_value(), at > 0);
      QCOMPARE(study->nextRedo().has_value(), at + 1 < states.size());
      const auto history = study->history(poseNumber(0));
      QVERIFY(history.size() >= std::exchange(versions, history.size()));
      QVERIFY(history.empty() || history.back().record == study->record(poseNumber(0)));
    }
  }

  void undoingANoteKeepsAResultThatCameLater() {
    const auto study = create();
    PoseRecord record;
    record.review.note = "look";
    put(*study, {{poseNumber(1), record}}, Action::Note);
    record.result = fullRecord(1).result;
    put(*study, {{poseNumber(1), record}}, Action::Fit);
    put(*study, {{poseNumber(1), record}}, Action::Pin);
    QCOMPARE(study->nextUndo(), Action::Note);
    study->undo("Ann");
    QVERIFY(study->record(poseNumber(1)).result == record.result);
    QVERIFY(study->record(poseNumber(1)).review.note.empty());
  }

  void aVerdictIsRedoneOnlyWithItsBody() {
    const auto study = create();
    put(*study, {{poseNumber(1), {fullRecord(1).result, {}, {}, {}}}}, Action::Infer);
    const PoseRecord accepted{fullRecord(1).result, {}, {}, {Verdict::Accepted, {}, "Ann", {}}};
    put(*study, {{poseNumber(1), accepted}}, Action::Verdict);
    study->undo("Ann");
    put(*study, {{poseNumber(1), {fullRecord(2).result, {}, {}, {}}}}, Action::Infer);
    study->redo("Ann");
    QVERIFY(study->record(poseNumber(1)) == accepted);
  }

  void tracksKeepTheirOwnRecordsAndShareUndo() {
    for (int seed = 0; const Track track : kTracks) {
      const auto shown = create()->on(track);
      put(*shown, {{poseNumber(1), fullRecord(seed)}});
      shown->setProperty("seed", std::to_string(seed++));
    }
    const auto study = create();
    QVERIFY(std::ranges::equal(study->tracks(), kTracks));
    for (int seed = std::ssize(kTracks) - 1; seed >= 0; --seed) {
      const auto shown = study->on(kTracks[seed]);
      QVERIFY(shown->record(poseNumber(1)) == fullRecord(seed));
      QCOMPARE(shown->history(poseNumber(1)).size(), 1U);
      QCOMPARE(shown->property("seed"), std::to_string(seed));
      QVERIFY(study->undo("Ann").track == shown->track());
      QVERIFY(contentsOf(*shown).empty());
    }
  }

  void packedPressureKeepsCellsAndForce() {
    const auto bump = [](Eigen::Index row, Eigen::Index column) {
      return 80 * std::exp(-std::hypot(static_cast<float>(row - 50) / 9, static_cast<float>(column - 20) / 3));
    };
    const MatFrame mat{Image<float>::NullaryExpr(96, 48, bump),
                       0.5,
                       {},
                       Projection::orthographic(Eigen::Vector3d(40, 40, 1).asDiagonal()),
                       PressureSource::Inferred};
    PackedPressure packed = pack(mat);
    const MatFrame back = unpack(packed);
    QCOMPARE_LT((back.values - mat.values / 2).abs().maxCoeff(), 0.004 * 40);
    QCOMPARE_LT(std::abs(2 * back.values.sum() / mat.values.sum() - 1), 0.002);
    QVERIFY(back.projection.matrix() == mat.projection.matrix() && !back.projection.isPerspective());
    QVERIFY((unpack(pack({0 * mat.values, 1, {}, mat.projection})).values == 0).all());
    ++packed.rows;
    QVERIFY(messageOf([&] { std::ignore = unpack(packed); }).contains("damaged"));
  }

  void aStudyOfFormatOneOpensWhole_data() {
    QTest::addColumn<Access>("access");
    QTest::newRow("for reading") << Access::Read;
    QTest::newRow("write-protected") << Access::WriteOrRead;
    QTest::newRow("for writing") << Access::Write;
  }
  /// The demo's first shard, in which Ann accepted poses 33 and 32, flagged pose 16, and undid that.
  void aStudyOfFormatOneOpensWhole() {
    QFETCH(Access, access);
    const std::string before = readFile(test::keptFile("study/files/format1.repose"));
    writeFile(file(), before);
    if (access == Access::WriteOrRead) fs::permissions(file(), fs::perms::owner_read);
    auto study = Study::open(file(), access);
    QVERIFY(study->tracks() == std::vector{kFits});
    QCOMPARE(study->summaries().size(), 12U);
    QCOMPARE(study->record(poseNumber(32)).review.reviewer, "Ann");
    QVERIFY(hasShape(study->record(poseNumber(1)).result.value(), study->subject({"danaLab", 1}).shape.value()));
    QCOMPARE(study->history(poseNumber(16)).size(), 3U);
    QCOMPARE(study->property("shards"), "1/2");
    QCOMPARE(study->nextRedo(), Action::Verdict);
    QCOMPARE(readFile(file()) == before, access != Access::Write);
    if (access != Access::Write) return;

    study->redo("Ann");
    put(*study->on(kTracks.back()), {{poseNumber(16), fullRecord(1)}});
    study = Study::open(file(), Access::Read);
    QCOMPARE(study->summary(poseNumber(16)).origin, Origin::Fit);
    QCOMPARE(study->summary(poseNumber(16)).verdict, Verdict::Flagged);
    QVERIFY(study->on(kTracks.back())->record(poseNumber(16)) == fullRecord(1));
  }

  void losesNothingAcknowledgedWhenKilled() {
    create().reset();
    std::mt19937 random(2);
    int next = 1;
    int interruptedCommits = 0;
    const auto batch = [](int n) {
      return std::map{std::pair{poseNumber(-1), fullRecord(n)}, {poseNumber(n), fullRecord(n)}};
    };
    for (int round = 0; round < 200; ++round) {
      std::array<int, 2> ends{};
      QCOMPARE(pipe(ends.data()), 0);
      const pid_t child = startChild([&] {
        const auto study = Study::open(file(), Access::Write);
        for (int acknowledged = next - 1; write(ends[1], &acknowledged, sizeof acknowledged) > 0;) {
          put(*study, batch(++acknowledged));
        }
        return false;
      });
      close(ends[1]);
      int acknowledged = 0;
      QVERIFY(read(ends[0], &acknowledged, sizeof acknowledged) > 0);
      // Times one commit, so that the kill lands anywhere in the next two however slow the disk is.
      const auto start = std::chrono::steady_clock::now();
      QVERIFY(read(ends[0], &acknowledged, sizeof acknowledged) > 0);
      std::this_thread::sleep_for((std::chrono::steady_clock::now() - start) * (random() % 200) / 100);
      kill(child, SIGKILL);
      QVERIFY(!succeeds(child));
      while (read(ends[0], &acknowledged, sizeof acknowledged) > 0) {
      }
      close(ends[0]);
      interruptedCommits += fs::exists(file().string() + "-journal") ? 1 : 0;

      const auto study = Study::open(file(), round % 2 == 0 ? Access::Read : Access::Write);
      const int held = static_cast<int>(study->summaries().size()) - 1;
      QVERIFY(held == acknowledged || held == acknowledged + 1);
      for (; next <= held; ++next) QVERIFY(study->record(poseNumber(next)) == fullRecord(next));
      QVERIFY(study->record(poseNumber(-1)) == fullRecord(held));
    }
    QCOMPARE_GT(next, 200);
    QCOMPARE_GT(interruptedCommits, 0);
    QCOMPARE(Database(file()).integer("SELECT count(*) FROM pragma_integrity_check WHERE integrity_check != 'ok'"), 0);
    QCOMPARE(Database(file()).integer("SELECT count(*) FROM steps"), next - 1);
  }

  void aFullDiskRefusesTheChangeAndHarmsNothing() {
    put(*create(), {{poseNumber(0), fullRecord(0)}});
    QVERIFY(succeeds(startChild([&] {
      const auto study = Study::open(file(), Access::Write);
      std::signal(SIGXFSZ, SIG_IGN);
      rlimit limit{};
      getrlimit(RLIMIT_FSIZE, &limit);
      const rlimit full{fs::file_size(file()) + 20'000, limit.rlim_max};
      setrlimit(RLIMIT_FSIZE, &full);
      int number = 1;
      const QString message = messageOf([&] {
        for (; number < 100; ++number) put(*study, {{poseNumber(number), fullRecord(number)}});
      });
      const bool unharmed = std::ssize(study->summaries()) == number &&
                            contentsOf(*study) == contentsOf(*Study::open(file(), Access::Read));
      setrlimit(RLIMIT_FSIZE, &limit);
      put(*study, {{poseNumber(100), fullRecord(100)}});
      return unharmed && message.contains("a.repose") && message.contains("is safe");
    })));
    QVERIFY(Study::open(file(), Access::Write)->record(poseNumber(100)) == fullRecord(100));

    Database database(file());
    database.script("PRAGMA max_page_count = 1");
    QVERIFY(
        messageOf([&] { database.script("CREATE TABLE big AS SELECT zeroblob(100000)"); }).contains("disk is full"));
  }

  void aWriteProtectedStudyOpensForViewing() {
    put(*create(), {{poseNumber(1), fullRecord(1)}});
    fs::permissions(file(), fs::perms::owner_read);
    const std::string before = readFile(file());
    QVERIFY(messageOf([&] { std::ignore = Study::open(file(), Access::Write); }).contains("write-protected"));
    const auto study = Study::open(file(), Access::WriteOrRead);
    QCOMPARE(study->readOnlyReason(), ReadOnlyReason::WriteProtected);
    QVERIFY(study->record(poseNumber(1)) == fullRecord(1));
    QVERIFY(messageOf([&] { study->undo("Ann"); }).contains("write-protected"));
    copyDemoTo(*scratch_ / "copy");
    study->relinkDataset(*scratch_ / "copy");
    QVERIFY(readFile(file()) == before);
  }

  void hasOneWriterAndAnyReaders() {
    auto first = create();
    put(*first, {{poseNumber(1), fullRecord(1)}});
    QVERIFY(messageOf<StudyBusy>([&] { std::ignore = create(); }).contains("another window"));
    const auto second = Study::open(file(), Access::WriteOrRead);
    QCOMPARE(second->readOnlyReason(), ReadOnlyReason::OpenElsewhere);
    QVERIFY(!messageOf<StudyBusy>([&] { put(*second, {{poseNumber(1), fullRecord(2)}}); }).isEmpty());
    put(*first, {{poseNumber(1), fullRecord(3)}});
    QVERIFY(second->history(poseNumber(1)).back().record == fullRecord(1));
    first.reset();
    QVERIFY(!Study::open(file(), Access::Write)->isReadOnly());
  }

  void anotherProcessKeepsWritersOut() {
    create().reset();
    std::array<int, 2> ends{};
    QCOMPARE(pipe(ends.data()), 0);
    char byte = 0;
    const pid_t child = startChild([&] {
      const auto study = Study::open(file(), Access::Write);
      return write(ends[1], &byte, 1) == 1 && pause() == 0;
    });
    close(ends[1]);
    QCOMPARE(read(ends[0], &byte, 1), 1);
    close(ends[0]);
    const auto reason = Study::open(file(), Access::WriteOrRead)->readOnlyReason();
    kill(child, SIGKILL);
    QVERIFY(!succeeds(child));
    QCOMPARE(reason, ReadOnlyReason::OpenElsewhere);
    QVERIFY(!Study::open(file(), Access::WriteOrRead)->isReadOnly());
  }

  void leavesOtherFilesAlone_data() {
    QTest::addColumn<QString>("message");
    QTest::newRow("newer") << "newer release";
    QTest::newRow("text") << "not a Repose study";
    QTest::newRow("database") << "not a Repose study";
    QTest::newRow("truncated") << "damaged";
  }
  void leavesOtherFilesAlone() {
    QFETCH(QString, message);
    const std::string_view kind = QTest::currentDataTag();
    put(*create(), {{poseNumber(1), fullRecord(1)}});
    if (kind == "newer") Database(file()).script("PRAGMA user_version = 99");
    if (kind == "text") writeFile(file(), "shopping list");
    if (kind == "database") Database(file()).script("PRAGMA application_id = 0");
    if (kind == "truncated") fs::resize_file(file(), fs::file_size(file()) / 2);
    const std::string before = readFile(file());
    QVERIFY(messageOf([&] { std::ignore = create(); }).contains(message));
    QVERIFY(messageOf([&] { std::ignore = Study::open(file(), Access::Read); }).contains(message));
    QVERIFY(readFile(file()) == before);
  }

  void damagedRecordsAreRefusedOrHarmless() {
    std::mt19937 random(3);
    const Bytes good = encode(fullRecord(1));
    int refused = 0;
    for (int round = 0; round < 2000; ++round) {
      Bytes bytes = good;
      bytes[random() % bytes.size()] = random();
      refused += messageOf([&] { std::ignore = decode<PoseRecord>(bytes, file()); }).contains("damaged") ? 1 : 0;
    }
    QVERIFY(refused > 0);
    const Bytes nestedArrays(1'000'000, 0x81);
    QVERIFY(messageOf([&] { std::ignore = decode<PoseRecord>(nestedArrays, file()); }).contains("nested"));
  }

  void findsItsFoldersAfterAMove() {
    copyDemoTo(*scratch_ / "old/data");
    fs::create_directory(*scratch_ / "old/models");
    Study::openOrCreate(*scratch_ / "old/work/a.repose", openDataset(*scratch_ / "old/data"))
        ->setModelsFolder(*scratch_ / "old/models");
    const auto opened = [&](const fs::path& path) {
      auto study = Study::open(path, Access::Write);
      return study->dataset()->samples().size() == 3 &&
             fs::equivalent(*study->modelsFolder(), *scratch_ / "new/models");
    };
    fs::rename(*scratch_ / "old", *scratch_ / "new");
    QVERIFY(opened(*scratch_ / "new/work/a.repose"));
    fs::rename(*scratch_ / "new/work/a.repose", file());
    QVERIFY(opened(file()));
  }

  void asksForItsDatasetAndKnowsItAgain() {
    copyDemoTo(*scratch_ / "data");
    Study::openOrCreate(file(), openDataset(*scratch_ / "data")).reset();
    fs::rename(*scratch_ / "data", *scratch_ / "moved");
    DemoOptions other = test::tinyDemo();
    other.seed = 9;
    writeDemoDataset(*scratch_ / "data", other);
    QVERIFY(messageOf([&] {
              Study::openOrCreate(file(), openDataset(*scratch_ / "data")).reset();
            }).contains("another dataset"));

    auto study = Study::open(file(), Access::Write);
    QVERIFY(messageOf<DatasetNotFound>([&] { std::ignore = study->dataset(); }).contains("other recordings"));
    QVERIFY(messageOf([&] { study->relinkDataset(*scratch_ / "data"); }).contains("not the recordings"));
    study->relinkDataset(*scratch_ / "moved");
    study.reset();
    QCOMPARE(Study::open(file(), Access::Read)->dataset()->samples().size(), 3U);
  }
};

QTEST_GUILESS_MAIN(StudyTest)
#include "study_test.moc"
