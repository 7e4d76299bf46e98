// Reading and changing a study's records.

#include <algorithm>
#include <ranges>
#include <utility>

#include "study/encoding.h"
#include "study/study_parts.h"

namespace repose {
namespace {

PoseSummary summarise(const PoseId& pose, std::int64_t version, Action action, const PoseRecord& record) {
  PoseSummary summary;
  summary.pose = pose;
  summary.verdict = record.review.verdict;
  summary.note = record.review.note;
  summary.version = version;
  summary.action = action;
  if (record.failure) summary.failure = record.failure->cause;
  if (record.result) {
    summary.origin = record.result->origin;
    summary.quality = record.result->assessment.quality;
    summary.posture = postureOf(record.result->pose);
  }
  return summary;
}

template <typename Map>
const typename Map::mapped_type& entryOrEmpty(const Map& map, const typename Map::key_type& key) {
  static const typename Map::mapped_type kEmpty{};
  const auto found = map.find(key);
  return found == map.end() ? kEmpty : found->second;
}

bool isBatchJob(Action action) {
  return action == Action::Fit || action == Action::Infer || action == Action::Import || action == Action::Merge;
}

}  // namespace

Action Study::Parts::actionFrom(std::int64_t number) const {
  if (number < 0 || number > std::to_underlying(Action::Infer)) {
    throw FileError(file, "the study is damaged (there is no action {})", number);
  }
  return static_cast<Action>(number);
}

void Study::Parts::readStepHeads(std::optional<StepHead>& undo, std::optional<StepHead>& redo) {
  database->run("SELECT row, action FROM steps WHERE undone = 0 ORDER BY row DESC LIMIT 1", {},
                [&](const Database::Row& row) { undo = {row.integer(0), actionFrom(row.integer(1))}; });
  database->run("SELECT row, action FROM steps WHERE undone = 1 ORDER BY row LIMIT 1", {},
                [&](const Database::Row& row) { redo = {row.integer(0), actionFrom(row.integer(1))}; });
}

Study::Parts::Current Study::Parts::append(Track track, const PoseId& pose, Version version) {
  const std::int64_t row = database->integer(
      "INSERT INTO versions VALUES(NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING row",
      {pose.subject.lab, pose.subject.number, pose.number, version.id, std::to_underlying(version.action),
       version.author, version.time.time_since_epoch().count(), encode(version.record), numberOf(track)});
  return {row, version.id, version.action, std::move(version.record)};
}

Changed Study::Parts::write(Track track, Action action, const std::string& author, const Changes& changes,
                            const std::function<void(const UndoStep&)>& alsoWrite) {
  UndoStep step;
  step.track = track;
  Poses written;
  std::optional<StepHead> undo;
  std::optional<StepHead> redo;
  const Time time = timeNow();
  database->transaction([&] {
    for (const auto& [pose, record] : changes.poses) {
      const Current& before = entryOrEmpty(posesOf(track), pose);
      if (record == before.record) continue;
      const Current& after = written[pose] = append(track, pose, {newVersionId(), action, author, time, record});
      step.poses.push_back({pose, before.row, after.row});
    }
    for (const auto& [subject, record] : changes.subjects) {
      const SubjectRecord& before = entryOrEmpty(subjects, subject);
      if (record == before) continue;
      database->run("INSERT OR REPLACE INTO subjects VALUES(?, ?, ?)", {subject.lab, subject.number, encode(record)});
      step.subjects.push_back({subject, before, record});
    }
    alsoWrite(step);
    readStepHeads(undo, redo);
  });

  // Only now, so that nobody ever sees what is not on the disk.
  Changed changed;
  changed.track = track;
  const std::scoped_lock memory(memoryMutex);
  for (auto& [pose, current] : written) {
    posesOf(track)[pose] = std::move(current);
    changed.poses.push_back(pose);
  }
  for (const auto& change : step.subjects) {
    subjects[change.subject] = change.after;
    changed.subjects.push_back(change.subject);
  }
  undoStep = undo;
  redoStep = redo;
  return changed;
}

Changed Study::commit(Action action, const std::string& author, const std::function<Changes()>& make) {
  parts_->requireWritable();
  const std::scoped_lock disk(parts_->diskMutex);
  return parts_->write(track_, action, author, make(), [&](const UndoStep& step) {
    if (isBatchJob(action) || (step.poses.empty() && step.subjects.empty())) return;
    parts_->database->script("DELETE FROM steps WHERE undone = 1");
    parts_->database->run("INSERT INTO steps VALUES(NULL, ?, 0, ?)", {std::to_underlying(action), encode(step)});
  });
}

Changed Study::Parts::replay(Action direction, const std::string& author) {
  requireWritable();
  const std::scoped_lock disk(diskMutex);
  const bool undoing = direction == Action::Undo;
  const std::optional<StepHead> head = undoing ? undoStep : redoStep;
  if (!head) return {};

  UndoStep step;
  Changes changes;
  database->transaction([&] {
    database->run("SELECT changes FROM steps WHERE row = ?", {head->row},
                  [&](const Database::Row& row) { step = decode<UndoStep>(row.blob(0), file); });
    const auto recordAt = [&](std::int64_t versionRow) {
      PoseRecord record;
      database->run("SELECT record FROM versions WHERE row = ?", {versionRow},
                    [&](const Database::Row& row) { record = decode<PoseRecord>(row.blob(0), file); });
      return record;
    };
    for (const auto& change : step.poses) {
      const PoseRecord before = recordAt(change.rowBefore);
      const PoseRecord after = recordAt(change.rowAfter);
      const PoseRecord& current = entryOrEmpty(posesOf(step.track), change.pose).record;
      changes.poses[change.pose] = undoing ? replayed(current, after, before) : replayed(current, before, after);
    }
    for (const auto& change : step.subjects) changes.subjects[change.subject] = undoing ? change.before : change.after;
  });
  return write(step.track, direction, author, changes, [&](const UndoStep&) {
    database->run("UPDATE steps SET undone = ? WHERE row = ?", {undoing ? 1 : 0, head->row});
  });
}

Changed Study::undo(const std::string& author) { return parts_->replay(Action::Undo, author); }
Changed Study::redo(const std::string& author) { return parts_->replay(Action::Redo, author); }

std::optional<Action> Study::nextUndo() const {
  const std::scoped_lock memory(parts_->memoryMutex);
  return parts_->undoStep.transform([](const auto& head) { return head.action; });
}

std::optional<Action> Study::nextRedo() const {
  const std::scoped_lock memory(parts_->memoryMutex);
  return parts_->redoStep.transform([](const auto& head) { return head.action; });
}

void Study::addHistories(const std::map<PoseId, std::vector<Version>>& histories) {
  parts_->requireWritable();
  const std::scoped_lock disk(parts_->diskMutex);
  Parts::Poses written;
  parts_->database->transaction([&] {
    for (const auto& [pose, versions] : histories) {
      for (const Version& version : versions) written[pose] = parts_->append(track_, pose, version);
    }
  });
  const std::scoped_lock memory(parts_->memoryMutex);
  for (auto& [pose, current] : written) parts_->posesOf(track_)[pose] = std::move(current);
}

std::vector<Version> Study::Parts::readHistory(Track track, const PoseId& pose) {
  std::vector<Version> versions;
  // A reader leaves out what the writer has added since it opened the study.
  database->run(
      "SELECT id, action, author, time_ms, record FROM versions "
      "WHERE lab = ? AND subject = ? AND pose = ? AND track = ? AND row <= ? ORDER BY row",
      {pose.subject.lab, pose.subject.number, pose.number, numberOf(track), entryOrEmpty(posesOf(track), pose).row},
      [&](const Database::Row& row) {
        versions.push_back({row.integer(0), actionFrom(row.integer(1)), row.text(2),
                            Time(std::chrono::milliseconds(row.integer(3))), decode<PoseRecord>(row.blob(4), file)});
      });
  return versions;
}

std::vector<Version> Study::history(const PoseId& pose) const {
  const std::scoped_lock disk(parts_->diskMutex);
  return parts_->readHistory(track_, pose);
}

std::map<PoseId, std::vector<Version>> Study::histories(std::span<const PoseId> poses) const {
  const std::scoped_lock disk(parts_->diskMutex);
  std::map<PoseId, std::vector<Version>> found;
  parts_->database->transaction([&] {
    for (const PoseId& pose : poses) {
      if (parts_->posesOf(track_).contains(pose)) found[pose] = parts_->readHistory(track_, pose);
    }
  });
  return found;
}

std::vector<Track> Study::tracks() const {
  const std::scoped_lock memory(parts_->memoryMutex);
  return kTracks | std::views::filter([&](Track track) { return !parts_->posesOf(track).empty(); }) |
         std::ranges::to<std::vector>();
}

PoseRecord Study::record(const PoseId& pose) const {
  const std::scoped_lock memory(parts_->memoryMutex);
  return entryOrEmpty(parts_->posesOf(track_), pose).record;
}

PoseSummary Study::summary(const PoseId& pose) const {
  const std::scoped_lock memory(parts_->memoryMutex);
  const Parts::Current& current = entryOrEmpty(parts_->posesOf(track_), pose);
  return summarise(pose, current.id, current.action, current.record);
}

SubjectRecord Study::subject(const SubjectId& subject) const {
  const std::scoped_lock memory(parts_->memoryMutex);
  return entryOrEmpty(parts_->subjects, subject);
}

std::vector<PoseSummary> Study::summaries() const {
  const std::scoped_lock memory(parts_->memoryMutex);
  std::vector<PoseSummary> summaries;
  summaries.reserve(parts_->posesOf(track_).size());
  for (const auto& [pose, current] : parts_->posesOf(track_))
    summaries.push_back(summarise(pose, current.id, current.action, current.record));
  return summaries;
}

std::map<SubjectId, SubjectRecord> Study::subjects() const {
  const std::scoped_lock memory(parts_->memoryMutex);
  return parts_->subjects;
}

std::vector<ModelStamp> Study::models() const {
  const std::scoped_lock memory(parts_->memoryMutex);
  std::vector<ModelStamp> models;
  const auto add = [&](const ModelStamp& model) {
    if (!std::ranges::contains(models, model.fingerprint, &ModelStamp::fingerprint)) models.push_back(model);
  };
  for (const auto& [pose, current] : std::views::join(parts_->poses)) {
    if (current.record.result) add(current.record.result->model);
  }
  for (const auto& [subject, record] : parts_->subjects) {
    if (record.shape) add(record.shape->model);
  }
  return models;
}

}  // namespace repose
