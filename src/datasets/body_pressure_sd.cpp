#include <mutex>
#include <ranges>

#include "body/beta_net.h"
#include "datasets/body_pressure.h"
#include "datasets/frames.h"
#include "datasets/names.h"
#include "formats/file_parts.h"
#include "formats/files.h"
#include "formats/pickled_lists.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMatRows = 64;
constexpr std::size_t kMatColumns = 27;

// The geometry is stated in the authors' bed frame: x across the bed, y toward the head, z up from the mat.
constexpr double kCameraHeightM = 2.101;
Eigen::Vector3d cameraInBed() { return {0.36, 0.85, kCameraHeightM}; }
Eigen::Matrix3d worldFromBedAxes() { return Eigen::Vector3d(1, -1, -1).asDiagonal(); }

JointVectors worldFromStored(const JointVectors& points) {
  const Eigen::Vector3d storedOriginInBed(-0.298, -0.321, -0.075);
  return worldFromBedAxes() * (points.colwise() + (storedOriginInBed - cameraInBed()));
}

Projection depthProjection() {
  constexpr double kFocalPx = 140.5;
  return Projection::perspective(Eigen::Matrix3d{{kFocalPx, 0, 27}, {0, kFocalPx, 63.5}, {0, 0, 1}});
}

/// The grid by which the authors carry pressure over to the body.
Projection matProjection() {
  const Eigen::Array2d pitchM(0.0286, 0.0286 * 1.04);
  const Eigen::Array2d topLeftInBed(-0.0286, kMatRows * pitchM.y() - 0.065208);
  const Eigen::Array2d cameraCell = (cameraInBed().head<2>().array() - topLeftInBed) * Eigen::Array2d(1, -1) / pitchM;
  return Projection::orthographic(
      Eigen::Matrix3d{{1 / pitchM.x(), 0, cameraCell.x() - 0.5}, {0, 1 / pitchM.y(), cameraCell.y() - 0.5}, {0, 0, 1}});
}

/// Such as train_slp_lay_f_1to40_8549_depthims.p.
struct FileName {
  std::string stem;  ///< That the two files of a pair share.
  std::string lab;
  Sex sex;
  int count;
};

std::optional<FileName> parseName(const fs::path& file) {
  auto words = file.stem().string() | std::views::split('_') | std::ranges::to<std::vector<std::string>>();
  if (words.size() == 7 && words.back() == "depthims") words.pop_back();
  if (file.extension() != ".p" || words.size() != 6 || words[0] != "train" || words[1] != "slp") return std::nullopt;
  const auto count = words[5].size() <= 5 ? numberInName(words[5], "", words[5].size(), "") : std::nullopt;
  if (!count || (words[3] != "f" && words[3] != "m")) return std::nullopt;
  const std::string lab = std::format("{}_{}_{}", words[2], words[3], words[4]);
  return FileName{std::format("train_slp_{}_{}", lab, words[5]), lab, words[3] == "f" ? Sex::Female : Sex::Male,
                  *count};
}

/// One file of a pair. It is looked through when its first entry is needed.
class Half {
 public:
  /// It lies beside `other`, or in `usualFolder` next to that one's folder.
  Half(const fs::path& other, std::string_view usualFolder, const std::string& name, ArrayNames lists, int count)
      : file_(other.parent_path() / name), names_(std::move(lists)), count_(count) {
    if (!exists(file_)) file_ = other.parent_path().parent_path() / usualFolder / name;
    present_ = exists(file_);
  }

  [[nodiscard]] const fs::path& file() const { return file_; }
  [[nodiscard]] bool isPresent() const { return present_; }

  [[nodiscard]] Array at(std::string_view list, int subject) const {
    std::call_once(looked_, [&] {
      try {
        lists_.emplace(file_, names_);
      } catch (const Error&) {
        failure_ = std::current_exception();
      }
    });
    if (failure_) std::rethrow_exception(failure_);
    // The two files of a pair could not be trusted to share their indices.
    if (const std::size_t length = lists_->length(list); std::cmp_not_equal(length, count_)) {
      throw FileError(file_, "it has {} entries under '{}', where its name says {}", length, list, count_);
    }
    return lists_->at(list, subject - 1);
  }

  [[nodiscard]] Eigen::VectorXd finiteValues(std::string_view list, int subject, std::size_t count) const {
    return namingFile(file_, [&]() -> Eigen::VectorXd {
      const std::vector<double> values = at(list, subject).values<double>();
      const auto vector = Eigen::VectorXd::Map(values.data(), std::ssize(values));
      if (values.size() != count || !vector.allFinite()) {
        throw Error("'{}'[{}] is not {} finite values", list, subject - 1, count);
      }
      return vector;
    });
  }

  /// Every pickled dict starts and ends alike.
  void requireLooksOfPickle() const {
    const std::string start = readFilePart(file_, 0, 2);
    if (start.empty()) throw Error("it is empty");
    if (start != "(d" && start[0] != '}' && start[0] != '\x80') throw Error("it is not a pickled dict");
    if (readFilePart(file_, file_size(file_) - 1, 1) != ".") throw Error("it is cut short");
  }

 private:
  fs::path file_;
  bool present_ = false;
  ArrayNames names_;
  int count_;
  mutable std::once_flag looked_;
  mutable std::optional<PickledLists> lists_;
  mutable std::exception_ptr failure_;
};

struct Pair {
  Pair(const fs::path& either, const FileName& parsed)
      : name(parsed),
        bodies(either, "synth", name.stem + ".p",
               {"images", "markers_xyz_m", "joint_angles", "body_shape", "body_height", "body_volume"}, name.count),
        depths(either, "synth_depth", name.stem + "_depthims.p", {"overhead_depthcam", "overhead_depthcam_noblanket"},
               name.count) {}

  [[nodiscard]] JointVectors joints(int subject) const {
    return worldFromStored(bodies.finiteValues("markers_xyz_m", subject, 3 * kJointCount).reshaped(3, kJointCount));
  }

  FileName name;
  Half bodies;
  Half depths;
};

void readDepth(const Half& depths, Sample& sample) {
  const Array array =
      depths.at(sample.id.cover == Cover::Uncovered ? "overhead_depthcam_noblanket" : "overhead_depthcam",
                sample.id.pose.subject.number);
  if (array.shape() != Shape{128, 54}) throw Error("a depth image is {}, not 128×54", shapeText(array.shape()));
  sample.depth = DepthFrame{depthInMetres(array, depths.file(), sample.problems), depthProjection()};
}

void readMat(const Half& bodies, Sample& sample) {
  const Eigen::VectorXf values =
      bodies.finiteValues("images", sample.id.pose.subject.number, kMatRows * kMatColumns).cast<float>();
  sample.mat = MatFrame{Image<float>::Map(values.data(), kMatRows, kMatColumns), std::nullopt, std::nullopt,
                        matProjection(), PressureSource::Simulated};
}

/// Each sample is another person, so a file is a lab and a sample a subject with one pose.
class BodyPressureSd final : public BodyPressureData {
 public:
  explicit BodyPressureSd(std::span<const fs::path> files) {
    for (const fs::path& file : files) {
      const auto name = parseName(file);
      if (!name) continue;
      const Pair& pair = pairs_.try_emplace(name->lab, file, *name).first->second;
      if (file != pair.bodies.file() && file != pair.depths.file()) {
        throw Error("There are two copies of {}; choose the folder of {} or of {}", name->lab, file.string(),
                    (pair.bodies.isPresent() ? pair.bodies : pair.depths).file().string());
      }
      // A file that was chosen alone stays the root, so that it opens alone again.
      const fs::path place = files.size() == 1 ? file : file.parent_path();
      root_ = root_.empty() ? place : commonFolder(root_, place);
    }
    for (const auto& [lab, pair] : pairs_) {
      for (int number = 1; number <= pair.name.count; ++number) {
        samples_.push_back({{{lab, number}, 1}, Cover::Uncovered});
        if (pair.depths.isPresent()) samples_.push_back({{{lab, number}, 1}, Cover::Blanket});
      }
    }
  }

  const fs::path& root() const override { return root_; }
  const std::vector<SampleId>& samples() const override { return samples_; }

  Physique physique(const SubjectId& id) const override {
    const Pair* pair = pairWith({id, 1});
    if (pair == nullptr) return {};
    const auto stored = [&](std::string_view list, double factor, double low, double high) -> std::optional<double> {
      try {
        const double value = factor * pair->bodies.finiteValues(list, id.number, 1)[0];
        return value >= low && value <= high ? std::optional(value) : std::nullopt;
      } catch (const Error&) {
        return std::nullopt;  // A sample is of use without it, and load() tells of a damaged file.
      }
    };
    return {pair->name.sex, stored("body_height", 1, 0.3, 2.6), stored("body_volume", kBodyDensityKgPerM3, 1.5, 400)};
  }

  Sample load(const SampleId& id, Modalities modalities) const override {
    Sample sample;
    sample.id = id;
    sample.nominalBedZ = kCameraHeightM;
    sample.bedCentre = matProjection().unproject({(kMatColumns - 1) / 2.0, (kMatRows - 1) / 2.0}, 0).head<2>();
    if (!std::ranges::binary_search(samples_, id)) return sample;
    const Pair& pair = *pairWith(id.pose);
    const auto read = [&](const Half& half, const std::function<void()>& reader) {
      if (half.isPresent()) notingProblems(half.file(), sample.problems, reader);
    };
    if (modalities.depth) read(pair.depths, [&] { readDepth(pair.depths, sample); });
    if (modalities.mat) read(pair.bodies, [&] { readMat(pair.bodies, sample); });
    read(pair.bodies, [&] {
      const JointVectors joints = pair.joints(id.pose.subject.number);
      for (int m = 0; m < mark::HeadTop; ++m) sample.keypoints[m] = Keypoint{joints.col(kMarkJoint[m]).hnormalized()};
    });
    sample.problems.erase(std::ranges::unique(sample.problems).begin(), sample.problems.end());
    return sample;
  }

  StoredBody storedBody(const PoseId& pose) const override {
    const Pair* pair = pairWith(pose);
    if (pair == nullptr) throw FileError(root_, "it does not have {}", nameOf(pose));
    const int subject = pose.subject.number;
    StoredBody body{pair->name.sex, pair->bodies.finiteValues("body_shape", subject, 10),
                    pair->bodies.finiteValues("joint_angles", subject, 3 * kJointCount).reshaped(3, kJointCount),
                    pair->joints(subject)};
    body.rotations.col(0) = axisAngleFromRotation(worldFromBedAxes() * rotationFromAxisAngle(body.rotations.col(0)));
    return body;
  }

  Survey survey() const override {
    Survey found;
    found.format = "BodyPressureSD";
    for (const Pair& pair : std::views::values(pairs_)) {
      const auto look = [&](const Half& half, std::string_view holds, std::size_t& frames) {
        if (!half.isPresent()) {
          found.missing.push_back(std::format("{}: no {} without {}", pair.name.lab, holds, half.file().string()));
          return;
        }
        notingProblems(half.file(), found.problems, [&] {
          half.requireLooksOfPickle();
          frames += static_cast<std::size_t>(pair.name.count) * (pair.depths.isPresent() ? 2 : 1);
        });
      };
      look(pair.bodies, "pressure, keypoints, height or mass", found.matFrames);
      look(pair.depths, "depth", found.depthFrames);
    }
    return found;
  }

 private:
  const Pair* pairWith(const PoseId& pose) const {
    const bool listed = std::ranges::binary_search(samples_, SampleId{pose, Cover::Uncovered});
    return listed ? &pairs_.at(pose.subject.lab) : nullptr;
  }

  fs::path root_;
  std::map<std::string, Pair> pairs_;
  std::vector<SampleId> samples_;
};

}  // namespace

std::shared_ptr<const BodyPressureData> openBodyPressureSd(std::span<const fs::path> files) {
  auto dataset = std::make_shared<BodyPressureSd>(files);
  return dataset->samples().empty() ? nullptr : dataset;
}

}  // namespace repose
