#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "datasets/sample.h"
#include "networks/backend.h"

namespace repose {

/// One pose to learn from, with its answer.
struct Example {
  std::vector<Sample> samples;  ///< Under each cover that was recorded, the least covered first.
  std::shared_ptr<const BodyModel> model;
  Betas betas;
  Pose pose;
  double heightM = 0;
  double massKg = 0;
  std::optional<MatFrame> pressure;  ///< The true pressure, calibrated. Absent: the samples' own mat is all there is.
};

/// Reads one person's examples. It may throw Error, and is called from any thread.
using ExampleReader = std::function<std::vector<Example>()>;

/// Turns examples into what one network's losses take.
class Preparer {
 public:
  virtual ~Preparer() = default;
  /// Any number of rows, each with the same blocks. Throws Error if the example is of no use. Called from any thread.
  [[nodiscard]] virtual std::vector<networks::Blocks> rowsOf(const Example& example) = 0;
  /// After the last rows: what all of them share, such as a body model or an earlier stage's weights.
  [[nodiscard]] virtual networks::Blocks constants() const { return {}; }
};

}  // namespace repose
