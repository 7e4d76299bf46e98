#include "widgets/views/simulated_pressure.h"

#include "jobs/pressure_of_result.h"
#include "widgets/review_controller.h"

namespace repose {

SimulatedPressure::SimulatedPressure(ReviewController* controller) : controller_(controller) {
  for (const auto signal :
       {&ReviewController::sampleChanged, &ReviewController::recordChanged, &ReviewController::bodyChanged}) {
    connect(controller, signal, this, &SimulatedPressure::follow);
  }
}

void SimulatedPressure::setOn(bool on) {
  on_ = on;
  follow();
  emit changed();
}

bool SimulatedPressure::isFollowing(const Sample& sample) const {
  return inputs_.body && inputs_.sample->id.pose == sample.id.pose;
}

void SimulatedPressure::follow() {
  const auto session = controller_->session();
  Inputs inputs;
  if (on_ && controller_->body()) {
    inputs = {controller_->sample(), controller_->body(),
              session->physique(controller_->current()->pose.subject).massKg};
  }
  if (inputs == inputs_) return;
  const bool samePose = inputs.body && isFollowing(*inputs.sample);
  inputs_ = inputs;
  if (!samePose) show(nullptr, {});
  if (!inputs.body) return;
  task_.request([this, session, sample = inputs.sample, body = inputs.body]() -> LatestTask::Sequel {
    std::shared_ptr<const MatFrame> mat;
    QString problem;
    try {
      mat = std::make_shared<MatFrame>(
          pressureOfResult(session->study(), session->dataset(), *sample, *body->model, body->betas, body->pose));
    } catch (const std::exception& error) {
      problem = tr("The pressure cannot be simulated: %1").arg(QString::fromUtf8(error.what()));
    }
    return [=, this] {
      if (isFollowing(*sample)) show(mat, problem);
    };
  });
}

void SimulatedPressure::show(std::shared_ptr<const MatFrame> mat, const QString& problem) {
  mat_ = std::move(mat);
  problem_ = problem;
  emit changed();
}

}  // namespace repose
