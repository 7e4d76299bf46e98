#include "formats/files.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <random>

namespace repose {
namespace fs = std::filesystem;
namespace {

struct Closer {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, Closer>;

std::string lastError() { return std::generic_category().message(errno); }

/// Errors name `shownAs`.
void write(const fs::path& file, std::string_view bytes, bool sync, const fs::path& shownAs) {
  std::error_code error;
  if (file.has_parent_path()) fs::create_directories(file.parent_path(), error);
  if (error) throw FileError(shownAs, "cannot be written: {}", error.message());
  const Stream stream(std::fopen(file.c_str(), "wb"));
  if (!stream || std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size() ||
      std::fflush(stream.get()) != 0 || (sync && fsync(fileno(stream.get())) != 0)) {
    throw FileError(shownAs, "cannot be written: {}", lastError());
  }
}

}  // namespace

std::string readFile(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw FileError(file, "cannot be read: {}", error.message());
  if (size > kMaxFileBytes) throw FileError(file, "is larger than the limit of {} MB", kMaxFileBytes >> 20);
  const Stream stream(std::fopen(file.c_str(), "rb"));
  if (!stream) throw FileError(file, "cannot be read: {}", lastError());
  std::string bytes;
  bytes.resize_and_overwrite(size, [&](char* data, std::size_t) { return std::fread(data, 1, size, stream.get()); });
  if (std::ferror(stream.get()) != 0) throw FileError(file, "cannot be read: {}", lastError());
  return bytes;
}

void writeFile(const fs::path& file, std::string_view bytes) { write(file, bytes, false, file); }

void writeFileAtomically(const fs::path& file, std::string_view bytes) {
  const fs::path partial = file.parent_path() / std::format(".{:08x}.partial", std::random_device()());
  std::error_code error;
  try {
    write(partial, bytes, true, file);
    fs::rename(partial, file, error);
    if (error) throw FileError(file, "cannot be written: {}", error.message());
  } catch (const Error&) {
    fs::remove(partial, error);
    throw;
  }
}

std::vector<fs::directory_entry> listFolder(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
    if (!at->path().filename().native().starts_with('.')) entries.push_back(*at);
  }
  std::ranges::sort(entries, {}, [](const fs::directory_entry& entry) -> auto& { return entry.path().native(); });
  return entries;
}

std::vector<fs::path> foldersBelow(const fs::path& top, int depth, bool (*isLeaf)(const fs::path&)) {
  constexpr std::size_t kMaxFolders = 20'000;
  std::vector<fs::path> folders{top};
  std::size_t next = 0;
  for (int level = 0; level < depth; ++level) {
    for (const std::size_t end = folders.size(); next < end; ++next) {
      if (isLeaf != nullptr && isLeaf(folders[next])) continue;
      for (const fs::directory_entry& entry : listFolder(folders[next])) {
        std::error_code ignored;
        if (entry.is_directory(ignored) && entry.path().filename() != "__MACOSX") folders.push_back(entry.path());
      }
      if (folders.size() > kMaxFolders) {
        throw FileError(top, "holds more than {} folders; choose one nearer to the files", kMaxFolders);
      }
    }
  }
  return folders;
}

fs::path absolutePath(const fs::path& path) {
  // Only the file system knows where ".." leads from a symbolic link.
  const bool climbs = std::ranges::contains(path, fs::path(".."));
  const fs::path whole = fs::current_path() / path;
  const fs::path normal = climbs ? fs::weakly_canonical(whole) : whole.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

bool liesIn(const fs::path& path, const fs::path& folder) {
  std::error_code ignored;
  for (fs::path at : {absolutePath(path), fs::weakly_canonical(absolutePath(path))}) {
    for (; at.has_relative_path(); at = at.parent_path()) {
      if (fs::equivalent(at, folder, ignored)) return true;
    }
  }
  return false;
}

fs::path commonFolder(const fs::path& one, const fs::path& other) {
  fs::path common;
  for (auto at = one.begin(), end = std::ranges::mismatch(one, other).in1; at != end; ++at) common /= *at;
  return common;
}

std::string lowerCase(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return text;
}

}  // namespace repose
