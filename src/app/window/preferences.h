#pragma once

#include <QString>
#include <filesystem>
#include <vector>

#include "jobs/infer_job.h"

// What the window remembers from one run to the next.
namespace repose {

[[nodiscard]] QString pathText(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path pathOf(const QString& text);

/// A name that nothing has yet, in a folder "Repose" among the user's documents.
[[nodiscard]] std::filesystem::path freePathInDocuments(const std::string& name, const std::string& extension = {});

struct RecentStudy {
  std::filesystem::path file;
  std::filesystem::path dataset;
};
/// Latest first, without those whose files are gone.
[[nodiscard]] std::vector<RecentStudy> recentStudies();
void rememberStudy(const RecentStudy& study);

/// The SMPL that new studies are offered. Empty if the user has chosen none.
[[nodiscard]] std::filesystem::path preferredModels();
void setPreferredModels(const std::filesystem::path& folder);

/// The inputs, the refinement and the weights that Infer uses.
[[nodiscard]] InferOptions preferredInference();
void setPreferredInference(const InferOptions& options);

}  // namespace repose
