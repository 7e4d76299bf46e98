#include "jobs/pose_editor.h"

#include <algorithm>
#include <numeric>

#include "core/parallel.h"
#include "fitting/joint_limits.h"
#include "jobs/subject_samples.h"
#include "simulation/pressure_of_fit.h"

namespace repose {
namespace {

constexpr double kMaxWeight = 100;
/// A fresh fit replaces the pose on show only if it is clearly better.
constexpr double kFreshFitShareOfCost = 0.9;
/// A pose in which no joint lies further than this from its place on show is no alternative.
constexpr double kSamePlaceM = 0.02;

void require(bool condition, const char* what) {
  if (!condition) throw Error("This edit cannot be made: {}.", what);
}

void requireJoint(int joint) { require(joint >= 0 && joint < kJointCount, "there is no such joint"); }

double totalCost(const Fit& fit) {
  return std::reduce(fit.assessment.costs.values.begin(), fit.assessment.costs.values.end());
}

bool isAmong(int joint, edit::Sides sides) {
  const Limb limb = limbOf(joint);
  if (sides == edit::Sides::Arms) return limb == Limb::LeftArm || limb == Limb::RightArm;
  if (sides == edit::Sides::Legs) return limb == Limb::LeftLeg || limb == Limb::RightLeg;
  return true;
}

/// Which image that the result rests on the sample lacks. Null if none.
const char* lostImage(const Result& result, const Sample& sample) {
  const auto inputs = result.inferred.transform([](const Inferred& inferred) { return inferred.recipe.inputs; });
  if (!sample.depth && (inputs ? inputs != Inputs::Mat : result.assessment.depthErrorMm.has_value())) return "depth";
  return !sample.mat && inputs && inputs != Inputs::Depth ? "pressure" : nullptr;
}

}  // namespace

PoseEditor::PoseEditor(const Study& study, const Dataset& dataset, const StudyBodies& bodies, const PoseId& pose,
                       SubjectShape shape)
    : study_(study),
      shape_(std::move(shape)),
      fitter_(bodies.fitter(bodies.model(shape_.model))),
      before_(study.record(pose)),
      record_(before_),
      guided_(loadForRecord(study, dataset, pose)) {
  require(shape_.calibration.betas.size() == fitter_.model().betaCount(), "the shape is not one of this body model");
  // A refit without the image, as when a drive is unplugged, would spoil the result.
  if (const char* lost = record_.result ? lostImage(*record_.result, guided_.sample) : nullptr) {
    throw Error("The {} image of {} cannot be read, so it cannot be refitted. {}", lost, describe(pose),
                guided_.sample.problems.empty() ? "" : guided_.sample.problems.front());
  }
}

PoseRecord PoseEditor::finished(const std::optional<Physique>& told) const {
  PoseRecord record = record_;
  if (!study_.track().isInference() || !record.result || record == before_) return record;
  Result& result = *record.result;
  result.origin = Origin::HandEdit;
  Inferred& inferred = result.inferred.emplace();
  inferred.recipe.inputs = inputsOf(guided_.sample);
  if (before_.result) inferred = before_.result->inferred.value();
  inferred.setup = shape_.calibration.setup;
  if (!before_.result || !hasShape(*before_.result, shape_)) inferred.size = measureBody(fitter_.model(), result.betas);
  if (told) {
    inferred.recipe.known = {inferred.recipe.known.sex, told->heightM, told->massKg};
    inferred.size = {told->heightM.value_or(inferred.size.heightM), told->massKg.value_or(inferred.size.massKg)};
  }
  // A flat mattress would take the load off a back that is propped up, so the earlier image is nearer the truth.
  const bool keepsPressure =
      before_.result && !liesFlat(poseSkeleton(fitter_.model().restJoints(result.betas), result.pose).positions);
  if (!sameBody(before_.result, record.result) && !keepsPressure) {
    inferred.pressure =
        pack(simulatePressure(fitter_.model(), result.betas, result.pose, guided_.sample, inferred.size.massKg));
  }
  return record;
}

const Pose& PoseEditor::currentPose() const {
  require(record_.result.has_value(), "the pose has no body yet. Mark its joints, or start it from a posture");
  return record_.result->pose;
}

Result PoseEditor::resultOf(const Fit& fit, Origin origin) const {
  return {shape_.model, origin, guided_.sample.id.cover, shape_.calibration.betas, fit.pose, fit.assessment};
}

void PoseEditor::take(const Fit& fit, Origin origin) {
  require(isFinite(fit), "it gives values that are not numbers");
  record_.result = resultOf(fit, origin);
  record_.failure.reset();
}

void PoseEditor::takeAsItIs(const Pose& pose) {
  if (record_.result && record_.result->pose == pose) return;
  require(isFinite({pose, {}}), "it has values that are not numbers");
  take({pose, fitter_.assess(shape_.calibration, evidence(), pose)});
}

void PoseEditor::followCorrections() {
  if (record_.corrections == before_.corrections) return;
  if (!record_.result) {
    fitInto(record_, fitter_, shape_.calibration, guided_);
    if (record_.result) record_.result->origin = Origin::HandEdit;
    return;
  }
  // New marks may call for a quite different pose, which refining would never reach.
  const bool marksChanged = record_.corrections.keypoints != before_.corrections.keypoints;
  Fit refined;
  std::optional<Fit> fresh;
  parallelFor(marksChanged ? 2 : 1, [&](std::size_t task) {
    if (task == 0) {
      refined = fitter_.refine(shape_.calibration, evidence(), currentPose());
    } else if (const auto fit = fitter_.fit(shape_.calibration, evidence())) {
      fresh = record_.corrections.pins.empty() ? *fit : fitter_.refine(shape_.calibration, evidence(), fit->pose);
    }
  });
  take(fresh && totalCost(*fresh) < kFreshFitShareOfCost * totalCost(refined) ? *fresh : refined);
}

void PoseEditor::setKeypoints(const Keypoints& keypoints) {
  record_.corrections.keypoints = keypoints == guided_.sample.keypoints ? std::nullopt : std::optional(keypoints);
  followCorrections();
}

Action PoseEditor::apply(const edit::PinJoint& edit) {
  requireJoint(edit.pin.joint);
  require(edit.pin.position.allFinite() && edit.pin.freeDirection.allFinite(), "the pin has no place");
  std::erase_if(record_.corrections.pins, [&](const Pin& pin) { return pin.joint == edit.pin.joint; });
  record_.corrections.pins.push_back(edit.pin);
  take(fitter_.refine(shape_.calibration, evidence(), edit.start.value_or(currentPose())));
  return Action::Pin;
}

Action PoseEditor::apply(const edit::Unpin& edit) {
  std::erase_if(record_.corrections.pins, [&](const Pin& pin) { return !edit.joint || pin.joint == *edit.joint; });
  followCorrections();
  return Action::Unpin;
}

Action PoseEditor::apply(const edit::SetKeypoint& edit) {
  require(edit.mark >= 0 && edit.mark < kMarkCount, "there is no such keypoint");
  require(!edit.keypoint || edit.keypoint->ray.allFinite(), "the keypoint has no place");
  Keypoints keypoints = record_.corrections.keypoints.value_or(guided_.sample.keypoints);
  keypoints[edit.mark] = edit.keypoint;
  setKeypoints(keypoints);
  return Action::Keypoints;
}

Action PoseEditor::apply(const edit::ResetKeypoints&) {
  setKeypoints(guided_.sample.keypoints);
  return Action::Keypoints;
}

void PoseEditor::pinToOtherSides(edit::Sides sides) {
  const JointVectors joints =
      poseSkeleton(fitter_.model().restJoints(shape_.calibration.betas), currentPose()).positions;
  for (const int j : {joint::LeftAnkle, joint::RightAnkle, joint::LeftWrist, joint::RightWrist}) {
    if (isAmong(j, sides))
      record_.corrections.pins.push_back({j, joints.col(kJointMirror[j]), Eigen::Vector3d::UnitZ()});
  }
  const Posture posture = postureOf(currentPose());
  if (sides == edit::Sides::All && (posture == Posture::Supine || posture == Posture::Prone)) {
    take(
        fitter_.restart(shape_.calibration, evidence(), posture == Posture::Supine ? Posture::Prone : Posture::Supine));
  } else {
    followCorrections();
  }
}

Action PoseEditor::apply(const edit::SwapSides& edit) {
  Keypoints keypoints = record_.corrections.keypoints.value_or(guided_.sample.keypoints);
  const auto isChosen = [&](const Pin& pin) { return isAmong(pin.joint, edit.sides); };
  if (record_.result && keypoints == Keypoints{} && std::ranges::none_of(record_.corrections.pins, isChosen)) {
    pinToOtherSides(edit.sides);
    return Action::SwapSides;
  }
  for (Pin& pin : record_.corrections.pins) {
    if (isChosen(pin)) pin.joint = kJointMirror[pin.joint];
  }
  for (int mark = 0; mark < kMarkCount; ++mark) {
    const int other = kMarkMirror[mark];
    if (mark < other && isAmong(kMarkJoint[mark], edit.sides)) std::swap(keypoints[mark], keypoints[other]);
  }
  setKeypoints(keypoints);
  return Action::SwapSides;
}

Action PoseEditor::apply(const edit::EraseDepth& edit) {
  for (const ErasedDisc& disc : edit.discs) {
    require(disc.centre.allFinite() && std::isfinite(disc.radius) && disc.radius > 0, "the brush has no place or size");
  }
  record_.corrections.erased.append_range(edit.discs);
  followCorrections();
  return Action::EraseDepth;
}

Action PoseEditor::apply(const edit::RestoreDepth&) {
  record_.corrections.erased.clear();
  followCorrections();
  return Action::EraseDepth;
}

Action PoseEditor::apply(const edit::Restart& edit) {
  const auto* posture = std::get_if<Posture>(&edit.from);
  if (posture && !edit.limb) {
    take(fitter_.restart(shape_.calibration, evidence(), *posture));
    return Action::Restart;
  }
  Pose source;
  if (posture) {
    source = typicalPose(*posture);
  } else if (const auto* other = std::get_if<PoseId>(&edit.from)) {
    const auto result = study_.record(*other).result;
    require(result.has_value(), "the pose to start from has no body");
    source = result->pose;
  } else {
    source = mirrored(currentPose());
  }
  take(edit.limb ? fitter_.restartLimb(shape_.calibration, evidence(), currentPose(), *edit.limb, source)
                 : fitter_.restart(shape_.calibration, evidence(), source));
  return Action::Restart;
}

Action PoseEditor::apply(const edit::ChooseAlternative& edit) {
  takeAsItIs(edit.pose);
  return Action::Alternative;
}

Action PoseEditor::apply(const edit::SetJointAngles& edit) {
  requireJoint(edit.joint);
  require(edit.rotation.allFinite(), "the angles are not numbers");
  Pose pose = currentPose();
  const JointLimits& limits = jointLimits();
  for (int axis = 0; axis < 3; ++axis) {
    // A fit may lie a little outside a limit, and turning about one axis must leave the others alone.
    double& angle = pose.rotations(axis, edit.joint);
    if (angle == edit.rotation[axis]) continue;
    angle = std::clamp(edit.rotation[axis], limits.lower(axis, edit.joint), limits.upper(axis, edit.joint));
  }
  takeAsItIs(pose);
  return Action::JointAngles;
}

Action PoseEditor::apply(const edit::SetWeights& edit) {
  require(std::ranges::all_of(edit.weights.values, [](double weight) { return weight >= 0 && weight <= kMaxWeight; }),
          "a weight must be from 0 to 100");
  record_.corrections.weights = edit.weights;
  followCorrections();
  return Action::Weights;
}

Action PoseEditor::apply(const edit::Refit&) {
  if (record_.result) {
    take(fitter_.refine(shape_.calibration, evidence(), currentPose()),
         record_.result->origin == Origin::HandEdit ? Origin::HandEdit : Origin::Fit);
  } else {
    fitInto(record_, fitter_, shape_.calibration, guided_);
  }
  return Action::Refit;
}

std::optional<Fit> PoseEditor::inferredAlternative(std::optional<Limb> limb) const {
  // It leaves the marks aside, since they may be what is wrong.
  Evidence unmarked = evidence();
  unmarked.corrections.keypoints = Keypoints{};
  if (guided_.guide && !unmarked.guide) unmarked.guide = guideFor(guided_.sample).value_or(nullptr);
  if (!unmarked.guide) return std::nullopt;
  const auto whole = fitter_.fit(shape_.calibration, unmarked);
  if (!whole) return std::nullopt;
  const Pose pose =
      limb ? fitter_.restartLimb(shape_.calibration, unmarked, currentPose(), *limb, whole->pose).pose : whole->pose;
  const JointVectors rest = fitter_.model().restJoints(shape_.calibration.betas);
  const JointVectors steps = poseSkeleton(rest, pose).positions - poseSkeleton(rest, currentPose()).positions;
  if (!(steps.colwise().norm().maxCoeff() > kSamePlaceM)) return std::nullopt;
  return Fit{pose, fitter_.assess(shape_.calibration, evidence(), pose)};
}

std::vector<Result> PoseEditor::alternatives(std::optional<Limb> limb, int count) const {
  std::vector<Fit> searched;
  std::optional<Fit> inferred;
  parallelFor(2, [&](std::size_t task) {
    if (task == 0) {
      searched = fitter_.alternatives(shape_.calibration, evidence(), currentPose(), limb, count);
    } else {
      inferred = inferredAlternative(limb);
    }
  });
  std::vector<Result> results;
  results.reserve(searched.size() + 1);
  for (const Fit& fit : searched) results.push_back(resultOf(fit, Origin::HandEdit));
  if (inferred) results.push_back(resultOf(*inferred, Origin::Inference));
  return results;
}

}  // namespace repose
