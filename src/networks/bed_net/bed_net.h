#pragma once

#include "networks/bed_net/layout.h"
#include "networks/model.h"

namespace repose::networks {

/// Takes the images "heights" and "mat". Answers with "votes" (joints × Vote × cells), the chances of each "sight",
/// the person's "size" (height and mass), and the images "pressure", "body", "gap" and "gap_spread".
[[nodiscard]] std::shared_ptr<Model> makeBedNet();

}  // namespace repose::networks
