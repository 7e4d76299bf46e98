#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "simulation/settings.h"

// The settings file is TOML, with a table for each section. A value is a number or [low, high].
namespace repose {

/// A setting that the text leaves out keeps its default. Throws Error, naming the setting or the line, for anything
/// unknown, malformed or out of range.
[[nodiscard]] SimulationSettings decodeSettings(std::string_view text);
/// Every setting, each under its help, unit and limits. It decodes to exactly `settings`.
[[nodiscard]] std::string encodeSettings(const SimulationSettings& settings);

/// These throw FileError.
[[nodiscard]] SimulationSettings readSettings(const std::filesystem::path& file);
void writeSettings(const std::filesystem::path& file, const SimulationSettings& settings);

}  // namespace repose
