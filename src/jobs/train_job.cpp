#include "jobs/train_job.h"

#include <algorithm>
#include <ranges>

#include "core/parallel.h"
#include "datasets/body_pressure.h"
#include "formats/files.h"
#include "inference/bed_net/bed_net.h"
#include "inference/published/published.h"
#include "inference/weights.h"
#include "jobs/simulate/set_folder.h"
#include "jobs/study_examples.h"
#include "jobs/train/loss_chart.h"
#include "jobs/train/simulated_examples.h"
#include "networks/bed_net/layout.h"

namespace repose {
namespace {

namespace fs = std::filesystem;
using networks::Blocks;

constexpr std::string_view kRecordFile = "training.txt";
constexpr std::string_view kExamplesFolder = "examples";
constexpr std::string_view kChartFile = "losses.svg";
constexpr std::size_t kPeoplePerPart = 32;

struct Source {
  std::vector<ExampleReader> readers;
  std::string edition;  ///< Changes when the examples do.
};

Source openSource(const fs::path& data, const std::optional<fs::path>& models) {
  if (Study::isStudy(data)) {
    const auto study = Study::open(data, Access::Read);
    if (models) study->setModelsFolder(*models);
    std::uint64_t versions = 0;
    for (const Track track : study->tracks()) {
      for (const PoseSummary& pose : study->on(track)->summaries()) {
        if (pose.verdict == Verdict::Accepted) versions += pose.version;
      }
    }
    if (versions == 0) throw FileError(data, "it has no accepted fits or inferences");
    return {acceptedExamples(study), std::format("accepted fits {:x}", versions)};
  }
  if (const auto set = setHolding(data)) return {simulatedExamples(*set, models), readFile(setRecordFile(*set))};
  if (const auto download = findBodyPressureData(data)) return {storedExamples(download, models), "BodyPressureSD"};
  throw FileError(data,
                  "it is not a simulated set, a study or BodyPressureSD. To train on a dataset, fit it or import its "
                  "fits, accept them, and give the study");
}

std::unique_ptr<Preparer> preparerFor(const TrainOptions& options) {
  if (options.network == networks::kBedNet) return bedNetPreparer();
  if (auto preparer = publishedPreparer(options.network, options.after)) return preparer;
  throw Error("There is no network named '{}'.", options.network);
}

Blocks startingWeights(const TrainOptions& options) {
  if (!options.from) return {};
  Blocks weights = *options.from == "shipped" ? shippedWeights() : readWeights(weightsFileAt(*options.from));
  namingFile(*options.from, [&] { std::ignore = networkBackend().load(options.network, weights); });
  return weights;
}

void claimFolder(const TrainOptions& options, const std::string& record) {
  for (const fs::path& data : options.data) {
    if (liesIn(options.out, data)) throw FileError(options.out, "it lies inside the data, which is never written to");
  }
  const fs::path file = options.out / kRecordFile;
  if (fs::exists(file)) {
    if (readFile(file) == record) return;
    throw FileError(options.out,
                    "it holds a training of another network, from other weights or on other data, as its {} says. "
                    "Choose a new folder",
                    kRecordFile);
  }
  if (fs::is_regular_file(options.out) || !listFolder(options.out).empty()) {
    throw FileError(options.out, "it holds other things. Choose a new or empty folder");
  }
  writeFileAtomically(file, record);
}

struct Prepared {
  std::vector<Blocks> rows;
  PreparationSummary summary;
};

Prepared prepare(const ExampleReader& reader, Preparer& preparer) {
  Prepared prepared;
  try {
    for (const Example& example : reader()) {
      try {
        prepared.rows.append_range(preparer.rowsOf(example) | std::views::as_rvalue);
        ++prepared.summary.added;
      } catch (const Error& error) {
        const std::string pose = example.samples.empty() ? "A pose" : describe(example.samples.front().id.pose);
        prepared.summary.problems.push_back(std::format("{}: {}", pose, error.what()));
      }
    }
  } catch (const Error& error) {
    prepared.summary.problems.emplace_back(error.what());
  }
  return prepared;
}

void appendRow(Blocks& part, const Blocks& row) {
  for (const auto& [name, block] : row) {
    const auto [entry, isNew] = part.try_emplace(name, networks::Block{{0}, {}, block.coarse});
    if (isNew) entry->second.shape.append_range(block.shape);
    ++entry->second.shape.front();
    entry->second.values.append_range(block.values);
  }
}

}  // namespace

PreparationSummary prepareTraining(const TrainOptions& options, const Progress& progress) {
  std::vector<ExampleReader> readers;
  std::string record = std::format("network: {}\n", options.network);
  if (options.from) record += std::format("from: {:016x}\n", fingerprintOf(startingWeights(options)));
  if (options.after) record += std::format("after: {}\n", absolutePath(*options.after).filename().string());
  for (const fs::path& data : options.data) {
    const Source source = openSource(data, options.models);
    readers.append_range(source.readers);
    record += std::format("data: {} people, {}\n", source.readers.size(), source.edition);
  }
  const auto preparer = preparerFor(options);
  claimFolder(options, record);

  // The constants come last, and may depend on any example. So they mark a preparation that is whole.
  const fs::path folder = options.out / kExamplesFolder;
  PreparationSummary summary;
  if (fs::exists(folder / networks::kConstantsFile)) return summary;
  for (std::size_t first = 0; first < readers.size(); first += kPeoplePerPart) {
    progress.advance(first, readers.size());
    if (progress.cancelled()) return summary;
    std::vector<Prepared> people(std::min(kPeoplePerPart, readers.size() - first));
    parallelFor(people.size(), [&](std::size_t i) { people[i] = prepare(readers[first + i], *preparer); });
    Blocks part;
    for (const Prepared& person : people) {
      for (const Blocks& row : person.rows) appendRow(part, row);
      summary.added += person.summary.added;
      summary.problems.append_range(person.summary.problems);
    }
    writeFileAtomically(folder / std::format("{}{:06}.pt", networks::kPartPrefix, first / kPeoplePerPart),
                        networkBackend().encode(part));
  }
  if (summary.added == 0) {
    throw Error("There is nothing to train on. {}",
                summary.problems.empty() ? "The data has no poses." : summary.problems.front());
  }
  writeFileAtomically(folder / networks::kConstantsFile, networkBackend().encode(preparer->constants()));
  return summary;
}

networks::TrainingSummary runTraining(const TrainOptions& options, const Progress& progress) {
  auto summary = networkBackend().train(
      {options.network, options.out / kExamplesFolder, options.out, options.settings, startingWeights(options)},
      progress);
  if (const fs::path losses = options.out / networks::kLossesFile; fs::exists(losses)) {
    writeFileAtomically(options.out / kChartFile, lossChart(readFile(losses)));
  }
  return summary;
}

}  // namespace repose
