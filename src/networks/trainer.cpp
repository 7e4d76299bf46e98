#include "networks/trainer.h"

#include <ATen/Parallel.h>
#include <torch/cuda.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <random>
#include <thread>

#include "core/error.h"
#include "networks/optimiser.h"
#include "networks/prepared_set.h"
#include "networks/tensor_files.h"

namespace repose::networks {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Losses = std::map<std::string, double>;

constexpr std::chrono::seconds kCheckpointEvery{60};
constexpr int kPointsOnCurve = 50;
/// The last examples are held out. They are in order of person, so at most one person is on both sides.
constexpr std::int64_t kExamplesPerHeldOut = 20;
constexpr std::int64_t kMostHeldOut = 240;
/// Of the usual rate, which would undo what the weights have learned.
constexpr double kFineTuningShare = 0.1;
/// For a set so small that its epochs are over before the rate has warmed up.
constexpr double kLeastSteps = 200;

Recipe recipeFor(const Model& model, const TrainingPlan& plan) {
  const TrainingSettings& settings = plan.settings;
  Recipe recipe = model.recipe();
  recipe.batch = settings.batch.value_or(recipe.batch);
  recipe.rate = settings.rate.value_or(plan.start.empty() ? recipe.rate : kFineTuningShare * recipe.rate);
  for (const auto& [name, weight] : settings.lossWeights) {
    if (!recipe.lossWeights.contains(name)) {
      std::string names;
      for (const auto& [known, usual] : recipe.lossWeights) names += (names.empty() ? "" : ", ") + known;
      throw Error("This network has no loss named '{}'. It has {}.", name, names);
    }
    recipe.lossWeights[name] = weight;
  }
  return recipe;
}

std::shared_ptr<Model> startingModel(const TrainingPlan& plan, torch::Device device) {
  torch::manual_seed(plan.settings.seed);
  auto model = makeModel(plan.network);
  if (!plan.start.empty()) setWeights(*model, viewsOf(plan.start));
  model->to(device);
  return model;
}

class Training {
 public:
  explicit Training(const TrainingPlan& plan)
      : plan_(plan),
        model_(startingModel(plan, device_)),
        recipe_(recipeFor(*model_, plan)),
        examples_(plan.examples, device_),
        order_(examples_.size() - std::min(examples_.size() / kExamplesPerHeldOut, kMostHeldOut)),
        steps_(plan.settings.steps.value_or(
            std::max(kLeastSteps, std::ceil(recipe_.epochs * order_.size() / recipe_.batch)))),
        optimiser_(*model_, recipe_, steps_) {
    model_->use(examples_.constants());
    if (fs::exists(plan_.out / kCheckpointFile)) resume();
  }

  TrainingSummary run(const Progress& progress) {
    // In a short training, scoring the held-out examples must not take longer than learning does.
    const auto heldOutBatches = static_cast<int>((examples_.size() - std::ssize(order_)) / recipe_.batch);
    const int stepsPerPoint = std::max({1, steps_ / kPointsOnCurve, 3 * heldOutBatches});
    auto saved = Clock::now();
    progress.advance(done_, std::max(done_, steps_));
    while (done_ < steps_ && !progress.cancelled()) {
      step();
      if (done_ % stepsPerPoint == 0 || done_ == steps_) logLosses();
      if (Clock::now() - saved > kCheckpointEvery) {
        save();
        saved = Clock::now();
      }
      progress.advance(done_, steps_);
    }
    save();
    return {done_, steps_, std::ssize(order_), device_.str(), heldOutLosses()};
  }

 private:
  /// Each pass over the examples has an order of its own, which follows from the seed alone.
  std::vector<std::int64_t> nextRows() {
    std::vector<std::int64_t> rows;
    for (std::int64_t at = std::int64_t{done_} * recipe_.batch; std::ssize(rows) < recipe_.batch; ++at) {
      if (const std::int64_t epoch = at / std::ssize(order_); std::exchange(epoch_, epoch) != epoch) {
        std::iota(order_.begin(), order_.end(), 0);
        std::shuffle(order_.begin(), order_.end(), std::mt19937_64((plan_.settings.seed << 32) + epoch));
      }
      rows.push_back(order_[at % std::ssize(order_)]);
    }
    return rows;
  }

  Tensors lossesOf(std::span<const std::int64_t> rows) {
    Tensors losses = model_->losses(examples_.batch(rows));
    Tensor total = torch::zeros({}, device_);
    for (const auto& [name, weight] : recipe_.lossWeights) total = total + weight * losses.at(name);
    losses["total"] = total;
    return losses;
  }

  void step() {
    // The CPU's generator reads only 32 bits of a seed.
    torch::manual_seed(plan_.settings.seed * 1'000'003 + done_ + 1);
    model_->train();
    const Tensors losses = lossesOf(nextRows());
    if (!std::isfinite(losses.at("total").item<double>())) {
      throw Error("The loss is not finite at step {}. The last checkpoint is kept; try a lower rate.", done_ + 1);
    }
    losses.at("total").backward();
    optimiser_.step(done_++);
    for (const auto& [name, loss] : losses) sums_[name] += loss.item<double>();
    ++summed_;
  }

  Losses heldOutLosses() {
    const torch::NoGradGuard noGradients;
    model_->eval();
    std::vector<std::int64_t> rows(examples_.size() - order_.size());
    std::iota(rows.begin(), rows.end(), order_.size());
    Losses means;
    for (std::size_t first = 0; first < rows.size(); first += recipe_.batch) {
      const auto some = std::span(rows).subspan(first, std::min<std::size_t>(recipe_.batch, rows.size() - first));
      for (const auto& [name, loss] : lossesOf(some)) means[name] += loss.item<double>() * some.size() / rows.size();
    }
    return means;
  }

  void logLosses() {
    const Losses heldOut = heldOutLosses();
    std::string header = "step";
    std::string line = std::to_string(done_);
    for (const auto& [name, sum] : sums_) {
      header += std::format(",{0},held_out_{0}", name);
      line += std::format(",{:.5g},{}", sum / summed_, heldOut.empty() ? "" : std::format("{:.5g}", heldOut.at(name)));
    }
    log_ += (log_.empty() ? header + "\n" : "") + line + "\n";
    sums_.clear();
    summed_ = 0;
    replaceFile(plan_.out / kLossesFile, log_);
  }

  void save() {
    Tensors weights = weightsOf(*model_);
    Tensors checkpoint = weights;
    checkpoint.insert(optimiser_.memory().begin(), optimiser_.memory().end());
    checkpoint["training.step"] = torch::scalar_tensor(done_, torch::kLong);
    checkpoint["training.log"] = torch::from_blob(log_.data(), {std::ssize(log_)}, torch::kByte);
    for (auto& [name, tensor] : weights) {
      if (recipe_.halfPrecisionWeights && tensor.dim() > 1) tensor = tensor.to(torch::kHalf);
    }
    replaceFile(plan_.out / kCheckpointFile, encodeTensors(checkpoint));
    replaceFile(plan_.out / kWeightsFile, encodeTensors(weights));
  }

  void resume() {
    const fs::path file = plan_.out / kCheckpointFile;
    const Tensors checkpoint = readTensors(file);
    try {
      setWeights(*model_, checkpoint);
      for (const auto& [name, tensor] : optimiser_.memory()) tensor.copy_(checkpoint.at(name));
      done_ = checkpoint.at("training.step").item<int>();
      const Tensor& log = checkpoint.at("training.log");
      log_.assign(static_cast<const char*>(log.const_data_ptr()), log.numel());
    } catch (const std::exception&) {
      throw FileError(file, "it is no checkpoint of {}", plan_.network);
    }
  }

  const TrainingPlan& plan_;
  torch::Device device_ = torch::cuda::is_available() ? torch::kCUDA : torch::kCPU;
  std::shared_ptr<Model> model_;
  Recipe recipe_;
  PreparedSet examples_;
  std::vector<std::int64_t> order_;
  std::int64_t epoch_ = -1;
  int steps_;
  int done_ = 0;
  Optimiser optimiser_;
  Losses sums_;
  int summed_ = 0;
  std::string log_;
};

}  // namespace

TrainingSummary runTraining(const TrainingPlan& plan, const Progress& progress) {
  const int threads = plan.settings.threads;
  at::set_num_threads(threads > 0 ? threads : static_cast<int>(std::thread::hardware_concurrency()));
  // Gradients that fade away would otherwise slow the CPU many times over.
  at::globalContext().setFlushDenormal(true);
  fs::create_directories(plan.out);
  return Training(plan).run(progress);
}

}  // namespace repose::networks
