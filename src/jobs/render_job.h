#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/progress.h"
#include "datasets/sample.h"
#include "jobs/export_job.h"

namespace repose {

/// The first four are of the 3D scene; Skin is the underside coloured by pressure. The rest are images with the body
/// drawn on them.
enum class RenderView {
  Top,
  Side,
  Underside,
  Skin,
  Colour,
  Infrared,
  Depth,
  Mat,
  SimulatedMat,
  InferredMat,
  Difference
};

inline constexpr int kLeastPictureHeightPx = 200;
inline constexpr int kMostPictureHeightPx = 4000;

struct RenderOptions {
  std::filesystem::path study;
  std::filesystem::path out;                     ///< A folder, made if need be.
  std::optional<std::filesystem::path> models;   ///< If not where the study last found them.
  std::optional<std::filesystem::path> dataset;  ///< Likewise.
  std::vector<int> subjects;                     ///< Empty for all.
  std::vector<int> poses;                        ///< Empty for all.
  std::optional<Source> source;                  ///< Absent: the fits, unless the study has only inferences.
  std::optional<Cover> cover;     ///< Absent: none for fits, and for inferences the thinnest that has any.
  std::vector<RenderView> views;  ///< Side by side in each picture. Empty: a choice that suits the source.
  int heightPx = 720;
  bool dark = false;
  bool overwrite = false;  ///< Otherwise a picture that exists is kept, so a stopped job resumes.
};

struct RenderSummary {
  int written = 0;
  int kept = 0;                       ///< Existed already.
  int unfitted = 0;                   ///< Chosen poses with no body to draw.
  std::vector<std::string> problems;  ///< One line for each pose or image that could not be drawn.
};

/// Writes one PNG for each chosen pose of a study. Needs no display. Throws Error if nothing matches the choice, or if
/// a 3D view is wanted and OpenGL is not usable.
[[nodiscard]] RenderSummary renderStudy(const RenderOptions& asked, const Progress& progress = {});

}  // namespace repose
