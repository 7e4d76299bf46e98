#include "formats/labelled_values.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>

#include "formats/files.h"

namespace repose {
namespace {

using Json = nlohmann::ordered_json;

std::string plainLabel(std::string_view text) {
  std::string label = lowerCase(std::string(text));
  std::erase_if(label, [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); });
  return label;
}

std::optional<double> numberIn(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc() && end == word.end() ? std::optional(number) : std::nullopt;
}

/// `path` holds the labels from the top down.
LabelledValue labelledBy(std::vector<std::string> path) {
  if (path.size() > 1 && path.back() == "data") path.pop_back();
  LabelledValue value;
  for (const std::string& label : path) value.section += std::exchange(value.label, label);
  return value;
}

void add(std::vector<LabelledValue>& values, const LabelledValue& labels, double number, bool continues) {
  if (!continues || values.empty()) values.push_back(labels);
  values.back().numbers.push_back(number);
}

struct Line {
  std::size_t indent = 0;
  std::vector<std::string_view> cells;
};

std::vector<Line> linesOf(std::string_view text) {
  constexpr std::string_view kDividers = " \t\r,;:=[](){}\"'|";
  std::vector<Line> lines;
  for (const auto whole : std::views::split(text, '\n')) {
    std::string_view rest(whole);
    rest = rest.substr(0, rest.find_first_of("#%!"));
    Line line{rest.find_first_not_of(" \t"), {}};
    while (!rest.empty()) {
      const std::string_view cell = rest.substr(0, rest.find_first_of(kDividers));
      if (!plainLabel(cell).empty()) line.cells.push_back(cell);
      rest.remove_prefix(std::min(cell.size() + 1, rest.size()));
    }
    if (!line.cells.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

bool isNumber(std::string_view cell) { return numberIn(cell).has_value(); }

}  // namespace

std::vector<LabelledValue> labelledValuesOfJson(std::string_view json) {
  constexpr int kMaxNesting = 16;
  std::vector<LabelledValue> values;
  std::vector<std::string> path;
  bool continues = false;
  const auto visit = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > kMaxNesting) throw Error("it is nested too deeply");
    if (event == Json::parse_event_t::object_start) path.emplace_back();
    if (event == Json::parse_event_t::object_end) path.pop_back();
    if (event == Json::parse_event_t::key) {
      path.back() = plainLabel(parsed.get<std::string>());
      continues = false;
    }
    if (event != Json::parse_event_t::value) return true;
    const auto number = parsed.is_number()   ? parsed.get<double>()
                        : parsed.is_string() ? numberIn(parsed.get<std::string>())
                                             : std::nullopt;
    if (number) add(values, labelledBy(path), *number, std::exchange(continues, true));
    return true;
  };
  try {
    std::ignore = Json::parse(json, visit, true, true);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw Error("it is not JSON in UTF-8: {}", cause.substr(cause.find(' ') + 1));
  }
  return values;
}

std::vector<LabelledValue> labelledValuesOfText(std::string_view text) {
  if (text.contains('\0')) throw Error("it is not text in UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::vector<Line> lines = linesOf(text);
  std::vector<LabelledValue> values;
  std::vector<std::size_t> indents;
  std::vector<std::string> path;
  bool continues = false;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const auto next = std::next(line);
    if (next != lines.end() && line->cells.size() > 3 && next->cells.size() == line->cells.size() &&
        std::ranges::none_of(line->cells, isNumber) && std::ranges::count_if(next->cells, isNumber) > 3) {
      for (const auto [heading, cell] : std::views::zip(line->cells, next->cells)) {
        if (const auto number = numberIn(cell)) add(values, labelledBy({plainLabel(heading)}), *number, false);
      }
      path = {""};
      indents = {0};
      continues = false;
      ++line;
      continue;
    }
    // Words in a row are one label, such as "image width".
    bool afterWord = false;
    for (const std::string_view cell : line->cells) {
      if (const auto number = numberIn(cell)) {
        add(values, labelledBy(path), *number, std::exchange(continues, true));
        afterWord = false;
        continue;
      }
      if (std::ranges::contains(std::array{"px", "pixel", "pixels"}, plainLabel(cell))) continue;
      if (!std::exchange(afterWord, true)) {
        for (; !indents.empty() && indents.back() >= line->indent; indents.pop_back()) path.pop_back();
        indents.push_back(line->indent);
        path.emplace_back();
      }
      path.back() += plainLabel(cell);
      continues = false;
    }
  }
  return values;
}

}  // namespace repose
