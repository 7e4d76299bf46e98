#include <mutex>
#include <ranges>

#include "datasets/dataset.h"
#include "datasets/slp_subject.h"
#include "datasets/slp_tree.h"
#include "formats/files.h"
#include "formats/npy.h"
#include "formats/png.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

using slp::Camera;
using slp::Stream;

Image<float> imageOf(const Array& array) {
  if (array.size() == 0 || array.size() > 64'000'000) throw Error("an image cannot be {}", shapeText(array.shape()));
  return array.matrix<float>();
}

const Projection& placed(const slp::Subject& subject, Camera camera) {
  if (!subject.camera(camera)) throw Error("it cannot be placed without a sound {}", slp::alignmentFile(camera));
  return *subject.camera(camera);
}

void readDepth(const fs::path& file, const slp::Subject& subject, Sample& sample) {
  const Array array = readNpy(file);
  if (array.dtype().bytes == 1) throw Error("it holds 8-bit values, which are a preview and not millimetres");
  Image<float> z = imageOf(array);
  const Eigen::Index lost = z.size() - z.isFinite().count();
  if (lost == z.size()) throw Error("every value is NaN or infinite");
  z = (z.isFinite() && z > 0).select(z / 1000, 0);
  if (const float farthest = z.maxCoeff(); farthest > 0 && farthest < 0.1F) {
    throw Error("no value is above {:.3g}, so it is not in millimetres", 1000 * farthest);
  }
  sample.depth = DepthFrame{std::move(z), placed(subject, Camera::Depth)};
  // The frame stays; this only tells of its holes.
  if (lost > 0) throw Error("{} values are NaN or infinite, and count as no reading", lost);
}

void readMat(const fs::path& file, const slp::Subject& subject, Sample& sample) {
  const Array array = readNpy(file);
  MatFrame mat{imageOf(array), std::nullopt, std::nullopt, slp::matProjection(subject.matFromRay, subject.bedZ)};
  if (!mat.values.allFinite()) throw Error("it holds NaN or infinite values");
  if (array.dtype() == DType::of<std::uint8_t>()) mat.saturation = 255;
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
  Image<float> kelvin = imageOf(readNpy(file));
  if (!kelvin.allFinite()) throw Error("it holds NaN or infinite values");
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
    const auto read = [&](Stream stream, void (*reader)(const fs::path&, const slp::Subject&, Sample&)) {
      if (!tree_.has(id, stream)) return;
      const fs::path file = tree_.fileOf(id, stream);
      try {
        namingFile(file, [&] { reader(file, shared, sample); });
      } catch (const Error& error) {
        sample.problems.emplace_back(error.what());
      }
    };
    if (modalities.depth) read(Stream::Depth, readDepth);
    if (modalities.mat) read(Stream::Mat, readMat);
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

std::shared_ptr<const Dataset> openDataset(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(path, error)) throw FileError(path, "there is no such file or folder");
  std::optional<slp::Tree> tree = slp::findTree(path);
  if (!tree)
    throw FileError(path, "holds no dataset. SLP has frames such as danaLab/00001/depthRaw/uncover/000001.npy");
  return std::make_shared<SlpDataset>(std::move(*tree));
}

}  // namespace repose
