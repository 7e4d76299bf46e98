#pragma once

#include <bitset>
#include <filesystem>
#include <map>
#include <optional>

#include "datasets/slp_layout.h"

namespace repose::slp {

/// Which files a copy of SLP has, from its folders' listings alone.
struct Tree {
  using Streams = std::bitset<kStreams.size()>;

  /// One subject's folder if the path lay at or in it; else the lab's, or the one that holds all the labs.
  std::filesystem::path root;
  std::map<SubjectId, std::filesystem::path> subjectFolders;
  std::map<SampleId, Streams> frames;

  [[nodiscard]] bool has(const SampleId& id, Stream stream) const;
  [[nodiscard]] std::filesystem::path fileOf(const SampleId& id, Stream stream) const;
};

/// Looks at, above and up to four levels below `path`. Throws Error if two folders claim to be the same lab.
[[nodiscard]] std::optional<Tree> findTree(const std::filesystem::path& path);

}  // namespace repose::slp
