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

enum class Source { Fit, Inference };

struct ExportOptions {
  ExportFormat format = ExportFormat::Slp3dFits;
  std::filesystem::path out;
  bool acceptedOnly = true;
  std::optional<Source> source;  ///< It may be absent if the study has results of only one.
  /// Only the samples under this cover. For inferences, it may be absent if only one cover has any.
  std::optional<Cover> cover;
  std::optional<std::filesystem::path> models;  ///< If not where the study last found them.
  bool overwrite = false;                       ///< Replaces an earlier export, and never anything else.
  bool simulatePressure = false;                ///< For slp-3dfits: adds the pressure under each body.
  int threads = 0;                              ///< 0: every core.
};

/// Why a pose is not in an export.
// clang-format off
enum class Omission {
  Unreviewed, Rejected, Flagged, NotFitted, FitFailed, OtherCover, NoImage, Unreadable, NotInferred, InferenceFailed,
  EmptyBed
};
// clang-format on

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

/// Several results would land in one file. The message says which of ExportOptions::source and cover to give.
class ExportAmbiguous : public Error {
 public:
  using Error::Error;
};

/// The tracks that hold any result, sorted: what there is to choose from.
[[nodiscard]] std::vector<Track> exportableTracks(const Study& study);

/// Writes the results of the track that `options` choose, whichever `study` shows, and a manifest. They appear whole or
/// not at all. Throws Error if no pose is chosen, if a body model is not at hand, or if `out` lies in the dataset or
/// holds anything but an earlier export.
ExportSummary runExport(Study& study, const ExportOptions& options, const Progress& progress = {});

}  // namespace repose
