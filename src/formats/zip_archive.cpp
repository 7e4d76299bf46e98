#include "formats/zip_archive.h"

#include <algorithm>

#include "formats/files.h"

namespace repose {

ZipSource zipSourceOf(std::string_view bytes) {
  return {zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free};
}

ZipArchive openZip(const ZipSource& source, int flags, std::string_view kind) {
  ZipArchive archive(zip_open_from_source(source.get(), flags, nullptr), zip_discard);
  if (!archive) throw Error("it is not {}, or is cut short", kind);
  zip_source_keep(source.get());  // The archive took over the caller's reference.
  return archive;
}

std::optional<std::string> readZipMember(const ZipArchive& archive, const std::string& name) {
  zip_stat_t member;
  if (zip_stat(archive.get(), name.c_str(), 0, &member) != 0) return std::nullopt;
  if (member.size > kMaxFileBytes) throw Error("it is larger than the limit of {} MB", kMaxFileBytes >> 20);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive.get(), member.index, 0),
                                                                zip_fclose);
  if (!file) throw Error("{}", zip_strerror(archive.get()));
  std::string bytes;
  bytes.resize_and_overwrite(member.size, [&](char* data, std::size_t) {
    return std::max<zip_int64_t>(zip_fread(file.get(), data, member.size), 0);
  });
  // The checksum is compared only when a read reaches the end.
  char beyond = 0;
  if (zip_fread(file.get(), &beyond, 1) != 0) throw Error("it is damaged ({})", zip_file_strerror(file.get()));
  return bytes;
}

}  // namespace repose
