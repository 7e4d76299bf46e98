#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/progress.h"
#include "study/study.h"

namespace repose {

enum class ExportFormat { Slp3dFits, Smplx, Amass, Smpl, Coco, Bvh, Ply, Obj, Gltf, Vtp, Measures };
/// As `--format` spells them.
inline constexpr std::array<std::string_view, 11> kExportFormatNames = {
    "slp-3dfits", "smplx", "amass", "smpl", "coco", "bvh", "ply", "obj", "gltf", "vtp", "measures"};
/// Such as ".csv" for a format that is one file; empty for one that is a folder with a file for each pose.
[[nodiscard]] std::string_view singleFileExtension(ExportFormat format);

struct ExportOptions {
  ExportFormat format = ExportFormat::Slp3dFits;
  std::filesystem::path out;
  bool acceptedOnly = true;
  std::optional<Cover> cover;                   ///< Only the samples under this cover.
  std::optional<std::filesystem::path> models;  ///< If not where the study last found them.
  bool overwrite = false;                       ///< Replaces an earlier export, and never anything else.
  bool simulatePressure = false;                ///< For slp-3dfits: adds the pressure under each body.
  int threads = 0;                              ///< 0: every core.
};

/// Why a pose is not in an export.
enum class Omission { Unreviewed, Rejected, Flagged, NotFitted, FitFailed, OtherCover, NoImage, Unreadable };

struct ExportSummary {
  std::size_t exported = 0;  ///< Poses, here and below.
  std::map<Omission, std::size_t> leftOut;
  std::vector<std::string> problems;  ///< For each unreadable pose, the file and the cause.
  std::vector<std::string> notes;     ///< What a reader of the files must know.
  std::filesystem::path manifest;
  bool cancelled = false;  ///< Nothing was written.

  [[nodiscard]] std::size_t leftOutCount() const;
  /// In English: "Left out 12 poses: 10 not reviewed, 2 rejected."
  [[nodiscard]] std::string describeLeftOut() const;
};

/// An earlier export is in the way. Ask, then run again with ExportOptions::overwrite.
class ExportExists : public FileError {
 public:
  using FileError::FileError;
};

/// Writes the study's results and a manifest. They appear whole or not at all. Throws Error if no pose is chosen, if
/// a body model is not at hand, or if `out` lies in the dataset or holds anything but an earlier export.
ExportSummary runExport(Study& study, const ExportOptions& options, const Progress& progress = {});

}  // namespace repose
