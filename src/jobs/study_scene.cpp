#include "jobs/study_scene.h"

namespace repose {

Scene sceneOf(std::shared_ptr<const Sample> sample, const PoseRecord& record, const StudyBodies& bodies) {
  Scene scene;
  scene.sample = std::move(sample);
  scene.corrections = record.corrections;
  if (const auto& result = record.result) {
    const auto model = bodies.model(result->model);
    scene.figure = std::make_shared<Figure>(model, model->posed(result->betas, result->pose));
    scene.doubtfulLimb = result->assessment.doubtfulLimb;
    scene.inferredMat = inferredMatOf(record);
    // The dataset's marks play no part in an inference.
    if (result->inferred && !scene.corrections.keypoints) scene.corrections.keypoints = Keypoints{};
  }
  return scene;
}

std::shared_ptr<const MatFrame> inferredMatOf(const PoseRecord& record) {
  if (!record.result || !record.result->inferred) return nullptr;
  return std::make_shared<MatFrame>(unpack(record.result->inferred->pressure));
}

double massKgOf(const Physique& known, const Result& result, const BodyModel& model) {
  if (known.massKg) return *known.massKg;
  return (result.inferred ? result.inferred->size : measureBody(model, result.betas)).massKg;
}

}  // namespace repose
