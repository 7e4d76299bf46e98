#pragma once

#include <filesystem>
#include <vector>

#include "core/progress.h"
#include "study/study.h"

namespace repose {

struct ImportOptions {
  std::filesystem::path fits;                   ///< A folder of SLP-3Dfits: pNNN/sNN.pkl.
  std::optional<std::filesystem::path> models;  ///< SMPL, which those fits belong to. Absent: the study's.
  std::vector<int> subjects;                    ///< Their numbers. Empty: all.
  int threads = 0;                              ///< 0: every core.
};

struct ImportSummary {
  std::size_t imported = 0;
  std::size_t skipped = 0;            ///< They already had a result, which stays.
  std::size_t notInDataset = 0;       ///< Fits of poses that the dataset lacks, as when only part of it is on the disk.
  std::vector<std::string> problems;  ///< For each file that was left out, its name and the cause.
  bool cancelled = false;
};

/// Adds existing fits to the study, each judged against its sample as a new fit would be.
/// Throws Error if none can be imported, as without SMPL, or if the study holds another body model's results.
ImportSummary runImport(Study& study, const ImportOptions& options, const Progress& progress = {});

}  // namespace repose
