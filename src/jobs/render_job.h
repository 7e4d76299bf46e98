#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/progress.h"
#include "datasets/sample.h"

namespace repose {

/// Top, side and underside are of the 3D scene. The rest are images with the fit drawn on them.
enum class RenderView { Top, Side, Underside, Colour, Infrared, Depth, Mat, SimulatedMat };

inline constexpr int kLeastPictureHeightPx = 200;
inline constexpr int kMostPictureHeightPx = 4000;

struct RenderOptions {
  std::filesystem::path study;
  std::filesystem::path out;                     ///< A folder, made if need be.
  std::optional<std::filesystem::path> models;   ///< If not where the study last found them.
  std::optional<std::filesystem::path> dataset;  ///< Likewise.
  std::vector<int> subjects;                     ///< Empty for all.
  std::vector<int> poses;                        ///< Empty for all.
  Cover cover = Cover::Uncovered;
  /// Side by side in each picture.
  std::vector<RenderView> views = {RenderView::Top, RenderView::Side, RenderView::Colour, RenderView::Depth,
                                   RenderView::Mat};
  int heightPx = 720;
  bool dark = false;
  bool overwrite = false;  ///< Otherwise a picture that exists is kept, so a stopped job resumes.
};

struct RenderSummary {
  int written = 0;
  int kept = 0;                       ///< Existed already.
  int unfitted = 0;                   ///< Chosen poses with no fit to draw.
  std::vector<std::string> problems;  ///< One line for each pose or image that could not be drawn.
};

/// Writes one PNG for each chosen pose of a study. Needs no display. Throws Error if nothing matches the choice, or if
/// a 3D view is wanted and OpenGL is not usable.
[[nodiscard]] RenderSummary renderStudy(const RenderOptions& options, const Progress& progress = {});

}  // namespace repose
