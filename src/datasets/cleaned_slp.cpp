#include <algorithm>
#include <mutex>
#include <utility>

#include "datasets/body_pressure.h"
#include "datasets/frames.h"
#include "datasets/names.h"
#include "datasets/slp_subject.h"
#include "formats/files.h"
#include "formats/npy.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kSuffix = "_0to102.npy";
constexpr std::string_view kCameraPlacesFile = "slp_T_cam_0to102.npy";

std::string depthFileName(Cover cover) { return std::format("depth_{}_cleaned{}", coverName(cover), kSuffix); }

/// The images are SLP's, warped onto the mat's 192×84 cells, resized to 128×56 and trimmed by a column on each side.
Projection depthProjection(const Eigen::Matrix3d& matFromRay) {
  return Projection::perspective(Eigen::Matrix3d{{55.0 / 83, 0, -1}, {0, 127.0 / 191, 0}, {0, 0, 1}} * matFromRay);
}

/// The authors keep SLP beside the cleaned arrays. Its small files are enough.
std::optional<fs::path> labBeside(const fs::path& folder) {
  for (const char* above : {"SLP", "SLP/SLP", "SLP2022/SLP", "."}) {
    fs::path lab = (folder.parent_path() / above / slp::kDanaLab).lexically_normal();
    if (std::error_code ignored; is_directory(lab, ignored)) return lab;
  }
  return std::nullopt;
}

class CleanedSlp final : public BodyPressureData {
 public:
  explicit CleanedSlp(fs::path folder) : root_(std::move(folder)), lab_(labBeside(root_)) {
    std::vector<std::string> problems;
    for (const Cover cover : kCovers) {
      if (const fs::path file = root_ / depthFileName(cover); exists(file)) {
        notingProblems(file, problems, [&] { addSamples(readNpyShape(file), cover); });
      }
    }
    if (samples_.empty()) throw Error("{}", problems.empty() ? root_.string() + ": holds no images" : problems.front());
    std::ranges::sort(samples_);
  }

  const fs::path& root() const override { return root_; }
  const std::vector<SampleId>& samples() const override { return samples_; }
  Physique physique(const SubjectId& id) const override { return subject(id).physique; }

  Sample load(const SampleId& id, Modalities modalities) const override {
    Sample sample;
    sample.id = id;
    sample.nominalBedZ = slp::bedDistance(slp::kDanaLab);
    if (!std::ranges::binary_search(samples_, id)) return sample;
    if (const fs::path file = root_ / depthFileName(id.cover); modalities.depth) {
      notingProblems(file, sample.problems, [&] { readDepth(file, sample); });
    }
    const slp::Subject& shared = subject(id.pose.subject);
    // Marks that were placed without the depth camera's alignment lie in another frame.
    if (shared.camera(slp::Camera::Depth)) sample.keypoints = shared.marksOf(id.pose.number);
    sample.problems.append_range(shared.problems);
    return sample;
  }

  StoredBody storedBody(const PoseId& /*pose*/) const override {
    throw FileError(root_, "it holds no bodies; those of SLP's people are in SLP-3Dfits");
  }

  Survey survey() const override {
    Survey found{"slp_real_cleaned", samples_.size(), 0, {}, {}};
    for (const Cover cover : kCovers) {
      if (const std::string name = depthFileName(cover); !exists(root_ / name)) {
        found.missing.push_back(std::format("no depth under {} without {}", coverName(cover), name));
      }
    }
    if (!exists(root_ / kCameraPlacesFile)) found.missing.push_back(std::format("no {}", kCameraPlacesFile));
    if (!lab_) {
      found.missing.push_back(std::format("no keypoints, sex, height or mass without {}",
                                          (root_.parent_path() / "SLP" / slp::kDanaLab).string()));
    }
    for (const fs::path& file : listFolder(root_)) {
      if (!file.native().ends_with(kSuffix)) continue;
      notingProblems(file, found.problems, [&] {
        const Shape shape = readNpyShape(file);
        if (file.filename().native().contains("_cleaned_")) requireImages(shape);
      });
    }
    return found;
  }

 private:
  static void requireImages(const Shape& shape) {
    if (shape.size() != 4 || shape[2] != 128 || shape[3] != 54) {
      throw Error("it is {}, not subjects×poses×128×54", shapeText(shape));
    }
  }

  void addSamples(const Shape& shape, Cover cover) {
    requireImages(shape);
    for (int number = 1; std::cmp_less_equal(number, shape[0]); ++number) {
      for (int pose = 1; std::cmp_less_equal(pose, shape[1]); ++pose) {
        samples_.push_back({{{std::string(slp::kDanaLab), number}, pose}, cover});
      }
    }
  }

  void readDepth(const fs::path& file, Sample& sample) const {
    const PoseId& pose = sample.id.pose;
    const Shape index{static_cast<std::size_t>(pose.subject.number - 1), static_cast<std::size_t>(pose.number - 1)};
    Image<float> z = depthInMetres(readNpySlice(file, index), file, sample.problems);
    if ((z == 0).all()) throw Error("the image of {} is empty", nameOf(pose));
    const slp::Subject& shared = subject(pose.subject);
    const Eigen::Matrix3d matFromRay = shared.camera(slp::Camera::Depth) ? shared.matFromRay : storedFrame(index);
    sample.depth = DepthFrame{std::move(z), depthProjection(matFromRay)};
    sample.bedCentre = slp::matCentre(matFromRay, sample.nominalBedZ);
  }

  [[nodiscard]] Eigen::Matrix3d storedFrame(const Shape& index) const {
    const fs::path file = root_ / kCameraPlacesFile;
    const std::vector<double> place = namingFile(file, [&] { return readNpySlice(file, index).values<double>(); });
    if (place.size() != 3 || !std::isfinite(place[0] + place[1] + place[2]) || place[2] >= 0) {
      throw FileError(file, "it does not say where the camera was for subject {}", index[0] + 1);
    }
    const double cellsPerM = slp::kDepthFocalPx / slp::kPixelsPerCell / slp::bedDistance(slp::kDanaLab);
    return slp::matFromRayAbove(cellsPerM * Eigen::Vector2d(place[0], place[1]));
  }

  const slp::Subject& subject(const SubjectId& id) const {
    const std::scoped_lock lock(mutex_);
    const auto [found, isNew] = subjects_.try_emplace(id);
    if (isNew && lab_) found->second = slp::readSubject(id, *lab_ / slp::subjectFolderName(id.number));
    return found->second;
  }

  fs::path root_;
  std::optional<fs::path> lab_;
  std::vector<SampleId> samples_;
  mutable std::mutex mutex_;
  mutable std::map<SubjectId, slp::Subject> subjects_;
};

}  // namespace

std::shared_ptr<const BodyPressureData> openCleanedSlp(std::span<const fs::path> files) {
  std::optional<fs::path> found;
  for (const fs::path& file : files) {
    const fs::path folder = file.parent_path();
    const auto holdsDepth = [&](Cover cover) { return exists(folder / depthFileName(cover)); };
    if (!file.native().ends_with(kSuffix) || std::ranges::none_of(kCovers, holdsDepth)) continue;
    if (found && found != folder) {
      throw Error("There are two copies of slp_real_cleaned; choose {} or {}", found->string(), folder.string());
    }
    found = folder;
  }
  return found ? std::make_shared<CleanedSlp>(*found) : nullptr;
}

}  // namespace repose
