#include "simulation/settings_file.h"

#include <toml++/toml.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "formats/files.h"

namespace repose {
namespace {

using Kind = SettingDescription::Kind;

constexpr std::size_t kMaxSettingsBytes = 64 << 10;

std::string nameOf(const SettingDescription& setting) { return std::format("{}.{}", setting.section, setting.key); }
bool takesRange(const SettingDescription& setting) {
  return setting.kind == Kind::Range || setting.kind == Kind::WholeRange;
}

std::size_t editDistance(std::string_view one, std::string_view other) {
  std::vector<std::size_t> row(std::from_range, std::views::iota(std::size_t{0}, other.size() + 1));
  for (const char letter : one) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == other[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({row[at] + 1, row[at - 1] + 1, replaced}));
    }
  }
  return row.back();
}

/// The key counts for more than the section, and one that only lacks its unit is as good as right.
const SettingDescription& nearestSetting(std::string_view section, std::string_view key) {
  return *std::ranges::min_element(settingDescriptions(), {}, [&](const SettingDescription& setting) {
    const bool lacksUnit = setting.key.starts_with(std::string(key) + '_');
    return 3 * (lacksUnit ? 0 : editDistance(key, setting.key)) + editDistance(section, setting.section);
  });
}

Range rangeOf(const toml::node& node, const SettingDescription& setting) {
  const auto numberOf = [](const toml::node& at) { return at.is_number() ? at.value<double>() : std::nullopt; };
  if (const auto number = numberOf(node)) return *number;
  if (const toml::array* ends = node.as_array(); ends != nullptr && ends->size() == 2 && takesRange(setting)) {
    const auto low = numberOf(ends->front());
    const auto high = numberOf(ends->back());
    if (low && high) return {*low, *high};
  }
  throw Error("line {}: {} takes {}, with a point for decimals and no quotes or unit", node.source().begin.line,
              nameOf(setting), takesRange(setting) ? "a number or [low, high]" : "one number");
}

toml::table parsed(std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const std::string_view cause = error.description();
    if (cause.contains("utf-8") || text.contains('\0')) throw Error("it is not text in UTF-8; save it as that");
    const std::size_t number = error.source().begin.line;
    auto from = text | std::views::split('\n') | std::views::drop(number - 1);
    const std::string_view line = from.empty() ? "" : std::string_view(from.front());
    throw Error("line {}: \"{:.60}\" is not TOML ({}). Write key = 1.5 or key = [0.5, 2], with a point for decimals",
                number, line.substr(0, line.find('\r')), cause);
  }
}

std::string comment(std::string_view text) {
  constexpr std::size_t kColumns = 110;
  std::string lines;
  while (!text.empty()) {
    const std::size_t end = text.size() <= kColumns ? text.size() : std::min(text.rfind(' ', kColumns), text.size());
    lines += std::format("# {}\n", text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string describe(const SettingDescription& setting) {
  const bool whole = setting.kind == Kind::WholeNumber || setting.kind == Kind::WholeRange;
  // Plain ASCII survives whatever encoding an editor saves in.
  const std::string_view unit = setting.unit == std::string_view("°") ? "degrees" : setting.unit;
  return comment(std::format("{}: {}", setting.label, setting.help)) +
         comment(std::format("{} {}number{} from {} to {}{}{}.", takesRange(setting) ? "A" : "One",
                             whole ? "whole " : "", takesRange(setting) ? " or [low, high]," : "", setting.limits.low,
                             setting.limits.high, unit.empty() ? "" : " ", unit));
}

}  // namespace

SimulationSettings decodeSettings(std::string_view text) {
  SimulationSettings settings;
  std::set<const SettingDescription*> given;
  const auto set = [&](const std::string& section, std::string_view spelling, const toml::node& value) {
    const std::string key = lowerCase(std::string(spelling));
    const SettingDescription& setting = nearestSetting(section, key);
    const auto line = value.source().begin.line;
    if (setting.section != section || setting.key != key) {
      throw Error("line {}: there is no setting {:.60}{}{:.60}; the nearest is {} under [{}]", line, section,
                  section.empty() ? "" : ".", spelling, setting.key, setting.section);
    }
    if (!given.insert(&setting).second) throw Error("line {}: {} is given twice", line, nameOf(setting));
    setting.in(settings) = rangeOf(value, setting);
  };
  for (const auto& [section, node] : parsed(text)) {
    if (const toml::table* table = node.as_table()) {
      for (const auto& [key, value] : *table) set(lowerCase(std::string(section.str())), key.str(), value);
    } else {
      set("", section.str(), node);
    }
  }
  checkSettings(settings);
  return settings;
}

std::string encodeSettings(const SimulationSettings& settings) {
  std::string text = comment(
      "Settings for repose simulate. A value given as [low, high] is drawn evenly between the two. A setting that is "
      "left out keeps its default.");
  SimulationSettings values = settings;
  std::string_view section;
  for (const SettingDescription& setting : settingDescriptions()) {
    if (std::exchange(section, setting.section) != setting.section) text += std::format("\n[{}]\n", section);
    const auto [low, high] = setting.in(values);
    text += std::format("\n{}{} = {}\n", describe(setting), setting.key,
                        low == high ? std::format("{}", low) : std::format("[{}, {}]", low, high));
  }
  return text;
}

SimulationSettings readSettings(const std::filesystem::path& file) {
  return namingFile(file, [&] {
    std::error_code unreadable;  // readFile says why.
    if (std::filesystem::file_size(file, unreadable) > kMaxSettingsBytes && !unreadable) {
      throw Error("it is larger than {} kB, so it is no settings file", kMaxSettingsBytes >> 10);
    }
    return decodeSettings(readFile(file));
  });
}

void writeSettings(const std::filesystem::path& file, const SimulationSettings& settings) {
  writeFileAtomically(file, encodeSettings(settings));
}

}  // namespace repose
