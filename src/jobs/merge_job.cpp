#include "jobs/merge_job.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "jobs/study_bodies.h"

namespace repose {
namespace {

namespace fs = std::filesystem;
using Studies = std::vector<std::shared_ptr<Study>>;

constexpr std::size_t kPosesForEachCommit = 1000;

/// One study's history of a pose. Never empty.
struct Branch {
  std::string study;
  std::vector<Version> history;

  [[nodiscard]] const Version& head() const { return history.back(); }
  [[nodiscard]] const PoseRecord& record() const { return head().record; }
  [[nodiscard]] bool has(const Version& version) const {
    return std::ranges::contains(history, version.id, &Version::id);
  }
  [[nodiscard]] bool wasEverJudged() const {
    return std::ranges::any_of(history,
                               [](const Version& v) { return v.record.review.verdict != Verdict::Unreviewed; });
  }
  /// Whether it is only what a job, or a new shape set on another pose, left there.
  [[nodiscard]] bool isUntouched() const {
    const PoseRecord& now = record();
    return std::ranges::contains(
               std::array{Action::Fit, Action::Infer, Action::Import, Action::Shape, Action::Physique},
               head().action) &&
           now.review == Review{} && now.corrections == Corrections{} &&
           !(now.result && now.result->origin == Origin::HandEdit);
  }
};
using Branches = std::vector<const Branch*>;

/// Keeps those that pass `test`, unless none does.
void prefer(Branches& branches, const std::function<bool(const Branch*)>& test) {
  if (std::ranges::any_of(branches, test)) std::erase_if(branches, std::not_fn(test));
}

/// The branches that have something to say which no other has taken into account.
Branches rivalsAmong(const std::vector<Branch>& all) {
  Branches rivals;
  for (const Branch& branch : all) {
    if (std::ranges::none_of(rivals, [&](const Branch* b) { return b->head().id == branch.head().id; })) {
      rivals.push_back(&branch);
    }
  }
  prefer(rivals, [&](const Branch* branch) {
    return std::ranges::none_of(
        all, [&](const Branch& other) { return other.head().id != branch->head().id && other.has(branch->head()); });
  });
  prefer(rivals, [](const Branch* b) { return !b->isUntouched(); });
  prefer(rivals, [](const Branch* b) { return !b->isUntouched() || b->record().result; });
  return rivals;
}

bool agree(const Branch& a, const Branch& b) {
  return sameBody(a.record().result, b.record().result) && a.record().corrections == b.record().corrections &&
         (a.record().review.verdict == b.record().review.verdict || !a.wasEverJudged() || !b.wasEverJudged());
}

std::string describe(const Branch& branch) {
  const PoseRecord& record = branch.record();
  const char* body = "no result";
  if (record.result)
    body = std::array{"fitted", "imported", "edited by hand", "inferred"}.at(std::to_underlying(record.result->origin));
  const std::string& author = branch.head().author;
  return std::format("{}: {}, {}{}", branch.study, body, keyOf(record.review.verdict),
                     author.empty() ? "" : std::format(" ({})", author));
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return parts | std::views::join_with(separator) | std::ranges::to<std::string>();
}

/// Every version once, ending with the one that stands.
std::vector<Version> mergePose(Track track, const PoseId& pose, const std::vector<Branch>& branches,
                               MergeSummary& summary) {
  const Branches rivals = rivalsAmong(branches);
  Branches judged = rivals;
  prefer(judged, &Branch::wasEverJudged);
  const Version& standing = judged.front()->head();
  PoseRecord record = standing.record;

  std::vector<std::string> notes;
  bool conflict = false;
  for (const Branch* rival : rivals) {
    const std::string& note = rival->record().review.note;
    if (!note.empty() && !std::ranges::contains(notes, note)) notes.push_back(note);
    conflict = conflict || !agree(*rival, *judged.front());
  }
  if (conflict) {
    std::vector<std::string> sides;
    for (const Branch* rival : rivals) sides.push_back(describe(*rival));
    summary.conflicts.push_back({pose, joined(sides, "; "), track});
    notes.push_back("Merge conflict. " + summary.conflicts.back().description);
    record.review = {Verdict::Flagged, {}, {}, timeNow()};
  }
  record.review.note = joined(notes, "\n");

  std::vector<Version> history;
  std::set<std::int64_t> seen{standing.id};
  for (const Branch& branch : branches) {
    for (const Version& version : branch.history) {
      if (seen.insert(version.id).second) history.push_back(version);
    }
  }
  // Under its own id, so that a later merge knows the studies that went on from it.
  history.push_back(standing);
  if (record != standing.record) history.push_back({newVersionId(), Action::Merge, {}, timeNow(), record});
  return history;
}

Changes mergeSubjects(const Studies& studies, MergeSummary& summary) {
  Changes changes;
  std::set<SubjectId> conflicts;
  for (const auto& study : studies) {
    for (const auto& [subject, record] : study->subjects()) {
      SubjectRecord& standing = changes.subjects.try_emplace(subject, record).first->second;
      const auto rank = [](const SubjectRecord& r) { return std::pair(r.edited, r.shape.has_value()); };
      if (rank(record) > rank(standing)) {
        standing = record;
        conflicts.erase(subject);
      } else if (rank(record) == rank(standing) && record != standing) {
        conflicts.insert(subject);
      }
    }
  }
  summary.subjectConflicts.assign_range(conflicts);
  return changes;
}

std::vector<Shard> missingAmong(const std::vector<Shard>& finished) {
  std::set<int> counts;
  for (const Shard& shard : finished) counts.insert(shard.count);
  std::vector<Shard> missing;
  for (const int count : counts) {
    for (int index = 1; index <= count; ++index) {
      if (!std::ranges::binary_search(finished, Shard{index, count})) missing.push_back({index, count});
    }
  }
  return missing;
}

Studies openAll(const std::vector<fs::path>& files) {
  if (files.empty()) throw Error("There are no studies to merge.");
  Studies studies;
  for (const fs::path& file : files) {
    auto study = Study::open(file, Access::Read);
    const auto models = study->models();
    for (const auto& earlier : studies) {
      if (!study->sharesDatasetWith(*earlier)) {
        throw FileError(file, "this is a study of other recordings than {}", earlier->file().string());
      }
      if (!study->sharesWorldWith(*earlier)) {
        throw FileError(
            file,
            "this study has another bed than {}, or numbers the frames otherwise. Give both the same --bed-corners",
            earlier->file().string());
      }
      for (const ModelStamp& model : models) requireSameModels(*earlier, model);
    }
    studies.push_back(std::move(study));
  }
  return studies;
}

/// The studies may each be of one subject's or one lab's folder.
void widenDataset(Study& merged, const Study& study) {
  try {
    const auto dataset = merged.dataset();
    const auto isRecorded = [&](const PoseSummary& summary) {
      return std::ranges::binary_search(dataset->samples(), summary.pose, {}, &SampleId::pose);
    };
    if (!std::ranges::all_of(study.summaries(), isRecorded)) merged.relinkDataset(study.datasetPath());
  } catch (const Error&) {
    return;  // Merging needs no recordings.
  }
}

void mergePoses(Study& merged, const Studies& studies, const std::vector<fs::path>& names,
                std::span<const PoseId> poses, MergeSummary& summary) {
  std::map<PoseId, std::vector<Branch>> branchesOf;
  for (const auto& [study, name] : std::views::zip(studies, names)) {
    for (auto& [pose, history] : study->on(merged.track())->histories(poses))
      branchesOf[pose].push_back({name.string(), std::move(history)});
  }
  std::map<PoseId, std::vector<Version>> histories;
  for (const auto& [pose, branches] : branchesOf) histories[pose] = mergePose(merged.track(), pose, branches, summary);
  merged.addHistories(histories);
  (merged.track().isInference() ? summary.inferences : summary.poses) += histories.size();
}

MergeSummary mergeInto(Study& merged, const Studies& studies, const std::vector<fs::path>& names,
                       const Progress& progress) {
  std::map<Track, std::set<PoseId>> posesOf;
  std::size_t total = 0;
  for (const auto& study : studies) {
    for (const Track track : kTracks) {
      const auto shown = study->on(track);
      for (const PoseSummary& summary : shown->summaries()) total += posesOf[track].insert(summary.pose).second ? 1 : 0;
      addFinishedShards(*merged.on(track), finishedShards(*shown));
      widenDataset(merged, *shown);
    }
    if (const auto models = study->modelsFolder(); models && !fs::exists(merged.modelsFolder().value_or(""))) {
      merged.setModelsFolder(*models);
    }
  }

  MergeSummary summary;
  for (const auto& [track, poses] : posesOf) {
    for (const auto chunk : std::views::chunk(poses, kPosesForEachCommit)) {
      summary.cancelled = progress.cancelled();
      if (summary.cancelled) return summary;
      mergePoses(*merged.on(track), studies, names, std::vector<PoseId>(std::from_range, chunk), summary);
      progress.advance(summary.poses + summary.inferences, total);
    }
  }
  merged.commit(Action::Merge, {}, [&] { return mergeSubjects(studies, summary); });
  std::set<Shard> missing;
  for (const Track track : kTracks) missing.insert_range(missingAmong(finishedShards(*merged.on(track))));
  summary.missingShards.assign_range(missing);
  return summary;
}

}  // namespace

MergeSummary runMerge(const MergeOptions& options, const Progress& progress) {
  if (fs::exists(options.out)) throw FileError(options.out, "this file exists already: choose another name");
  const Studies studies = openAll(options.studies);
  // Beside its final place, so that the way from it to the dataset stays the same.
  const fs::path unfinished = std::format("{}.{:x}.part", options.out.string(), newVersionId());
  try {
    MergeSummary summary = mergeInto(*studies.front()->createSibling(unfinished), studies, options.studies, progress);
    if (summary.cancelled) {
      fs::remove(unfinished);
    } else {
      fs::rename(unfinished, options.out);
    }
    return summary;
  } catch (...) {
    std::error_code ignored;
    fs::remove(unfinished, ignored);
    throw;
  }
}

}  // namespace repose
