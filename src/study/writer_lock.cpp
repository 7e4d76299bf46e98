#include "study/writer_lock.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <set>
#include <system_error>

#include "core/error.h"

namespace repose {
namespace {

// Closing any descriptor of a file drops the locks that SQLite holds on it in this process. So a second window must
// learn that the file is taken without opening it.
std::mutex heldMutex;
std::set<std::pair<std::uint64_t, std::uint64_t>> heldHere;

}  // namespace

std::unique_ptr<WriterLock> WriterLock::tryToTake(const std::filesystem::path& file) {
  const std::scoped_lock guard(heldMutex);
  struct stat status{};
  if (stat(file.c_str(), &status) == 0 && heldHere.contains({status.st_dev, status.st_ino})) return nullptr;

  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  if (descriptor < 0) throw FileError(file, "cannot write the study ({})", std::generic_category().message(errno));
  // SQLite locks bytes at 1 GiB, so a lock on the first byte leaves readers free.
  struct flock firstByte{};
  firstByte.l_type = F_WRLCK;
  firstByte.l_len = 1;
  if (fcntl(descriptor, F_OFD_SETLK, &firstByte) == 0) return std::unique_ptr<WriterLock>(new WriterLock(descriptor));

  const int cause = errno;
  close(descriptor);
  if (cause == EAGAIN || cause == EACCES) return nullptr;
  throw FileError(file, "cannot lock the study ({})", std::generic_category().message(cause));
}

WriterLock::WriterLock(int descriptor) : descriptor_(descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  deviceAndInode_ = {status.st_dev, status.st_ino};
  heldHere.insert(deviceAndInode_);
}

WriterLock::~WriterLock() {
  const std::scoped_lock guard(heldMutex);
  close(descriptor_);
  heldHere.erase(deviceAndInode_);
}

bool isWriteProtected(const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  // The administrator may write to anything, but still means it when a file has no write permission at all.
  const auto writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  return (fs::status(file).permissions() & writable) == fs::perms::none || access(file.c_str(), W_OK) != 0 ||
         access(fs::canonical(file).parent_path().c_str(), W_OK) != 0;
}

}  // namespace repose
