#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "analysis/published_pressure.h"
#include "body/body_library.h"
#include "formats/files.h"
#include "inference/published/blocks.h"
#include "inference/published/depth_input.h"
#include "inference/published/published.h"
#include "inference/published/stage_files.h"
#include "inference/weights.h"

namespace repose::published {
namespace {

using namespace networks::published;
using networks::Blocks;

/// A module's own copy of a map that its code would otherwise work out, for the first image of a batch.
void addAttribute(Blocks& attributes, const Blocks& weights, const std::string& name, std::vector<std::int64_t> shape) {
  const auto found = weights.find(name);
  if (found == weights.end()) return;
  const auto& [storedShape, values, coarse] = found->second;
  if (values.empty() || storedShape.empty() || !std::ranges::equal(storedShape | std::views::drop(1), shape)) {
    throw Error("its tensor {} is misshapen", name);
  }
  shape.insert(shape.begin(), 1);
  attributes[name] = {std::move(shape), {values.begin(), values.begin() + std::ssize(values) / storedShape.front()}};
}

class LoadedStage {
 public:
  LoadedStage(const StageFiles& files, Stage stage) : file_(files[stage].file), bodies_(files[stage].weights) {
    const Blocks& weights = files[stage].weights;
    namingFile(file_, [&] {
      network_ = networkBackend().load(nameOf(stage), weights);
      if (stage == Stage::Cal) {
        for (const char* name : {"resnet_ccx", "resnet_ccy"})
          addAttribute(attributes_, weights, name, {1, kMapRows, kMapColumns});
      } else if (stage == Stage::BpbMod1 || stage == Stage::BpbMod2) {
        addAttribute(attributes_, weights, "resnet_zeros", {isSecond(stage) ? 3 : 1, kDepthRows, kMarginColumns});
      }
    });
  }

  [[nodiscard]] bool knowsBuiltInBodies() const { return bodies_.areBuiltIn(); }
  void require(const BodyModel& model) const {
    namingFile(file_, [&] { bodies_.require(model); });
  }

  Blocks operator()(Blocks inputs) const {
    inputs.insert(attributes_.begin(), attributes_.end());
    Blocks outputs = network_->run(inputs);
    for (const auto& [name, block] : outputs) {
      if (!std::ranges::all_of(block.values, [](float value) { return std::isfinite(value); })) {
        throw FileError(file_, "these weights give values that are not finite");
      }
    }
    return outputs;
  }

 private:
  std::filesystem::path file_;
  TrainingBodies bodies_;
  std::unique_ptr<networks::Network> network_;
  Blocks attributes_;
};

Prediction::Body bodyOf(const Blocks& outputs, const BodyModel& model, const Eigen::Isometry3d& targetFromBed) {
  const auto values = [&](const char* name) { return outputs.at(name).values.data(); };
  Prediction::Body body{Eigen::VectorXf::Map(values("betas"), kBetaCount).cast<double>(), {}};
  JointVectors& rotations = body.pose.rotations;
  rotations = Eigen::Matrix<float, 3, kJointCount>::Map(values("angles")).cast<double>();
  rotations.col(0) = axisAngleFromRotation(targetFromBed.linear() * rotationFromAxisAngle(rotations.col(0)));
  const Eigen::Vector3d pelvis = Eigen::Vector3f::Map(values("pelvis")).cast<double>();
  body.pose.translation = targetFromBed * pelvis - model.restJoints(body.betas).col(joint::Pelvis);
  return body;
}

void addVertices(Blocks& outputs, const BodyModel& model) {
  const auto [betas, pose] = bodyOf(outputs, model, Eigen::Isometry3d::Identity());
  outputs["vertices"] = blockOf({1, model.vertexCount(), 3}, model.posed(betas, pose).vertices);
}

bool showsABed(const Image<float>& depthMm) {
  constexpr float kHighestMm = 1000;
  constexpr float kLowestMm = 200;
  return 4 * (depthMm > kBedMm - kHighestMm && depthMm < kBedMm + kLowestMm).count() > depthMm.size();
}

/// BPWnet has CAL. BPBnet's second stage gives the pressure itself.
class PublishedPredictor final : public Predictor {
 public:
  PublishedPredictor(const StageFiles& files, bool isBpbnet)
      : first_(files, isBpbnet ? Stage::BpbMod1 : Stage::BpwMod1),
        second_(files, isBpbnet ? Stage::BpbMod2 : Stage::BpwMod2),
        betaNet_(files, Stage::BetaNet) {
    if (!isBpbnet) cal_.emplace(files, Stage::Cal);
    for (const Stage stage : isBpbnet ? std::vector{Stage::BpbMod1, Stage::BpbMod2, Stage::BetaNet}
                                      : std::vector{Stage::BpwMod1, Stage::BpwMod2, Stage::BetaNet, Stage::Cal}) {
      fingerprint_ = fingerprintOf(files[stage].weights, fingerprint_);
    }
  }

  std::string name() const override { return cal_ ? "BPWnet" : "BPBnet"; }
  std::uint64_t fingerprint() const override { return fingerprint_; }
  bool takes(Inputs inputs) const override { return inputs == Inputs::Depth; }

  std::expected<Prediction, InferenceFailure> predict(const Sample& sample, const BodyModel& model) const override {
    const BodyModel& own = first_.knowsBuiltInBodies() ? *builtInBody(model.sex) : model;
    for (const LoadedStage* stage : {&first_, &second_, &betaNet_}) stage->require(own);
    if (!sample.depth) return std::unexpected(InferenceFailure::NoDepth);
    const Image<float> depthMm = depthInput(sample);
    if (!showsABed(depthMm)) return std::unexpected(InferenceFailure::UnlikeABed);

    const Blocks outputs = run(blockOf({1, 1, kDepthRows, kDepthColumns}, depthMm), own);
    const PublishedFrame frame(sample);
    const Prediction::Body body = bodyOf(outputs, own, frame.worldFromBed());
    const auto pressure = Image<float>::Map(outputs.at("pressure").values.data(), kMapRows, kMapColumns);
    Prediction prediction{std::nullopt, {}, inferredMat(pressure, frame)};
    if (own.fingerprint == model.fingerprint) prediction.body = body;

    // Half of the paper's mean joint error, which is what one axis has of it.
    constexpr float kSpreadM = 0.035F;
    const JointVectors joints = poseSkeleton(own.restJoints(body.betas), body.pose).positions;
    for (int j = 0; j < kJointCount; ++j) {
      prediction.guide.joints[j].push_back({joints.col(j).cast<float>(), Eigen::Vector3f::Constant(kSpreadM)});
    }
    prediction.guide.hasBuiltInJoints = own.family == ModelFamily::BuiltIn;
    const std::vector<float>& size = outputs.at("size").values;
    prediction.guide.size = {.heightM = size[1], .massKg = size[0]};
    return prediction;
  }

 private:
  [[nodiscard]] Blocks run(const networks::Block& depth, const BodyModel& model) const {
    Blocks outputs = first_({{"depth", depth}});
    outputs["depth"] = depth;
    if (cal_) addVertices(outputs, model);
    outputs = second_(std::move(outputs));
    if (cal_) {
      addVertices(outputs, model);
      outputs.merge((*cal_)(outputs));
    }
    outputs.merge(betaNet_(
        {{"betas", outputs.at("betas")}, {"body", {{1}, {static_cast<float>(std::to_underlying(model.sex))}}}}));
    return outputs;
  }

  LoadedStage first_;
  LoadedStage second_;
  LoadedStage betaNet_;
  std::optional<LoadedStage> cal_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace
}  // namespace repose::published

namespace repose {

std::shared_ptr<const Predictor> openPublished(const std::filesystem::path& fileOrFolder) {
  const published::StageFiles files(fileOrFolder);
  return std::make_shared<published::PublishedPredictor>(files, files.holdBpbnet());
}

}  // namespace repose
