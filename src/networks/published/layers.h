#pragma once

#include <torch/nn/modules/batchnorm.h>
#include <torch/nn/modules/conv.h>
#include <torch/nn/modules/linear.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "networks/model.h"

// These register their layers with an owner, under dotted paths such as "resnet.layer1.0.conv1".
namespace repose::networks::published {

[[nodiscard]] torch::nn::Linear addLinear(torch::nn::Module& owner, const std::string& path, int in, int out);
/// With a bias, and padded to keep the image's size.
[[nodiscard]] torch::nn::Conv2d addConvolution(torch::nn::Module& owner, const std::string& path, int in, int out,
                                               int kernel);

class ResNet34 {
 public:
  struct Paths {
    std::string stemConvolution;
    std::string stemNorm;
    std::array<std::string, 4> stages;
    std::string head;
  };
  /// What the stem and each of the four stages give.
  using Features = std::array<Tensor, 5>;

  ResNet34(torch::nn::Module& owner, const Paths& paths, int channels, int outputs);
  [[nodiscard]] Features features(const Tensor& images);
  [[nodiscard]] Tensor head(const Features& features);

 private:
  struct Unit {
    torch::nn::Conv2d convolution;
    torch::nn::BatchNorm2d norm;

    Tensor operator()(const Tensor& input) { return norm(convolution(input)); }
  };
  struct Block {
    Unit first;
    Unit second;
    std::optional<Unit> shortcut;
  };

  Unit stem_;
  std::array<std::vector<Block>, 4> stages_;
  torch::nn::Linear head_;
};

/// The half of BPBnet's U-Net that climbs from a ResNet34's features back to the input's size.
class Decoder {
 public:
  Decoder(torch::nn::Module& owner, const std::string& prefix, int channels, int outputs);
  [[nodiscard]] Tensor operator()(const Tensor& images, const ResNet34::Features& features);

 private:
  std::vector<torch::nn::Conv2d> skips_;     ///< One for each of the features.
  std::vector<torch::nn::Conv2d> joins_;     ///< One for each but the deepest.
  std::vector<torch::nn::Conv2d> fullSize_;  ///< Two on the input, one that joins them, and the last.
};

}  // namespace repose::networks::published
