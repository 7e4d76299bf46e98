#pragma once

#include <array>

#include "networks/model.h"

// From a network's values to a body, and from a body to the maps that the next network reads. B is the batch.
namespace repose::networks::published {

/// Where each part lies among the values that a stage gives.
namespace value {
enum Index : int { Betas = 0, Pelvis = 10, Cosines = 13, Sines = 16, Angles = 19, BedShiftMm = 88, Count = 89 };
}

/// "betas" (B×10), "pelvis" (B×3) and axis-angle "angles" (B×24×3), squeezed into their limits, and "bed_shift" (B, in
/// mm) and the "values" as they are.
[[nodiscard]] Tensors parametersOf(const Tensor& values);

/// SMPL's equations, with gradients, on the bodies among a prepared set's constants.
class Bodies {
 public:
  explicit Bodies(const Tensors& constants);

  struct Posed {
    Tensor joints;    ///< B×24×3.
    Tensor vertices;  ///< B×V×3, if asked for.
  };
  /// `which` holds each row's index in kBodyPrefixes.
  [[nodiscard]] Posed operator()(const Tensor& which, const Tensors& parameters, bool withVertices) const;

 private:
  /// Empty for a sex that the set does not have.
  std::array<Tensors, 3> bodies_;
};

/// Those of `tensors` whose names start with `prefix`, without it.
[[nodiscard]] Tensors under(std::string_view prefix, const Tensors& tensors);

/// DMR: B×1×64×27, in whole mm. It is negative where the body is, by the height of its top above a plane under the bed.
[[nodiscard]] Tensor depthMap(const Tensor& vertices);
/// PMR: likewise, the height of the body's underside above the mat, so negative where it sinks in. Gradients pass as
/// if nothing were rounded.
[[nodiscard]] Tensor sinkingMap(const Tensor& vertices, const Tensor& bedShiftMm);

}  // namespace repose::networks::published
