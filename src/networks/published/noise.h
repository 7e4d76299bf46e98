#pragma once

#include "networks/model.h"

namespace repose::networks::published {

/// Moves and sags the bed, with the "pelvis", the "bed_shift" and the "body_depth" if there is one. Then gives the
/// "depth" lost pixels, jitter and, half of the time, a box of static.
void addSensorNoise(Tensors& examples);

/// Shakes the first stage's `values`, each by a share of its spread in `truth`, so that the second stage meets errors
/// as large as those on people that the first was not trained on.
[[nodiscard]] Tensor shaken(const Tensor& values, const Tensors& truth);

/// The cosines and then the sines of the components of the root's rotation.
[[nodiscard]] Tensor rootTerms(const Tensors& parameters);

}  // namespace repose::networks::published
