#include "networks/tensor_files.h"

#include <torch/csrc/jit/serialization/pickle.h>

#include <fstream>

#include "core/error.h"

namespace repose::networks {
namespace fs = std::filesystem;

Tensors viewsOf(const Blocks& blocks) {
  Tensors tensors;
  for (const auto& [name, block] : blocks) {
    if (c10::multiply_integers(block.shape) != std::ssize(block.values)) throw Error("{} is misshapen", name);
    tensors[name] = torch::from_blob(const_cast<float*>(block.values.data()), block.shape);
  }
  return tensors;
}

Blocks blocksOf(const Tensors& tensors) {
  Blocks blocks;
  for (const auto& [name, tensor] : tensors) {
    const Tensor plain = tensor.to(torch::kCPU, torch::kFloat).contiguous();
    const float* first = plain.const_data_ptr<float>();
    blocks[name] = {plain.sizes().vec(), {first, first + plain.numel()}};
  }
  return blocks;
}

std::string encodeTensors(const Tensors& tensors) {
  c10::Dict<std::string, Tensor> dict;
  for (const auto& [name, tensor] : tensors) {
    dict.insert(name, tensor.detach().cpu().clone(torch::MemoryFormat::Contiguous));
  }
  const std::vector<char> bytes = torch::jit::pickle_save(dict);
  return {bytes.data(), bytes.size()};
}

Tensors readTensors(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream || !fs::is_regular_file(file)) throw FileError(file, "it cannot be opened");
  std::vector<char> bytes(fs::file_size(file));
  stream.read(bytes.data(), std::ssize(bytes));
  try {
    Tensors tensors;
    for (const auto& entry : torch::jit::pickle_load(bytes).toGenericDict()) {
      tensors[entry.key().toStringRef()] = entry.value().toTensor();
    }
    return tensors;
  } catch (const std::exception&) {
    throw FileError(file, "it is damaged, or was not written by a training");
  }
}

void replaceFile(const fs::path& file, std::string_view bytes) {
  const fs::path draft = fs::path(file) += ".part";
  std::ofstream stream(draft, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) throw FileError(file, "it cannot be written");
  fs::rename(draft, file);
}

}  // namespace repose::networks
