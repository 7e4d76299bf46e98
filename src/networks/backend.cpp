#include "networks/backend.h"

#include <ATen/Parallel.h>

#include "core/error.h"
#include "networks/tensor_files.h"
#include "networks/trainer.h"

namespace repose::networks {
namespace {

/// LibTorch's own messages end in a stack trace.
template <typename Work>
auto plainly(const Work& work) {
  try {
    return work();
  } catch (const c10::Error& error) {
    throw Error("LibTorch failed: {}", error.what_without_backtrace());
  }
}

class LoadedNetwork final : public Network {
 public:
  LoadedNetwork(std::string_view name, const Blocks& weights) : model_(makeModel(name)) {
    setWeights(*model_, viewsOf(weights));
    model_->eval();
  }

  [[nodiscard]] Blocks run(const Blocks& inputs) const override {
    // Jobs run a sample on each core, which is quicker than sharing out each layer.
    if (at::get_num_threads() != 1) at::set_num_threads(1);
    const c10::InferenceMode inferring;
    return plainly([&] { return blocksOf(model_->answer(viewsOf(inputs))); });
  }

 private:
  std::shared_ptr<Model> model_;
};

class TorchBackend final : public Backend {
 public:
  [[nodiscard]] std::unique_ptr<Network> load(std::string_view network, const Blocks& weights) const override {
    return plainly([&] { return std::make_unique<LoadedNetwork>(network, weights); });
  }

  [[nodiscard]] std::string encode(const Blocks& blocks) const override {
    Tensors tensors = viewsOf(blocks);
    for (auto& [name, tensor] : tensors) {
      if (blocks.at(name).coarse) tensor = tensor.to(torch::kHalf);
    }
    return encodeTensors(tensors);
  }

  [[nodiscard]] TrainingSummary train(const TrainingPlan& plan, const Progress& progress) const override {
    return plainly([&] { return runTraining(plan, progress); });
  }
};

}  // namespace
}  // namespace repose::networks

const repose::networks::Backend* reposeNetworks() {
  static const repose::networks::TorchBackend backend;
  return &backend;
}
