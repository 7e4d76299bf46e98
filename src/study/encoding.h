#pragma once

#include <filesystem>

#include "study/database.h"

// For PoseRecord, SubjectRecord, UndoStep and Links, as CBOR maps whose keys are the names of their members.
namespace repose {

template <typename Record>
[[nodiscard]] Bytes encode(const Record& record);

/// Throws FileError, naming `study`, if the bytes are damaged.
template <typename Record>
[[nodiscard]] Record decode(std::span<const std::uint8_t> bytes, const std::filesystem::path& study);

}  // namespace repose
