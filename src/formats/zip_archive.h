#pragma once

#include <zip.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

// libzip, for the formats that are zip archives.
namespace repose {

using ZipSource = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using ZipArchive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

/// `bytes` must outlive it.
[[nodiscard]] ZipSource zipSourceOf(std::string_view bytes);
/// Throws Error that the source is not `kind`, such as "an npz archive".
[[nodiscard]] ZipArchive openZip(const ZipSource& source, int flags, std::string_view kind);
/// None if there is no such member. Throws Error if it is too large or fails its checksum.
[[nodiscard]] std::optional<std::string> readZipMember(const ZipArchive& archive, const std::string& name);

}  // namespace repose
