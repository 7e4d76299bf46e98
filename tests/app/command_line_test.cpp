#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>
#include <csignal>

#include "app/terminal.h"
#include "datasets/slp_fits.h"
#include "datasets/slp_layout.h"
#include "formats/files.h"
#include "formats/pickle.h"
#include "study/study.h"
#include "support/demo_dataset.h"
#include "support/program.h"
#include "support/stand_in_smpl.h"

using namespace repose;
namespace fs = std::filesystem;

/// Runs the program, and checks its exit status and that it says `words`.
#define EXPECT_RUN(expected, words, ...)                                                   \
  do {                                                                                     \
    const test::Outcome outcome = test::Program(folder_.path(), {__VA_ARGS__}).finish();   \
    const QString said = outcome.out + outcome.errors;                                     \
    QVERIFY2(outcome.status == (expected) && said.contains(words) && !said.contains('\r'), \
             qPrintable(QString("Exit status %1: %2").arg(outcome.status).arg(said)));     \
  } while (false)

class CommandLineTest : public QObject {
  Q_OBJECT
  const test::ScratchFolder folder_;
  const test::DemoDataset tiny_;

  [[nodiscard]] QJsonDocument info(const std::string& path) const {
    return QJsonDocument::fromJson(test::Program(folder_.path(), {"info", path, "--json"}).finish().out.toUtf8());
  }

 private slots:
  void initTestCase() { EXPECT_RUN(0, "Wrote 72 samples", "demo", "demo"); }

  void everyCommandHasHelpWithAnExample() {
    EXPECT_RUN(0, "Example: repose", "--help");
    EXPECT_RUN(0, "Repose ", "--version");
    for (const char* command : {"demo", "info", "fit", "infer", "import", "merge", "export", "render", "simulate"}) {
      EXPECT_RUN(0, QString("Example: repose ") + command, command, "--help");
    }
  }

  void aWrongCallExitsWithTwoAndMakesNothing() {
    EXPECT_RUN(2, "'fitt' is not a command", "fitt", "demo", "--study", "wrong.repose");
    EXPECT_RUN(2, "--study is required", "fit", "demo");
    for (const auto& [flag, value] : {std::pair("--shard", "3/2"),
                                      {"--cover", "duvet"},
                                      {"--height", "1.75"},
                                      {"--mass", "nan"},
                                      {"--sex", "x"},
                                      {"--subjects", "0"},
                                      {"--threads", "-1"},
                                      {"--models", ""},
                                      {"--unknown", "1"}}) {
      EXPECT_RUN(2, flag, "fit", "demo", "--study", "wrong.repose", flag, value);
    }
    EXPECT_RUN(2, "not one of slp-3dfits", "export", "wrong.repose", "--format", "xls", "--out", "wrong");
    QVERIFY(!fs::exists(folder_ / "wrong.repose"));
  }

  void simulatesFromTheSettingsThatItPrints() {
    writeFile(folder_ / "all.toml",
              test::Program(folder_.path(), {"simulate", "--print-settings"}).finish().out.toStdString());
    EXPECT_RUN(0, "Wrote 1 pose", "simulate", "--out", "set", "--count", "1", "--settings", "all.toml", "--no-colour");
    EXPECT_RUN(0, "Kept 1 pose", "simulate", "--out", "set", "--count", "2", "--no-colour");
    QCOMPARE(info("set")["frames"]["depth"].toInt(), 6);
    EXPECT_RUN(1, "seed 0, not 1", "simulate", "--out", "set", "--count", "2", "--no-colour", "--seed", "1");
    EXPECT_RUN(2, "--count is required", "simulate", "--out", "unmade");
    EXPECT_RUN(2, "--seed", "simulate", "--out", "unmade", "--count", "1", "--seed", "99999999999999999999");
    writeFile(folder_ / "wrong.toml", "[mat]\nrows = 1");
    EXPECT_RUN(1, "wrong.toml: mat.rows", "simulate", "--out", "unmade", "--count", "1", "--settings", "wrong.toml");
    QVERIFY(!fs::exists(folder_ / "unmade"));
  }

  void aFailureExitsWithOneAndNamesItsCause() {
    EXPECT_RUN(1, "no display");
    EXPECT_RUN(1, "no display", "demo/danaLab");
    EXPECT_RUN(1, "absent: there is no such file", "fit", "absent", "--study", "none.repose");
    EXPECT_RUN(1, "absent: there is no such file", "fit", "demo", "--study", "none.repose", "--models", "absent");
    EXPECT_RUN(1, "99", "fit", "demo", "--study", "none.repose", "--subjects", "99");
    EXPECT_RUN(1, "no fits", "import", "demo", "--study", "none.repose", "--dataset", "demo");
    QVERIFY(!fs::exists(folder_ / "none.repose"));
    EXPECT_RUN(1, "README.txt: is not a dataset", "info", "demo/README.txt");
    EXPECT_RUN(1, "none.repose", "export", "none.repose", "--format", "ply", "--out", "none");
  }

  void fitsExportsImportsAndDraws() {
    EXPECT_RUN(0, "Mean distance from the marks", "fit", tiny_.path(), "--study", "a.repose", "--threads", "1");
    EXPECT_RUN(0, "Kept 3 fits", "fit", tiny_.path(), "--study", "a.repose", "--subjects", "00001");
    QCOMPARE(info("a.repose")["verdicts"]["unreviewed"].toInt(), 3);

    EXPECT_RUN(1, "3 not reviewed", "export", "a.repose", "--format", "slp-3dfits", "--out", "fits");
    const auto exportAll = [](const char* last) -> std::vector<std::string> {
      return {"export", "a.repose", "--format", "slp-3dfits", "--out", "fits", "--status", "all", last};
    };
    EXPECT_RUN(1, "no inferences", exportAll("--source=inference"));
    EXPECT_RUN(0, "Exported 3 poses", exportAll("--source=fit"));
    EXPECT_RUN(1, "give --overwrite", exportAll("--cover=uncover"));
    EXPECT_RUN(0, "Left out 0 poses", exportAll("--overwrite"));
    for (const SlpFitFile& fit : findSlpFits(folder_ / "fits")) {
      QCOMPARE_LT((*readSlpFit(fit.file).joints - tiny_.trueBody(fit.id).joints).colwise().norm().mean(), 0.04);
    }
    QCOMPARE(info("fits")["fits"].toInt(), 3);

    EXPECT_RUN(0, "Imported 3 fits", "import", "fits", "--study", "b.repose", "--dataset", tiny_.path());
    EXPECT_RUN(0, "Drew 1 picture", "render", "b.repose", "--out", "pictures", "--poses", "16", "--size", "200");
  }

  void infersAndExportsOneCover() {
    const auto infer = [](const char* last) -> std::vector<std::string> {
      return {"infer", "demo", "--study", "inferred.repose", "--subjects", "1", "--no-refine", last};
    };
    EXPECT_RUN(2, "not one of depth, mat, depth+mat", infer("--inputs=colour"));
    EXPECT_RUN(1, "absent.pt", infer("--weights=absent.pt"));
    QVERIFY(!fs::exists(folder_ / "inferred.repose"));
    EXPECT_RUN(0, "Inferred 36 samples", infer("--inputs=depth"));
    EXPECT_RUN(0, "Replaced 12 inferences", infer("--cover=cover2"));
    const auto exportAll = [](const char* last) -> std::vector<std::string> {
      return {"export", "inferred.repose", "--format", "slp-3dfits", "--out", "inferred", "--status", "all", last};
    };
    EXPECT_RUN(2, "Give --cover", exportAll("--source=inference"));
    EXPECT_RUN(0, "from depth+mat, not refined: 12", exportAll("--cover=cover2"));
  }

  void drawsAMovedDatasetButNeverIntoIt() {
    const test::DemoDataset moving;
    const fs::path moved = moving.beside("moved");
    EXPECT_RUN(0, "Fitted 3 poses", "fit", moving.path(), "--study", "moved.repose");
    fs::rename(moving.path(), moved);
    EXPECT_RUN(1, "Give its place with --dataset", "render", "moved.repose", "--out", "drawn");
    EXPECT_RUN(1, "inside the dataset", "render", "moved.repose", "--dataset", moved, "--out", moved / "danaLab/drawn");
    EXPECT_RUN(1, "moved.repose: this cannot be a folder", "render", "moved.repose", "--dataset", moved, "--out",
               "moved.repose", "--views", "depth");
    EXPECT_RUN(0, "Drew 3 pictures", "render", "moved.repose", "--dataset", moved, "--out", "drawn", "--views",
               "depth");
  }

  void shardsMerge() {
    EXPECT_RUN(0, "Fitted 12 poses", "fit", "demo", "--study", "1.repose", "--shard", "1/2");
    EXPECT_RUN(1, "Shard 2/2 is missing", "merge", "1.repose", "--out", "half.repose");
    EXPECT_RUN(0, "Fitted 12 poses", "fit", "demo", "--study", "2.repose", "--shard", "2/2", "--subjects", "1-2");
    EXPECT_RUN(0, "Merged 24 poses", "merge", "1.repose", "2.repose", "--out", "both.repose");
  }

  void aBadSampleFailsAloneAndInfoTellsOfGaps() {
    const test::DemoDataset damaged;
    const fs::path subject = damaged.path() / "danaLab/00001";
    writeFile(subject / "depthRaw/uncover/000016.npy", "junk");
    fs::remove(subject / "PMcali.npy");
    fs::remove(subject / slp::kCalibrationFile);
    fs::remove(damaged.path() / "danaLab/physiqueData.npy");
    const QJsonDocument described = info(damaged.path());
    QCOMPARE(described["samples"].toInt(), 3);
    for (const char* gap : {"no PMcali.npy", "no sex", "no depth under cover1 for 3 of 3 poses"}) {
      QVERIFY2(described["missing"].toArray().contains(QString("danaLab subject 1: ") + gap), gap);
    }
    EXPECT_RUN(1, "000016.npy", "fit", damaged.path(), "--study", "damaged.repose");
    QCOMPARE(info("damaged.repose")["fitted"].toInt(), 2);
    QCOMPARE(info("damaged.repose")["failed"].toInt(), 1);
  }

  void usesTheUsersModelsAndTheStatedPhysique() {
    writeFile(folder_ / "smpl/models/SMPL_MALE.pkl", encodePickle(test::standInSmpl(BuiltInBody::Male)));
    QVERIFY(info("smpl")["missing"].toArray().contains("SMPL female"));
    QCOMPARE(info("smpl/models/SMPL_MALE.pkl")["betas"].toInt(), 10);
    EXPECT_RUN(1, "no usable female SMPL model", "fit", tiny_.path(), "--study", "f.repose", "--models", "smpl");
    EXPECT_RUN(0, "Fitted 3 poses", "fit", tiny_.path(), "--study", "m.repose", "--models", "smpl", "--sex", "male",
               "--height", "165", "--mass", "60");
    const auto study = Study::open(folder_ / "m.repose", Access::Read);
    QCOMPARE(study->models().at(0).name, "SMPL male");
    QCOMPARE(study->subject({"danaLab", 1}).overrides, (Physique{Sex::Male, 1.65, 60}));
  }

  void aSignalStopsAFitThatThenResumes() {
    for (const int signalNumber : {SIGINT, SIGTERM}) {
      const std::string study = std::format("stopped{}.repose", signalNumber);
      test::Program program(folder_.path(), {"fit", "demo", "--study", study, "--threads", "1"});
      QVERIFY(QTest::qWaitFor([&] { return fs::exists(folder_ / study); }, 60'000));
      program.send(signalNumber);
      const test::Outcome stopped = program.finish();
      QCOMPARE(stopped.status, 1);
      QVERIFY(stopped.out.contains("Stopped"));
      EXPECT_RUN(0, "Fitted", "fit", "demo", "--study", study);
      QCOMPARE(info(study)["fitted"].toInt(), 24);
    }
  }

  void durationsReadEasily() {
    using namespace std::chrono_literals;
    QCOMPARE(durationText(2400ms), "2.4 s");
    QCOMPARE(durationText(59600ms), "1 min 00 s");
    QCOMPARE(durationText(3900s), "1 h 05 min");
  }
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "command_line_test.moc"
