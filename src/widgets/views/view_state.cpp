#include "widgets/views/view_state.h"

#include "jobs/study_scene.h"
#include "widgets/review_controller.h"

namespace repose {
namespace {

/// Making a figure takes a while, so it is kept until the controller has another body.
void follow(std::shared_ptr<const ShownBody> body, std::shared_ptr<const ShownBody>& followed,
            std::shared_ptr<const Figure>& figure) {
  if (body == followed) return;
  figure = body ? std::make_shared<Figure>(body->model, body->posed) : nullptr;
  followed = std::move(body);
}

}  // namespace

ViewState::ViewState(ReviewController* controller, QObject* parent)
    : QObject(parent), controller_(controller), pressure_(controller) {
  connect(&pressure_, &SimulatedPressure::changed, this, [this] {
    scene_.simulatedMat = pressure_.mat();
    emit sceneChanged();
  });
  connect(controller, &ReviewController::sampleChanged, this, &ViewState::showSample);
  connect(controller, &ReviewController::recordChanged, this, [this] {
    readRecord();
    refresh();
  });
  connect(controller, &ReviewController::bodyChanged, this, &ViewState::refresh);
  connect(controller, &ReviewController::selectedJointChanged, this, &ViewState::pointerChanged);
  connect(controller, &ReviewController::busyChanged, this, &ViewState::dropUncommitted);
  connect(controller, &ReviewController::failed, this, &ViewState::dropUncommitted);
  showSample();
}

void ViewState::showSample() {
  // Under another cover it is the same pose, which the reviewer wants to compare in the same place.
  const bool samePose =
      scene_.sample && controller_->sample() && scene_.sample->id.pose == controller_->current()->pose;
  movedMark_.reset();
  stroke_.clear();
  uncommittedMarks_.clear();
  uncommittedDabs_.clear();
  hovered_.reset();
  readRecord();
  refresh();
  if (!samePose) {
    skipped_.reset();
    if (scene_.sample) viewport_ = wholeBed(scene_);
  }
  emit sampleChanged();
}

void ViewState::readRecord() {
  const PoseRecord& record = controller_->record();
  scene_.inferredMat = nullptr;
  scene_.massKg.reset();
  if (!controller_->current()) return;
  const Physique known = controller_->session()->physique(controller_->current()->pose.subject);
  scene_.massKg = known.massKg;
  if (!record.result || !controller_->body()) return;
  try {
    scene_.massKg = massKgOf(known, *record.result, *controller_->session()->bodies()->model(record.result->model));
    scene_.inferredMat = inferredMatOf(record);
  } catch (const Error& error) {
    emit controller_->notice(QString::fromUtf8(error.what()));
  }
}

void ViewState::refresh() {
  scene_.sample = controller_->sample();
  if (scene_.sample) {
    follow(controller_->body(), body_, scene_.figure);
    follow(controller_->comparedBody(), comparedBody_, scene_.ghost);
    const PoseRecord& record = controller_->record();
    const bool showsResult = record.result && !controller_->isPreviewing() && !scene_.ghost;
    scene_.doubtfulLimb = showsResult ? record.result->assessment.doubtfulLimb : std::nullopt;
    scene_.corrections = record.corrections;
    Keypoints& marks = scene_.corrections.keypoints.emplace(controller_->keypoints());
    for (const auto& [index, keypoint] : uncommittedMarks_) marks[index] = keypoint;
    if (movedMark_) marks[movedMark_->first] = movedMark_->second;
    scene_.corrections.erased.append_range(uncommittedDabs_);
    scene_.corrections.erased.append_range(stroke_);
  }
  emit sceneChanged();
}

void ViewState::dropUncommitted() {
  if (controller_->isBusy() || (uncommittedMarks_.empty() && uncommittedDabs_.empty())) return;
  uncommittedMarks_.clear();
  uncommittedDabs_.clear();
  refresh();
}

void ViewState::setLayer(bool Layers::* layer, bool shown) {
  layers_.*layer = shown;
  emit sceneChanged();
}

void ViewState::setSkin(std::optional<ImageKind> pressure) {
  if (std::exchange(layers_.skin, pressure) != pressure) emit sceneChanged();
}

void ViewState::setTool(Tool tool) {
  tool_ = tool;
  skipped_.reset();
  setLayer(&Layers::largeMarks, tool == Tool::Marks);
}

void ViewState::setViewport(const Viewport& viewport) {
  viewport_ = viewport;
  emit viewportChanged();
}

void ViewState::setHovered(const std::optional<Eigen::Vector3d>& point) {
  hovered_ = point;
  emit pointerChanged();
}

std::optional<int> ViewState::nextMark() const {
  // From the head down, one limb at a time, so that the pointer travels little.
  using namespace mark;
  static constexpr std::array kOrder = {HeadTop,      Neck,      RightShoulder, RightElbow, RightWrist,
                                        LeftShoulder, LeftElbow, LeftWrist,     RightHip,   RightKnee,
                                        RightAnkle,   LeftHip,   LeftKnee,      LeftAnkle};
  if (!scene_.sample) return std::nullopt;
  for (const int index : kOrder) {
    if (!scene_.marks()[index] && !skipped_[index]) return index;
  }
  return std::nullopt;
}

void ViewState::skipMark() {
  if (const std::optional<int> next = nextMark()) skipped_.set(*next);
  if (!nextMark()) skipped_.reset();
  emit sceneChanged();
}

void ViewState::moveMark(int mark, const Eigen::Vector2d& ray) {
  movedMark_.emplace(mark, Keypoint{ray, scene_.marks()[mark].value_or(Keypoint{}).occluded});
  refresh();
}

void ViewState::removeMark(int mark) {
  uncommittedMarks_[mark].reset();
  skipped_.reset(mark);
  controller_->apply(edit::SetKeypoint{mark, std::nullopt});
  refresh();
}

void ViewState::scaleBrush(double factor) {
  brushRadius_ = std::clamp(brushRadius_ * factor, 2.0, 60.0);
  emit pointerChanged();
}

void ViewState::eraseTo(const Eigen::Vector2d& pixel) {
  // Close enough together for the stroke's edge to be smooth, however fast the pointer moves.
  const double spacing = brushRadius_ / 2;
  if (stroke_.empty()) stroke_.push_back({pixel, brushRadius_});
  while ((pixel - stroke_.back().centre).norm() >= spacing) {
    const Eigen::Vector2d last = stroke_.back().centre;
    stroke_.push_back({last + spacing * (pixel - last).normalized(), brushRadius_});
  }
  refresh();
}

void ViewState::finishGesture() {
  if (const auto moved = std::exchange(movedMark_, std::nullopt)) {
    uncommittedMarks_[moved->first] = moved->second;
    controller_->apply(edit::SetKeypoint{moved->first, moved->second});
  }
  if (!stroke_.empty()) {
    uncommittedDabs_.append_range(stroke_);
    controller_->apply(edit::EraseDepth{std::exchange(stroke_, {})});
  }
}

void ViewState::cancelGesture() {
  movedMark_.reset();
  stroke_.clear();
  refresh();
}

}  // namespace repose
