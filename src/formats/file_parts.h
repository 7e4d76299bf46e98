#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// For files that are too large to hold in memory. Whatever fails throws FileError.
namespace repose {

/// Fewer bytes if the file ends sooner.
[[nodiscard]] std::string readFilePart(const std::filesystem::path& file, std::size_t offset, std::size_t length);

/// A file of any size as bytes, which the system fetches and drops as it sees fit.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& file);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }
  /// Lets a reader that only goes forward give memory back as it goes. The bytes stay valid.
  void releaseBefore(std::string_view part);

 private:
  void* start_ = nullptr;
  std::size_t size_;
  std::size_t released_ = 0;
};

}  // namespace repose
