#include "large_study.h"

#include <map>
#include <ranges>

#include "datasets/slp_layout.h"
#include "formats/files.h"
#include "formats/npy.h"
#include "jobs/fit_job.h"

namespace repose::benchmark {
namespace {

constexpr std::size_t kSamples = 14000;
constexpr int kUnfitted = 10;

struct Copies {
  int originals = 0;  ///< Subject n is a copy of subject n - originals.
  int subjects = 0;
};

Copies linkSubjects(const std::filesystem::path& lab, const std::filesystem::path& copy) {
  const Image<double> physiques = readNpy(lab / slp::kPhysiqueFile).matrix<double>();
  std::map<int, std::size_t> samplesOf;
  const auto dataset = openDataset(lab);
  for (const SampleId& id : dataset->samples()) {
    if (id.pose.subject.lab == lab.filename()) ++samplesOf[id.pose.subject.number];
  }
  if (samplesOf.empty()) throw FileError(lab, "it is not the folder of one of SLP's labs");
  std::filesystem::create_directories(copy);
  std::vector<int> rows;
  std::size_t samples = 0;
  while (samples < kSamples) {
    const auto [number, count] = *std::next(samplesOf.begin(), std::ssize(rows) % std::ssize(samplesOf));
    rows.push_back(number - 1);
    std::filesystem::create_directory_symlink(lab / slp::subjectFolderName(number),
                                              copy / slp::subjectFolderName(static_cast<int>(rows.size())));
    samples += count;
  }
  writeNpy(copy / slp::kPhysiqueFile, Array::ofMatrix(physiques(rows, Eigen::placeholders::all)));
  return {static_cast<int>(samplesOf.size()), static_cast<int>(rows.size())};
}

}  // namespace

std::filesystem::path makeLargeStudy(const std::filesystem::path& lab,
                                     const std::optional<std::filesystem::path>& models,
                                     const std::filesystem::path& folder) {
  const std::filesystem::path copy = folder / absolutePath(lab).filename();
  const Copies copies = linkSubjects(absolutePath(lab), copy);
  const int fitted = copies.subjects - kUnfitted;
  const auto study = Study::openOrCreate(folder / "large.repose", openDataset(copy));
  FitOptions options;
  options.models = models;
  options.subjects = std::views::iota(1, std::min(copies.originals, fitted) + 1) | std::ranges::to<std::vector>();
  runFit(*study, options);
  study->commit(Action::Import, "", [&] {
    Changes changes;
    for (const PoseSummary& original : study->summaries()) {
      PoseId pose = original.pose;
      while ((pose.subject.number += copies.originals) <= fitted) {
        changes.poses[pose] = study->record(original.pose);
        changes.subjects[pose.subject] = study->subject(original.pose.subject);
      }
    }
    return changes;
  });
  return study->file();
}

}  // namespace repose::benchmark
