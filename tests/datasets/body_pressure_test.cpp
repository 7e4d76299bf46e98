#include "datasets/body_pressure.h"

#include <Eigen/Geometry>
#include <QTest>

#include "body/body_library.h"
#include "datasets/names.h"
#include "datasets/slp_layout.h"
#include "formats/files.h"
#include "formats/npy.h"
#include "support/body_pressure_files.h"
#include "support/demo_dataset.h"
#include "support/expect_error.h"

using namespace repose;
using namespace repose::test;
namespace fs = std::filesystem;

namespace {

/// Two subjects in three poses. Each image is flat at 2000 + 10 × subject + pose, but for the last, which is empty.
void writeCleaned(const fs::path& folder) {
  Image<float> depth(6, 128 * 54);
  depth.colwise() = Eigen::Array<float, 6, 1>(2011, 2012, 2013, 2021, 2022, 0);
  for (const char* cover : {"uncover", "cover2"}) {
    writeNpy(folder / std::format("depth_{}_cleaned_0to102.npy", cover), Array::of({2, 3, 128, 54}, depth.data()));
  }
  const Eigen::Vector2d centre = slp::typicalRectifiedCentre() * 2.101 / 367.8;
  const Eigen::Matrix3Xd places = Eigen::Vector3d(centre.x(), centre.y(), -2.101).replicate(1, 6);
  writeNpy(folder / "slp_T_cam_0to102.npy", Array::of({2, 3, 3}, places.data()));
}

bool mentions(const std::vector<std::string>& lines, std::string_view words) {
  return std::ranges::any_of(lines, [&](const std::string& line) { return line.contains(words); });
}

const PoseId kFirst{{"lay_f_1to40", 1}, 1};
const PoseId kSecond{{"lay_f_1to40", 2}, 1};

}  // namespace

class BodyPressureTest : public QObject {
  Q_OBJECT
  std::optional<test::ScratchFolder> folder_;
  fs::path data_;
  fs::path bodies_;
  fs::path depths_;

  [[nodiscard]] Sample load(const PoseId& pose, Cover cover = Cover::Uncovered) const {
    return openDataset(data_)->load({pose, cover}, {});
  }

 private slots:
  void init() {
    data_ = folder_.emplace() / "BodyPressure/data_BP";
    writePair(data_, "train_slp_lay_f_1to40_2");
    bodies_ = data_ / "synth/train_slp_lay_f_1to40_2.p";
    depths_ = data_ / "synth_depth/train_slp_lay_f_1to40_2_depthims.p";
  }

  void readsASyntheticSampleIntoTheWorld() {
    const Sample sample = load(kFirst);
    QVERIFY(sample.problems.empty());
    QCOMPARE(sample.depth->zM(127, 53), 2.0F);
    QCOMPARE(load(kSecond, Cover::Blanket).depth->zM(0, 0), 1.901F);
    QVERIFY(sample.mat->source == PressureSource::Simulated && !sample.mat->kpaPerValue);
    QCOMPARE(openDataset(data_)->physique(kFirst.subject), (Physique{Sex::Female, 1.65, 0.06 * 985}));

    const StoredBody body = findBodyPressureData(data_)->storedBody(kFirst);
    const auto model = builtInBody(Sex::Female);
    const Pose pose = body.poseOn(*model);
    QCOMPARE(postureOf(pose), Posture::Supine);
    QCOMPARE_LT((model->posed(Betas::Zero(model->betaCount()), pose).joints - body.joints).norm(), 1e-6);
    // The authors' formulas give this cell for the pelvis.
    const Eigen::Vector2d cell = sample.mat->projection.project(body.joints.col(joint::Pelvis)).array().round();
    QCOMPARE(cell, Eigen::Vector2d(int((0.3 + 0.0286) / 0.0286), int(64 - (0.9 + 0.065208) / (0.0286 * 1.04))));
    QCOMPARE(sample.mat->values(int(cell.y()), int(cell.x())), 77.0F);
    const auto pixelOf = [&](int m) {
      return sample.depth->projection.project(sample.keypoints[m]->ray.homogeneous());
    };
    QVERIFY(pixelOf(mark::LeftHip).x() > pixelOf(mark::RightHip).x());
    QVERIFY(pixelOf(mark::Neck).y() > 0 && pixelOf(mark::Neck).y() < 40);
    QVERIFY(pixelOf(mark::LeftAnkle).y() > 100 && pixelOf(mark::LeftAnkle).y() < 128);
  }

  void opensFromAnyLevel() {
    writePair(data_, "train_slp_rside_m_71to80_2");
    for (const auto& [path, count] : {std::pair(folder_->path(), 8U),
                                      {data_ / "synth", 8U},
                                      {data_ / "synth_depth", 8U},
                                      {bodies_, 4U},
                                      {depths_, 4U}}) {
      const auto dataset = openDataset(path);
      QCOMPARE(dataset->samples().size(), count);
      QCOMPARE(openDataset(dataset->root())->samples(), dataset->samples());
      const Sample sample = dataset->load({kFirst, Cover::Uncovered}, {});
      QVERIFY(sample.depth && sample.mat);
    }
    writeCleaned(data_ / "slp_real_cleaned");
    const auto both = openDataset(folder_->path());
    QCOMPARE(both->samples().size(), 20U);
    QCOMPARE(both->root(), data_);
    QVERIFY(both->load(both->samples().front(), {}).depth && both->load(both->samples().back(), {}).depth);
    writePair(*folder_ / "copy", "train_slp_lay_f_1to40_2");
    EXPECT_ERROR("two copies", openDataset(folder_->path()));
  }

  void aNanSampleKeepsItsDepth() {
    const Sample sample = load(kSecond);
    QVERIFY(sample.depth && !sample.mat && sample.keypoints == Keypoints{});
    QVERIFY(mentions(sample.problems, "'images'[1]"));
    QVERIFY(!openDataset(data_)->physique(kSecond.subject).heightM);
    EXPECT_ERROR("finite", findBodyPressureData(data_)->storedBody(kSecond));
  }

  void aBadOrMissingHalfLeavesTheOther() {
    const std::string sound = readFile(depths_);
    for (const auto& [bytes, words] : {std::pair<std::string, std::string>("", "empty"),
                                       {"<html>", "not a pickle"},
                                       {sound.substr(0, 20'000), "cut short"}}) {
      writeFile(depths_, bytes);
      const Sample sample = load(kFirst);
      QVERIFY(!sample.depth && sample.mat);
      QVERIFY(mentions(sample.problems, "_depthims.p: ") && mentions(sample.problems, words));
      QVERIFY(mentions(findBodyPressureData(data_)->survey().problems, words));
    }
    writeFile(depths_, pickled({{"overhead_depthcam_noblanket", {depthOf(2000)}}}, false));
    QVERIFY(mentions(load(kFirst).problems, "where its name says 2"));
    fs::remove(depths_);
    QVERIFY(load(kFirst).mat && load(kFirst).problems.empty());
    QVERIFY(mentions(findBodyPressureData(data_)->survey().missing, "no depth"));
  }

  void readsTheCleanedRealImages() {
    const fs::path cleaned = data_ / "slp_real_cleaned";
    writeCleaned(cleaned);
    writeFile(cleaned / "depth_onlyhuman_0to102.npy", "<html>");
    const SubjectId first{"danaLab", 1};
    const auto alone = findBodyPressureData(cleaned / "slp_T_cam_0to102.npy");
    QCOMPARE(alone->samples().size(), 12U);
    const Sample sample = alone->load({{{"danaLab", 2}, 1}, Cover::Blanket}, {});
    QCOMPARE(sample.depth->zM(64, 27), 2.021F);
    const Projection mat = slp::matProjection(slp::typicalMatFromRay(), 2.101);
    QCOMPARE_LT((sample.depth->projection.project(mat.unproject({83, 191}, 2.101)) - Eigen::Vector2d(54, 127)).norm(),
                1e-6);
    QVERIFY(mentions(alone->load({{{"danaLab", 2}, 3}, Cover::Uncovered}, {}).problems, "is empty"));
    QVERIFY(mentions(alone->survey().missing, "cover1") && mentions(alone->survey().missing, "no keypoints"));
    QVERIFY(mentions(alone->survey().problems, "depth_onlyhuman_0to102.npy: it is not a NumPy"));

    const test::DemoDataset slp;
    fs::create_directory_symlink(slp.path(), data_ / "SLP");
    const SampleId id{{first, 1}, Cover::Uncovered};
    const Keypoints marks = openDataset(cleaned)->load(id, {}).keypoints;
    QVERIFY(marks != Keypoints{} && marks == openDataset(slp.path())->load(id, {}).keypoints);
    QCOMPARE(openDataset(cleaned)->physique(first), openDataset(slp.path())->physique(first));

    fs::resize_file(cleaned / "depth_uncover_cleaned_0to102.npy", 1000);
    QCOMPARE(openDataset(cleaned)->samples().size(), 6U);
    writeFile(cleaned / "depth_cover2_cleaned_0to102.npy", "");
    EXPECT_ERROR("cut short", openDataset(cleaned));
  }
};

QTEST_GUILESS_MAIN(BodyPressureTest)
#include "body_pressure_test.moc"
