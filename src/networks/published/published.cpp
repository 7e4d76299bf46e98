#include "networks/published/published.h"

#include <algorithm>
#include <optional>

#include "networks/published/bodies.h"
#include "networks/published/layers.h"
#include "networks/published/layout.h"
#include "networks/published/noise.h"

namespace repose::networks::published {
namespace {

/// Each loss is divided by the spread of its target in the authors' data.
namespace spread {
constexpr double kBetas = 1.72816;
constexpr double kRoot = 0.36850;
constexpr double kPlaceM = 0.17528;
constexpr double kAngles = 0.29641;
constexpr double kBedShiftMm = 40;
constexpr double kMassKg = 22.9646;
constexpr double kHeightM = 0.14554;
constexpr double kSinkingMm = 44.4616;
constexpr double kContact = 0.44281;
constexpr double kPressureMmHg = 14.6420;
constexpr double kBodyDepthMm = 864.821;
constexpr double kBodyMask = 0.46173;
}  // namespace spread

Tensor absoluteError(const Tensor& estimate, const Tensor& truth, double spread) {
  return (estimate - truth).abs().mean() / spread;
}

Tensor squaredError(const Tensor& estimate, const Tensor& truth, double spread) {
  return ((estimate - truth) / spread).square().mean();
}

Tensor meanDistance(const Tensor& estimate, const Tensor& truth) {
  return (estimate - truth).norm(2, -1).mean() / spread::kPlaceM;
}

/// 1 where positive, and else 0.
Tensor maskOf(const Tensor& values) { return (values > 0).to(values.dtype()); }

/// As maskOf(), with the gradient of a soft step, so that a loss on it can teach.
Tensor trainableMaskOf(const Tensor& values, double softness) {
  const Tensor soft = (values / softness).sigmoid();
  return maskOf(values) + (soft - soft.detach());
}

/// Both hold a mass and a height in each row.
Tensors sizeLosses(const Tensor& estimate, const Tensor& truth) {
  return {{"mass", absoluteError(estimate.select(1, 0), truth.select(1, 0), spread::kMassKg)},
          {"height", absoluteError(estimate.select(1, 1), truth.select(1, 1), spread::kHeightM)}};
}

Tensors pressureLosses(const Tensor& pressure, const Tensor& contact, const Tensors& truth) {
  return {{"pressure", squaredError(pressure, truth.at("pressure"), spread::kPressureMmHg)},
          {"pressure_contact", absoluteError(contact, maskOf(truth.at("pressure")), spread::kContact)}};
}

Recipe publishedRecipe(double epochs, const std::vector<std::string>& losses) {
  Recipe recipe{Recipe::Method::Adam, epochs, 128, 1e-4, 5e-4, {}};
  for (const std::string& loss : losses) recipe.lossWeights[loss] = 1;
  return recipe;
}

Tensor valueOr(const Tensors& tensors, std::string_view name, const Tensor& fallback) {
  const auto found = tensors.find(name);
  return found != tensors.end() ? found->second : fallback;
}

/// A network that gives or takes a body's parameters, and so belongs to the bodies that it was trained on.
class BodyBound : public Model {
 public:
  void use(const Tensors& constants) override {
    register_buffer(std::string(kTrainedOn), constants.at(std::string(kTrainedOn)));
  }
};

/// Mod1, which takes "depth", or Mod2, which also takes what Mod1 gave. Both give parametersOf() their values.
class PoseStage : public BodyBound {
 public:
  Recipe recipe() const final {
    std::vector<std::string> losses = ownLossNames();
    losses.insert(losses.end(), {"betas", "root", "joints", "angles", "mass", "height"});
    if (isSecond()) losses.emplace_back("vertices");
    return publishedRecipe(isSecond() ? 40 : 100, losses);
  }

  void use(const Tensors& constants) final {
    BodyBound::use(constants);
    bodies_.emplace(constants);
    if (!isSecond()) return;
    // It is not registered, so it is neither trained nor saved.
    first_ = makeStage(kStageNames[static_cast<int>(stageBefore(stage_))]);
    setWeights(*first_, under(kFirstStagePrefix, constants));
    first_->to(constants.begin()->second.device());
    first_->eval();
  }

  Tensors losses(const Tensors& batch) final {
    Tensors truth = batch;
    for (const char* image : {"depth", "body_depth"}) {
      if (truth.contains(image)) truth[image] = truth[image] + kStoredDepthOriginMm;
    }
    truth["bed_shift"] = at::zeros_like(truth.at("body")).flatten();
    if (is_training()) addSensorNoise(truth);

    Tensors inputs{{"depth", truth.at("depth")}};
    if (isSecond()) {
      const torch::NoGradGuard frozen;
      inputs.merge(handedOver(first_->answer(inputs), truth));
    }
    Tensors estimate = answer(inputs);
    for (Tensors* body : {&truth, &estimate}) {
      const Bodies::Posed posed = bodies()(truth.at("body"), *body, isSecond());
      body->insert({{"joints", posed.joints}, {"vertices", posed.vertices}});
    }

    const Tensor& sizeFromBetas = truth.at("size_from_betas");
    const Tensor betas = at::constant_pad_nd(estimate.at("betas"), {0, 1}, 1);
    Tensors losses = sizeLosses((sizeFromBetas * betas.unsqueeze(1)).sum(2), truth.at("size"));
    losses["betas"] = absoluteError(estimate.at("betas"), truth.at("betas"), spread::kBetas);
    losses["root"] = absoluteError(estimate.at("values").narrow(1, value::Cosines, 6), rootTerms(truth), spread::kRoot);
    losses["joints"] = meanDistance(estimate.at("joints"), truth.at("joints"));
    losses["angles"] = squaredError(estimate.at("angles").slice(1, 1), truth.at("angles").slice(1, 1), spread::kAngles);
    if (isSecond()) losses["vertices"] = meanDistance(estimate.at("vertices"), truth.at("vertices"));
    losses.merge(ownLosses(estimate, truth));
    return losses;
  }

 protected:
  explicit PoseStage(Stage stage) : stage_(stage) {}

  [[nodiscard]] bool isSecond() const { return published::isSecond(stage_); }
  [[nodiscard]] int channels() const { return isSecond() ? 3 : 1; }
  [[nodiscard]] const Bodies& bodies() const { return *bodies_; }

  /// Mod1 starts from the middle of the bed, and Mod2 from Mod1's values.
  [[nodiscard]] Tensors parametersFrom(const Tensor& outputs, const Tensors& inputs) const {
    constexpr double kOutputScale = 0.01;
    const Tensor values = kOutputScale * outputs;
    if (isSecond()) return parametersOf(values + inputs.at("values"));
    const Tensor middle = at::tensor({0.314F, 0.914F, 0.1F}, values.options());
    return parametersOf(values + at::constant_pad_nd(middle, {value::Pelvis, value::Count - value::Cosines}));
  }

 private:
  /// What Mod2 takes of Mod1's answer in training.
  [[nodiscard]] virtual Tensors handedOver(const Tensors& first, const Tensors& /*truth*/) const { return first; }
  [[nodiscard]] virtual std::vector<std::string> ownLossNames() const = 0;
  [[nodiscard]] virtual Tensors ownLosses(const Tensors& estimate, const Tensors& truth) const = 0;

  Stage stage_;
  std::optional<Bodies> bodies_;
  std::shared_ptr<Model> first_;
};

/// Its Mod2 also takes the "vertices" of Mod1's body.
class BpwStage final : public PoseStage {
 public:
  explicit BpwStage(Stage stage)
      : PoseStage(stage),
        resnet_(*this,
                {"resnet.conv1",
                 "resnet.bn1",
                 {"resnet.layer1", "resnet.layer2", "resnet.layer3", "resnet.layer4"},
                 "resnet.fc"},
                channels(), value::Count) {}

  Tensors answer(const Tensors& inputs) override {
    Tensor images = inputs.at("depth");
    if (isSecond()) {
      const Tensor height = -at::upsample_nearest2d(depthMap(inputs.at("vertices")), {kDepthRows, kDepthColumns});
      images = at::cat({images, height.relu(), 100 * maskOf(height)}, 1);
    }
    return parametersFrom(resnet_.head(resnet_.features(images)), inputs);
  }

 private:
  Tensors handedOver(const Tensors& first, const Tensors& truth) const override {
    Tensors handed = is_training() ? parametersOf(shaken(first.at("values"), truth)) : first;
    handed["vertices"] = bodies()(truth.at("body"), handed, true).vertices;
    return handed;
  }

  std::vector<std::string> ownLossNames() const override {
    if (isSecond()) return {"bed_shift", "pmr_map", "pmr_contact"};
    return {"bed_shift"};
  }

  Tensors ownLosses(const Tensors& estimate, const Tensors& truth) const override {
    Tensors losses{{"bed_shift", absoluteError(estimate.at("bed_shift"), truth.at("bed_shift"), spread::kBedShiftMm)}};
    if (!isSecond()) return losses;
    const Tensor sunk = -sinkingMap(estimate.at("vertices"), estimate.at("bed_shift"));
    const Tensor trulySunk = -sinkingMap(truth.at("vertices"), truth.at("bed_shift"));
    losses["pmr_map"] = squaredError(sunk.relu(), trulySunk.relu(), spread::kSinkingMm);
    losses["pmr_contact"] =
        absoluteError(trainableMaskOf(sunk, spread::kSinkingMm), maskOf(trulySunk), spread::kContact);
    return losses;
  }

  ResNet34 resnet_;
};

/// It also gives "body_depth" in mm and "pressure" in mmHg, and takes the margin "resnet_zeros" if a checkpoint has it.
class BpbStage final : public PoseStage {
 public:
  explicit BpbStage(Stage stage)
      : PoseStage(stage),
        resnet_(*this,
                {"resnetunet.layer0.0",
                 "resnetunet.layer0.1",
                 {"resnetunet.layer1.1", "resnetunet.layer2", "resnetunet.layer3", "resnetunet.layer4"},
                 "resnetunet.fc_output"},
                channels(), value::Count),
        decoder_(*this, "resnetunet.", channels(), 4) {}

  Tensors answer(const Tensors& inputs) override {
    Tensor images = inputs.at("depth");
    if (isSecond()) images = at::cat({images, inputs.at("body_depth"), 100 * maskOf(inputs.at("body_depth"))}, 1);
    const Tensor margin = valueOr(inputs, "resnet_zeros", at::ones({}, images.options()))
                              .expand({images.size(0), channels(), kDepthRows, kMarginColumns});
    images = at::cat({margin, images, margin}, 3);
    const ResNet34::Features features = resnet_.features(images);
    const std::vector<Tensor> maps = decoder_(images, features).narrow(3, kMarginColumns, kDepthColumns).split(1, 1);

    Tensors answer = parametersFrom(resnet_.head(features), inputs);
    const auto masked = [&](const std::string& name, Tensor map, const std::string& maskName, Tensor mask) {
      if (isSecond()) {
        map = map + inputs.at(name);
        mask = mask + maskOf(inputs.at(name));
      }
      answer.insert({{name, map * (mask > 0.5)}, {maskName, mask}});
    };
    masked("body_depth", 100 * maps[0], "body_mask", maps[1]);
    masked("pressure", 10 * at::avg_pool2d(maps[2], 2), "contact", at::avg_pool2d(maps[3], 2));
    return answer;
  }

 private:
  std::vector<std::string> ownLossNames() const override {
    if (isSecond()) return {"pressure", "pressure_contact"};
    return {"pressure", "pressure_contact", "body_depth", "body_mask"};
  }

  Tensors ownLosses(const Tensors& estimate, const Tensors& truth) const override {
    Tensors losses = pressureLosses(estimate.at("pressure"), estimate.at("contact"), truth);
    if (isSecond()) return losses;
    losses["body_depth"] = squaredError(estimate.at("body_depth"), truth.at("body_depth"), spread::kBodyDepthMm);
    losses["body_mask"] = absoluteError(estimate.at("body_mask"), maskOf(truth.at("body_depth")), spread::kBodyMask);
    return losses;
  }

  ResNet34 resnet_;
  Decoder decoder_;
};

/// From "vertices" and "bed_shift" to the "sinking" that PMR finds, and the "pressure" in mmHg. It takes the coordinate
/// maps "resnet_ccx" and "resnet_ccy" if a checkpoint has them.
class Cal final : public Model {
 public:
  Cal()
      : layers_{addConvolution(*this, "CNN_pack_3x3.0", 3, 64, 1), addConvolution(*this, "CNN_pack_3x3.2", 64, 64, 3),
                addConvolution(*this, "CNN_pack_3x3.4", 64, 64, 3), addConvolution(*this, "CNN_pack_3x3.6", 64, 1, 1)} {
  }

  Tensors answer(const Tensors& inputs) override {
    const Tensor sinking = sinkingMap(inputs.at("vertices"), inputs.at("bed_shift"));
    const Tensor rows = at::arange(kMapRows, sinking.options()).unsqueeze(1) / 6.3;
    // The authors meant the last for the columns, but trained with zeros.
    Tensor flow = at::cat({(-sinking).relu(), valueOr(inputs, "resnet_ccx", rows).expand_as(sinking),
                           valueOr(inputs, "resnet_ccy", at::zeros_like(rows)).expand_as(sinking)},
                          1);
    flow = layers_[0](flow.contiguous(at::MemoryFormat::ChannelsLast));
    for (std::size_t layer = 1; layer < layers_.size(); ++layer) flow = layers_[layer](flow.relu_());
    return {{"sinking", sinking}, {"unclipped", flow}, {"pressure", flow.relu()}};
  }

  Recipe recipe() const override { return publishedRecipe(500, {"pressure", "pressure_contact"}); }
  void use(const Tensors& constants) override { bodies_.emplace(constants); }

  Tensors losses(const Tensors& batch) override {
    const Tensors estimate = answer({{"vertices", (*bodies_)(batch.at("body"), batch, true).vertices},
                                     {"bed_shift", at::zeros_like(batch.at("body")).flatten()}});
    return pressureLosses(estimate.at("pressure"), trainableMaskOf(estimate.at("unclipped"), spread::kPressureMmHg),
                          batch);
  }

 private:
  std::array<torch::nn::Conv2d, 4> layers_;
  std::optional<Bodies> bodies_;
};

/// From "body" and "betas" to "size": the mass in kg and the height in m.
class BetaNet final : public BodyBound {
 public:
  BetaNet()
      : hidden_(addLinear(*this, "FC_pack_64.0", 2 + kBetaCount, 128)),
        output_(addLinear(*this, "FC_pack_64.2", 128, 2)) {
    // Its outputs are not scaled, so a start at a usual person saves thousands of steps.
    output_->bias.detach().copy_(at::tensor({70.0F, 1.7F}));
  }

  Tensors answer(const Tensors& inputs) override {
    const Tensor& betas = inputs.at("betas");
    const Tensor flagsOfEachBody = at::tensor({1.0F, 0.0F, 0.0F, 1.0F, 0.5F, 0.5F}, betas.options()).view({3, 2});
    const Tensor flags = flagsOfEachBody.index_select(0, inputs.at("body").flatten().to(at::kLong));
    return {{"size", output_(hidden_(at::cat({flags, betas}, 1)).relu())}};
  }

  Recipe recipe() const override { return publishedRecipe(500, {"mass", "height"}); }
  Tensors losses(const Tensors& batch) override { return sizeLosses(answer(batch).at("size"), batch.at("size")); }

 private:
  torch::nn::Linear hidden_;
  torch::nn::Linear output_;
};

}  // namespace

std::shared_ptr<Model> makeStage(std::string_view name) {
  switch (const auto stage = static_cast<Stage>(std::ranges::find(kStageNames, name) - kStageNames.begin())) {
    case Stage::BpwMod1:
    case Stage::BpwMod2:
      return std::make_shared<BpwStage>(stage);
    case Stage::BpbMod1:
    case Stage::BpbMod2:
      return std::make_shared<BpbStage>(stage);
    case Stage::Cal:
      return std::make_shared<Cal>();
    case Stage::BetaNet:
      return std::make_shared<BetaNet>();
  }
  return nullptr;
}

}  // namespace repose::networks::published
