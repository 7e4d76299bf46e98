#pragma once

#include <cstdint>

#include "study/database.h"

namespace repose {

/// "RPSE", in the header of every study.
inline constexpr std::uint32_t kStudyApplicationId = 0x52505345;

/// The format that this release writes. An empty file has format 0.
[[nodiscard]] int currentStudyFormat();
/// Brings a study from `format` to the current one. Call it inside a transaction.
void migrateStudy(Database& database, int format);

}  // namespace repose
