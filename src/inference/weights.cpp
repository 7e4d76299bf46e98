#include "inference/weights.h"

#include <dlfcn.h>
#include <xxhash.h>

#include "core/resources.h"
#include "formats/files.h"
#include "formats/torch_checkpoint.h"

namespace repose {
namespace {

networks::Blocks decodeWeights(std::string_view bytes) {
  networks::Blocks weights;
  for (const auto& [name, array] : decodeTorchCheckpoint(bytes)) {
    weights[name] = {{array.shape().begin(), array.shape().end()}, array.values<float>()};
  }
  return weights;
}

}  // namespace

const networks::Backend& networkBackend() {
  static const networks::Backend* const backend = [] {
    void* library = dlopen(REPOSE_NETWORKS, RTLD_LAZY);
    void* entry = library != nullptr ? dlsym(library, "reposeNetworks") : nullptr;
    if (entry == nullptr) throw Error("The networks cannot be loaded: {}", dlerror());
    return reinterpret_cast<decltype(&reposeNetworks)>(entry)();
  }();
  return *backend;
}

networks::Blocks shippedWeights() { return decodeWeights(resource("networks/bednet.pt")); }

std::filesystem::path weightsFileAt(const std::filesystem::path& path) {
  return std::filesystem::is_directory(path) ? path / networks::kWeightsFile : path;
}

networks::Blocks readWeights(const std::filesystem::path& file) {
  return namingFile(file, [&] { return decodeWeights(readFile(file)); });
}

std::uint64_t fingerprintOf(const networks::Blocks& weights, std::uint64_t seed) {
  for (const auto& [name, block] : weights) {
    seed = XXH3_64bits_withSeed(block.values.data(), block.values.size() * sizeof(float), seed);
  }
  return seed;
}

}  // namespace repose
