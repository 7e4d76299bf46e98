#include "formats/npz.h"

#include <list>
#include <utility>

#include "formats/file_parts.h"
#include "formats/files.h"
#include "formats/npy.h"
#include "formats/zip_archive.h"

namespace repose {
namespace {

constexpr std::string_view kKind = "an npz archive";

/// libzip would take no bytes for an archive.
void requireSomething(std::string_view bytes) {
  if (bytes.empty()) throw Error("it is empty");
}

NamedArrays readMembers(const ZipSource& source, const ArrayNames& names) {
  const ZipArchive archive = openZip(source, ZIP_RDONLY, kKind);
  NamedArrays arrays;
  for (const std::string& name : names) {
    try {
      if (const auto member = readZipMember(archive, name + ".npy")) arrays[name] = decodeNpy(*member);
    } catch (const Error& error) {
      throw Error("'{}': {}", name, error.what());
    }
  }
  return arrays;
}

}  // namespace

NamedArrays decodeNpz(std::string_view bytes, const ArrayNames& names) {
  requireSomething(bytes);
  return readMembers(zipSourceOf(bytes), names);
}

std::string encodeNpz(const NamedArrays& arrays, Deflation deflation) {
  constexpr zip_uint16_t kFirstOfJanuary1980 = 0x21;
  const ZipSource source = zipSourceOf({});
  std::list<std::string> members;  // The archive reads them as it closes.
  ZipArchive archive = openZip(source, ZIP_TRUNCATE, kKind);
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
