#include "inference/published/published.h"

#include <QTest>
#include <sstream>

#include "analysis/published_pressure.h"
#include "analysis/scores.h"
#include "body/body_library.h"
#include "datasets/dataset.h"
#include "datasets/mat_grids.h"
#include "formats/files.h"
#include "formats/npy.h"
#include "formats/npz.h"
#include "inference/published/blocks.h"
#include "inference/published/depth_input.h"
#include "inference/weights.h"
#include "support/expect_error.h"
#include "support/program.h"
#include "support/resting_pose.h"
#include "support/scratch_folder.h"

using namespace repose;
using networks::Block;
using networks::Blocks;
namespace fs = std::filesystem;

namespace {

constexpr double kMassKg = 68.7;

/// What published/make_answers.py wrote.
Array kept(const std::string& name) {
  return readNpz(test::keptFile("inference/published/pytorch.npz"), {name}).at(name);
}

Block keptBlock(const std::string& name, std::vector<std::int64_t> shape) {
  return {std::move(shape), kept(name).values<float>()};
}

Blocks weightsByRecipe(const std::string& stage) {
  Blocks weights;
  std::istringstream lines(kept(stage + "/recipe").text());
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string name;
    double middle = 0;
    double reach = 0;
    words >> name >> middle >> reach;
    const auto seed = static_cast<std::uint32_t>(weights.size());
    Block& block = weights[name];
    block.shape.assign(std::istream_iterator<std::int64_t>(words), {});
    block.values.resize(elementCount({block.shape.begin(), block.shape.end()}));
    for (std::uint32_t index = 0; index < block.values.size(); ++index) {
      std::uint32_t bits = (index + seed * 1'000'003U) * 2'654'435'761U;
      bits = (bits ^ bits >> 15) * 2'246'822'519U;
      block.values[index] = static_cast<float>(middle + reach * ((bits ^ bits >> 13) / 0x1p31 - 1));
    }
  }
  return weights;
}

Eigen::ArrayXf valuesOf(const Block& block) {
  return Eigen::ArrayXf::Map(block.values.data(), std::ssize(block.values));
}

/// A built-in body that passes for SMPL, and bulges by centimetres as it bends.
std::shared_ptr<const BodyModel> bulgingBody(Sex sex) {
  auto model = std::make_shared<BodyModel>(*builtInBody(sex));
  model->family = ModelFamily::Smpl;
  model->fingerprint = std::format("bulging{}", std::to_underlying(sex));
  model->poseOffsets =
      Eigen::MatrixXf::NullaryExpr(PoseFeatures::RowsAtCompileTime, 3 * model->vertexCount(),
                                   [](Eigen::Index i, Eigen::Index j) { return 0.01F * std::sin(i * i + j % 3); });
  return model;
}

}  // namespace

class PublishedTest : public QObject {
  Q_OBJECT
  const test::ScratchFolder folder_;
  Sample sample_;

  void save(const fs::path& name, const Blocks& weights) const {
    writeFile(folder_ / name, networkBackend().encode(weights));
  }

  /// Whatever it sees, Mod1 gives a body that is turned a little, and Mod2 moves it by 10 cm toward the head.
  void saveBlindBpwnet(const fs::path& place, const Blocks& record) const {
    for (const std::string stage : {"bpwnet-mod1", "bpwnet-mod2", "bpwnet-cal", "betanet"}) {
      Blocks weights = weightsByRecipe(stage);
      if (stage.contains("mod")) {
        for (const char* name : {"resnet.fc.weight", "resnet.fc.bias"}) std::ranges::fill(weights[name].values, 0);
        const std::array<float, 9> bias = stage.ends_with('1')
                                              ? std::array<float, 9>{0, 0, 0, 100, 100, 100, 10, 50, -20}
                                              : std::array<float, 9>{0, 10};
        std::ranges::copy(bias, weights["resnet.fc.bias"].values.begin() + 10);
      }
      weights.insert(record.begin(), record.end());
      save(record.empty() ? place / (stage + ".pt") : place / stage / "weights.pt", weights);
    }
  }

 private slots:
  void initTestCase() {
    const fs::path subject = folder_ / "slp/danaLab/00001";
    writeFile(subject / "depthRaw/uncover/000001.npy", encodeNpy(kept("raw")));
    writeFile(subject / "PMarray/uncover/000001.npy", encodeNpy(kept("readings")));
    writeFile(subject / "align_PTr_depth.npy", encodeNpy(kept("mat_from_pixel")));
    const auto dataset = openDataset(subject);
    sample_ = dataset->load(dataset->samples().front(), kFittedModalities);
    QVERIFY(sample_.depth && sample_.mat);
  }

  void matchesPyTorch() {
    const QByteArray saved = qgetenv("REPOSE_SAVED_MODULES");
    const Block depth = keptBlock("depth", {1, 1, 128, 54});
    const Block vertices = keptBlock("vertices", {1, 900, 3});
    const auto compare = [&](const std::string& stage, const Blocks& inputs, const std::vector<std::string>& names) {
      for (const char* form : saved.isEmpty() ? std::vector{""} : std::vector{"zip", "legacy", "state"}) {
        const Blocks weights =
            saved.isEmpty() ? weightsByRecipe(stage) : readWeights(fs::path(saved.data()) / form / (stage + ".pt"));
        const Blocks outputs = networkBackend().load(stage, weights)->run(inputs);
        float worst = 0;
        for (const std::string& name : names) {
          const Eigen::ArrayXf expected = valuesOf(keptBlock(std::format("{}/{}", stage, name), {}));
          QCOMPARE(outputs.at(name).values.size(), static_cast<std::size_t>(expected.size()));
          // BPBnet's maps are compared before they are scaled up to mm and mmHg.
          const float scale = name == "body_depth" ? 100 : name == "pressure" && stage != "bpwnet-cal" ? 10 : 1;
          const float error = (valuesOf(outputs.at(name)) - expected).abs().maxCoeff() / scale;
          QVERIFY2(error < 1e-4, std::format("{} {}: {}", stage, name, error).c_str());
          worst = std::max(worst, error);
        }
        qInfo("%s %s: %.1e", stage.c_str(), form, worst);
      }
    };
    const std::vector<std::string> body = {"values", "betas", "pelvis", "angles"};
    const std::vector<std::string> maps = {"values", "angles", "body_depth", "pressure"};
    compare("bpwnet-mod1", {{"depth", depth}}, body);
    compare("bpwnet-mod2",
            {{"depth", depth}, {"vertices", vertices}, {"values", keptBlock("bpwnet-mod1/values", {1, 89})}}, body);
    compare("bpwnet-cal", {{"vertices", vertices}, {"bed_shift", {{1}, {-12.5F}}}}, {"sinking", "pressure"});
    compare("betanet", {{"body", {{1}, {1}}}, {"betas", keptBlock("bpwnet-mod2/betas", {1, 10})}}, {"size"});
    compare("bpbnet-mod1", {{"depth", depth}}, maps);
    compare("bpbnet-mod2",
            {{"depth", depth},
             {"values", keptBlock("bpbnet-mod1/values", {1, 89})},
             {"body_depth", keptBlock("bpbnet-mod1/body_depth", {1, 1, 128, 54})},
             {"pressure", keptBlock("bpbnet-mod1/pressure", {1, 1, 64, 27})}},
            maps);
  }

  void cleansDepthAsPublished() {
    const Image<float> expected = kept("depth").matrix<float>();
    const Image<float> cleaned = published::depthInput(sample_);
    // OpenCV sums in single precision, and so rounds a few halves the other way.
    QCOMPARE_LE((cleaned - expected).abs().maxCoeff(), 1);
    QCOMPARE_LT((cleaned != expected).count(), 10);

    Sample authors = sample_;
    authors.depth = {Image<float>::Constant(128, 54, 1.5F), PublishedFrame(sample_).depthCamera()};
    authors.bedCentre.reset();
    QVERIFY(PublishedFrame(authors).worldFromBed().isApprox(PublishedFrame(sample_).worldFromBed()));
    authors.nominalBedZ = 2.264;
    QVERIFY((published::depthInput(authors).topRows(127) == 1500 - 163).all());
  }

  void makesTheReferencePressureAsPublished() {
    const PublishedFrame frame(sample_);
    const Image<float> image = publishedImage(*sample_.mat, frame, kMassKg);
    QCOMPARE_LT((image - kept("reference").matrix<float>()).abs().maxCoeff(), 1e-4);
    const MatFrame mat = inferredMat(image, frame);
    QCOMPARE_LT(std::abs(1000 * mat.values.sum() * cellAreaM2(mat) / 9.81 - kMassKg), 0.01);
    QVERIFY(publishedImage(mat, frame).isApprox(image));
    EXPECT_ERROR("not calibrated", publishedImage(*sample_.mat, frame));
  }

  void raysReachOnlyTheLowestSkin() {
    // Three triangles: the lowest, a smaller one above it, and one beside them that faces up.
    const Eigen::Matrix3Xf vertices =
        Eigen::Matrix<float, 9, 3>{{0.1F, 0.1F, 0},    {0.1F, 0.5F, 0},    {0.5F, 0.1F, 0},
                                   {0.2F, 0.2F, 0.1F}, {0.2F, 0.3F, 0.1F}, {0.6F, 0.2F, 0.1F},
                                   {0.1F, 1, 0},       {0.2F, 1, 0},       {0.1F, 1.1F, 0}}
            .transpose();
    const Eigen::Matrix3Xi faces = Eigen::VectorXi::LinSpaced(9, 0, 8).reshaped(3, 3);
    const Image<float> image =
        Image<float>::NullaryExpr(64, 27, [](auto row, auto column) { return 100.0F * row + column; });
    const Eigen::VectorXf pressure = pressureByRays(vertices, faces, image);
    QCOMPARE(std::vector(pressure.begin(), pressure.end()),
             (std::vector<float>{5804, 4404, 5818, 0, 0, 5521, 0, 0, 0}));
  }

  void scoresAsPublished() {
    const auto model = builtInBody(Sex::Male);
    const Betas betas = Betas::Zero(10);
    const PublishedFrame frame(
        test::recordPose(*model, betas, test::restingPose(*model, betas, Posture::Supine, 0), kFittedModalities));
    const ScoredBody truth{model->posed(betas, test::restingPose(*model, betas, Posture::Supine, 0)),
                           Image<float>::Constant(64, 27, 150), 1.8, std::nullopt};
    ScoredBody inferred{truth.body, Image<float>::Constant(64, 27, 100), 1.75, 70};
    QCOMPARE(scoresOf(inferred, truth, model->faces, frame)[metric::VertexPressureKpa2], 0.0);
    inferred.pressureMmHg->setConstant(90);
    inferred.body.joints.row(2).array() += 0.03;
    inferred.body.vertices.row(2).array() += 0.04F;
    const Scores scores = scoresOf(inferred, truth, model->faces, frame);
    for (const auto& [index, expected] : {std::pair(metric::JointMm, 30.0),
                                          {metric::VertexMm, 40},
                                          {metric::PressureKpa2, 1.7775},
                                          {metric::HeightMm, 50}}) {
      QCOMPARE_LT(std::abs(*scores[index] - expected), 0.01);
    }
    // Under half of the vertices bear the load.
    QVERIFY(*scores[metric::VertexPressureKpa2] > 0.2 && *scores[metric::VertexPressureKpa2] < 1.7775);
    QVERIFY(!scores[metric::MassKg]);
  }

  void placesTheBodyInTheWorld() {
    saveBlindBpwnet("download", {});
    const auto authors = openPublished(folder_ / "download");
    QCOMPARE(authors->name(), "BPWnet");
    EXPECT_ERROR("bpwnet-mod1.pt: the authors' weights give SMPL's",
                 authors->predict(sample_, *builtInBody(Sex::Male)).has_value());
    const auto smpl = bulgingBody(Sex::Male);
    const Prediction prediction = *authors->predict(sample_, *smpl);
    const auto [betas, pose] = *prediction.body;

    // SLP-3Dfits' own way from its frame to the bed's.
    const Eigen::Vector2d centre =
        345.0 / 192 *
        (kept("mat_from_pixel").matrix<double>().matrix() * Eigen::Vector3d(208.1, 259.7, 1)).hnormalized();
    const Eigen::Vector3d shift(centre.x() * 2.101 / 367.8 - 0.0678, centre.y() * 2.101 / 367.8 - 1.8304, -2.101);
    const Eigen::Matrix3d flip = Eigen::Vector3d(1, -1, -1).asDiagonal();
    const Eigen::Vector3d pelvis(0.314, 1.014, 0.1);
    QVERIFY((flip * (smpl->posed(betas, pose).joints.col(0) + shift)).isApprox(pelvis, 1e-5));
    const Eigen::Vector3d root = axisAngleFromRotation(flip * rotationFromAxisAngle(pose.rotations.col(0)));
    QVERIFY(root.isApprox(Eigen::Array3d(0.1, 0.5, -0.2).atan().matrix(), 0.01));

    // Training's targets go the other way.
    const auto preparer = publishedPreparer("bpwnet-mod1", std::nullopt);
    const Blocks row = preparer->rowsOf({{sample_}, smpl, betas, pose, 1.8, kMassKg, std::nullopt}).front();
    QVERIFY(valuesOf(row.at("pelvis")).isApprox(pelvis.cast<float>().array(), 1e-5F));
    QVERIFY(valuesOf(row.at("angles")).head(3).isApprox(root.cast<float>().array(), 1e-5F));
    EXPECT_ERROR("cannot be learned together",
                 preparer->rowsOf({{sample_}, builtInBody(Sex::Female), betas, pose, 1.8, kMassKg, std::nullopt}));

    Sample wall = sample_;
    wall.depth->zM.setConstant(4);
    QCOMPARE(authors->predict(wall, *smpl).error(), InferenceFailure::UnlikeABed);
  }

  void carriesItsOwnBodyOverAsJoints() {
    const auto builtIn = builtInBody(Sex::Female);
    const auto preparer = publishedPreparer("betanet", std::nullopt);
    std::ignore = preparer->rowsOf({{}, builtIn, Betas::Zero(10), {}, 1.6, 60, std::nullopt});
    saveBlindBpwnet("trained", {{"trained_on", preparer->constants().at("trained_on")}});
    const auto predictor = openPublished(folder_ / "trained/betanet/weights.pt");
    const auto [betas, pose] = *predictor->predict(sample_, *builtIn)->body;
    const Prediction carried = *predictor->predict(sample_, *bulgingBody(Sex::Female));
    QVERIFY(!carried.body && carried.guide.hasBuiltInJoints);
    const Eigen::Vector3f hand = builtIn->posed(betas, pose).joints.col(joint::LeftHand).cast<float>();
    QVERIFY(carried.guide.joints[joint::LeftHand].front().position.isApprox(hand));
  }

  void namesWhatIsWrongWithTheWeights() {
    const Blocks betaNet = weightsByRecipe("betanet");
    save("wrong/size.pt", betaNet);
    writeFile(folder_ / "wrong/mod1.pt", readFile(folder_ / "wrong/size.pt").substr(0, 2000));
    EXPECT_ERROR("the stage bpwnet-mod1 are not in it", openPublished(folder_ / "wrong"));
    EXPECT_ERROR("mod1.pt: it is not a PyTorch checkpoint, or is cut short", openPublished(folder_ / "wrong"));
    save("wrong/mod1.pt", {{"encoder.weight", {{1}, {1}}}});
    EXPECT_ERROR("mod1.pt: its tensors, such as encoder.weight", openPublished(folder_ / "wrong/mod1.pt"));
    save("wrong/mod1.pt", {{"resnet.conv1.weight", {{1, 1, 1, 1}, {1}}}});
    EXPECT_ERROR("mod1.pt: it lacks the tensor", openPublished(folder_ / "wrong"));
    fs::copy_file(folder_ / "wrong/mod1.pt", folder_ / "wrong/copy.pt");
    EXPECT_ERROR("bpwnet-mod1 is there twice", openPublished(folder_ / "wrong"));
    EXPECT_ERROR("absent", openPublished(folder_ / "absent"));
    EXPECT_ERROR("--after", publishedPreparer("bpbnet-mod2", std::nullopt));
  }

  /// CAL's loss poses the bodies in LibTorch. It must come out as with the model's own vertices.
  void trainsOnTheSameBodiesAsItInfers() {
    const auto preparer = publishedPreparer("bpwnet-cal", std::nullopt);
    const Blocks weights = weightsByRecipe("bpwnet-cal");
    const auto cal = networkBackend().load("bpwnet-cal", weights);
    double expected = 0;
    for (const Sex sex : {Sex::Male, Sex::Female}) {
      const auto model = bulgingBody(sex);
      const Betas betas = Betas::LinSpaced(10, -1, 1);
      const Pose pose = test::restingPose(*model, betas, sex == Sex::Male ? Posture::Left : Posture::Supine, 1);
      const Sample sample = test::recordPose(*model, betas, pose, kFittedModalities);
      // So light that the loss is all in what CAL makes of the body.
      Blocks row = preparer->rowsOf({{sample}, model, betas, pose, 1.7, 1, std::nullopt}).front();
      const Eigen::Matrix3Xf vertices = PublishedFrame(sample).inBed(model->posed(betas, pose).vertices);
      const Blocks outputs =
          cal->run({{"vertices", published::blockOf({1, vertices.cols(), 3}, vertices)}, {"bed_shift", {{1}, {0}}}});
      QCOMPARE_GT((valuesOf(outputs.at("sinking")) < 0).count(), 100);
      expected += ((valuesOf(outputs.at("pressure")) - valuesOf(row.at("pressure"))) / 14.642).square().mean() / 2;
      for (auto& [name, block] : row) block.shape.insert(block.shape.begin(), 1);
      save(std::format("examples/part-{}.pt", std::to_underlying(sex)), row);
    }
    save("examples/constants.pt", preparer->constants());
    networkBackend().train(
        {"bpwnet-cal", folder_ / "examples", folder_ / "cal", {.steps = 1, .batch = 2, .threads = 1}, weights}, {});
    const QStringList lines = QString::fromStdString(readFile(folder_ / "cal" / networks::kLossesFile)).split('\n');
    const double loss = lines[1].split(',')[lines[0].split(',').indexOf("pressure")].toDouble();
    QCOMPARE_LT(std::abs(loss / expected - 1), 1e-3);
  }
};

QTEST_GUILESS_MAIN(PublishedTest)
#include "published_test.moc"
