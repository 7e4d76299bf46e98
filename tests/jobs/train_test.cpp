#include <QTest>
#include <QXmlStreamReader>

#include "formats/files.h"
#include "inference/predictor.h"
#include "inference/weights.h"
#include "jobs/review_session.h"
#include "jobs/simulate_job.h"
#include "jobs/train_job.h"
#include "support/demo_dataset.h"
#include "support/expect_error.h"

using namespace repose;
namespace fs = std::filesystem;

class TrainTest : public QObject {
  Q_OBJECT

  [[nodiscard]] TrainOptions optionsFor(const fs::path& out, int steps) const {
    return {.network = "bednet",
            .data = {folder_ / "rooms"},
            .out = folder_ / out,
            .settings = {.steps = steps, .batch = 12, .threads = 1}};
  }
  static networks::TrainingSummary train(const TrainOptions& options, const Progress& progress = {}) {
    prepareTraining(options);
    return runTraining(options, progress);
  }

  test::ScratchFolder folder_;

 private slots:
  void initTestCase() {
    SimulateOptions rooms{.out = folder_ / "rooms", .count = 24, .seed = 1, .format = SetFormat::Training};
    rooms.settings.people.posesEach = 6;
    QCOMPARE(runSimulate(rooms).written, 24U);
  }

  void learnsAndLeavesWeightsAndCurves() {
    const TrainOptions options = optionsFor("learned", 30);
    const auto summary = train(options);
    QCOMPARE(summary.stepsDone, 30);
    QCOMPARE(summary.examples, 23);
    const QStringList lines = QString::fromStdString(readFile(options.out / "losses.csv")).trimmed().split('\n');
    const auto column = lines.front().split(',').indexOf("joint_error_mm");
    QCOMPARE_LT(lines.back().split(',')[column].toDouble(), 0.6 * lines[1].split(',')[column].toDouble());
    QCOMPARE(openPredictor(options.out)->name(), "BedNet (learned)");

    QXmlStreamReader chart(QByteArray::fromStdString(readFile(options.out / "losses.svg")));
    std::size_t curves = 0;
    while (!chart.atEnd()) curves += chart.readNext() == QXmlStreamReader::StartElement && chart.name() == u"polyline";
    QVERIFY(!chart.hasError());
    QCOMPARE(curves, 2 * summary.heldOutLosses.size());
  }

  void aStoppedTrainingEndsAsAnUnbrokenOne() {
    train(optionsFor("unbroken", 5));
    std::stop_source stop;
    const auto stopAtTwo = [&](std::size_t done, std::size_t) {
      if (done == 2) stop.request_stop();
    };
    QCOMPARE(train(optionsFor("stopped", 5), {stopAtTwo, stop.get_token()}).stepsDone, 2);
    QCOMPARE(train(optionsFor("stopped", 5)).stepsDone, 5);
    const auto resumed = readWeights(folder_ / "stopped/weights.pt");
    for (const auto& [name, block] : readWeights(folder_ / "unbroken/weights.pt"))
      QVERIFY(resumed.at(name).values == block.values);
    QCOMPARE(readFile(folder_ / "stopped/losses.csv"), readFile(folder_ / "unbroken/losses.csv"));
  }

  void aLossWeighsWhatItIsSetTo() {
    TrainOptions options = optionsFor("weighed", 1);
    options.settings.lossWeights = {{"presure", 1}};
    EXPECT_ERROR("no loss named 'presure'", train(options));
    options.settings.lossWeights = {{"joint_cells", 0}, {"joint_places", 0}, {"body", 0},    {"gap", 0},
                                    {"size", 0},        {"sight", 0},        {"pressure", 3}};
    const auto losses = train(options).heldOutLosses;
    QCOMPARE_LT(std::abs(losses.at("total") / losses.at("pressure") - 3), 1e-5);
  }

  void fineTunesOnAStudyBesideSimulatedPeople() {
    const test::DemoDataset demo;
    const auto study = Study::openOrCreate(demo.beside("ward.repose"), openDataset(demo.path()));
    runFit(*study, {});
    TrainOptions options = optionsFor("tuned", 2);
    options.data.push_back(study->file());
    options.from = "shipped";
    EXPECT_ERROR("no accepted fits", train(options));

    ReviewSession review(study);
    const std::array poses = {study->summaries()[0].pose, study->summaries()[1].pose};
    review.setVerdict(std::span(poses).first(1), Verdict::Accepted);
    QCOMPARE(prepareTraining(options).added, 25U);
    runTraining(options);
    const Sample sample = study->dataset()->load({poses[1], Cover::Uncovered}, kFittedModalities);
    const Guide guide = openPredictor(options.out)->predict(sample, {}).value().guide;
    QCOMPARE_LT(
        (guide.joints[joint::Pelvis][0].position.cast<double>() - demo.trueBody(poses[1]).joints.col(joint::Pelvis))
            .norm(),
        0.05);

    review.setVerdict(poses, Verdict::Accepted);
    EXPECT_ERROR("other data", train(options));
  }

  void aDamagedPersonIsNamedAndLeftOut() {
    fs::copy(folder_ / "rooms", folder_ / "damaged", fs::copy_options::recursive);
    fs::resize_file(folder_ / "damaged/people/p000002.npz", 1000);
    TrainOptions options = optionsFor("without", 1);
    options.data = {folder_ / "damaged"};
    const PreparationSummary summary = prepareTraining(options);
    QCOMPARE(summary.added, 18U);
    QVERIFY(summary.problems.size() == 1 && summary.problems[0].contains("p000002.npz"));
  }

  void touchesNothingThatIsNotItsOwn() {
    writeFile(folder_ / "notes/a.txt", "mine");
    EXPECT_ERROR("holds other things", train(optionsFor("notes", 1)));
    EXPECT_ERROR("inside the data", train(optionsFor("rooms/net", 1)));
    TrainOptions options = optionsFor("never", 1);
    options.from = folder_ / "notes/a.txt";
    EXPECT_ERROR("a.txt: ", train(options));
    QVERIFY(!fs::exists(options.out) && !fs::exists(folder_ / "rooms/net"));
    QCOMPARE(listFolder(folder_ / "notes").size(), 1U);
  }
};

QTEST_GUILESS_MAIN(TrainTest)
#include "train_test.moc"
