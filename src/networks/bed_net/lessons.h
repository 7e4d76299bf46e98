#pragma once

#include "networks/bed_net/layout.h"
#include "networks/model.h"

namespace repose::networks::bed_net {

[[nodiscard]] inline Tensor isKnown(const Tensor& image) { return image > kUnknown / 2; }

/// The joints are the second axis.
[[nodiscard]] Tensor withSidesExchanged(const Tensor& byJoint);

/// Both take prepared rows, and give one recording of each ("heights", "mat") with its answers ("joints", "size",
/// "pressure", "body", "gap", "sight").

/// The depth alone, under each cover in turn.
[[nodiscard]] Tensors plainLessons(const Tensors& rows);
/// Moved, mirrored and roughened, with either input left out, and a few turned into beds with nobody in them.
[[nodiscard]] Tensors variedLessons(const Tensors& rows);

}  // namespace repose::networks::bed_net
