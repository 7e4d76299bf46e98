#include <QTest>

#include "datasets/dataset.h"
#include "datasets/slp_fits.h"
#include "formats/files.h"
#include "formats/mat.h"
#include "formats/npy.h"
#include "formats/pickle.h"
#include "formats/png.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

using namespace repose;
namespace fs = std::filesystem;

namespace {

const SubjectId kSeventh{"danaLab", 7};
const SampleId kBare{{kSeventh, 2}, Cover::Uncovered};
const SampleId kCovered{{kSeventh, 2}, Cover::Blanket};

Array depthOf(float millimetres) { return Array::ofMatrix(Image<float>::Constant(4, 3, millimetres)); }

/// With the published matrices of danaLab's seventh subject, and the right ankle of their second pose.
void writeSubject(const fs::path& folder) {
  writeNpy(folder / "align_PTr_RGB.npy", Array::ofMatrix(Eigen::Matrix3d{{0.1718155178, -0.0005042372423, -17.28451267},
                                                                         {-0.06641973746, 0.1629549185, 17.82904589},
                                                                         {-0.0002649845821, -0.0001683789118, 1}}));
  writeNpy(folder / "align_PTr_depth.npy",
           Array::ofMatrix(Eigen::Matrix3d{{0.3650171913, 0.0009980954566, -61.98371812},
                                           {-0.1464544820, 0.3473094588, 21.77068092},
                                           {-0.0006005588292, -0.0003532222933, 1}}));
  writeNpy(folder / "align_PTr_IR.npy", Array::ofMatrix(Eigen::Matrix3d::Identity()));
  Image<double> marks = Image<double>::Zero(3, 14 * 2);
  marks.col(1) << 242.87189, 834.52913, 1;
  marks.col(3) << NAN, 5, 0;
  writeMat(folder / "joints_gt_RGB.mat", "joints_gt", Array::of({3, 14, 2}, marks.data()));
  writeNpy(folder / "PMcali.npy", Array::ofMatrix(Eigen::Matrix<double, 3, 2>{{1, 0.25}, {2, 3}, {4, 0.5}}));
  for (const std::string cover : {"uncover", "cover2"}) {
    writeNpy(folder / "depthRaw" / cover / "000002.npy", Array::ofMatrix(Image<std::uint16_t>::Constant(4, 3, 2000)));
    writeNpy(folder / "PMarray" / cover / "000002.npy", Array::ofMatrix(Image<std::uint8_t>::Constant(192, 84, 9)));
  }
  writePng(folder / "RGB/uncover/image_000002.png", RgbImage{1, 1, {10, 20, 30}});
  writeNpy(folder / "IRraw/uncover/000002.npy", Array::ofMatrix(Eigen::RowVector2i(29315, 31315)));
}

bool near(const Eigen::Vector2d& a, const Eigen::Vector2d& b) { return (a - b).norm() < 2e-3; }

}  // namespace

class SlpTest : public QObject {
  Q_OBJECT
  std::optional<test::ScratchFolder> folder_;
  fs::path lab_;
  fs::path subject_;

  [[nodiscard]] Sample load(const SampleId& id = kBare) const { return openDataset(lab_)->load(id, {}); }
  [[nodiscard]] Physique physiqueFrom(const Eigen::RowVector3d& row) const {
    Image<double> table = Image<double>::Zero(7, 10);
    table.row(6).head<3>() = row;
    writeNpy(lab_ / "physiqueData.npy", Array::ofMatrix(table));
    return openDataset(lab_)->physique(kSeventh);
  }

 private slots:
  void init() {
    folder_.emplace();
    lab_ = *folder_ / "SLP2022/SLP/danaLab";
    subject_ = lab_ / "00007";
    writeSubject(subject_);
  }

  void agreesWithThePublishedGeometry() {
    const Sample sample = load();
    QVERIFY(sample.problems.empty());
    const Keypoint ankle = sample.keypoints[mark::RightAnkle].value();
    QVERIFY(ankle.occluded);
    const Eigen::Vector3d onBed = sample.nominalBedZ * Eigen::Vector3d(ankle.ray.x(), ankle.ray.y(), 1);
    QCOMPARE(sample.nominalBedZ, 2.101);
    QVERIFY(near(sample.colour->projection.project(onBed), {241.87189, 833.52913}));
    QVERIFY(near(sample.depth->projection.project(onBed), {228.185, 393.970}));
    QVERIFY(near(sample.mat->projection.project(onBed - 0.3 * Eigen::Vector3d::UnitZ()), {29.982, 172.950}));
    QVERIFY(near(367.8 * ankle.ray + Eigen::Vector2d(32.656, 186.938), {53.874, 310.769}));
    QCOMPARE(std::ranges::count_if(sample.keypoints, &std::optional<Keypoint>::has_value), 1);
  }

  void readsEachModalityInItsUnit() {
    const Sample sample = load();
    QCOMPARE(sample.depth->zM(3, 2), 2.0F);
    QCOMPARE(sample.mat->values(191, 83), 9.0F);
    QCOMPARE(sample.mat->kpaPerValue, 0.25F);
    QCOMPARE(sample.mat->saturation, 255.0F);
    QCOMPARE(sample.colour->image.pixels, (std::vector<std::uint8_t>{10, 20, 30}));
    QCOMPARE(sample.infrared->image.pixels, (std::vector<std::uint8_t>{0, 0, 0, 255, 255, 255}));

    const Sample covered = load(kCovered);
    QCOMPARE(covered.mat->kpaPerValue, 0.5F);
    QVERIFY(!covered.colour && covered.problems.empty());
    QVERIFY(!openDataset(lab_)->load(kBare, kFittedModalities).colour);
  }

  void opensFromAnyLevel() {
    writeSubject(lab_ / "00008");
    writeSubject(lab_.parent_path() / "simLab/00007");
    for (const fs::path& above : {folder_->path(), lab_.parent_path(), lab_ / ".."}) {
      const auto dataset = openDataset(above);
      QCOMPARE(dataset->samples().size(), 6U);
      QVERIFY(fs::equivalent(dataset->root(), lab_.parent_path()));
      QCOMPARE(dataset->load(dataset->samples().back(), {}).nominalBedZ, 2.264);
    }
    QCOMPARE(openDataset(lab_ / "")->samples().size(), 4U);
    for (const char* below : {"", "depthRaw", "RGB/uncover", "RGB/uncover/image_000002.png"}) {
      const auto dataset = openDataset(subject_ / below);
      QCOMPARE(dataset->samples(), (std::vector{kBare, kCovered}));
      QCOMPARE(dataset->root(), subject_);
    }
    writeSubject(*folder_ / "copy/danaLab/00007");
    EXPECT_ERROR("two copies of danaLab", openDataset(folder_->path()));
    EXPECT_ERROR("no such file", openDataset(*folder_ / "absent"));
    EXPECT_ERROR("holds no dataset", openDataset(test::ScratchFolder().path()));
  }

  void aRenamedLabKeepsItsIds() {
    fs::rename(lab_, lab_.parent_path() / "ward");
    QCOMPARE(openDataset(folder_->path())->samples().front(), kBare);
    writeSubject(lab_.parent_path() / "home/00007");
    QCOMPARE(openDataset(folder_->path())->samples().back().pose.subject.lab, "ward");
  }

  void simLabKeepsTheCamerasOwnScale() {
    const fs::path subject = *folder_ / "simLab/00001";
    writeSubject(subject);
    writeNpy(subject / "align_PTr_depth.npy", Array::ofMatrix(Eigen::Matrix3d{{1.2, 0, -9}, {0, 1.2, 7}, {0, 0, 2}}));
    const auto dataset = openDataset(subject);
    const Projection camera = dataset->load(dataset->samples().front(), {}).depth->projection;
    QVERIFY(near(camera.project({1, -1, 2}), {208.1 + 367.8 / 2, 259.7 - 367.8 / 2}));
  }

  void previewsAreNotMeasurements() {
    writePng(subject_ / "depth/cover1/image_000002.png", Image<std::uint8_t>::Constant(4, 3, 170));
    QCOMPARE(openDataset(lab_)->samples().size(), 2U);
    writeNpy(subject_ / "depthRaw/uncover/000002.npy", Array::ofMatrix(Image<std::uint8_t>::Constant(4, 3, 170)));
    QVERIFY(!load().depth);
    QVERIFY(load().problems.at(0).contains("preview"));
  }

  void damageIsToldAndTheRestIsRead() {
    const fs::path depth = subject_ / "depthRaw/uncover/000002.npy";
    for (const std::string& bytes : {encodeNpy(depthOf(NAN)), encodeNpy(depthOf(2.1F)), std::string("junk")}) {
      writeFile(depth, bytes);
      const Sample sample = load();
      QVERIFY(!sample.depth && sample.mat && sample.colour);
      QVERIFY(sample.problems.at(0).starts_with(depth.string()));
    }
    writeNpy(depth, Array::ofMatrix(Eigen::RowVector3f(NAN, -5, 1500)));
    QVERIFY((load().depth->zM == Eigen::Array<float, 1, 3>(0, 0, 1.5F)).all());

    writeNpy(subject_ / "align_PTr_RGB.npy", Array::ofMatrix(Eigen::Matrix3d::Ones()));
    const Sample sample = load();
    QVERIFY(sample.depth && !sample.colour);
    QCOMPARE(sample.keypoints, Keypoints{});
    QVERIFY(sample.problems.back().contains("joints_gt_RGB.mat: its marks cannot be placed"));
  }

  void aPhysiqueIsKnownOnlyWhereStated() {
    QCOMPARE(openDataset(lab_)->physique(kSeventh), Physique{});
    QCOMPARE(physiqueFrom({1, 179, 68.7}), (Physique{Sex::Male, 1.79, 68.7}));
    QCOMPARE(physiqueFrom({0, 160, 0}), (Physique{Sex::Female, 1.6, std::nullopt}));
    QCOMPARE(physiqueFrom({0, 0, 0}), Physique{});
    QCOMPARE(physiqueFrom({68.7, 179, 1}), Physique{});
    QVERIFY(load().problems.at(0).contains("physiqueData.npy: row 7"));
  }

  void findsAndReadsFits() {
    const Eigen::VectorXf angles = Eigen::VectorXf::LinSpaced(69, 0, 68);
    NamedArrays arrays = {{"gender", Array::ofText("female")},
                          {"betas", Array::of({10}, angles.data())},
                          {"body_pose", Array::of({69}, angles.data())},
                          {"global_orient", Array::of({3}, angles.data() + 10)},
                          {"transl", Array::of({3}, angles.data() + 20)}};
    for (const char* name : {"p007/s02.pkl", "p007/sd02.pkl", "p007/proc_02.pkl", "other/p007/s02.pkl"}) {
      writeFile(*folder_ / "fits" / name, encodePickle(arrays));
    }
    EXPECT_ERROR("two fits of one pose", findSlpFits(folder_->path()));
    writeFile(*folder_ / "fits/other/lab.txt", "simLab\n");
    const auto files = findSlpFits(folder_->path());
    QCOMPARE(files.size(), 2U);
    QCOMPARE(files[0].id, kBare.pose);
    QCOMPARE(files[1].id.subject.lab, "simLab");

    const SlpFit fit = readSlpFit(files[0].file);
    QCOMPARE(fit.sex, Sex::Female);
    QCOMPARE(fit.pose.rotations.col(joint::Pelvis), Eigen::Vector3d(10, 11, 12));
    QCOMPARE(fit.pose.rotations.col(joint::RightHip), Eigen::Vector3d(3, 4, 5));
    QCOMPARE(fit.pose.translation, Eigen::Vector3d(20, 21, 22));
    arrays["transl"] = Array::ofMatrix(Eigen::Vector3d(0, NAN, 0));
    writeFile(files[0].file, encodePickle(arrays));
    EXPECT_ERROR("s02.pkl: 'transl' holds NaN", readSlpFit(files[0].file));
  }
};

QTEST_GUILESS_MAIN(SlpTest)
#include "slp_test.moc"
