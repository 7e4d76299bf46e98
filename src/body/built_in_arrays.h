#pragma once

#include "body/body_library.h"
#include "formats/array.h"

namespace repose {

/// "female", "male", "neutral" or "infant".
[[nodiscard]] std::string_view builtInName(BuiltInBody body);
/// What a built-in body is made from, under SMPL's keys.
[[nodiscard]] NamedArrays builtInArrays(BuiltInBody body);
/// Which one `model` is, given that it is built in.
[[nodiscard]] BuiltInBody whichBuiltIn(const BodyModel& model);
[[nodiscard]] BuiltInBody builtInAdult(Sex sex);

}  // namespace repose
