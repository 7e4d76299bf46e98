#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "datasets/sample.h"

// SLP-3Dfits' layout: pNNN/sNN.pkl. The people are danaLab's unless a file lab.txt beside their folders names
// another lab.
namespace repose {

inline constexpr std::string_view kFitsLabFile = "lab.txt";

struct SlpFitFile {
  PoseId id;
  std::filesystem::path file;
};

struct SlpFit {
  Sex sex = Sex::Neutral;
  Betas betas;
  Pose pose;
  /// Only Repose's exports have these. They show whether the parameters belong to a given model.
  std::optional<JointVectors> joints;
};

/// The fits at or below `path`, sorted by id; empty if there are none. Reads none of them.
[[nodiscard]] std::vector<SlpFitFile> findSlpFits(const std::filesystem::path& path);
/// Throws FileError if a key is missing, has the wrong size or is not finite.
[[nodiscard]] SlpFit readSlpFit(const std::filesystem::path& file);
/// Such as "p007/s02.pkl".
[[nodiscard]] std::filesystem::path slpFitName(const PoseId& id);

}  // namespace repose
