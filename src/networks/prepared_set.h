#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "networks/model.h"

namespace repose::networks {

/// A folder of prepared examples, in memory.
class PreparedSet {
 public:
  /// Throws FileError if it has no examples, or a damaged part.
  PreparedSet(const std::filesystem::path& folder, torch::Device device);

  [[nodiscard]] std::int64_t size() const { return std::ssize(rows_); }
  /// As floats, on the device.
  [[nodiscard]] Tensors batch(std::span<const std::int64_t> rows) const;
  [[nodiscard]] const Tensors& constants() const { return constants_; }

 private:
  struct Row {
    std::size_t part;
    std::int64_t index;
  };

  torch::Device device_;
  std::vector<Tensors> parts_;
  std::vector<Row> rows_;
  Tensors constants_;
};

}  // namespace repose::networks
