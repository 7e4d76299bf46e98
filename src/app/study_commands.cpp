#include <print>
#include <ranges>

#include "app/commands.h"
#include "app/terminal.h"
#include "jobs/bed_correction.h"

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
    if (isNew && study->tracks().empty()) {
      study.reset();
      std::filesystem::remove(file);
    }
    throw;
  }
}

/// The heading, then the first few of `samples`. Nothing if there are none.
void printSamples(const std::string& heading, const std::vector<SampleId>& samples) {
  constexpr std::size_t kMostShown = 10;
  if (!samples.empty()) std::println("{}:", heading);
  for (const SampleId& sample : samples | std::views::take(kMostShown)) std::println("  {}", describe(sample));
  if (samples.size() > kMostShown) std::println("  and {} more", samples.size() - kMostShown);
}

}  // namespace

ExitStatus FitCommand::run(const Invocation& invocation) const {
  const auto start = std::chrono::steady_clock::now();
  FitOptions chosen = options;
  chosen.threads = invocation.threads;
  const FitSummary summary = inStudy(study, dataset, [&](Study& opened) {
    if (bed) correctBedTo(opened, bed->corners);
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

ExitStatus InferCommand::run(const Invocation& invocation) const {
  const auto start = std::chrono::steady_clock::now();
  InferOptions chosen = options;
  chosen.threads = invocation.threads;
  const InferSummary summary = inStudy(study, dataset, [&](Study& opened) {
    if (bed) correctBedTo(opened, bed->corners);
    return runInfer(opened, chosen, ProgressBar("Inferring", invocation.stop).progress());
  });

  printProblems(summary.warnings);
  std::vector<std::string> failures;
  failures.reserve(summary.failed.size());
  for (const auto& [sample, failure] : summary.failed) failures.push_back(describe(sample) + ": " + describe(failure));
  printProblems(failures);
  std::println("Inferred {} in {}, into {}.", counted(summary.inferred, "sample"),
               durationText(std::chrono::steady_clock::now() - start), study.string());
  if (summary.replaced > 0) {
    std::println("Replaced {} made with other options, now in the history.", counted(summary.replaced, "inference"));
  }
  if (summary.upToDate > 0) std::println("Kept {} from before.", counted(summary.upToDate, "inference"));
  printSamples(std::format("Kept {} made with other options, since reviewed or edited",
                           counted(summary.kept.size(), "inference")),
               summary.kept);
  if (summary.madeOtherwise > 0) {
    std::println("The study still holds {} made with other options, of samples that failed or were not chosen.",
                 counted(summary.madeOtherwise, "inference"));
  }
  printSamples(std::format("The bed is empty in {}", counted(summary.emptyBeds.size(), "sample")), summary.emptyBeds);
  if (!failures.empty()) std::println("Could not infer {}.", counted(failures.size(), "sample"));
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
  std::println("Merged {}{} into {}.", counted(summary.poses, "pose"),
               summary.inferences > 0 ? " and " + counted(summary.inferences, "inference") : "", options.out.string());
  if (!summary.conflicts.empty()) {
    std::println("{}, flagged for review with every side in the history:",
                 counted(summary.conflicts.size(), "conflict"));
  }
  for (const MergeConflict& conflict : summary.conflicts) {
    std::println("  {}: {}", describe(conflict.pose, conflict.track), conflict.description);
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
