#pragma once

#include "body/body_library.h"
#include "formats/array.h"

namespace repose::test {

/// A built-in body with pose offsets, which makes it pass for SMPL or SMIL once it is in a file.
[[nodiscard]] NamedArrays standInSmpl(BuiltInBody body);

}  // namespace repose::test
