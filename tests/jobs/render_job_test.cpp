#include "jobs/render_job.h"

#include <QTest>

#include "formats/files.h"
#include "formats/png.h"
#include "jobs/fit_job.h"
#include "jobs/infer_job.h"
#include "support/demo_dataset.h"

using namespace repose;

class RenderJobTest : public QObject {
  Q_OBJECT
 private slots:
  void initTestCase() { runFit(*Study::openOrCreate(demo_.beside("study.repose"), openDataset(demo_.path())), {}); }

  void writesEachPoseAndOverwritesOnlyWhenAsked() {
    RenderOptions options = optionsFor("all");
    QCOMPARE(renderStudy(options).written, 3);
    const auto files = listFolder(options.out);
    QCOMPARE(files.size(), 3UZ);
    QCOMPARE(readPngSize(files[0]).y(), options.heightPx);
    const std::string first = readFile(files[0]);
    QVERIFY(first != readFile(files[1]));

    writeFile(files[0], "mine");
    const RenderSummary again = renderStudy(options);
    QCOMPARE(again.written, 0);
    QCOMPARE(again.kept, 3);
    QCOMPARE(readFile(files[0]), "mine");
    options.overwrite = true;
    QCOMPARE(renderStudy(options).written, 3);
    QVERIFY(readFile(files[0]) == first);
  }

  void drawsOnlyWhatIsChosen() {
    RenderOptions options = optionsFor("chosen");
    options.poses = {16};
    options.views = {RenderView::Depth};
    QCOMPARE(renderStudy(options).written, 1);
    const Eigen::Vector2i size = readPngSize(listFolder(options.out).at(0));
    QCOMPARE_LT(size.x(), size.y());
    options.subjects = {99};
    QVERIFY_THROWS_EXCEPTION(Error, std::ignore = renderStudy(options));
  }

  void drawsTheSimulatedMat() {
    RenderOptions options = optionsFor("simulated");
    options.poses = {1};
    options.views = {RenderView::SimulatedMat};
    QCOMPARE(renderStudy(options).written, 1);
    const RgbImage picture = readPng(listFolder(options.out).at(0));
    int loadedPixels = 0;
    for (std::size_t i = 0; i < picture.pixels.size(); i += 3) {
      // Only the middle of the pressure scale is this green.
      loadedPixels += picture.pixels[i + 1] > std::max(picture.pixels[i] + 60, picture.pixels[i + 2] + 5) ? 1 : 0;
    }
    QCOMPARE_GT(loadedPixels, 150);
  }

  void drawsInferencesBesideTheFits() {
    RenderOptions options = optionsFor("inferred");
    options.poses = {1};
    options.source = Source::Inference;
    QVERIFY_THROWS_EXCEPTION(Error, std::ignore = renderStudy(options));
    runInfer(*Study::open(options.study, Access::Write), {});
    QCOMPARE(renderStudy(options).written, 1);
    options.source.reset();
    options.views = {RenderView::Skin, RenderView::Difference};
    QCOMPARE(renderStudy(options).written, 1);
    const auto files = listFolder(options.out);
    QCOMPARE(files.size(), 2UZ);
    QVERIFY(files[1].path().string().ends_with("uncover_inferred.png"));
    QCOMPARE_GT(readPngSize(files[1]).x(), 2.9 * readPngSize(files[0]).x());
    options.views = {RenderView::InferredMat};
    QVERIFY_THROWS_EXCEPTION(Error, std::ignore = renderStudy(options));
  }

  void onePictureThatFailsDoesNotStopTheRest() {
    RenderOptions options = optionsFor("blocked");
    options.overwrite = true;
    writeFile(options.out / "danaLab_00001_16_uncover.png" / "in the way", "");
    const RenderSummary summary = renderStudy(options);
    QCOMPARE(summary.written, 2);
    QCOMPARE(summary.problems.size(), 1UZ);
    QVERIFY(summary.problems[0].contains("pose 16"));
  }

 private:
  [[nodiscard]] RenderOptions optionsFor(const char* folder) const {
    RenderOptions options;
    options.study = demo_.beside("study.repose");
    options.out = demo_.beside(folder);
    options.heightPx = 300;
    return options;
  }

  test::DemoDataset demo_;
};

QTEST_GUILESS_MAIN(RenderJobTest)
#include "render_job_test.moc"
