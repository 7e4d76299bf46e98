#pragma once

#include "datasets/dataset.h"
#include "datasets/slp_tree.h"

namespace repose {

[[nodiscard]] std::shared_ptr<const Dataset> openSlp(slp::Tree tree);

}  // namespace repose
