#pragma once

#include <torch/nn/module.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace repose::networks {

using torch::Tensor;
using Tensors = std::map<std::string, Tensor, std::less<>>;

/// How a network is trained unless the user says otherwise.
struct Recipe {
  enum class Method {
    Adam,  ///< At a steady rate, with the decay added to the gradient, as BodyPressure trains.
    Muon   ///< Orthogonalised momentum, at a rate that warms up and then falls to nothing.
  };
  Method method = Method::Adam;
  double epochs = 0;
  int batch = 0;
  double rate = 0;
  double weightDecay = 0;
  std::map<std::string, double> lossWeights;
  bool halfPrecisionWeights = false;  ///< In the file that training ends with.
};

/// A network that can be run and trained. Its parameters and buffers have the names that its weights have in a file.
class Model : public torch::nn::Module {
 public:
  [[nodiscard]] virtual Tensors answer(const Tensors& inputs) = 0;

  [[nodiscard]] virtual Recipe recipe() const = 0;
  /// Before training, with the constants of the prepared examples, which lie on the device that trains.
  virtual void use(const Tensors& /*constants*/) {}
  /// A scalar for each of the recipe's loss weights, not yet weighted; any other is only logged. `batch` holds rows of
  /// the prepared examples, as floats. While is_training(), this adds the noise too, drawn from LibTorch's own
  /// generator.
  [[nodiscard]] virtual Tensors losses(const Tensors& batch) = 0;
};

/// With random weights. Throws Error for a name that no network has.
[[nodiscard]] std::shared_ptr<Model> makeModel(std::string_view name);

/// The parameters and buffers themselves, not copies.
[[nodiscard]] Tensors weightsOf(const torch::nn::Module& module);
/// Copies `weights` into the module. Throws Error as Backend::load says.
void setWeights(torch::nn::Module& module, const Tensors& weights);

}  // namespace repose::networks
