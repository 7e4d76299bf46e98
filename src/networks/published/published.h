#pragma once

#include <memory>
#include <string_view>

#include "networks/model.h"

// BodyPressure's networks (Clever, Grady, Turk and Kemp, 2023), with the authors' names for their tensors.
namespace repose::networks::published {

/// For one of kStageNames; null for any other name.
[[nodiscard]] std::shared_ptr<Model> makeStage(std::string_view name);

}  // namespace repose::networks::published
