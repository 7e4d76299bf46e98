#include "datasets/slp_dataset.h"

#include <mutex>
#include <ranges>

#include "datasets/frames.h"
#include "datasets/slp_subject.h"
#include "formats/files.h"
#include "formats/npy.h"
#include "formats/png.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

using slp::Camera;
using slp::Stream;

const Projection& placed(const slp::Subject& subject, Camera camera) {
  if (!subject.camera(camera)) throw Error("it cannot be placed without a sound {}", slp::alignmentFile(camera));
  return *subject.camera(camera);
}

void readDepth(const fs::path& file, const slp::Subject& subject, Sample& sample) {
  const Array array = readNpy(file);
  const Projection& camera = placed(subject, Camera::Depth);
  sample.depth = DepthFrame{depthInMetres(array, file, sample.problems), camera};
  if (Image<float>& z = sample.depth->zM; subject.simulated) z *= slp::zPerAxisDepth(camera, z.rows(), z.cols());
}

void readMat(const fs::path& file, const slp::Subject& subject, Sample& sample) {
  const Array array = readNpy(file);
  if (subject.simulated && !subject.matSaturation)
    throw Error("it cannot be placed without a sound {}", slp::kCalibrationFile);
  MatFrame mat{finiteImageOf(array), std::nullopt, subject.matSaturation,
               slp::matProjection(subject.matFromRay, subject.bedZ),
               subject.simulated ? PressureSource::Simulated : PressureSource::Measured};
  if (!mat.saturation && array.dtype() == DType::of<std::uint8_t>()) mat.saturation = 255;
  const int row = static_cast<int>(sample.id.cover);
  const int column = sample.id.pose.number - 1;
  if (row < subject.matGains.rows() && column < subject.matGains.cols()) {
    const float gain = subject.matGains(row, column);
    if (std::isfinite(gain) && gain > 0) mat.kpaPerValue = gain;
  }
  sample.mat = std::move(mat);
}

void readColour(const fs::path& file, const slp::Subject& subject, Sample& sample) {
  sample.colour = ColourFrame{readPng(file), placed(subject, Camera::Colour)};
}

void readInfrared(const fs::path& file, const slp::Subject& subject, Sample& sample) {
  sample.infrared = ColourFrame{readPng(file), placed(subject, Camera::Infrared)};
}

/// Shaded as SLP's own pictures are: black at 20 °C and white at 40.
void readRawInfrared(const fs::path& file, const slp::Subject& subject, Sample& sample) {
  constexpr float kBlackKelvin = 293.15F;
  Image<float> kelvin = finiteImageOf(readNpy(file));
  if (kelvin.mean() > 10 * kBlackKelvin) kelvin /= 100;  // The camera's own unit is a hundredth of a kelvin.
  RgbImage image{static_cast<int>(kelvin.cols()), static_cast<int>(kelvin.rows()), {}};
  for (const float value : kelvin.reshaped<Eigen::RowMajor>()) {
    const float grey = std::round(255 * std::clamp((value - kBlackKelvin) / 20, 0.0F, 1.0F));
    image.pixels.insert(image.pixels.end(), 3, static_cast<std::uint8_t>(grey));
  }
  sample.infrared = ColourFrame{std::move(image), placed(subject, Camera::Infrared)};
}

class SlpDataset final : public Dataset {
 public:
  explicit SlpDataset(slp::Tree tree)
      : tree_(std::move(tree)), samples_(std::from_range, std::views::keys(tree_.frames)) {}

  const fs::path& root() const override { return tree_.root; }
  const std::vector<SampleId>& samples() const override { return samples_; }

  Physique physique(const SubjectId& id) const override {
    return tree_.subjectFolders.contains(id) ? subject(id).physique : Physique{};
  }

  Sample load(const SampleId& id, Modalities modalities) const override {
    Sample sample;
    sample.id = id;
    sample.nominalBedZ = slp::bedDistance(id.pose.subject.lab);
    if (!tree_.subjectFolders.contains(id.pose.subject)) return sample;
    const slp::Subject& shared = subject(id.pose.subject);
    sample.nominalBedZ = shared.bedZ;
    sample.bedCentre = shared.bedCentre();
    const auto read = [&](Stream stream, void (*reader)(const fs::path&, const slp::Subject&, Sample&)) {
      if (!tree_.has(id, stream)) return;
      const fs::path file = tree_.fileOf(id, stream);
      notingProblems(file, sample.problems, [&] { reader(file, shared, sample); });
    };
    if (modalities.depth) read(Stream::Depth, readDepth);
    if (modalities.mat) read(Stream::Mat, readMat);
    if (!sample.bedCentre && sample.mat) {
      // A simulated set need not state the bed's middle, and its mat lies there unless it was told otherwise.
      const Eigen::Vector2d lastCell(sample.mat->values.cols() - 1, sample.mat->values.rows() - 1);
      sample.bedCentre = sample.mat->projection.unproject(lastCell / 2, 0).head<2>();
    }
    if (modalities.colour) read(Stream::Colour, readColour);
    if (modalities.infrared) read(Stream::Infrared, readInfrared);
    if (modalities.infrared && !sample.infrared) read(Stream::RawInfrared, readRawInfrared);
    sample.keypoints = shared.marksOf(id.pose.number);
    sample.problems.append_range(shared.problems);
    return sample;
  }

 private:
  const slp::Subject& subject(const SubjectId& id) const {
    const std::scoped_lock lock(mutex_);
    auto found = subjects_.find(id);
    if (found == subjects_.end())
      found = subjects_.emplace(id, slp::readSubject(id, tree_.subjectFolders.at(id))).first;
    return found->second;
  }

  slp::Tree tree_;
  std::vector<SampleId> samples_;
  mutable std::mutex mutex_;
  mutable std::map<SubjectId, slp::Subject> subjects_;
};

}  // namespace

std::shared_ptr<const Dataset> openSlp(slp::Tree tree) { return std::make_shared<SlpDataset>(std::move(tree)); }

}  // namespace repose
