#include <print>

#include "app/commands.h"
#include "app/terminal.h"

namespace repose {
namespace {

ExitStatus endOfResumableJob(bool cancelled, bool partlyFailed) {
  if (cancelled) std::println("Stopped. What was done is in the study; run the same command to go on.");
  return cancelled || partlyFailed ? ExitStatus::Failed : ExitStatus::Done;
}

/// A study made for a job that then cannot start, as with a mistyped --models, does not stay behind.
template <typename Job>
auto inStudy(const std::filesystem::path& file, const std::filesystem::path& dataset, const Job& job) {
  const bool isNew = !std::filesystem::exists(file);
  auto study = Study::openOrCreate(file, openDataset(dataset));
  try {
    return job(*study);
  } catch (const Error&) {
    if (isNew && study->summaries().empty()) {
      study.reset();
      std::filesystem::remove(file);
    }
    throw;
  }
}

}  // namespace

ExitStatus FitCommand::run(const Invocation& invocation) const {
  const auto start = std::chrono::steady_clock::now();
  FitOptions chosen = options;
  chosen.threads = invocation.threads;
  const FitSummary summary = inStudy(study, dataset, [&](Study& opened) {
    return runFit(opened, chosen, ProgressBar("Fitting", invocation.stop).progress());
  });

  printProblems(summary.warnings);
  std::vector<std::string> failures;
  failures.reserve(summary.failed.size());
  for (const FailedPose& failed : summary.failed)
    failures.push_back(describe(failed.pose) + ": " + describe(failed.failure));
  printProblems(failures);
  std::println("Fitted {} in {}, into {}.", counted(summary.fitted, "pose"),
               durationText(std::chrono::steady_clock::now() - start), study.string());
  if (summary.skipped > 0) std::println("Kept {} from before.", counted(summary.skipped, "fit"));
  if (!failures.empty()) std::println("Could not fit {}.", counted(failures.size(), "pose"));
  if (summary.meanMarkErrorMm) std::println("Mean distance from the marks: {:.1f} mm.", *summary.meanMarkErrorMm);
  return endOfResumableJob(summary.cancelled, !failures.empty());
}

ExitStatus ImportCommand::run(const Invocation& invocation) const {
  if (!dataset && !std::filesystem::exists(study)) throw FileError(study, "does not exist; to make it, give --dataset");
  ImportOptions chosen = options;
  chosen.threads = invocation.threads;
  const auto job = [&](Study& opened) {
    return runImport(opened, chosen, ProgressBar("Importing", invocation.stop).progress());
  };
  const ImportSummary summary = dataset ? inStudy(study, *dataset, job) : job(*Study::open(study, Access::Write));

  printProblems(summary.problems);
  std::println("Imported {} into {}.", counted(summary.imported, "fit"), study.string());
  if (summary.skipped > 0) std::println("Kept {} that the study already had.", counted(summary.skipped, "fit"));
  if (summary.notInDataset > 0) {
    std::println("Left out {} of poses that the dataset does not have.", counted(summary.notInDataset, "fit"));
  }
  return endOfResumableJob(summary.cancelled, !summary.problems.empty());
}

ExitStatus MergeCommand::run(const Invocation& invocation) const {
  const MergeSummary summary = runMerge(options, ProgressBar("Merging", invocation.stop).progress());
  if (summary.cancelled) {
    std::println("Stopped. Nothing was written.");
    return ExitStatus::Failed;
  }
  std::println("Merged {} into {}.", counted(summary.poses, "pose"), options.out.string());
  if (!summary.conflicts.empty()) {
    std::println("{}, flagged for review with every side in the history:",
                 counted(summary.conflicts.size(), "conflict"));
  }
  for (const MergeConflict& conflict : summary.conflicts) {
    std::println("  {}: {}", describe(conflict.pose), conflict.description);
  }
  for (const SubjectId& subject : summary.subjectConflicts) {
    std::println("The studies disagree on the shape or physique of {}; the first study's stands.", describe(subject));
  }
  for (const Shard& shard : summary.missingShards) {
    std::println(stderr, "Shard {}/{} is missing or unfinished.", shard.index, shard.count);
  }
  return summary.conflicts.empty() && summary.missingShards.empty() ? ExitStatus::Done : ExitStatus::Failed;
}

}  // namespace repose
