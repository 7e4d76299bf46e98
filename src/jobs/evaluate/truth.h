#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "datasets/dataset.h"
#include "datasets/slp_fits.h"
#include "formats/array.h"

namespace repose {

struct TruePose {
  std::filesystem::path file;
  SlpFit body;
  /// Absent for SLP-3Dfits, whose pressure is what the mat measured.
  std::optional<Image<float>> pressureKpa{};
  std::optional<Projection> matProjection{};  ///< Absent: SLP's mat.
};

/// The answers to a dataset: a folder of SLP-3Dfits, or the truth of a simulated set.
class Truth {
 public:
  /// With no `folder`, the `truth` folder beside the dataset. Throws Error if there are no answers there.
  Truth(const std::optional<std::filesystem::path>& folder, const Dataset& dataset);

  [[nodiscard]] bool isSimulated() const { return fits_.empty(); }
  /// The labs reuse each other's numbers, and the answers are of one.
  [[nodiscard]] bool knows(std::string_view lab) const {
    return isSimulated() || fits_.begin()->first.subject.lab == lab;
  }
  /// Throws Error if it is missing or damaged. Reading a simulated person's poses in turn reads their file once.
  [[nodiscard]] TruePose of(const PoseId& pose);

 private:
  std::filesystem::path folder_;
  std::map<PoseId, std::filesystem::path> fits_;
  std::filesystem::path personFile_;
  NamedArrays person_;
};

}  // namespace repose
