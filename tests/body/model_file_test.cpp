#include "body/model_file.h"

#include <QTest>

#include "body/beta_net.h"
#include "body/face_landmarks.h"
#include "core/parallel.h"
#include "formats/files.h"
#include "formats/npz.h"
#include "formats/pickle.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"
#include "support/stand_in_smpl.h"

using namespace repose;
namespace fs = std::filesystem;

namespace {

Array withValue(const Array& array, std::size_t index, double value) {
  std::vector<double> values = array.values<double>();
  values[index] = value;
  return Array::of(array.shape(), values.data());
}

Array skeletonOf(std::size_t joints) { return Array::of({2, joints}, std::vector<int>(2 * joints).data()); }

}  // namespace

class ModelFileTest : public QObject {
  Q_OBJECT
  std::optional<test::ScratchFolder> folder_;
  const NamedArrays female_ = test::standInSmpl(BuiltInBody::Female);

  fs::path write(const fs::path& name, const NamedArrays& arrays) {
    writeFile(*folder_ / name, encodePickle(arrays));
    return *folder_ / name;
  }
  fs::path writeWith(const fs::path& name, const std::string& key, const Array& array) {
    NamedArrays arrays = female_;
    arrays[key] = array;
    return write(name, arrays);
  }

 private slots:
  void init() {
    folder_.emplace();
    qputenv("XDG_CACHE_HOME", (*folder_ / "cache").c_str());
  }

  void theFingerprintFollowsTheNumbersAlone() {
    const BodyModel pickled = loadBodyModel(write("basicModel_f_lbs_10_207_0_v1.0.0.pkl", female_));
    QCOMPARE(pickled.name, "SMPL female");
    QCOMPARE(pickled.family, ModelFamily::Smpl);

    // As in SMPL 1.1: doubles, and more components than are used.
    const Shape shape = female_.at("shapedirs").shape();
    const auto ten = female_.at("shapedirs").values<double>();
    std::vector<double> twelve(ten.size() / 10 * 12, 0.5);
    for (std::size_t i = 0; i < ten.size(); ++i) twelve[i / 10 * 12 + i % 10] = ten[i];
    NamedArrays arrays = female_;
    arrays["shapedirs"] = Array::of({shape[0], 3, 12}, twelve.data());
    writeNpz(*folder_ / "female/model.npz", arrays);
    const BodyModel zipped = loadBodyModel(*folder_ / "female/model.npz");
    QCOMPARE(zipped.betaCount(), 10);
    QCOMPARE(zipped.sex, Sex::Female);
    QCOMPARE(zipped.fingerprint, pickled.fingerprint);

    const Array nudged = withValue(female_.at("posedirs"), 5, 1e-4);
    QCOMPARE_NE(loadBodyModel(writeWith("SMPL_FEMALE.pkl", "posedirs", nudged)).fingerprint, pickled.fingerprint);
    QCOMPARE_NE(builtInBody(Sex::Female)->fingerprint, pickled.fingerprint);
  }

  void otherAndDamagedModelsAreRefusedByName() {
    EXPECT_ERROR("h_f.pkl: it is SMPL-H", loadBodyModel(writeWith("h_f.pkl", "kintree_table", skeletonOf(52))));
    EXPECT_ERROR("x_f.pkl: it is SMPL-X", loadBodyModel(writeWith("x_f.pkl", "kintree_table", skeletonOf(55))));
    const auto damaged = [&](const std::string& key, double value) {
      return loadBodyModel(writeWith("f.pkl", key, withValue(female_.at(key), 4, value)));
    };
    EXPECT_ERROR("'v_template' holds values that are not numbers", damaged("v_template", NAN));
    EXPECT_ERROR("'weights' do not sum to 1", damaged("weights", 3));
    EXPECT_ERROR("'f' names vertices", damaged("f", 1e6));
    EXPECT_ERROR("not SMPL's skeleton", damaged("kintree_table", 0));
    EXPECT_ERROR("not in metres", damaged("v_template", 100));
    EXPECT_ERROR("not a SMPL or SMIL model", loadBodyModel(write("smil_pose_prior.pkl", {})));
  }

  void theSexIsNeverGuessed() {
    EXPECT_ERROR("state its sex", loadBodyModel(write("model.pkl", female_)));
    QCOMPARE(loadBodyModel(writeWith("stated.pkl", "gender", Array::ofText("male"))).sex, Sex::Male);
    EXPECT_ERROR("contents say male", loadBodyModel(writeWith("SMPL_FEMALE.pkl", "gender", Array::ofText("male"))));
    std::string withOddGender = encodePickle(female_);
    writeFile(*folder_ / "odd_f.pkl", withOddGender.insert(withOddGender.size() - 1, "S'gender'\n}s"));
    QCOMPARE(loadBodyModel(*folder_ / "odd_f.pkl").sex, Sex::Female);
    QCOMPARE(loadBodyModel(write("any_m.pkl", test::standInSmpl(BuiltInBody::Infant))).family, ModelFamily::Smil);
  }

  void theCacheSurvivesBeingStaleDamagedOrUnwritable() {
    const fs::path file = write("SMPL_FEMALE.pkl", female_);
    const BodyModel first = loadBodyModel(file);
    const fs::path entry = listFolder(*folder_ / "cache/repose/models").at(0);
    const auto written = fs::last_write_time(entry);
    Pose pose;
    pose.rotations.setConstant(0.2);
    const auto loadsAlike = [&] {
      const BodyModel again = loadBodyModel(file);
      return again.fingerprint == first.fingerprint && again.name == first.name && again.faces == first.faces &&
             again.posed(Betas::Ones(10), pose).vertices == first.posed(Betas::Ones(10), pose).vertices;
    };
    QVERIFY(loadsAlike());
    QCOMPARE(fs::last_write_time(entry), written);

    const std::string sound = readFile(entry);
    for (const std::size_t at : {std::size_t{12}, sound.size() / 2}) {
      writeFile(entry, std::string(sound).replace(at, 3, "bad"));
      QVERIFY(loadsAlike());
    }
    writeFile(entry, sound.substr(0, 1000));
    QVERIFY(loadsAlike());

    const auto modified = fs::last_write_time(file);
    write("SMPL_FEMALE.pkl", test::standInSmpl(BuiltInBody::Male));
    fs::last_write_time(file, modified);
    const std::string changed = loadBodyModel(file).fingerprint;
    QCOMPARE_NE(changed, first.fingerprint);
    qputenv("XDG_CACHE_HOME", (file / "below a file").c_str());
    QCOMPARE(loadBodyModel(file).fingerprint, changed);
  }

  void aLibraryFindsModelsAnywhereInADownload() {
    write("download/smpl/models/BASICMODEL_F_LBS.PKL", female_);
    write("download/renamed.pkl", test::standInSmpl(BuiltInBody::Infant));
    writeWith("download/smplx/SMPLX_FEMALE.pkl", "kintree_table", skeletonOf(55));
    writeFile(*folder_ / "download/SMPL_MALE.pkl", "<html>Please log in</html>");
    const BodyLibrary library(*folder_ / "download");

    std::vector<std::shared_ptr<const BodyModel>> models(8);
    parallelFor(models.size(), [&](std::size_t i) { models[i] = library.adult(Sex::Female); });
    QCOMPARE(std::ranges::count(models, models[0]), 8);
    QCOMPARE(library.infant()->name, "SMIL");
    QCOMPARE(library.withFingerprint(models[0]->fingerprint), models[0]);
    QCOMPARE(library.withFingerprint(builtInBody(Sex::Male)->fingerprint), builtInBody(Sex::Male));
    QVERIFY(!BodyLibrary().withFingerprint(models[0]->fingerprint));
    EXPECT_ERROR("SMPL_MALE.pkl: it is not a pickle", library.adult(Sex::Male));
    EXPECT_ERROR("no usable neutral SMPL model", library.adult(Sex::Neutral));
    EXPECT_ERROR("holds no SMPL", BodyLibrary(*folder_ / "cache"));
    EXPECT_ERROR("no such file", BodyLibrary(*folder_ / "absent"));
  }

  void theNeutralBodyLiesBetweenTheAdults() {
    const auto height = [](Sex sex, double firstBeta) {
      return measureBody(*builtInBody(sex), firstBeta * Betas::Unit(10, 0)).heightM;
    };
    QCOMPARE_LT(std::abs(height(Sex::Neutral, 1) - height(Sex::Male, 0)), 1e-5);
    QCOMPARE_LT(std::abs(height(Sex::Neutral, -1) - height(Sex::Female, 0)), 1e-5);
  }

  void faceLandmarksLieWhereTheyDoOnAHead() {
    for (const BuiltInBody body : {BuiltInBody::Female, BuiltInBody::Male, BuiltInBody::Infant}) {
      const auto model = builtInBody(body);
      const FaceLandmarks face = findFaceLandmarks(*model);
      const auto fromNose = [&](int v) -> Eigen::Vector3f {
        return model->meanVertices.col(v) - model->meanVertices.col(face.nose);
      };
      QCOMPARE_LT(std::abs(model->meanVertices(0, face.nose)), 0.006);
      for (const auto& [eye, ear, side] :
           {std::tuple(face.leftEye, face.leftEar, 1), {face.rightEye, face.rightEar, -1}}) {
        QVERIFY(side * fromNose(eye).x() > 0.012 && side * fromNose(eye).x() < 0.045);
        QVERIFY(fromNose(eye).y() > 0.01 && fromNose(eye).y() < 0.05);
        QVERIFY(fromNose(eye).z() < 0 && fromNose(eye).z() > -0.05);
        QVERIFY(side * fromNose(ear).x() > 0.04 && fromNose(ear).z() < -0.05);
      }
    }
  }
};

QTEST_GUILESS_MAIN(ModelFileTest)
#include "model_file_test.moc"
