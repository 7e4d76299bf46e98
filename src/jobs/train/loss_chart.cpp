#include "jobs/train/loss_chart.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <ranges>
#include <vector>

namespace repose {
namespace {

constexpr int kPlotsAcross = 3;
constexpr int kPlotWidth = 250;
constexpr int kPlotHeight = 150;
constexpr int kMargin = 70;
constexpr std::string_view kLearnedStroke = R"(stroke="#24687c")";
constexpr std::string_view kHeldOutStroke = R"(stroke="#d55e00" stroke-dasharray="5 3")";

struct Column {
  std::string_view name;
  std::vector<double> values;  ///< NaN where the table is empty.
};

std::vector<Column> columnsOf(std::string_view csv) {
  std::vector<Column> columns;
  for (const auto& [lineIndex, line] : std::views::enumerate(std::views::split(csv, '\n'))) {
    for (const auto& [index, field] : std::views::enumerate(std::views::split(line, ','))) {
      if (lineIndex == 0) {
        columns.push_back({std::string_view(field), {}});
      } else {
        std::from_chars(field.data(), field.data() + field.size(), columns.at(index).values.emplace_back(NAN));
      }
    }
  }
  return columns;
}

std::string plot(const Column& steps, const Column& learned, const Column& heldOut) {
  double low = INFINITY;
  double high = -INFINITY;
  for (const Column* column : {&learned, &heldOut}) {
    for (const double value : column->values) {
      low = std::fmin(low, value);
      high = std::fmax(high, value);
    }
  }
  const auto curve = [&](const Column& column, std::string_view stroke) {
    std::string points;
    for (const auto& [step, value] : std::views::zip(steps.values, column.values)) {
      if (std::isnan(value)) continue;
      points += std::format("{:.1f},{:.1f} ", kPlotWidth * step / steps.values.back(),
                            kPlotHeight * (high - value) / std::max(high - low, 1e-12));
    }
    return std::format(R"(<polyline fill="none" stroke-width="1.5" {} points="{}"/>)", stroke, points);
  };
  return std::format(
      R"(<rect width="{0}" height="{1}" fill="none" stroke="#bbb"/><text y="-8" font-weight="bold">{2}</text>)"
      R"(<g text-anchor="end"><text x="-5" y="10">{3:.3g}</text><text x="-5" y="{1}">{4:.3g}</text>)"
      R"(<text x="{0}" y="{1}" dy="16">step {5}</text></g>{6}{7})",
      kPlotWidth, kPlotHeight, learned.name, high, low, std::lround(steps.values.back()),
      curve(learned, kLearnedStroke), curve(heldOut, kHeldOutStroke));
}

}  // namespace

std::string lossChart(std::string_view lossesCsv) {
  const std::vector<Column> columns = columnsOf(lossesCsv);
  const int plots = static_cast<int>(columns.size() / 2);
  std::string svg = std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" font-size="12">)"
      R"(<rect width="100%" height="100%" fill="white"/><path d="M70 20h30" {}/><text x="106" y="24">learned</text>)"
      R"(<path d="M170 20h30" {}/><text x="206" y="24">held out</text>)",
      kPlotsAcross * (kPlotWidth + kMargin) + kMargin / 2,
      (plots + kPlotsAcross - 1) / kPlotsAcross * (kPlotHeight + kMargin) + kMargin / 2, kLearnedStroke,
      kHeldOutStroke);
  for (int i = 0; i < plots; ++i) {
    svg += std::format(
        "\n<g transform=\"translate({} {})\">{}</g>", kMargin + i % kPlotsAcross * (kPlotWidth + kMargin),
        kMargin + i / kPlotsAcross * (kPlotHeight + kMargin), plot(columns[0], columns[2 * i + 1], columns[2 * i + 2]));
  }
  return svg + "\n</svg>\n";
}

}  // namespace repose
