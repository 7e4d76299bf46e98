#include "fitting/fitter.h"

#include <algorithm>
#include <limits>

#include "core/parallel.h"
#include "fitting/assessor.h"
#include "fitting/calibrator.h"
#include "fitting/drag.h"
#include "fitting/guided_pose.h"
#include "fitting/joint_limits.h"
#include "fitting/terms/pin_term.h"

namespace repose {

using namespace fitting;

namespace {

/// Turns parameters into a pose that is strictly within the joint limits, which the energy only leans on.
Pose limitedPose(const Parameters& parameters, const ShapedRig& person) {
  Pose pose = toPose(parameters, person.restJoints.col(0));
  pose.rotations = pose.rotations.cwiseMax(jointLimits().lower).cwiseMin(jointLimits().upper);
  return pose;
}

/// One person in one sample.
struct Task {
  Task(const Rig& rig, const Calibration& calibration, Scene ready)
      : scene(std::move(ready)), person(rig, calibration.betas, scene.setup.markOffsets) {}
  Task(const Rig& rig, const Calibration& calibration, const Evidence& evidence)
      : Task(rig, calibration,
             Scene(*evidence.sample, evidence.corrections, Setup::unpacked(calibration.setup), evidence.guide.get())) {}

  [[nodiscard]] Parameters parameters(const Pose& pose) const { return toParameters(pose, person.restJoints.col(0)); }

  [[nodiscard]] Assessment assess(const Parameters& pose) const {
    return assessPose(scene, person, pose, scene.showsSkin() ? search.rivalries(pose) : Rivalries{});
  }

  /// Stays in the minimum that `start` is in.
  [[nodiscard]] Fit finish(const Parameters& start) {
    const Parameters pose = search.polish(start);
    return {limitedPose(pose, person), assess(pose)};
  }

  [[nodiscard]] Fit searchFrom(std::span<const Start> starts, int mostRivals) {
    const Mended found = search.find(starts, mostRivals);
    const Parameters pose = search.polish(found.pose);
    return {limitedPose(pose, person), assessPose(scene, person, pose, found.rivalries)};
  }

  Scene scene;
  ShapedRig person;
  PoseSearch search{scene, person};
};

}  // namespace

struct Fitter::Parts {
  explicit Parts(std::shared_ptr<const BodyModel> bodyModel) : model(std::move(bodyModel)) {
    const std::array<std::function<void()>, 3> steps = {[&] { rig.emplace(*model); }, [&] { betaNet.emplace(*model); },
                                                        [] { PosePrior::resting(); }};
    parallelFor(steps.size(), [&](std::size_t i) { steps[i](); });
  }

  std::shared_ptr<const BodyModel> model;
  std::optional<Rig> rig;
  std::optional<BetaNet> betaNet;
};

Fitter::Fitter(std::shared_ptr<const BodyModel> model) : parts_(std::make_unique<Parts>(std::move(model))) {}
Fitter::~Fitter() = default;

const BodyModel& Fitter::model() const { return *parts_->model; }
const BetaNet& Fitter::betaNet() const { return *parts_->betaNet; }

Calibration Fitter::calibrate(const Physique& physique, std::span<const Evidence> poses,
                              const Progress& progress) const {
  return calibratePerson(*parts_->rig, betaNet(), physique, poses, progress);
}

std::expected<Fit, FitFailure> Fitter::fit(const Calibration& person, const Evidence& evidence) const {
  Task task(*parts_->rig, person, evidence);
  if (const auto obstacle = obstacleToFitting(task.scene)) return std::unexpected(*obstacle);
  Fit result = task.searchFrom(firstStarts(task.scene, task.person), task.scene.showsSkin() ? 3 : 0);
  const bool isFinite = result.pose.rotations.allFinite() && result.pose.translation.allFinite() &&
                        std::isfinite(result.assessment.quality);
  if (!isFinite) return std::unexpected(FitFailure::NotFinite);
  return result;
}

Estimate Fitter::estimate(const Physique& physique, const Evidence& evidence, Refinement refinement) const {
  Sample unseen;
  unseen.nominalBedZ = evidence.sample->nominalBedZ;
  const bool refining = refinement == Refinement::Yes;
  Scene scene(refining ? *evidence.sample : unseen, evidence.corrections, {}, evidence.guide.get());
  const auto [calibration, pose] = solveAlone(*parts_->rig, betaNet(), physique, scene);
  scene.use(Setup::unpacked(calibration.setup));
  Task task(*parts_->rig, calibration, std::move(scene));
  if (!refining) return {calibration, {limitedPose(pose, task.person), task.assess(pose)}};
  return {calibration, task.finish(pose)};
}

Fit Fitter::refine(const Calibration& person, const Evidence& evidence, const Pose& start) const {
  Task task(*parts_->rig, person, evidence);
  Parameters pose = task.parameters(start);
  for (const Limb limb : kArmsAndLegs) {
    const auto isOnLimb = [&](const Pin& pin) { return limbMoving(pin.joint) == limb; };
    if (std::ranges::any_of(task.scene.pins, isOnLimb))
      pose = task.search.placingsOf(limb, pose, kWideBreadth).front().pose;
  }
  return task.finish(task.search.settle(pose, kCoarse, 10));
}

Assessment Fitter::assess(const Calibration& person, const Evidence& evidence, const Pose& pose) const {
  Task task(*parts_->rig, person, evidence);
  task.search.scaleMatTo(task.parameters(pose));
  return task.assess(task.parameters(pose));
}

Fit Fitter::restart(const Calibration& person, const Evidence& evidence, Posture posture) const {
  Task task(*parts_->rig, person, evidence);
  // A person is waiting, and has just said which way the body lies.
  return task.searchFrom(typicalStarts(task.scene, task.person, posture), 0);
}

Fit Fitter::restart(const Calibration& person, const Evidence& evidence, const Pose& source) const {
  Task task(*parts_->rig, person, evidence);
  const std::array starts = {placeOnPerson(task.scene, task.person, task.parameters(source), MarkSides::AsGiven),
                             placeOnPerson(task.scene, task.person, task.parameters(source), MarkSides::Exchanged)};
  return task.finish(task.search.fromStarts(starts, kWideBreadth).front().pose);
}

Fit Fitter::restartLimb(const Calibration& person, const Evidence& evidence, const Pose& current, Limb limb,
                        const Pose& source) const {
  Task task(*parts_->rig, person, evidence);
  return task.finish(task.search.solveLimb(limb, withLimb(task.parameters(current), limb, task.parameters(source))));
}

std::vector<Fit> Fitter::alternatives(const Calibration& person, const Evidence& evidence, const Pose& current,
                                      std::optional<Limb> limb, int count) const {
  constexpr double kClearlyDifferentM = 0.08;
  Task task(*parts_->rig, person, evidence);
  const Parameters now = task.parameters(current);
  task.search.scaleMatTo(now);
  const bool isOneLimb = limb && std::ranges::contains(kArmsAndLegs, *limb);
  std::vector<Candidate> candidates;
  if (!isOneLimb) candidates = task.search.fromStarts(typicalStarts(task.scene, task.person, {}), kWideBreadth);
  for (const Limb each : kArmsAndLegs) {
    if (!isOneLimb || each == *limb) candidates.append_range(task.search.placingsOf(each, now, kWideBreadth));
  }
  const auto problem = bodyProblem(task.scene, task.person, kMedium);
  for (Candidate& candidate : candidates) candidate = problem->solve(candidate.pose, {4, 0.5});
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);

  std::vector<Parameters> shown{now};
  std::vector<Fit> fits;
  for (const Candidate& candidate : candidates) {
    const auto isNew = [&](const Parameters& pose) {
      return std::ranges::all_of(
          shown, [&](const Parameters& other) { return task.search.separationM(pose, other) > kClearlyDifferentM; });
    };
    if (std::ssize(fits) == count || !isNew(candidate.pose)) continue;
    const Parameters pose = task.search.settle(candidate.pose, kFine, 4);
    if (!isNew(pose)) continue;
    shown.push_back(pose);
    fits.push_back({limitedPose(pose, task.person), task.assess(pose)});
  }
  return fits;
}

Pose Fitter::drag(const Betas& betas, const Pose& start, const Pin& target, std::span<const Pin> pins) const {
  const ShapedRig person(*parts_->rig, betas, MarkOffsets::Zero());
  return limitedPose(dragJoint(person, toParameters(start, person.restJoints.col(0)), target, pins), person);
}

Pose typicalPose(Posture posture) {
  const PosePrior::Component* likeliest = nullptr;
  for (const PosePrior::Component& component : PosePrior::resting().components) {
    if (component.posture == posture && (likeliest == nullptr || component.baseCost < likeliest->baseCost)) {
      likeliest = &component;
    }
  }
  return toPose(likeliest->mean, Eigen::Vector3d::Zero());
}

}  // namespace repose
