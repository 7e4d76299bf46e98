#pragma once

#include "jobs/edits.h"
#include "jobs/guided_sample.h"
#include "jobs/study_bodies.h"

namespace repose {

/// Works out what an edit makes of one pose's record. It commits nothing.
class PoseEditor {
 public:
  /// The pose will be fitted with `shape`. Reads its sample, and throws Error if that or the model is not at hand.
  PoseEditor(const Study& study, const Dataset& dataset, const StudyBodies& bodies, const PoseId& pose,
             SubjectShape shape);

  /// Whether the pose has a result with the shape that this editor was given.
  [[nodiscard]] bool hasItsShape() const { return record_.result && hasShape(*record_.result, shape_); }
  /// The record after the edit. An inference's size and pressure follow its body, which takes a simulation. What
  /// `told` has of height and mass stands, whatever the body's own are.
  [[nodiscard]] PoseRecord finished(const std::optional<Physique>& told = {}) const;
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
  [[nodiscard]] Evidence evidence() const { return guided_.evidence(record_.corrections); }
  [[nodiscard]] const Pose& currentPose() const;
  [[nodiscard]] Result resultOf(const Fit& fit, Origin origin) const;
  [[nodiscard]] std::optional<Fit> inferredAlternative(std::optional<Limb> limb) const;
  void take(const Fit& fit, Origin origin = Origin::HandEdit);
  void takeAsItIs(const Pose& pose);
  /// For a body that has neither marks nor pins to exchange.
  void pinToOtherSides(edit::Sides sides);
  void setKeypoints(const Keypoints& keypoints);
  /// Refits, if the corrections have changed.
  void followCorrections();

  const Study& study_;
  const SubjectShape shape_;
  const Fitter& fitter_;
  const PoseRecord before_;
  PoseRecord record_;
  const GuidedSample guided_;
};

}  // namespace repose
