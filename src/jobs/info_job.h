#pragma once

#include <filesystem>
#include <string>

namespace repose {

enum class InfoStyle { Text, Json };

/// Says what lies at `path` and what it lacks: a dataset, a study, body models or SLP-3Dfits. Changes none of them.
/// Throws Error if it is none of these, or is a single file that cannot be read.
[[nodiscard]] std::string describePath(const std::filesystem::path& path, InfoStyle style);

}  // namespace repose
