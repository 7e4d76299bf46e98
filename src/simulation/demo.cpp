#include "simulation/demo.h"

#include <mutex>

#include "core/parallel.h"
#include "datasets/slp_writer.h"
#include "formats/files.h"

namespace repose {
namespace {

constexpr int kPosesInRange = 15;
constexpr int kPosesEach = 3 * kPosesInRange;

/// Ordinary people in a tidy room. A person is the same whichever posture is asked for.
SimulationSettings demoSettings(const PoseId& id) {
  const auto share = [&](Posture posture) {
    return (id.number - 1) / kPosesInRange == static_cast<int>(posture) ? 1 : 0;
  };
  return {
      .people = {.posesEach = kPosesEach,
                 .femaleShare = id.subject.number % 2,
                 .shapeReach = 1.5,
                 .massKg = {52, 88},
                 .fleshKpa = 12,
                 .clothedShare = 1,
                 .clothingLoosenessMm = 4},
      .poses = {.supineShare = share(Posture::Supine),
                .leftShare = share(Posture::Left),
                .rightShare = share(Posture::Right),
                .proneShare = 0,
                .spread = 0.7,
                .shiftMm = 40,
                .turnDeg = 3},
      .bed = {.widthMm = 1050, .sagMm = 0, .raisedShare = 0, .pillowShare = 0, .kneePillowShare = 0, .wedgeShare = 0},
      .mattress = {.stiffnessKpaPerM = 320},
      .mat = {.deadShare = 0},
      .blanket = {.blanketMm = {10, 25}, .partwayShare = 0},
      .camera = {
          .shiftMm = 0, .turnDeg = 0, .noiseMm = 1.5, .holeShare = 0.0002, .flyingShare = 0.15, .markNoiseMm = 10}};
}

/// The note that tells people what the folder is, and tells a later run whether it would write the same files.
std::string describe(const DemoOptions& options) {
  std::string covers;
  for (const Cover cover : options.covers) covers += std::format(" {}", coverName(cover));
  const auto& [depth, mat, colour, infrared] = options.modalities;
  return std::format(
      "Repose's demo: simulated people in SLP's layout. Nobody was recorded.\n\n"
      "subjects: {}\nposes of each posture: {}\ncovers:{}\ndepth, mat, colour, infrared: {}, {}, {}, {}\nseed: {}\n",
      options.subjects, options.posesPerPosture, covers, depth, mat, colour, infrared, options.seed);
}

void claimFolder(const std::filesystem::path& folder, const std::string& description) {
  const std::filesystem::path note = folder / "README.txt";
  const bool vacant = !exists(folder) || (is_directory(folder) && is_empty(folder));
  if (!vacant && !(is_regular_file(note) && readFile(note) == description)) {
    throw FileError(folder, "it holds other things; choose a new or empty folder for the demo");
  }
  writeFileAtomically(note, description);
}

}  // namespace

SimulatedPose simulateDemoPose(const DemoOptions& options, const PoseId& id) {
  return Simulator(demoSettings(id), BodyLibrary(), options.seed)
      .simulate((id.subject.number - 1) * kPosesEach + id.number - 1,
                {.covers = options.covers, .modalities = options.modalities});
}

std::vector<DemoSubject> writeDemoDataset(const std::filesystem::path& folder, const DemoOptions& options,
                                          const Progress& progress) {
  if (options.subjects < 1 || options.posesPerPosture < 1 || options.posesPerPosture > kPosesInRange) {
    throw Error("The demo needs at least one subject, and from 1 to {} poses of each posture", kPosesInRange);
  }
  claimFolder(folder, describe(options));
  const int posesEach = 3 * options.posesPerPosture;
  std::vector<DemoSubject> subjects;
  std::vector<Physique> physiques;
  std::mutex mutex;
  for (int number = 1; number <= options.subjects; ++number) {
    DemoSubject subject;
    subject.id = {std::string(slp::kDanaLab), number};
    SlpSubjectWriter writer(folder, subject.id);
    parallelFor(posesEach, [&](std::size_t index) {
      if (progress.cancelled()) return;
      const auto [posture, variant] = std::div(static_cast<int>(index), options.posesPerPosture);
      const SimulatedPose made = simulateDemoPose(options, {subject.id, posture * kPosesInRange + variant + 1});
      for (const Sample& sample : made.samples) writer.add(sample);
      const std::scoped_lock lock(mutex);
      subject.physique = made.physique;
      subject.model = made.model;
      subject.betas = made.betas;
      subject.poses[made.id.number] = made.pose;
      progress.advance(subjects.size() * posesEach + subject.poses.size(), options.subjects * posesEach);
    });
    if (progress.cancelled()) return subjects;
    writer.finish();
    if (options.modalities.mat) writer.markSimulated(subject.physique);
    physiques.push_back(subject.physique);
    subjects.push_back(std::move(subject));
  }
  writeSlpPhysique(folder, slp::kDanaLab, physiques);
  return subjects;
}

}  // namespace repose
