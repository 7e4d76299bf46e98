#include "inference/predictor.h"

#include "formats/files.h"
#include "inference/bed_net/bed_net.h"
#include "inference/published/published.h"
#include "inference/weights.h"
#include "networks/bed_net/layout.h"

namespace repose {
namespace fs = std::filesystem;

std::shared_ptr<const Predictor> shippedPredictor() {
  static const auto shipped = bedNetPredictor(shippedWeights(), "BedNet");
  return shipped;
}

std::shared_ptr<const Predictor> openPredictor(const fs::path& weights) {
  if (!fs::exists(weights)) throw FileError(weights, "there is no such file or folder");
  if (const fs::path file = weightsFileAt(weights); fs::exists(file)) {
    if (const networks::Blocks blocks = readWeights(file); blocks.contains(networks::kBedNetTensor)) {
      const std::string name = std::format("BedNet ({})", absolutePath(weights).filename().string());
      return namingFile(file, [&] { return bedNetPredictor(blocks, name); });
    }
  }
  return openPublished(weights);
}

}  // namespace repose
