#pragma once

#include <span>

#include "datasets/dataset.h"

// The downloads of the BodyPressure paper: BodyPressureSD and slp_real_cleaned.
namespace repose {

/// The SMPL body that a synthetic sample was made from, in the sample's world. It is no part of a Sample, so the
/// fitter cannot see it.
struct StoredBody {
  Sex sex = Sex::Neutral;
  Betas betas;
  JointVectors rotations;  ///< As in Pose.
  JointVectors joints;

  /// For `model`, which must be SMPL of this sex.
  [[nodiscard]] Pose poseOn(const BodyModel& model) const;
};

class BodyPressureData : public Dataset {
 public:
  /// What the files' names and first bytes tell.
  struct Survey {
    std::string format;
    std::size_t depthFrames = 0;
    std::size_t matFrames = 0;
    std::vector<std::string> missing;
    std::vector<std::string> problems;
  };
  [[nodiscard]] virtual Survey survey() const = 0;
  /// Throws Error if the files hold none for `pose`, or a damaged one.
  [[nodiscard]] virtual StoredBody storedBody(const PoseId& pose) const = 0;
};

/// Whichever of the two lie at or up to four levels below `path`, as one dataset. Null if neither does.
[[nodiscard]] std::shared_ptr<const BodyPressureData> findBodyPressureData(const std::filesystem::path& path);

/// Each takes those of `files` whose names are its own, and gives null if none are. `files` are absolute.
[[nodiscard]] std::shared_ptr<const BodyPressureData> openBodyPressureSd(std::span<const std::filesystem::path> files);
[[nodiscard]] std::shared_ptr<const BodyPressureData> openCleanedSlp(std::span<const std::filesystem::path> files);

}  // namespace repose
