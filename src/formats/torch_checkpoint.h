#pragma once

#include <string_view>

#include "formats/array.h"

namespace repose {

/// The tensors in what `torch.save` wrote, under the names of a state dict: a whole module or a dict, in the zip or the
/// legacy container. A module's plain tensor attributes come too. Nothing in it is run. Throws Error with the cause.
[[nodiscard]] NamedArrays decodeTorchCheckpoint(std::string_view bytes);

}  // namespace repose
