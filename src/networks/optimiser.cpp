#include "networks/optimiser.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace repose::networks {
namespace {

std::string meanOf(const std::string& name) { return "optimiser.mean." + name; }
std::string squareOf(const std::string& name) { return "optimiser.square." + name; }

/// Brings all singular values near 1, by the quintic Newton-Schulz iteration of Jordan and others (2024).
Tensor orthogonalised(const Tensor& matrix) {
  if (matrix.size(0) > matrix.size(1)) return orthogonalised(matrix.t()).t();
  Tensor result = matrix / (matrix.norm() + 1e-12);
  for (int round = 0; round < 5; ++round) {
    const Tensor gram = result.mm(result.t());
    result = result.addmm(gram.addmm(gram, gram, -4.775, 2.0315), result, 3.4445);
  }
  return result;
}

}  // namespace

Optimiser::Optimiser(const Model& model, Recipe recipe, int steps) : recipe_(std::move(recipe)), steps_(steps) {
  for (const auto& entry : model.named_parameters()) {
    const std::string& name = entry.key();
    if (!entry.value().requires_grad()) continue;
    parameters_[name] = entry.value();
    memory_[meanOf(name)] = torch::zeros_like(entry.value());
    // The rows of an output layer have unlike scales, which orthogonalising would even out.
    const bool isHidden = entry.value().dim() > 1 && name.find("head") == std::string::npos;
    if (recipe_.method == Recipe::Method::Adam || !isHidden) memory_[squareOf(name)] = torch::zeros_like(entry.value());
  }
}

double Optimiser::rateAt(int index) const {
  constexpr double kWarmingShare = 0.02;
  constexpr double kFallingShare = 0.75;
  if (recipe_.method == Recipe::Method::Adam) return recipe_.rate;
  const double done = (index + 0.5) / steps_;
  return recipe_.rate * std::min({done / kWarmingShare, 1.0, (1 - done) / kFallingShare});
}

Tensor Optimiser::adamDirection(const std::string& name, const Tensor& gradient, int index) {
  constexpr double kMeanKept = 0.9;
  const double squareKept = recipe_.method == Recipe::Method::Adam ? 0.999 : 0.98;
  const Tensor& mean = memory_.at(meanOf(name)).lerp_(gradient, 1 - kMeanKept);
  const Tensor& square = memory_.at(squareOf(name)).lerp_(gradient.square(), 1 - squareKept);
  const Tensor size = (square / (1 - std::pow(squareKept, index + 1))).sqrt_().add_(1e-8);
  return (mean / size).div_(1 - std::pow(kMeanKept, index + 1));
}

Tensor Optimiser::muonDirection(const std::string& name, const Tensor& gradient) {
  constexpr double kMeanKept = 0.92;
  // Adam's steps have about this root mean square, so one rate serves both.
  constexpr double kStepSize = 0.2;
  const Tensor ahead = gradient.lerp(memory_.at(meanOf(name)).lerp_(gradient, 1 - kMeanKept), kMeanKept).flatten(1);
  const double scale = kStepSize * std::sqrt(std::max(ahead.size(0), ahead.size(1)));
  return (orthogonalised(ahead) * scale).reshape(gradient.sizes());
}

void Optimiser::step(int index) {
  const torch::NoGradGuard noGradients;
  const double rate = rateAt(index);
  for (auto& [name, parameter] : parameters_) {
    const Tensor gradient = std::exchange(parameter.mutable_grad(), {});
    if (!gradient.defined()) continue;
    if (recipe_.method == Recipe::Method::Adam) gradient.add_(parameter, recipe_.weightDecay);
    if (memory_.contains(squareOf(name))) {
      parameter.sub_(adamDirection(name, gradient, index), rate);
    } else {
      parameter.mul_(1 - rate * recipe_.weightDecay).sub_(muonDirection(name, gradient), rate);
    }
  }
}

}  // namespace repose::networks
