#pragma once

#include <array>
#include <vector>

#include "body/body_model.h"
#include "simulation/surfaces.h"

namespace repose {

/// The part of a gown that spans the gap between the thighs.
class Skirt {
 public:
  /// It ends at `reach` of the way from the hips to the knees.
  Skirt(const BodyModel& model, float reach);

  /// It takes its colours and warmth from the thighs of `dressed`, whose vertices are the model's.
  [[nodiscard]] PaintedMesh between(const PaintedMesh& dressed, Random& random) const;

 private:
  static constexpr int kRows = 12;
  /// For each row from the hips down, the vertices that go round the left thigh and those that go round the right.
  std::array<std::array<std::vector<int>, 2>, kRows> rings_;
};

}  // namespace repose
