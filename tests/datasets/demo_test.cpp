#include "datasets/demo.h"

#include <QTest>
#include <set>

#include "body/beta_net.h"
#include "body/body_library.h"
#include "datasets/resting_pose.h"
#include "datasets/synthetic_sample.h"
#include "formats/files.h"
#include "support/demo_dataset.h"

using namespace repose;

class DemoTest : public QObject {
  Q_OBJECT

 private slots:
  void builtInBodiesAreClosedAndSymmetric() {
    for (const BuiltInBody which : {BuiltInBody::Female, BuiltInBody::Male, BuiltInBody::Infant}) {
      const auto model = builtInBody(which);
      std::set<std::pair<int, int>> edges;
      for (const auto& face : model->faces.colwise()) {
        for (int k = 0; k < 3; ++k) QVERIFY(edges.emplace(face(k), face((k + 1) % 3)).second);
      }
      for (const auto& [from, to] : edges) QVERIFY(edges.contains({to, from}));
      const Betas betas = Betas::LinSpaced(model->betaCount(), -1, 1);
      const JointVectors joints = model->restJoints(betas);
      const JointVectors flipped =
          Eigen::Vector3d(-1, 1, 1).asDiagonal() * joints(Eigen::placeholders::all, kJointMirror);
      QCOMPARE_LT((joints - flipped).cwiseAbs().maxCoeff(), 1e-4);
      QCOMPARE_GT(joints(0, joint::LeftWrist), 0.0);
      const BodySize size = measureBody(*model, Betas::Zero(model->betaCount()));
      const double massIndex = size.massKg / (size.heightM * size.heightM);
      QCOMPARE_LT(std::abs(massIndex - (which == BuiltInBody::Infant ? 16 : 25)), 2.0);
    }
  }

  void posesRestOnTheMattressInTheirPosture() {
    for (const DemoSubject& subject : demoSubjects({.posesPerPosture = 5})) {
      for (const auto& [number, pose] : subject.poses) {
        QCOMPARE(static_cast<int>(postureOf(pose)), (number - 1) / 15);
        const Eigen::Matrix3Xf vertices = subject.model->posed(subject.betas, pose).vertices;
        QCOMPARE_LT(vertices.row(2).maxCoeff() - typicalBedCentre().z(), 0.08);
        const double borneKg =
            mattressPressureKpa(vertices, subject.model->faces).sum() * 1000 * 0.01026 * 0.01026 / 9.81;
        QCOMPARE_LT(std::abs(borneKg - *subject.physique.massKg), 1.0);
      }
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
      const Sample made = synthesizeSample(*subject.model, subject.betas, subject.poses.at(id.pose.number),
                                           {.id = id, .depthNoiseM = 0, .markNoiseM = 0});
      QVERIFY(read.problems.empty());
      QCOMPARE_LT((read.depth->zM - made.depth->zM).abs().mean(), 0.002F);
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
