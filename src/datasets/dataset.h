#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "datasets/sample.h"

namespace repose {

/// Which images to read. Keypoints always come.
struct Modalities {
  bool depth = true;
  bool mat = true;
  bool colour = true;
  bool infrared = true;
};
inline constexpr Modalities kFittedModalities{.colour = false, .infrared = false};

/// Recordings on disk, read when asked for and never written. Safe to use from several threads.
class Dataset {
 public:
  virtual ~Dataset() = default;

  /// The path that opens this dataset again.
  [[nodiscard]] virtual const std::filesystem::path& root() const = 0;
  /// Sorted.
  [[nodiscard]] virtual const std::vector<SampleId>& samples() const = 0;
  [[nodiscard]] virtual Physique physique(const SubjectId& subject) const = 0;
  /// Does not throw for a missing or damaged file: see Sample::problems.
  [[nodiscard]] virtual Sample load(const SampleId& id, Modalities modalities) const = 0;
};

/// Opens whatever dataset lies at, above or below `path`. Throws Error if there is none.
[[nodiscard]] std::shared_ptr<const Dataset> openDataset(const std::filesystem::path& path);

}  // namespace repose
