#include "jobs/export/destination.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "formats/files.h"
#include "jobs/export/manifest.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

void move(const fs::path& from, const fs::path& to, const fs::path& shownAs) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error) throw FileError(shownAs, "the export cannot be put there ({}); choose a new folder", error.message());
}

}  // namespace

Destination::Destination(const ExportOptions& options, const fs::path& dataset)
    : options_(options), out_(absolutePath(fs::weakly_canonical(absolutePath(options.out)))) {
  isFile_ = !singleFileExtension(options.format).empty() && out_.has_extension() && !fs::is_directory(out_);
  if (liesIn(options.out, dataset)) throw FileError(out_, "lies inside the dataset, which Repose never writes to");
  // The folder is replaced whole, which would leave the user's shell in one that is gone.
  if (out_ == fs::current_path()) throw FileError(out_, "is the current folder; name a new folder inside it");
  checkPlace();

  staging_ = out_.parent_path() / ("." + out_.filename().string() + ".partial-export");
  std::error_code error;
  fs::create_directories(staging_, error);
  if (error) throw FileError(out_, "cannot be written: {}", error.message());
  stagingLock_ = open(staging_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (stagingLock_ < 0) throw FileError(staging_, "is in the way of the export");
  if (flock(stagingLock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(stagingLock_);
    throw FileError(out_, "another export is being written there");
  }
  for (const char* leftOver : {"new", "old"}) fs::remove_all(staging_ / leftOver);
}

Destination::~Destination() {
  std::error_code ignored;
  for (const char* part : {"new", "old"}) fs::remove_all(staging_ / part, ignored);
  fs::remove(staging_, ignored);
  close(stagingLock_);
}

fs::path Destination::manifest() const {
  return isFile_ ? fs::path(out_.string() + ".manifest.json") : out_ / "manifest.json";
}

std::string Destination::singleFileName() const {
  if (isFile_) return out_.filename().string();
  return std::format("{}{}", kExportFormatNames[static_cast<int>(options_.format)],
                     singleFileExtension(options_.format));
}

bool Destination::checkPlace() const {
  std::vector<fs::path> present;
  if (fs::is_directory(out_)) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(out_)) {
      if (!fs::is_directory(entry.symlink_status())) present.push_back(entry.path());
      // With no manifest, one file settles it, however large the folder is.
      if (present.size() == 1 && !fs::exists(manifest())) break;
    }
  } else {
    for (const fs::path& file : {out_, manifest()}) {
      if (fs::exists(fs::symlink_status(file))) present.push_back(file);
    }
  }
  if (present.empty()) return false;

  const auto earlier = filesOfExport(manifest());
  for (const fs::path& file : present) {
    const std::string name = file.lexically_relative(manifest().parent_path()).generic_string();
    if (!earlier || (file != manifest() && !earlier->contains(name))) {
      throw FileError(file, "is not part of an earlier export, so it is never replaced; choose a new {}",
                      isFile_ ? "name" : "or empty folder");
    }
  }
  if (!options_.overwrite) throw ExportExists(out_, "an earlier export is there");
  return true;
}

void Destination::add(const fs::path& name, std::string_view bytes) {
  writeFile(staging_ / "new" / name, bytes);
  const std::scoped_lock lock(mutex_);
  files_.insert(name.generic_string());
}

fs::path Destination::publish(std::string_view manifestBytes) {
  const fs::path made = staging_ / "new";
  writeFile(made / manifest().filename(), manifestBytes);
  // Files may have appeared since the start. An earlier export goes only once the new one is on the disk.
  if (checkPlace()) syncfs(stagingLock_);
  if (isFile_) {
    for (const fs::path& file : {manifest(), out_}) move(made / file.filename(), file, out_);
    return manifest();
  }
  if (fs::exists(out_)) {
    fs::permissions(made, fs::status(out_).permissions());
    move(out_, staging_ / "old", out_);
  }
  try {
    move(made, out_, out_);
  } catch (const Error&) {
    std::error_code ignored;
    fs::rename(staging_ / "old", out_, ignored);
    throw;
  }
  return manifest();
}

}  // namespace repose
