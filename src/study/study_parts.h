#pragma once

#include <algorithm>
#include <array>
#include <mutex>

#include "study/database.h"
#include "study/links.h"
#include "study/study.h"
#include "study/undo_step.h"
#include "study/writer_lock.h"

namespace repose {

/// The number that a track has in the file.
[[nodiscard]] inline int numberOf(Track track) {
  return static_cast<int>(std::ranges::find(kTracks, track) - kTracks.begin());
}

/// The inside of a Study, shared by its source files.
struct Study::Parts {
  struct Current {
    std::int64_t row = 0;
    std::int64_t id = 0;
    Action action = Action::Fit;
    PoseRecord record;
  };
  using Poses = std::map<PoseId, Current>;
  struct StepHead {
    std::int64_t row = 0;
    Action action = Action::Fit;
  };

  /// Given `linksIfNew`, makes the study if the file is missing or empty.
  Parts(const std::filesystem::path& path, Access access, const std::function<Links(const Parts&)>& linksIfNew = {});

  void requireWritable() const;
  /// Keeps the change for as long as the study is open, and in the file too if it can be written.
  void changeLinks(const std::function<void(Links&)>& change);
  [[nodiscard]] Links currentLinks() const;
  void storeLinks(const Links& changed);
  void readStepHeads(std::optional<StepHead>& undo, std::optional<StepHead>& redo);
  [[nodiscard]] Action actionFrom(std::int64_t number) const;
  [[nodiscard]] Poses& posesOf(Track track) { return poses[numberOf(track)]; }
  [[nodiscard]] std::vector<Version> readHistory(Track track, const PoseId& pose);
  [[nodiscard]] Current append(Track track, const PoseId& pose, Version version);
  /// Commits what differs in `changes`, and whatever `alsoWrite` does, in one transaction.
  Changed write(Track track, Action action, const std::string& author, const Changes& changes,
                const std::function<void(const UndoStep&)>& alsoWrite);
  /// Undoes or redoes a step.
  Changed replay(Action direction, const std::string& author);

  const std::filesystem::path file;
  std::filesystem::path folder;
  std::optional<ReadOnlyReason> readOnly;
  std::unique_ptr<WriterLock> lock;

  /// Held for as long as the disk is in use, and taken before `memoryMutex`. Its holder may read what is in memory.
  std::mutex diskMutex;
  std::optional<Database> database;

  /// Held only for moments. Changing what is below needs both mutexes.
  mutable std::mutex memoryMutex;
  std::array<Poses, kTracks.size()> poses;
  std::map<SubjectId, SubjectRecord> subjects;
  std::optional<StepHead> undoStep;
  std::optional<StepHead> redoStep;
  Links links;

  std::mutex datasetMutex;
  std::shared_ptr<const Dataset> dataset;

 private:
  void becomeWriter(Access access);
  void load();
};

}  // namespace repose
