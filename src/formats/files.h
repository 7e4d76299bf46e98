#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace repose {

/// No file or array larger than this is read.
inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;

[[nodiscard]] std::string readFile(const std::filesystem::path& file);

/// Makes the folders above `file` too.
void writeFile(const std::filesystem::path& file, std::string_view bytes);
/// As writeFile, but whoever reads `file`, even after this process is killed, finds the old bytes or all the new ones.
void writeFileAtomically(const std::filesystem::path& file, std::string_view bytes);

/// What a folder holds, sorted, without hidden entries. Empty if it is not a folder that can be read.
[[nodiscard]] std::vector<std::filesystem::directory_entry> listFolder(const std::filesystem::path& folder);
/// `top` and the folders down to `depth` levels below it, nearest first. It does not look inside those for which
/// `isLeaf` holds. Throws FileError past 20,000 folders, since such a tree is a whole disk and not a download.
[[nodiscard]] std::vector<std::filesystem::path> foldersBelow(const std::filesystem::path& top, int depth,
                                                              bool (*isLeaf)(const std::filesystem::path&) = nullptr);
/// Absolute, with no dots and no slash at the end. Symbolic links keep their names.
[[nodiscard]] std::filesystem::path absolutePath(const std::filesystem::path& path);
/// Looks through the path as given and through its links, since a dataset may be made of links and be reached by one.
[[nodiscard]] bool liesIn(const std::filesystem::path& path, const std::filesystem::path& folder);
/// The deepest folder that is or holds both.
[[nodiscard]] std::filesystem::path commonFolder(const std::filesystem::path& one, const std::filesystem::path& other);
/// For names, which are matched in any case.
[[nodiscard]] std::string lowerCase(std::string text);

/// Runs `work`, and puts the name of `file` in front of any Error that has none yet.
template <typename Work>
auto namingFile(const std::filesystem::path& file, const Work& work) {
  try {
    return work();
  } catch (const FileError&) {
    throw;
  } catch (const Error& error) {
    throw FileError(file, "{}", error.what());
  }
}

}  // namespace repose
