#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <utility>

namespace repose {

/// The right to write to a study, which one window or command has at a time. It needs no second file, and the system
/// releases it when its process ends, however that happens.
class WriterLock {
 public:
  /// Null if someone else has it. Makes an empty `file` if there is none.
  [[nodiscard]] static std::unique_ptr<WriterLock> tryToTake(const std::filesystem::path& file);
  ~WriterLock();
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;

 private:
  explicit WriterLock(int descriptor);

  int descriptor_;
  std::pair<std::uint64_t, std::uint64_t> deviceAndInode_;
};

/// Whether the user may not write to `file` or its folder, or has marked it read-only.
[[nodiscard]] bool isWriteProtected(const std::filesystem::path& file);

}  // namespace repose
