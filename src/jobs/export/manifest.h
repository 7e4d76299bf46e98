#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "jobs/export/export_item.h"
#include "jobs/export_job.h"

namespace repose {

class CameraRecording;

/// Says what an export holds, where it came from and what it lacks.
struct Manifest {
  const Study& study;
  const ExportOptions& options;
  std::string_view frame;
  std::span<const ExportItem> items;
  const std::map<PoseId, Omission>& leftOut;
  const ExportSummary& summary;
  const std::set<std::string>& files;  ///< From the manifest's folder.
  const CameraRecording* recording;    ///< Null for any other dataset.

  [[nodiscard]] std::string json() const;
};

/// The files that a manifest lists. None if `manifest` is missing or is not one of Repose's.
[[nodiscard]] std::optional<std::set<std::string>> filesOfExport(const std::filesystem::path& manifest);

/// In English, such as "not reviewed".
[[nodiscard]] std::string_view describe(Omission omission);

}  // namespace repose
