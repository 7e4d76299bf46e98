#include "datasets/slp_tree.h"

#include <algorithm>
#include <functional>

#include "datasets/names.h"
#include "formats/files.h"

namespace repose::slp {
namespace fs = std::filesystem;
namespace {

std::optional<int> subjectNumber(const fs::path& folder) { return numberInName(folder.filename().native(), "", 5, ""); }

bool isSubjectFolder(const fs::path& folder) {
  std::error_code ignored;
  return subjectNumber(folder) && std::ranges::any_of(kStreams, [&](Stream stream) {
           return fs::is_directory(folder / streamFolderName(stream), ignored);
         });
}

/// A folder of any other name is taken for danaLab if it is the only lab, so that renaming it changes no sample's id.
std::string labName(const fs::path& folder, bool isOnlyLab) {
  std::string name = folder.filename().string();
  for (const std::string_view lab : {kDanaLab, kSimLab}) {
    if (lowerCase(name).contains(lowerCase(std::string(lab)))) return std::string(lab);
  }
  return isOnlyLab ? std::string(kDanaLab) : name;
}

/// The subject's folder that `path` is, or that holds it as a frame, a cover or a stream.
std::optional<fs::path> subjectAbove(fs::path path) {
  for (int level = 0; level <= 3; ++level, path = path.parent_path()) {
    if (isSubjectFolder(path)) return path;
  }
  return std::nullopt;
}

void addSubject(Tree& tree, const fs::path& folder, bool isOnlyLab) {
  const SubjectId subject{labName(folder.parent_path(), isOnlyLab), *subjectNumber(folder)};
  const auto [known, isNew] = tree.subjectFolders.emplace(subject, folder);
  if (!isNew) {
    throw Error("There are two copies of {}; choose {} or {}", subject.lab, known->second.parent_path().string(),
                folder.parent_path().string());
  }
  for (const Stream stream : kStreams) {
    for (const Cover cover : kCovers) {
      for (const fs::directory_entry& entry : listFolder(folder / streamFolderName(stream) / coverName(cover))) {
        if (const auto pose = poseOfFrame(stream, entry.path().filename().native())) {
          tree.frames[{{subject, *pose}, cover}].set(static_cast<int>(stream));
        }
      }
    }
  }
}

}  // namespace

bool Tree::has(const SampleId& id, Stream stream) const {
  const auto found = frames.find(id);
  return found != frames.end() && found->second[static_cast<int>(stream)];
}

fs::path Tree::fileOf(const SampleId& id, Stream stream) const {
  return subjectFolders.at(id.pose.subject) / frameFile(stream, id.cover, id.pose.number);
}

std::optional<Tree> findTree(const fs::path& path) {
  fs::path top = absolutePath(path);
  if (top.filename() == kPhysiqueFile) top = top.parent_path();
  Tree tree;
  if (const auto subject = subjectAbove(top)) {
    tree.root = *subject;
    addSubject(tree, *subject, true);
  } else {
    std::vector<fs::path> folders = foldersBelow(top, 5, isSubjectFolder);
    std::erase_if(folders, std::not_fn(isSubjectFolder));
    const bool oneLab =
        std::ranges::adjacent_find(folders, std::not_equal_to(), &fs::path::parent_path) == folders.end();
    for (const fs::path& folder : folders) {
      tree.root = tree.root.empty() ? folder.parent_path() : commonFolder(tree.root, folder.parent_path());
      addSubject(tree, folder, oneLab);
    }
  }
  if (tree.frames.empty()) return std::nullopt;
  return tree;
}

}  // namespace repose::slp
