#include "networks/model.h"

#include "core/error.h"
#include "networks/bed_net/bed_net.h"
#include "networks/published/published.h"

namespace repose::networks {

std::shared_ptr<Model> makeModel(std::string_view name) {
  if (name == kBedNet) return makeBedNet();
  if (auto stage = published::makeStage(name)) return stage;
  throw Error("There is no network named '{}'.", name);
}

Tensors weightsOf(const torch::nn::Module& module) {
  Tensors weights;
  for (const auto& entry : module.named_parameters()) weights[entry.key()] = entry.value();
  for (const auto& entry : module.named_buffers()) weights[entry.key()] = entry.value();
  return weights;
}

void setWeights(torch::nn::Module& module, const Tensors& weights) {
  const torch::NoGradGuard noGradients;
  for (const auto& [name, own] : weightsOf(module)) {
    const auto found = weights.find(name);
    if (found == weights.end()) throw Error("it lacks the tensor {}", name);
    const Tensor& given = found->second;
    if (given.sizes() != own.sizes()) {
      throw Error("its tensor {} has the shape {}, and not {}", name, c10::str(given.sizes()), c10::str(own.sizes()));
    }
    if (!given.isfinite().all().item<bool>()) throw Error("its tensor {} holds values that are not finite", name);
    own.copy_(given);
  }
}

}  // namespace repose::networks
