#pragma once

#include "jobs/edits.h"
#include "jobs/study_bodies.h"

namespace repose {

/// Works out what an edit makes of one pose's record. It commits nothing.
class PoseEditor {
 public:
  /// The pose will be fitted with `shape`. Reads its sample, and throws Error if that or the model is not at hand.
  PoseEditor(const Study& study, const Dataset& dataset, const StudyBodies& bodies, const PoseId& pose,
             SubjectShape shape);

  [[nodiscard]] const PoseRecord& record() const { return record_; }
  [[nodiscard]] std::vector<Result> alternatives(std::optional<Limb> limb, int count) const;

  // Each returns the name of what it did.
  Action apply(const edit::PinJoint& edit);
  Action apply(const edit::Unpin& edit);
  Action apply(const edit::SetKeypoint& edit);
  Action apply(const edit::ResetKeypoints& edit);
  Action apply(const edit::SwapSides& edit);
  Action apply(const edit::EraseDepth& edit);
  Action apply(const edit::RestoreDepth& edit);
  Action apply(const edit::Restart& edit);
  Action apply(const edit::ChooseAlternative& edit);
  Action apply(const edit::SetJointAngles& edit);
  Action apply(const edit::SetWeights& edit);
  Action apply(const edit::Refit& edit);

 private:
  [[nodiscard]] Evidence evidence() const { return {&sample_, record_.corrections}; }
  [[nodiscard]] const Pose& currentPose() const;
  [[nodiscard]] Result resultOf(const Fit& fit, Origin origin) const;
  void take(const Fit& fit, Origin origin = Origin::HandEdit);
  void takeAsItIs(const Pose& pose);
  void setKeypoints(const Keypoints& keypoints);
  /// Refits, if the corrections have changed.
  void followCorrections();

  const Study& study_;
  const SubjectShape shape_;
  const Fitter& fitter_;
  PoseRecord record_;
  const Corrections correctionsBefore_;
  Sample sample_;
};

}  // namespace repose
