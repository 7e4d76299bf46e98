#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include "datasets/slp_fits.h"
#include "formats/files.h"
#include "formats/pickle.h"
#include "jobs/evaluate/truth.h"
#include "jobs/evaluate_job.h"
#include "jobs/simulate_job.h"
#include "jobs/train_job.h"
#include "simulation/settings_file.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

using namespace repose;
namespace fs = std::filesystem;

class EvaluateTest : public QObject {
  Q_OBJECT
  const test::ScratchFolder folder_;

  void train(const std::string& network) const {
    const TrainOptions options{.network = network,
                               .data = {folder_ / "set"},
                               .out = folder_ / "trained" / network,
                               .after = folder_ / "trained",
                               .settings = {.steps = 1, .batch = 2, .threads = 1}};
    QCOMPARE(prepareTraining(options).added, 2U);
    QCOMPARE(runTraining(options).stepsDone, 1);
  }

  [[nodiscard]] EvaluateOptions ofTrained(const std::string& stage) const {
    return {.dataset = folder_ / "set", .weights = folder_ / "trained" / stage / "weights.pt", .refine = false};
  }

 private slots:
  void initTestCase() {
    SimulateOptions options{.out = folder_ / "set", .count = 2, .seed = 5, .colour = false};
    options.settings = decodeSettings("people = {poses_each = 1}\nbed = {raised_share = 0}");
    QCOMPARE(runSimulate(options).written, 2U);
  }

  void scoresTheShippedNetwork() {
    const Evaluation evaluation = runEvaluate({.dataset = folder_ / "set"});
    QCOMPARE(evaluation.all.scored(), 6U);
    QCOMPARE(evaluation.byCover[2].scored(), 2U);
    const Scores means = evaluation.all.means();
    QVERIFY(std::ranges::all_of(means, [](const auto& mean) { return mean > 0; }));
    QCOMPARE_LT(*means[metric::JointMm], 100);
    // Had the inference been told them, they would be exact.
    QCOMPARE_GT(*means[metric::HeightMm], 1);
    QCOMPARE_GT(*means[metric::MassKg], 0.1);
    QVERIFY(tableOf(evaluation).contains(std::format("{:.2f}", *means[metric::JointMm])));
    const QJsonDocument json = QJsonDocument::fromJson(QByteArray::fromStdString(jsonOf(evaluation)));
    QCOMPARE(json["all"]["mpjpe_mm"].toDouble(), *means[metric::JointMm]);
    QCOMPARE(json["covers"]["cover1"]["scored"].toInt(), 2);
  }

  void scoresAgainstFitsAndCountsWhatFails() {
    const PoseId pose{{"danaLab", 1}, 1};
    const SlpFit fit = Truth(std::nullopt, *openDataset(folder_ / "set")).of(pose).body;
    NamedArrays arrays{{"gender", Array::ofText(fit.sex == Sex::Male ? "male" : "female")},
                       {"betas", Array::ofMatrix(fit.betas)},
                       {"global_orient", Array::of({3}, fit.pose.rotations.data())},
                       {"body_pose", Array::of({69}, fit.pose.rotations.data() + 3)},
                       {"transl", Array::ofMatrix(fit.pose.translation)},
                       {"joints", Array::of({24, 3}, fit.joints->data())}};
    const fs::path file = folder_ / "fits" / slpFitName(pose);
    writeFile(file, encodePickle(arrays));
    EvaluateOptions options{
        .dataset = folder_ / "set", .truth = folder_ / "fits", .refine = false, .cover = Cover::Sheet};
    EXPECT_ERROR("none of the published test set", runEvaluate(options));

    options.subjects = {1, 2};
    const Evaluation evaluation = runEvaluate(options);
    QCOMPARE(evaluation.all.scored(), 1U);
    QCOMPARE(evaluation.byCover[1].failed(), 1U);
    QVERIFY(evaluation.failures.front().contains("no fit of this pose"));
    QVERIFY(evaluation.all.means()[metric::PressureKpa2]);
    const Evaluation onTruth =
        runEvaluate({.dataset = folder_ / "set", .refine = false, .subjects = {1}, .cover = Cover::Sheet});
    QCOMPARE(evaluation.all.means()[metric::JointMm], onTruth.all.means()[metric::JointMm]);

    arrays.erase("joints");
    writeFile(file, encodePickle(arrays));
    EXPECT_ERROR("s01.pkl: it belongs to SMPL", runEvaluate(options));
  }

  void trainsAndScoresBothPublishedNetworks() {
    for (const char* stage : {"betanet", "bpwnet-cal", "bpwnet-mod1", "bpwnet-mod2", "bpbnet-mod1"}) train(stage);
    EXPECT_ERROR("the stage bpbnet-mod2 are not beside it", runEvaluate(ofTrained("bpbnet-mod1")));
    train("bpbnet-mod2");
    for (const auto& [stage, name] : {std::pair("bpwnet-mod2", "BPWnet"), {"bpbnet-mod1", "BPBnet"}}) {
      const Evaluation evaluation = runEvaluate(ofTrained(stage));
      QCOMPARE(evaluation.network, name);
      QCOMPARE(evaluation.all.scored(), 6U);
    }
    EXPECT_ERROR("both BPWnet and BPBnet", runEvaluate({.dataset = folder_ / "set", .weights = folder_ / "trained"}));
  }
};

QTEST_GUILESS_MAIN(EvaluateTest)
#include "evaluate_test.moc"
