#pragma once

#include <string>
#include <string_view>

namespace repose {

/// An SVG with a small plot of each loss in a training's table, on the examples learned and on those held out.
[[nodiscard]] std::string lossChart(std::string_view lossesCsv);

}  // namespace repose
