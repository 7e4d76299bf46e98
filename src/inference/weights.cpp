#include "inference/weights.h"

#include <dlfcn.h>

#include "formats/files.h"
#include "formats/torch_checkpoint.h"

namespace repose {

const networks::Backend& networkBackend() {
  static const networks::Backend* const backend = [] {
    void* library = dlopen(REPOSE_NETWORKS, RTLD_LAZY);
    void* entry = library != nullptr ? dlsym(library, "reposeNetworks") : nullptr;
    if (entry == nullptr) throw Error("The networks cannot be loaded: {}", dlerror());
    return reinterpret_cast<decltype(&reposeNetworks)>(entry)();
  }();
  return *backend;
}

networks::Blocks decodeWeights(std::string_view bytes) {
  networks::Blocks weights;
  for (const auto& [name, array] : decodeTorchCheckpoint(bytes)) {
    weights[name] = {{array.shape().begin(), array.shape().end()}, array.values<float>()};
  }
  return weights;
}

networks::Blocks readWeights(const std::filesystem::path& file) {
  return namingFile(file, [&] { return decodeWeights(readFile(file)); });
}

}  // namespace repose
