#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "datasets/camera/bed_finder.h"
#include "datasets/camera/intrinsics.h"
#include "datasets/dataset.h"

namespace repose {

/// What a study's results rest on, and so must not change when files come and go or another release looks for the bed.
struct RecordingMemory {
  std::vector<std::string> frames;  ///< The file of each pose, from pose 1 on.
  std::optional<BedPlace> bed;
  std::vector<double> intrinsics{};

  bool operator==(const RecordingMemory&) const = default;
};

/// A folder of frames from one fixed depth camera. They are the poses of one person, whose cover is not known and is
/// called Cover::Uncovered.
class CameraRecording final : public Dataset {
 public:
  /// What lies on the disk.
  struct Files {
    std::filesystem::path root;
    std::filesystem::path folder;  ///< Of the frames.
    Intrinsics intrinsics;
    Eigen::Vector2i imageSize;
    std::vector<std::string> frames;
    std::size_t previewCount = 0;
  };
  /// Frames that `memory` lacks become its next poses. Throws FileError if it was made with other intrinsics.
  explicit CameraRecording(Files files, RecordingMemory memory = {});

  [[nodiscard]] const std::filesystem::path& root() const override { return files_.root; }
  [[nodiscard]] const std::vector<SampleId>& samples() const override { return samples_; }
  [[nodiscard]] Physique physique(const SubjectId& /*subject*/) const override { return {}; }
  /// A sample has no depth while there is no bed to place it by.
  [[nodiscard]] Sample load(const SampleId& id, Modalities modalities) const override;

  [[nodiscard]] const Files& files() const { return files_; }
  /// Relative to root(). Empty for a pose that is not this recording's.
  [[nodiscard]] std::filesystem::path fileOf(const PoseId& pose) const;
  /// As the camera gave it: along its axis, and 0 where there is no reading. Throws FileError.
  [[nodiscard]] Image<float> axisDepthM(const PoseId& pose) const;

  /// The remembered one, or else the one that is found on the first call.
  [[nodiscard]] const std::optional<BedPlace>& bed() const;
  [[nodiscard]] RecordingMemory memory() const;
  /// Reads a few frames from all over the recording.
  [[nodiscard]] BedFinder bedFinder() const;
  /// Why samples have no depth when there is no bed(), and what to do about it.
  [[nodiscard]] std::string noBedProblem() const;

 private:
  Files files_;
  std::vector<std::string> names_;
  std::vector<SampleId> samples_;
  mutable std::once_flag lookedForBed_;
  mutable std::optional<BedPlace> bed_;
};

/// `path` is the folder, its depth/ or a file in either. Null if there are no PNG or npy frames. Throws FileError if
/// there are, but they cannot be used.
[[nodiscard]] std::shared_ptr<const CameraRecording> findCameraRecording(const std::filesystem::path& path);

}  // namespace repose
