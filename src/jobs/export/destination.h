#pragma once

#include <filesystem>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "jobs/export_job.h"

namespace repose {

/// Gathers an export's files in a hidden folder beside their place, and moves them there when they are complete.
/// What a killed export leaves in that folder, the next one clears away.
class Destination {
 public:
  /// Throws ExportExists, or FileError if the place is in `dataset`, is being written or holds other files.
  Destination(const ExportOptions& options, const std::filesystem::path& dataset);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  /// What to call the file of a one-file format.
  [[nodiscard]] std::string singleFileName() const;
  /// Safe to call from several threads.
  void add(const std::filesystem::path& name, std::string_view bytes);
  [[nodiscard]] const std::set<std::string>& files() const { return files_; }
  /// Puts the export in place, and returns the path of its manifest.
  std::filesystem::path publish(std::string_view manifestBytes);

 private:
  [[nodiscard]] std::filesystem::path manifest() const;
  /// Whether an earlier export is there, to be replaced.
  bool checkPlace() const;

  const ExportOptions& options_;
  std::filesystem::path out_;
  bool isFile_ = false;
  std::filesystem::path staging_;
  int stagingLock_ = -1;
  std::mutex mutex_;
  std::set<std::string> files_;
};

}  // namespace repose
