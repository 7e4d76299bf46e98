#include "simulation/demo.h"

#include <QTest>

#include "formats/files.h"
#include "support/demo_dataset.h"

using namespace repose;

class DemoTest : public QObject {
  Q_OBJECT

 private slots:
  void posesRestOnTheMattressInTheirPosture() {
    for (const int number : {1, 2, 16, 17, 31, 32}) {
      const SimulatedPose made = simulateDemoPose({.covers = {}}, {{"danaLab", 2}, number});
      QCOMPARE(made.id.number, number);
      QCOMPARE(static_cast<int>(postureOf(made.pose)), (number - 1) / 15);
      QCOMPARE_LT(made.body.vertices.row(2).maxCoeff() - made.bedInWorld.z(), 0.08);
    }
  }

  void readsBackAsItWasMade() {
    const test::DemoDataset demo({.subjects = 2, .posesPerPosture = 1, .covers = {Cover::Uncovered, Cover::Blanket}});
    const auto dataset = openDataset(demo.path());
    QCOMPARE(dataset->samples().size(), 12U);
    for (const SampleId& id : dataset->samples()) {
      const DemoSubject& subject = demo.subjects().at(id.pose.subject.number - 1);
      QCOMPARE(dataset->physique(subject.id).sex, subject.physique.sex);
      QCOMPARE(*dataset->physique(subject.id).heightM, *subject.physique.heightM);
      const Sample read = dataset->load(id, {});
      const SimulatedPose truth = simulateDemoPose({.covers = {id.cover}}, id.pose);
      QVERIFY(truth.betas == subject.betas);
      const Sample& made = truth.samples.front();
      QVERIFY(read.problems.empty());
      QCOMPARE_LT((read.depth->zM - made.depth->zM).abs().maxCoeff(), 1e-5F);
      QVERIFY(read.colour->image.pixels == made.colour->image.pixels);
      QCOMPARE(*read.mat->kpaPerValue, *made.mat->kpaPerValue);
      const Eigen::Vector3d knee = demo.trueBody(id.pose).joints.col(joint::LeftKnee);
      const auto gap = [&](const auto& a, const auto& b) {
        return (a->projection.project(knee) - b->projection.project(knee)).norm();
      };
      QCOMPARE_LT(gap(read.depth, made.depth) + gap(read.colour, made.colour) + gap(read.mat, made.mat) +
                      gap(read.infrared, made.infrared),
                  0.01);
      QCOMPARE_LT((read.keypoints[mark::LeftKnee]->ray * knee.z() - knee.head<2>()).norm(), 0.06);
    }
  }

  void leavesOtherFoldersAlone() {
    const test::DemoDataset demo;
    writeDemoDataset(demo.path(), test::tinyDemo());
    QVERIFY_THROWS_EXCEPTION(FileError, writeDemoDataset(demo.path(), {.seed = 1}));
    writeFile(demo.beside("mine/README.txt"), "mine");
    QVERIFY_THROWS_EXCEPTION(FileError, writeDemoDataset(demo.beside("mine"), test::tinyDemo()));
    QCOMPARE(listFolder(demo.beside("mine")).size(), 1U);
    QCOMPARE(readFile(demo.beside("mine/README.txt")), "mine");
  }
};

QTEST_GUILESS_MAIN(DemoTest)
#include "demo_test.moc"
