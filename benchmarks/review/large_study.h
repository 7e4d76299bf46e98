#pragma once

#include <filesystem>
#include <optional>

namespace repose::benchmark {

/// Makes a dataset of at least 14,000 samples in `folder` from links to the subjects of one SLP lab, and returns a
/// study of it. The subjects are fitted once and their results copied; the last ten are left for Fit all.
[[nodiscard]] std::filesystem::path makeLargeStudy(const std::filesystem::path& lab,
                                                   const std::optional<std::filesystem::path>& models,
                                                   const std::filesystem::path& folder);

}  // namespace repose::benchmark
