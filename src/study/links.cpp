#include "study/links.h"

#include <algorithm>

#include "core/error.h"
#include "formats/files.h"

namespace repose {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kProbeCount = 4;
constexpr std::size_t kTriesForEachProbe = 8;
constexpr int kProbeSide = 8;
constexpr double kProbeToleranceM = 1e-4;

/// Empty if it cannot be read. A camera's is taken as it was recorded, since its world changes with its bed.
Image<float> depthOf(const Dataset& dataset, const SampleId& id) {
  if (const auto* recording = dynamic_cast<const CameraRecording*>(&dataset)) {
    try {
      return recording->axisDepthM(id.pose);
    } catch (const Error&) {
      return {};
    }
  }
  Sample sample = dataset.load(id, {.depth = true, .mat = false, .colour = false, .infrared = false});
  return sample.depth ? std::move(sample.depth->zM) : Image<float>();
}

std::optional<Probe> probeOf(const Dataset& dataset, const SampleId& id) {
  const Image<float> depth = depthOf(dataset, id);
  const Eigen::Index rows = depth.rows() / kProbeSide;
  const Eigen::Index columns = depth.cols() / kProbeSide;
  if (rows == 0 || columns == 0) return std::nullopt;
  Probe probe{id, Eigen::VectorXd(kProbeSide * kProbeSide)};
  for (int cell = 0; cell < probe.meanDepthsM.size(); ++cell) {
    probe.meanDepthsM[cell] =
        depth.block(cell / kProbeSide * rows, cell % kProbeSide * columns, rows, columns).cast<double>().mean();
  }
  // An empty image is the same in every dataset.
  if (probe.meanDepthsM.isZero()) return std::nullopt;
  return probe;
}

/// The dataset at `folder`, if it holds both a study's recordings and `part`.
std::shared_ptr<const Dataset> datasetHolding(const fs::path& folder, const std::vector<Probe>& probes,
                                              const Dataset& part) {
  try {
    auto whole = openDataset(folder);
    return matchesProbes(*whole, probes) && matchesProbes(*whole, probeDataset(part)) ? whole : nullptr;
  } catch (const Error&) {
    return nullptr;  // It is no one dataset.
  }
}

}  // namespace

FolderLink linkTo(const fs::path& folder, const fs::path& studyFolder) {
  const fs::path absolute = fs::weakly_canonical(fs::absolute(folder));
  return {absolute.lexically_relative(studyFolder).generic_string(), absolute.generic_string()};
}

std::vector<fs::path> placesOf(const FolderLink& link, const fs::path& studyFolder) {
  std::vector<fs::path> places;
  for (const fs::path& place : {studyFolder / link.relative, fs::path(link.absolute)}) {
    std::error_code missing;
    const fs::path found = fs::canonical(place, missing);
    if (!missing && !std::ranges::contains(places, found)) places.push_back(found);
  }
  return places;
}

bool Probe::operator==(const Probe& other) const {
  return sample == other.sample && meanDepthsM.size() == other.meanDepthsM.size() &&
         (meanDepthsM - other.meanDepthsM).isZero(kProbeToleranceM);
}

std::vector<Probe> probeDataset(const Dataset& dataset) {
  const std::vector<SampleId>& samples = dataset.samples();
  std::vector<Probe> probes;
  for (std::size_t part = 0; part < kProbeCount; ++part) {
    const std::size_t first = part * samples.size() / kProbeCount;
    const std::size_t end = std::min((part + 1) * samples.size() / kProbeCount, first + kTriesForEachProbe);
    for (std::size_t index = first; index < end; ++index) {
      if (auto probe = probeOf(dataset, samples[index])) {
        probes.push_back(std::move(*probe));
        break;
      }
    }
  }
  return probes;
}

bool matchesProbes(const Dataset& dataset, const std::vector<Probe>& probes) {
  return probes.empty() || std::ranges::any_of(probes, [&](const Probe& probe) {
           return std::ranges::binary_search(dataset.samples(), probe.sample) &&
                  probeOf(dataset, probe.sample) == probe;
         });
}

void linkDataset(Links& links, const Dataset& dataset, const fs::path& studyFolder) {
  links.dataset = linkTo(dataset.root(), studyFolder);
  if (const auto* recording = dynamic_cast<const CameraRecording*>(&dataset)) links.recording = recording->memory();
}

std::shared_ptr<const Dataset> asRemembered(const std::shared_ptr<const Dataset>& dataset, const Links& links) {
  const auto* recording = dynamic_cast<const CameraRecording*>(dataset.get());
  if (recording == nullptr || !links.recording) return dataset;
  return std::make_shared<CameraRecording>(recording->files(), *links.recording);
}

std::shared_ptr<const Dataset> datasetAfterChoosing(const std::shared_ptr<const Dataset>& chosen, const Links& links,
                                                    const fs::path& studyFolder) {
  const fs::path root = fs::weakly_canonical(chosen->root());
  const bool matches = matchesProbes(*chosen, links.probes);
  if (links.recording) return matches ? chosen : nullptr;  // A camera's folder has no parts.
  for (const fs::path& place : placesOf(links.dataset, studyFolder)) {
    const bool isPart = root != place && liesIn(chosen->root(), place);
    const bool isNeighbour = root != place && !matches && root.parent_path() == place.parent_path();
    if (!isPart && !isNeighbour) continue;
    if (auto whole = datasetHolding(isPart ? place : place.parent_path(), links.probes, *chosen)) return whole;
  }
  return matches ? chosen : nullptr;
}

}  // namespace repose
