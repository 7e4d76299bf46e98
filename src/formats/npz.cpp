#include "formats/npz.h"

#include <zip.h>

#include <list>
#include <memory>
#include <utility>

#include "formats/file_parts.h"
#include "formats/files.h"
#include "formats/npy.h"

namespace repose {
namespace {

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive openArchive(const Source& source, int flags) {
  Archive archive(zip_open_from_source(source.get(), flags, nullptr), zip_discard);
  if (!archive) throw Error("it is not an npz archive, or is cut short");
  zip_source_keep(source.get());  // The archive took over the caller's reference.
  return archive;
}

std::string readMember(zip_t* archive, const zip_stat_t& member) {
  if (member.size > kMaxFileBytes) throw Error("it is larger than the limit of {} MB", kMaxFileBytes >> 20);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, member.index, 0), zip_fclose);
  if (!file) throw Error("{}", zip_strerror(archive));
  std::string bytes;
  bytes.resize_and_overwrite(member.size, [&](char* data, std::size_t) {
    return std::max<zip_int64_t>(zip_fread(file.get(), data, member.size), 0);
  });
  // The checksum is compared only when a read reaches the end.
  char beyond = 0;
  if (zip_fread(file.get(), &beyond, 1) != 0) throw Error("it is damaged ({})", zip_file_strerror(file.get()));
  return bytes;
}

/// libzip would take no bytes for an archive.
void requireSomething(std::string_view bytes) {
  if (bytes.empty()) throw Error("it is empty");
}

NamedArrays readMembers(const Source& source, const ArrayNames& names) {
  const Archive archive = openArchive(source, ZIP_RDONLY);
  NamedArrays arrays;
  for (const std::string& name : names) {
    zip_stat_t member;
    if (zip_stat(archive.get(), (name + ".npy").c_str(), 0, &member) != 0) continue;
    try {
      arrays[name] = decodeNpy(readMember(archive.get(), member));
    } catch (const Error& error) {
      throw Error("'{}': {}", name, error.what());
    }
  }
  return arrays;
}

}  // namespace

NamedArrays decodeNpz(std::string_view bytes, const ArrayNames& names) {
  requireSomething(bytes);
  return readMembers({zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free}, names);
}

std::string encodeNpz(const NamedArrays& arrays, Deflation deflation) {
  constexpr zip_uint16_t kFirstOfJanuary1980 = 0x21;
  const Source source(zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  std::list<std::string> members;  // The archive reads them as it closes.
  Archive archive = openArchive(source, ZIP_TRUNCATE);
  const auto check = [&](bool done) {
    if (!done) throw Error("An npz archive cannot be made: {}", zip_strerror(archive.get()));
  };
  for (const auto& [name, array] : arrays) {
    const std::string& bytes = members.emplace_back(encodeNpy(array));
    const zip_int64_t index = zip_file_add(archive.get(), (name + ".npy").c_str(),
                                           zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0), 0);
    check(index >= 0 && zip_file_set_dostime(archive.get(), index, 0, kFirstOfJanuary1980, 0) == 0 &&
          zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, deflation == Deflation::Quick ? 1 : 6) == 0);
  }
  check(zip_close(archive.get()) == 0);
  std::ignore = archive.release();

  zip_stat_t whole;
  zip_source_stat(source.get(), &whole);
  std::string bytes(whole.size, 0);
  if (zip_source_open(source.get()) != 0 ||
      std::cmp_not_equal(zip_source_read(source.get(), bytes.data(), bytes.size()), bytes.size())) {
    throw Error("An npz archive cannot be made of {} arrays", arrays.size());
  }
  return bytes;
}

NamedArrays readNpz(const std::filesystem::path& file, const ArrayNames& names) {
  return namingFile(file, [&] {
    requireSomething(readFilePart(file, 0, 1));
    return readMembers({zip_source_file_create(file.c_str(), 0, ZIP_LENGTH_TO_END, nullptr), zip_source_free}, names);
  });
}

void writeNpz(const std::filesystem::path& file, const NamedArrays& arrays) { writeFile(file, encodeNpz(arrays)); }

}  // namespace repose
