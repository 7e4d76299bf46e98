#include "datasets/body_pressure.h"

#include "datasets/slp_layout.h"
#include "formats/files.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

/// The real people are danaLab's, and no synthetic one is.
class BothDownloads final : public BodyPressureData {
 public:
  BothDownloads(std::shared_ptr<const BodyPressureData> real, std::shared_ptr<const BodyPressureData> synthetic)
      : real_(std::move(real)),
        synthetic_(std::move(synthetic)),
        root_(commonFolder(real_->root(), synthetic_->root())) {
    std::ranges::merge(real_->samples(), synthetic_->samples(), std::back_inserter(samples_));
  }

  const fs::path& root() const override { return root_; }
  const std::vector<SampleId>& samples() const override { return samples_; }
  Physique physique(const SubjectId& id) const override { return partWith(id).physique(id); }
  Sample load(const SampleId& id, Modalities modalities) const override {
    return partWith(id.pose.subject).load(id, modalities);
  }
  StoredBody storedBody(const PoseId& pose) const override { return partWith(pose.subject).storedBody(pose); }

  Survey survey() const override {
    Survey both = synthetic_->survey();
    const Survey real = real_->survey();
    both.format += " and " + real.format;
    both.depthFrames += real.depthFrames;
    both.matFrames += real.matFrames;
    both.missing.append_range(real.missing);
    both.problems.append_range(real.problems);
    return both;
  }

 private:
  const BodyPressureData& partWith(const SubjectId& id) const { return id.lab == slp::kDanaLab ? *real_ : *synthetic_; }

  std::shared_ptr<const BodyPressureData> real_;
  std::shared_ptr<const BodyPressureData> synthetic_;
  fs::path root_;
  std::vector<SampleId> samples_;
};

}  // namespace

Pose StoredBody::poseOn(const BodyModel& model) const {
  return {rotations, joints.col(joint::Pelvis) - model.restJoints(betas).col(joint::Pelvis)};
}

std::shared_ptr<const BodyPressureData> findBodyPressureData(const fs::path& path) {
  std::vector<fs::path> files{absolutePath(path)};
  for (const fs::path& folder : foldersBelow(absolutePath(path), 4)) {
    for (const fs::directory_entry& entry : listFolder(folder)) {
      if (entry.path().extension() == ".p" || entry.path().native().ends_with("_0to102.npy")) files.push_back(entry);
    }
  }
  auto real = openCleanedSlp(files);
  auto synthetic = openBodyPressureSd(files);
  if (real && synthetic) return std::make_shared<BothDownloads>(std::move(real), std::move(synthetic));
  return real ? real : synthetic;
}

}  // namespace repose
