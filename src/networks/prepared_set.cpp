#include "networks/prepared_set.h"

#include <set>

#include "core/error.h"
#include "networks/tensor_files.h"

namespace repose::networks {
namespace fs = std::filesystem;

PreparedSet::PreparedSet(const fs::path& folder, torch::Device device) : device_(device) {
  std::error_code unreadable;
  const std::set<fs::path> files(fs::directory_iterator(folder, unreadable), {});
  for (const fs::path& file : files) {
    if (file.filename() == kConstantsFile) constants_ = readTensors(file);
    if (!file.filename().string().starts_with(kPartPrefix) || file.extension() != ".pt") continue;
    parts_.push_back(readTensors(file));
    const std::int64_t count = parts_.back().empty() ? 0 : parts_.back().begin()->second.size(0);
    for (std::int64_t index = 0; index < count; ++index) rows_.push_back({parts_.size() - 1, index});
  }
  if (rows_.empty()) throw FileError(folder, "it holds no prepared examples");
  for (auto& [name, constant] : constants_) constant = constant.to(device_, torch::kFloat);
}

Tensors PreparedSet::batch(std::span<const std::int64_t> rows) const {
  std::map<std::string, std::vector<Tensor>> chosen;
  for (const std::int64_t row : rows) {
    for (const auto& [name, block] : parts_[rows_[row].part]) chosen[name].push_back(block[rows_[row].index]);
  }
  Tensors result;
  for (const auto& [name, each] : chosen) result[name] = torch::stack(each).to(device_).to(torch::kFloat);
  return result;
}

}  // namespace repose::networks
