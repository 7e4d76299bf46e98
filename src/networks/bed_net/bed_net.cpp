#include "networks/bed_net/bed_net.h"

#include <torch/nn/modules/batchnorm.h>
#include <torch/nn/modules/conv.h>
#include <torch/nn/modules/linear.h>

#include "networks/bed_net/lessons.h"

namespace repose::networks {
namespace {

namespace nn = torch::nn;
using namespace bed_net;

constexpr float kVoteCellM = kVoteStride * kCellM;

/// A convolution with its batch norm, and no activation.
class Layer : public nn::Module {
 public:
  Layer(int in, int out, int width, int stride = 1)
      : convolution_(register_module(
            "convolution",
            nn::Conv2d(nn::Conv2dOptions(in, out, width).stride(stride).padding((width - 1) / 2).bias(false)))),
        norm_(register_module("norm", nn::BatchNorm2d(out))) {
    convolution_->weight.set_data(convolution_->weight.contiguous(torch::MemoryFormat::ChannelsLast));
  }
  Tensor operator()(const Tensor& input) { return norm_(convolution_(input)); }

 private:
  nn::Conv2d convolution_;
  nn::BatchNorm2d norm_;
};

class Residual : public nn::Module {
 public:
  explicit Residual(int channels)
      : first_(*register_module("first", std::make_shared<Layer>(channels, channels, 3))),
        second_(*register_module("second", std::make_shared<Layer>(channels, channels, 3))) {}
  Tensor operator()(const Tensor& input) { return second_(first_(input).relu_()).add_(input).relu_(); }

 private:
  Layer& first_;
  Layer& second_;
};

Tensor doubled(const Tensor& maps) { return torch::upsample_nearest2d(maps, {2 * maps.size(2), 2 * maps.size(3)}); }
Tensor meanWhere(const Tensor& weights, const Tensor& values) {
  return (values * weights).sum() / weights.expand_as(values).sum().clamp_min(1);
}
/// The negative log-likelihood of a Laplace distribution, counted from a miss of a centimetre.
Tensor laplace(const Tensor& missM, const Tensor& spreadM) { return missM.abs() / spreadM + (spreadM / 0.01).log(); }

/// Scaled to about unit size. The mat is divided by its sum, so its unit and gain do not matter.
Tensor inputMaps(const Tensor& heights, const Tensor& mat) {
  const Tensor isSeen = isKnown(heights).to(torch::kFloat).unsqueeze(1);
  const Tensor height = heights.clamp(-0.12, kCeilingM).unsqueeze(1) * isSeen;
  const auto sums = torch::avg_pool2d(torch::cat({height, isSeen}, 1), 3, 1, 1).chunk(2, 1);
  const Tensor relief = (height - sums[0] / sums[1].clamp_min(0.1)) * isSeen;
  const Tensor load = mat.relu().unsqueeze(1);
  const Tensor share = load / (load.mean({2, 3}, true) + 1e-12);
  return torch::cat({(height * 12).asinh(), (relief * 200).asinh() * 0.7, isSeen - 1, (share / 2).log1p(),
                     isKnown(mat).unsqueeze(1) * 0.5},
                    1)
      .contiguous(torch::MemoryFormat::ChannelsLast);
}

/// The middle of each voting cell, as x and y by cell.
Tensor voteCentres(const torch::TensorOptions& options) {
  const Tensor cells = torch::arange(kVoteRows * kVoteColumns, options);
  return torch::stack({cells % kVoteColumns - (kVoteColumns - 1) / 2.0,
                       (cells / kVoteColumns).floor() - (kVoteRows - 1) / 2.0}) *
         kVoteCellM;
}

/// From raw outputs by joint, Vote and cell to what Vote describes after its first, for cells at `centres`.
Tensor placesOf(const Tensor& raw, const Tensor& centres) {
  return torch::cat({centres + 0.03 * raw.narrow(2, X, 2), 0.1 + 0.05 * raw.narrow(2, Height, 1),
                     0.006 + 0.025 * torch::softplus(raw.narrow(2, SpreadAlongBed, 2))},
                    2);
}

/// The second half of the batch is the mirror image of the first.
Tensor pooledVotes(const Tensor& raw) {
  const auto halves = raw.chunk(2);
  const Tensor mirrored = withSidesExchanged(halves[1]).unflatten(3, {kVoteRows, kVoteColumns}).flip(4).flatten(3);
  mirrored.select(2, X).neg_();
  const Tensor own = halves[0].narrow(2, Chance, 1).softmax(3);
  const Tensor sum = own + mirrored.narrow(2, Chance, 1).softmax(3);
  return torch::cat({sum / 2, placesOf(mirrored.lerp(halves[0], own / (sum + 1e-12)), voteCentres(raw.options()))}, 2);
}

/// Each joint teaches the four cells around it, each as much as it is near.
Tensors jointLosses(const Tensor& raw, const Tensor& joints, const Tensor& isPerson) {
  const Tensor cell = joints.narrow(2, 0, 2) / kVoteCellM;
  const Tensor column = (cell.narrow(2, 0, 1) + (kVoteColumns - 1) / 2.0).clamp(0, kVoteColumns - 1.001);
  const Tensor row = (cell.narrow(2, 1, 1) + (kVoteRows - 1) / 2.0).clamp(0, kVoteRows - 1.001);
  const Tensor first = row.floor() * kVoteColumns + column.floor();
  const Tensor cells =
      torch::cat({first, first + 1, first + kVoteColumns, first + kVoteColumns + 1}, 2).to(torch::kLong);
  const Tensor right = column.frac();
  const Tensor down = row.frac();
  const Tensor shares =
      torch::cat({(1 - down) * (1 - right), (1 - down) * right, down * (1 - right), down * right}, 2) * isPerson;

  const Tensor centres = voteCentres(raw.options()).t();
  const auto placesAt = [&](const Tensor& chosen) {
    return placesOf(raw.gather(3, chosen.unsqueeze(2).expand({-1, -1, VoteSize, -1})),
                    centres.index({chosen}).transpose(2, 3));
  };
  const Tensor places = placesAt(cells);
  const Tensor misses = places.narrow(2, 0, 3) - joints.unsqueeze(3);
  const Tensor spreads = torch::cat({places.narrow(2, 3, 1), places.narrow(2, 3, 2)}, 2);
  const Tensor logChances = raw.select(2, Chance).log_softmax(2);
  const Tensor likeliest = placesAt(logChances.argmax(2, true)).detach().squeeze(3).narrow(2, 0, 3);
  return {{"joint_cells", meanWhere(shares, -logChances.gather(2, cells))},
          {"joint_places", meanWhere(shares, laplace(misses, spreads).sum(2))},
          {"joint_error_mm", meanWhere(isPerson, 1000 * (likeliest - joints).norm(2, 2, true))}};
}

/// A small U-Net. Its narrowest stage also sees the whole bed at once, which is what tells left from right.
class BedNet final : public Model {
 public:
  BedNet() {
    const torch::NoGradGuard noGradients;
    for (const auto& entry : named_parameters()) {
      if (entry.key().find("head") != std::string::npos) entry.value().mul_(0.1);
    }
  }

  /// The mean of its answers to the recording and to the mirror image, which err in unlike ways.
  [[nodiscard]] Tensors answer(const Tensors& inputs) override {
    Tensors both;
    for (const auto& [name, image] : inputs) both[name] = torch::cat({image, image.flip(2)});
    Tensors outputs = forward(both);
    outputs["votes"] = pooledVotes(outputs.at("votes"));
    for (auto& [name, output] : outputs) {
      if (name == "votes") continue;
      const auto halves = output.chunk(2);
      output = (halves[0] + (output.dim() == 3 ? halves[1].flip(2) : halves[1])) / 2;
    }
    outputs["sight"] = outputs.at("sight").softmax(1);
    outputs["body"] = outputs.at("body").sigmoid();
    outputs["pressure"] = outputs.at("pressure").relu();
    outputs["gap"] = outputs.at("gap").relu();
    return outputs;
  }

  [[nodiscard]] Recipe recipe() const override {
    return {.method = Recipe::Method::Muon,
            .epochs = 20,
            .batch = 48,
            .rate = 4e-3,
            .weightDecay = 0.1,
            .lossWeights = {{"joint_cells", 1},
                            {"joint_places", 0.4},
                            {"body", 3},
                            {"gap", 0.25},
                            {"pressure", 0.4},
                            {"size", 2},
                            {"sight", 0.4}},
            .halfPrecisionWeights = true};
  }

  [[nodiscard]] Tensors losses(const Tensors& batch) override {
    const Tensors truth = is_training() ? variedLessons(batch) : plainLessons(batch);
    const Tensors outputs = forward(truth);
    const Tensor isPerson = (truth.at("sight") == int{Person}).view({-1, 1, 1});
    const auto missOf = [&](const char* name) { return outputs.at(name) - truth.at(name); };
    const Tensor body = truth.at("body").relu();
    Tensors result = jointLosses(outputs.at("votes"), truth.at("joints"), isPerson);
    result["body"] = meanWhere(isPerson, torch::softplus(outputs.at("body")) - body * outputs.at("body"));
    result["gap"] =
        meanWhere(isPerson * isKnown(truth.at("gap")) * body, laplace(missOf("gap"), outputs.at("gap_spread")));
    result["pressure"] = meanWhere(isPerson & isKnown(truth.at("pressure")), missOf("pressure").square());
    result["size"] = meanWhere(isPerson.squeeze(2), (missOf("size") / truth.at("size")).abs());
    result["sight"] = torch::cross_entropy_loss(outputs.at("sight"), truth.at("sight"));
    return result;
  }

 private:
  static constexpr int kWholeCells = (kRows / 16) * (kColumns / 16);

  template <typename Part, typename... Args>
  Part& add(const std::string& name, Args... args) {
    return *register_module(name, std::make_shared<Part>(args...));
  }

  /// Chances are still logits here.
  Tensors forward(const Tensors& inputs) {
    const Tensor fine = stem_(inputMaps(inputs.at("heights"), inputs.at("mat"))).relu_();
    const Tensor parts = parts_(toParts_(fine).relu_());
    const Tensor limbs = limbs_(toLimbs_(parts).relu_());
    Tensor whole = whole_(toWhole_(limbs).relu_());
    const Tensor summary = torch::silu(summarise_.forward(squeeze_(whole).relu_().flatten(1)));
    const Tensor news = spread_.forward(summary).view({-1, whole.size(2), whole.size(3), 32}).permute({0, 3, 1, 2});
    whole = wholeAgain_(widen_(news).add_(whole).relu_());

    const Tensor limbsUp = limbsAgain_(doubled(fromWhole_(whole)).add_(limbs).relu_());
    const Tensor partsUp = partsAgain_(doubled(fromLimbs_(limbsUp)).add_(parts).relu_());
    const Tensor voters = doubled(votersFromLimbs_(limbsUp)).add_(votersFromParts_(partsUp)).relu_();
    const Tensor fineUp = fineAgain_(doubled(fromParts_(partsUp)).add_(fine).relu_()).relu_();
    const auto images = torch::pixel_shuffle(imageHead_.forward(fineUp).contiguous(), 2).unbind(1);
    const Tensor overall = wholeHead_.forward(summary);
    const Tensor usualSize = torch::tensor({1.7F, 75.0F}).to(overall.device());
    return {{"votes", voteHead_.forward(voters).contiguous().view({-1, kJoints, VoteSize, kVoteRows * kVoteColumns})},
            {"sight", overall.narrow(1, 0, SightCount)},
            {"size", usualSize * (0.1 * overall.narrow(1, SightCount, 2)).exp()},
            {"pressure", images[0]},
            {"body", 2 * images[1]},
            {"gap", 0.015 * images[2]},
            {"gap_spread", 0.002 + 0.01 * torch::softplus(images[3])}};
  }

  Layer& stem_ = add<Layer>("stem", 5, 24, 4, 2);
  Layer& toParts_ = add<Layer>("to_parts", 24, 48, 3, 2);
  Residual& parts_ = add<Residual>("parts", 48);
  Layer& toLimbs_ = add<Layer>("to_limbs", 48, 96, 3, 2);
  Residual& limbs_ = add<Residual>("limbs", 96);
  Layer& toWhole_ = add<Layer>("to_whole", 96, 128, 3, 2);
  Residual& whole_ = add<Residual>("whole", 128);
  Layer& squeeze_ = add<Layer>("squeeze", 128, 32, 1);
  nn::LinearImpl& summarise_ = add<nn::LinearImpl>("summarise", 32 * kWholeCells, 128);
  nn::LinearImpl& spread_ = add<nn::LinearImpl>("spread", 128, 32 * kWholeCells);
  Layer& widen_ = add<Layer>("widen", 32, 128, 1);
  Residual& wholeAgain_ = add<Residual>("whole_again", 128);
  Layer& fromWhole_ = add<Layer>("from_whole", 128, 96, 1);
  Residual& limbsAgain_ = add<Residual>("limbs_again", 96);
  Layer& fromLimbs_ = add<Layer>("from_limbs", 96, 48, 1);
  Residual& partsAgain_ = add<Residual>("parts_again", 48);
  Layer& votersFromLimbs_ = add<Layer>("voters_from_limbs", 96, 96, 1);
  Layer& votersFromParts_ = add<Layer>("voters_from_parts", 48, 96, 1);
  Layer& fromParts_ = add<Layer>("from_parts", 48, 24, 1);
  Layer& fineAgain_ = add<Layer>("fine_again", 24, 24, 3);
  nn::Conv2dImpl& voteHead_ = add<nn::Conv2dImpl>("vote_head", 96, kJoints* VoteSize, 1);
  nn::Conv2dImpl& imageHead_ = add<nn::Conv2dImpl>("image_head", 24, 16, 1);
  nn::LinearImpl& wholeHead_ = add<nn::LinearImpl>("whole_head", 128, SightCount + 2);
};

}  // namespace

std::shared_ptr<Model> makeBedNet() { return std::make_shared<BedNet>(); }

}  // namespace repose::networks
