#include "datasets/demo.h"

#include <random>

#include "body/beta_net.h"
#include "body/body_library.h"
#include "core/parallel.h"
#include "datasets/names.h"
#include "datasets/resting_pose.h"
#include "datasets/slp_writer.h"
#include "datasets/synthetic_sample.h"
#include "formats/files.h"

namespace repose {
namespace {

constexpr int kPosesInRange = 15;

unsigned seedFor(const DemoOptions& options, int subject, int pose) {
  return (options.seed * 1009 + subject) * 101 + pose;
}

/// The note that tells people what the folder is, and tells a later run whether it would write the same files.
std::string describe(const DemoOptions& options) {
  std::string covers;
  for (const Cover cover : options.covers) covers += std::format(" {}", coverName(cover));
  const auto& [depth, mat, colour, infrared] = options.modalities;
  return std::format(
      "Repose's demo: synthetic people in SLP's layout. Nobody was recorded.\n\n"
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

std::vector<DemoSubject> demoSubjects(const DemoOptions& options) {
  if (options.subjects < 1 || options.posesPerPosture < 1 || options.posesPerPosture > kPosesInRange) {
    throw Error("The demo needs at least one subject, and from 1 to {} poses of each posture", kPosesInRange);
  }
  std::vector<DemoSubject> subjects(options.subjects);
  parallelFor(subjects.size(), [&](std::size_t index) {
    DemoSubject& subject = subjects[index];
    const Sex sex = index % 2 == 0 ? Sex::Female : Sex::Male;
    subject.id = {std::string(slp::kDanaLab), static_cast<int>(index) + 1};
    subject.model = builtInBody(sex);
    std::mt19937 random(seedFor(options, subject.id.number, 0));
    std::uniform_real_distribution<double> spread(-0.8, 0.4);  // Slim enough for the authored hands to clear the belly.
    subject.betas = Betas::NullaryExpr(subject.model->betaCount(), [&] { return spread(random); });
    subject.betas(1) -= 0.5;
    const BodySize size = measureBody(*subject.model, subject.betas);
    subject.physique = {sex, std::round(size.heightM * 100) / 100, std::round(size.massKg * 10) / 10};
    for (const Posture posture : {Posture::Supine, Posture::Left, Posture::Right}) {
      for (int k = 0; k < options.posesPerPosture; ++k) {
        const int number = static_cast<int>(posture) * kPosesInRange + k + 1;
        const int variant = k + static_cast<int>(index) + 2 * static_cast<int>(posture == Posture::Right);
        subject.poses[number] =
            restingPose(*subject.model, subject.betas, posture, variant, seedFor(options, subject.id.number, number));
      }
    }
  });
  return subjects;
}

void writeDemoDataset(const std::filesystem::path& folder, const DemoOptions& options, const Progress& progress) {
  const std::vector<DemoSubject> subjects = demoSubjects(options);
  claimFolder(folder, describe(options));
  std::vector<Physique> physiques;
  std::mutex progressMutex;
  std::size_t done = 0;
  for (const DemoSubject& subject : subjects) {
    std::vector<SampleId> ids;
    for (const auto& [number, pose] : subject.poses) {
      for (const Cover cover : options.covers) ids.push_back({{subject.id, number}, cover});
    }
    SlpSubjectWriter writer(folder, subject.id);
    parallelFor(ids.size(), [&](std::size_t index) {
      if (progress.cancelled()) return;
      const int number = ids[index].pose.number;
      writer.add(synthesizeSample(
          *subject.model, subject.betas, subject.poses.at(number),
          {.id = ids[index], .modalities = options.modalities, .seed = seedFor(options, subject.id.number, number)}));
      const std::scoped_lock lock(progressMutex);
      progress.advance(++done, subjects.size() * ids.size());
    });
    if (progress.cancelled()) return;
    writer.finish();
    physiques.push_back(subject.physique);
  }
  writeSlpPhysique(folder, slp::kDanaLab, physiques);
}

}  // namespace repose
