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
  }
  return scene;
}

}  // namespace repose
