#include "networks/published/layers.h"

#include <torch/nn/init.h>

#include <format>

namespace repose::networks::published {
namespace {

namespace nn = torch::nn;

template <typename Layer>
Layer add(nn::Module& owner, const std::string& path, const Layer& layer) {
  const std::size_t dot = path.find('.');
  if (dot == std::string::npos) return owner.register_module(path, layer);
  const std::string name = path.substr(0, dot);
  if (!owner.named_children().contains(name)) owner.register_module(name, std::make_shared<nn::Module>());
  return add(*owner.named_children()[name], path.substr(dot + 1), layer);
}

nn::Conv2dOptions padded(int in, int out, int kernel) { return nn::Conv2dOptions(in, out, kernel).padding(kernel / 2); }

Tensor doubled(const Tensor& image) {
  return at::upsample_bilinear2d(image, {2 * image.size(2), 2 * image.size(3)}, /*align_corners=*/true);
}

}  // namespace

nn::Linear addLinear(nn::Module& owner, const std::string& path, int in, int out) {
  return add(owner, path, nn::Linear(in, out));
}

nn::Conv2d addConvolution(nn::Module& owner, const std::string& path, int in, int out, int kernel) {
  return add(owner, path, nn::Conv2d(padded(in, out, kernel)));
}

ResNet34::ResNet34(nn::Module& owner, const Paths& paths, int channels, int outputs)
    : stem_{add(owner, paths.stemConvolution, nn::Conv2d(padded(channels, 64, 7).stride(2).bias(false))),
            add(owner, paths.stemNorm, nn::BatchNorm2d(64))},
      head_(addLinear(owner, paths.head, 512, outputs)) {
  constexpr std::array kBlockCounts = {3, 4, 6, 3};
  int in = 64;
  for (int stage = 0; stage < 4; ++stage) {
    const int out = 64 << stage;
    for (int block = 0; block < kBlockCounts[stage]; ++block, in = out) {
      const std::string path = std::format("{}.{}.", paths.stages[stage], block);
      const auto unit = [&](const char* convolution, const char* norm, int from, int kernel) {
        Unit made{add(owner, path + convolution, nn::Conv2d(padded(from, out, kernel).stride(out / from).bias(false))),
                  add(owner, path + norm, nn::BatchNorm2d(out))};
        nn::init::kaiming_normal_(made.convolution->weight, 0, torch::kFanOut, torch::kReLU);
        return made;
      };
      stages_[stage].push_back({unit("conv1", "bn1", in, 3), unit("conv2", "bn2", out, 3), std::nullopt});
      if (in != out) stages_[stage].back().shortcut = unit("downsample.0", "downsample.1", in, 1);
    }
  }
}

ResNet34::Features ResNet34::features(const Tensor& images) {
  Features features{stem_(images).relu()};
  Tensor flow = at::max_pool2d(features[0].contiguous(at::MemoryFormat::ChannelsLast), 3, 2, 1);
  for (int stage = 0; stage < 4; ++stage) {
    for (Block& block : stages_[stage]) {
      flow = (block.second(block.first(flow).relu_()) + (block.shortcut ? (*block.shortcut)(flow) : flow)).relu_();
    }
    features[stage + 1] = flow;
  }
  return features;
}

Tensor ResNet34::head(const Features& features) { return head_(features.back().mean({2, 3})); }

Decoder::Decoder(nn::Module& owner, const std::string& prefix, int channels, int outputs) {
  constexpr std::array kFeatures = {64, 64, 128, 256, 512};
  constexpr std::array kSkips = {64, 64, 128, 256, 256};
  // What climbs from each level to the one above.
  constexpr std::array kClimbing = {64, 128, 256, 256, 256};
  for (int level = 0; level < 5; ++level) {
    const auto named = [&](std::string_view before, std::string_view after) {
      return std::format("{}{}{}{}.0", prefix, before, level, after);
    };
    skips_.push_back(addConvolution(owner, named("layer", "_1x1"), kFeatures[level], kSkips[level], 1));
    if (level == 4) break;
    joins_.push_back(
        addConvolution(owner, named("conv_up", ""), kClimbing[level + 1] + kSkips[level], kClimbing[level], 3));
  }
  for (const int in : {channels, 64, 128}) {
    fullSize_.push_back(
        addConvolution(owner, std::format("{}conv_original_size{}.0", prefix, fullSize_.size()), in, 64, 3));
  }
  fullSize_.push_back(addConvolution(owner, prefix + "conv_last", 64, outputs, 1));
}

Tensor Decoder::operator()(const Tensor& images, const ResNet34::Features& features) {
  Tensor flow = skips_[4](features[4]).relu_();
  for (int level = 3; level >= 0; --level) {
    flow = joins_[level](at::cat({doubled(flow), skips_[level](features[level]).relu_()}, 1)).relu_();
  }
  const Tensor detail = fullSize_[1](fullSize_[0](images).relu_()).relu_();
  return fullSize_[3](fullSize_[2](at::cat({doubled(flow), detail}, 1)).relu_());
}

}  // namespace repose::networks::published
