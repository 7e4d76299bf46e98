#include "formats/file_parts.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

#include "formats/files.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void unreadable(const fs::path& file, std::error_code cause = {errno, std::generic_category()}) {
  throw FileError(file, "cannot be read: {}", cause.message());
}

std::size_t sizeOf(const fs::path& file) {
  std::error_code error;
  const std::size_t size = fs::file_size(file, error);
  if (error) unreadable(file, error);
  return size;
}

}  // namespace

std::string readFilePart(const fs::path& file, std::size_t offset, std::size_t length) {
  const std::size_t size = sizeOf(file);
  length = std::min(length, size - std::min(offset, size));
  if (length > kMaxFileBytes) throw FileError(file, "a part is larger than the limit of {} MB", kMaxFileBytes >> 20);
  std::string bytes(length, 0);
  std::ifstream stream(file, std::ios::binary);
  if (!stream.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes))) unreadable(file);
  return bytes;
}

MappedFile::MappedFile(const fs::path& file) : size_(sizeOf(file)) {
  if (size_ == 0) return;
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) unreadable(file);
  start_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (start_ == MAP_FAILED) unreadable(file);
}

void MappedFile::releaseBefore(std::string_view part) {
  constexpr std::size_t kStep = 16 << 20;
  for (; released_ + kStep <= static_cast<std::size_t>(part.data() - bytes().data()); released_ += kStep) {
    madvise(static_cast<char*>(start_) + released_, kStep, MADV_DONTNEED);
  }
}

MappedFile::~MappedFile() {
  if (size_ > 0) munmap(start_, size_);
}

}  // namespace repose
