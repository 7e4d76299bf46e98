// What the controller shows: the current sample, its body, previews and comparisons.

#include <QSettings>
#include <algorithm>

#include "widgets/review_controller_parts.h"

namespace repose {
namespace {

constexpr const char* kReviewerSetting = "review/reviewer";

std::shared_ptr<const ShownBody> posedBody(std::shared_ptr<const BodyModel> model, const Betas& betas,
                                           const Pose& pose) {
  if (betas.size() != model->betaCount()) throw Error("This shape is not one of \"{}\".", model->name);
  PosedBody posed = model->posed(betas, pose);
  return std::make_shared<const ShownBody>(std::move(model), betas, pose, std::move(posed));
}

}  // namespace

ReviewController::Parts::Parts(ReviewController& controller, std::shared_ptr<Study> study)
    : owner(controller),
      session(std::make_shared<ReviewSession>(std::move(study))),
      samples(session->dataset()),
      reviewer(QSettings().value(kReviewerSetting, qEnvironmentVariable("USER")).toString()) {
  session->setReviewer(reviewer.toStdString());
  worker.setMaxThreadCount(1);
  // So that the first drag does not wait for its fitter.
  worker.start([first = session] {
    const auto bodies = first->bodies();
    for (const ModelStamp& model : first->study().models()) {
      try {
        std::ignore = bodies->fitter(bodies->model(model));
      } catch (const std::exception&) {
        continue;  // bodyProblem() says so where it matters.
      }
    }
  });
}

ReviewController::ReviewController(std::shared_ptr<Study> study, QObject* parent)
    : QObject(parent), parts_(std::make_unique<Parts>(*this, std::move(study))) {}

ReviewController::~ReviewController() = default;

std::shared_ptr<const ReviewSession> ReviewController::session() const { return parts_->session; }
const Study& ReviewController::study() const { return parts_->session->study(); }
const Dataset& ReviewController::dataset() const { return parts_->session->dataset(); }
bool ReviewController::isReadOnly() const { return study().isReadOnly(); }

QString ReviewController::reviewer() const { return parts_->reviewer; }

void ReviewController::setReviewer(const QString& name) {
  parts_->reviewer = name;
  QSettings().setValue(kReviewerSetting, name);
  parts_->worker.start([session = parts_->session, text = name.toStdString()] { session->setReviewer(text); });
}

std::shared_ptr<const ShownBody> ReviewController::Parts::bodyOf(const Result& result) const {
  return posedBody(session->bodies()->model(result.model), result.betas, result.pose);
}

void ReviewController::Parts::readRecord() {
  const auto before = std::move(record.result);
  record = session->study().record(sample->id.pose);
  subject = session->study().subject(sample->id.pose.subject);
  if (committed && sameBody(before, record.result)) return;
  committed.reset();
  bodyProblem.clear();
  try {
    if (record.result) committed = bodyOf(*record.result);
  } catch (const std::exception& error) {
    bodyProblem = QString::fromUtf8(error.what());
  }
}

void ReviewController::Parts::show(const SampleId& id) {
  sample = samples.get(id);
  preview = comparedFirst = comparedSecond = nullptr;
  drag.reset();
  readRecord();
  Q_EMIT owner.sampleChanged();
  Q_EMIT owner.recordChanged();
  Q_EMIT owner.bodyChanged();
}

Track ReviewController::track() const { return study().track(); }

void ReviewController::setTrack(Track track) {
  if (track == this->track()) return;
  parts_->session = parts_->session->on(track);
  if (const std::optional<SampleId> shown = current()) {
    const SampleId covered{shown->pose, track.inferredUnder.value_or(shown->cover)};
    parts_->show(std::ranges::binary_search(dataset().samples(), covered) ? covered : *shown);
  }
  Q_EMIT trackChanged();
}

void ReviewController::setCurrent(const SampleId& id, const std::vector<SampleId>& upcoming) {
  if (current() != id) parts_->show(id);
  parts_->samples.readAhead(upcoming);
}

void ReviewController::setCover(Cover cover) {
  if (!parts_->sample) return;
  const SampleId id{parts_->sample->id.pose, cover};
  if (std::ranges::binary_search(dataset().samples(), id)) setCurrent(id);
}

std::optional<SampleId> ReviewController::current() const {
  return parts_->sample ? std::optional(parts_->sample->id) : std::nullopt;
}

std::shared_ptr<const Sample> ReviewController::sample() const { return parts_->sample; }
const PoseRecord& ReviewController::record() const { return parts_->record; }

Keypoints ReviewController::keypoints() const {
  const bool marked = parts_->sample && !track().isInference();
  return record().corrections.keypoints.value_or(marked ? parts_->sample->keypoints : Keypoints{});
}

std::shared_ptr<const ShownBody> ReviewController::body() const {
  if (parts_->comparedFirst) return parts_->comparedFirst;
  return parts_->preview ? parts_->preview : parts_->committed;
}

QString ReviewController::bodyProblem() const { return parts_->bodyProblem; }
bool ReviewController::isPreviewing() const { return parts_->preview != nullptr; }

std::optional<BodySize> ReviewController::bodySize() const {
  const auto shown = body();
  return shown ? std::optional(measureBody(*shown->model, shown->betas)) : std::nullopt;
}

void ReviewController::Parts::setPreview(const Betas& betas, const Pose& pose) {
  preview = posedBody(committed->model, betas, pose);
  comparedFirst = comparedSecond = nullptr;
  Q_EMIT owner.bodyChanged();
}

void ReviewController::dragJoint(const Pin& target) {
  if (!parts_->committed || isReadOnly()) return;
  endComparison();
  const auto shown = body();
  // Always from where the drag began, so that moving the pointer back moves the body back.
  parts_->drag = {parts_->drag ? parts_->drag->start : shown->pose, target};
  std::vector<Pin> others = record().corrections.pins;
  std::erase_if(others, [&](const Pin& pin) { return pin.joint == target.joint; });
  const auto bodies = parts_->session->bodies();
  previewPose(bodies->fitter(shown->model).drag(shown->betas, parts_->drag->start, target, others));
}

void ReviewController::finishDrag() {
  if (const auto drag = std::exchange(parts_->drag, std::nullopt); drag && parts_->preview) {
    apply(edit::PinJoint{drag->target, parts_->preview->pose});
  }
}

void ReviewController::previewPose(const Pose& pose) {
  if (!parts_->committed) return;
  parts_->setPreview((parts_->preview ? parts_->preview : parts_->committed)->betas, pose);
}

void ReviewController::previewShape(const Betas& betas) {
  if (!parts_->committed || betas.size() != parts_->committed->betas.size()) return;
  parts_->setPreview(betas, (parts_->preview ? parts_->preview : parts_->committed)->pose);
}

void ReviewController::cancelPreview() {
  parts_->drag.reset();
  if (std::exchange(parts_->preview, nullptr)) Q_EMIT bodyChanged();
}

void ReviewController::compare(const Result& shown, const Result& other) {
  try {
    std::tie(parts_->comparedFirst, parts_->comparedSecond) = std::pair(parts_->bodyOf(shown), parts_->bodyOf(other));
    Q_EMIT bodyChanged();
  } catch (const Error& error) {
    Q_EMIT failed(QString::fromUtf8(error.what()));
  }
}

void ReviewController::endComparison() {
  parts_->comparedSecond = nullptr;
  if (std::exchange(parts_->comparedFirst, nullptr)) Q_EMIT bodyChanged();
}

std::shared_ptr<const ShownBody> ReviewController::comparedBody() const { return parts_->comparedSecond; }

void ReviewController::selectJoint(std::optional<int> joint) {
  if (std::exchange(parts_->selectedJoint, joint) != joint) Q_EMIT selectedJointChanged();
}

std::optional<int> ReviewController::selectedJoint() const { return parts_->selectedJoint; }

}  // namespace repose
