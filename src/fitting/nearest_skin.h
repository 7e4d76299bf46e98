#pragma once

#include <vector>

#include "fitting/body_state.h"
#include "fitting/surface_view.h"

namespace repose::fitting {

/// Finds the nearest of the skin anchors that face a viewer. It is rebuilt at every step of a solve, so building must
/// cost no more than asking: the anchors are only sorted into bands across the bed, which are then scanned with SIMD.
class NearestSkin {
 public:
  void rebuild(const BodyState& body, const SurfaceView& view);
  /// The anchor's index, or -1 if there is none within `rangeM`.
  [[nodiscard]] int find(const Eigen::Vector4f& point, float rangeM) const;

 private:
  static constexpr int kMostBands = 256;

  [[nodiscard]] int bandOf(float y) const;
  /// The squared distance's bits, with the slot in the lowest of them.
  [[nodiscard]] std::uint32_t scan(const Eigen::Vector4f& point, int firstSlot, int endSlot) const;

  float firstY_ = 0;
  float bandHeight_ = 1;
  float bandsPerM_ = 1;
  std::array<int, kMostBands + 2> bandStarts_{};
  std::vector<int> facing_;
  std::vector<int> anchors_;
  std::array<std::vector<float>, 3> coordinates_;
};

}  // namespace repose::fitting
