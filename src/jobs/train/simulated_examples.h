#pragma once

#include <filesystem>
#include <optional>

#include "inference/example.h"

namespace repose {

/// A reader for each person of a simulated set, in either format. `models` is needed if the set was made with them.
[[nodiscard]] std::vector<ExampleReader> simulatedExamples(const std::filesystem::path& set,
                                                           const std::optional<std::filesystem::path>& models);

}  // namespace repose
