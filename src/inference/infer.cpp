#include "inference/infer.h"

#include <utility>

#include "inference/refined_pressure.h"

namespace repose {
namespace {

/// Another network's joints, with what the shipped one sees of the cover.
Guide withCoverOf(const Guide& shipped, const Prediction& prediction, const BodyModel& model) {
  constexpr float kPublishedSpreadM = 0.04F;
  Guide guide = shipped;
  guide.size = prediction.guide.size;
  guide.joints = prediction.guide.joints;
  guide.hasBuiltInJoints = prediction.guide.hasBuiltInJoints && !prediction.body;
  if (const auto& body = prediction.body) {
    const JointVectors joints = poseSkeleton(model.restJoints(body->betas), body->pose).positions;
    for (int j = 0; j < kJointCount; ++j) {
      guide.joints[j] = {{joints.col(j).cast<float>(), Eigen::Vector3f::Constant(kPublishedSpreadM)}};
    }
  }
  return guide;
}

}  // namespace

std::expected<Sample, InferenceFailure> withOnly(Inputs inputs, Sample sample) {
  if (inputs != Inputs::Mat && !sample.depth) return std::unexpected(InferenceFailure::NoDepth);
  if (inputs != Inputs::Depth && !sample.mat) return std::unexpected(InferenceFailure::NoMat);
  if (inputs == Inputs::Mat) sample.depth.reset();
  if (inputs == Inputs::Depth) sample.mat.reset();
  sample.keypoints = {};
  return sample;
}

std::expected<std::shared_ptr<const Guide>, InferenceFailure> guideFor(const Sample& sample) {
  return shippedPredictor()->predict(sample, BodyModel{}).transform([](Prediction&& prediction) {
    return std::make_shared<const Guide>(std::move(prediction.guide));
  });
}

std::expected<Inference, InferenceFailure> infer(const Predictor& predictor, const Fitter& fitter,
                                                 const Physique& physique, const Sample& sample,
                                                 const Corrections& corrections, Refinement refinement) {
  const BodyModel& model = fitter.model();
  auto prediction = predictor.predict(sample, model);
  if (!prediction) return std::unexpected(prediction.error());
  // The published networks know nothing of covers, and find a body in any bed.
  if (sample.depth && prediction->guide.bodyChance.size() == 0) {
    const auto shipped = guideFor(sample);
    if (!shipped) return std::unexpected(shipped.error());
    prediction->guide = withCoverOf(**shipped, *prediction, model);
  }
  const Evidence evidence{&sample, corrections, std::make_shared<const Guide>(prediction->guide)};

  Inference result{.body = {}, .size = prediction->guide.size, .pressure = std::move(prediction->pressure)};
  if (const auto& body = prediction->body; body && refinement == Refinement::No) {
    const Calibration person{body->betas, {}};
    result.body = {person, {body->pose, fitter.assess(person, evidence, body->pose)}};
  } else {
    result.body = fitter.estimate(physique, evidence, refinement);
  }
  if (refinement == Refinement::Yes) result.size = fitter.betaNet()(result.body.person.betas);
  result.size = {physique.heightM.value_or(result.size.heightM), physique.massKg.value_or(result.size.massKg)};
  if (refinement == Refinement::Yes) {
    result.pressure = refinedPressure(result.pressure, sample, model, result.body, result.size);
  }
  return result;
}

}  // namespace repose
