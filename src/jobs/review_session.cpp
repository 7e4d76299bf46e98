#include "jobs/review_session.h"

#include <algorithm>
#include <set>

#include "core/parallel.h"
#include "jobs/pose_editor.h"
#include "jobs/subject_samples.h"

namespace repose {
namespace {

bool isPersonsWork(const PoseSummary& summary) {
  return summary.verdict == Verdict::Accepted || summary.origin == Origin::HandEdit;
}

EditOutcome outcomeOf(Changed changed) {
  EditOutcome outcome;
  outcome.changed = std::move(changed);
  return outcome;
}

}  // namespace

ReviewSession::ReviewSession(std::shared_ptr<Study> study)
    : study_(std::move(study)),
      dataset_(study_->dataset()),
      shared_(std::make_shared<Shared>(std::make_shared<const StudyBodies>(study_->modelsFolder()))) {}

std::shared_ptr<ReviewSession> ReviewSession::on(Track track) const {
  auto other = std::make_shared<ReviewSession>(*this);
  other->study_ = study_->on(track);
  return other;
}

std::shared_ptr<const StudyBodies> ReviewSession::bodies() const { return shared_->bodies; }

Physique ReviewSession::physique(const SubjectId& subject) const { return physiqueOf(*study_, *dataset_, subject); }

void ReviewSession::setModelsFolder(const std::filesystem::path& folder) {
  auto bodies = std::make_shared<const StudyBodies>(folder);
  bodies->requireFolder();
  for (const ModelStamp& stamp : study_->models()) {
    if (stamp.family == ModelFamily::BuiltIn) {
      throw FileError(study_->file(), "this study uses the built-in bodies. Start another study for other models");
    }
    std::ignore = bodies->model(stamp);
  }
  study_->setModelsFolder(folder);
  shared_->bodies = std::move(bodies);
}

std::optional<SubjectShape> ReviewSession::shapeOf(const PoseId& pose) const {
  if (study_->track().isInference()) {
    return study_->record(pose).result.transform(
        [](const Result& own) { return SubjectShape{own.model, {own.betas, own.inferred.value().setup}}; });
  }
  auto shape = study_->subject(pose.subject).shape;
  if (const auto result = study_->record(pose).result) {
    if (!shape || shape->model.fingerprint != result->model.fingerprint) shape = {result->model, {}};
    shape->calibration.betas = result->betas;
  }
  return shape;
}

SubjectShape ReviewSession::solvedShape(const PoseId& pose, const Physique& overrides) const {
  const auto bodies = this->bodies();
  const Physique physique = overridden(dataset_->physique(pose.subject), overrides);
  const PoseRecord record = study_->record(pose);
  const bool isInference = study_->track().isInference();
  // The sex that a job was told is kept only in its inferences.
  const auto model =
      bodies->modelFor(!physique.sex && isInference && record.result ? record.result->model.sex : physique.sex);
  requireSameModels(*study_, stampOf(*model));
  const Fitter& fitter = bodies->fitter(model);
  if (!isInference) {
    const Cover cover = fittedSample(*dataset_, pose, record).cover;
    return solveShape(*study_, fitter, physique,
                      loadForFitting(*dataset_, shapeSamplesOf(*dataset_, pose.subject, cover)));
  }
  const GuidedSample guided = loadForRecord(*study_, *dataset_, pose);
  if (!guided.guide) return solveShape(*study_, fitter, physique, {&guided, 1});
  return {stampOf(*model), fitter.estimate(physique, guided.evidence(record.corrections), Refinement::Yes).person};
}

SubjectShape ReviewSession::personsShape(const PoseId& pose) {
  SubjectRecord person = study_->subject(pose.subject);
  if (study_->track().isInference()) {
    const auto own = shapeOf(pose);
    return own ? *own : solvedShape(pose, person.overrides);
  }
  if (person.shape) return *person.shape;
  person.shape = solvedShape(pose, person.overrides);
  // As Fit all would store it, and so no part of the edit's undo step.
  study_->commit(Action::Fit, {}, [&] { return Changes{.poses = {}, .subjects = {{pose.subject, person}}}; });
  return *person.shape;
}

EditOutcome ReviewSession::commitBodies(Action action, Changes changes) {
  EditOutcome outcome;
  outcome.changed = study_->commit(action, shared_->reviewer, [&] {
    for (auto& [pose, record] : changes.poses) {
      const PoseRecord current = study_->record(pose);
      record.review = current.review;
      if (current.review.verdict == Verdict::Accepted && !sameBody(current.result, record.result)) {
        record.review = {Verdict::Unreviewed, current.review.note, shared_->reviewer, timeNow()};
        outcome.verdictWithdrawn = true;
      }
    }
    return std::move(changes);
  });
  return outcome;
}

template <typename PoseEdit>
EditOutcome ReviewSession::perform(const PoseId& pose, const PoseEdit& edit) {
  const auto bodies = this->bodies();
  const auto own = std::same_as<PoseEdit, edit::Refit> ? std::nullopt : shapeOf(pose);
  PoseEditor editor(*study_, *dataset_, *bodies, pose, own ? *own : personsShape(pose));
  const Action action = editor.apply(edit);
  return commitBodies(action, {.poses = {{pose, editor.finished()}}, .subjects = {}});
}

EditOutcome ReviewSession::perform(const PoseId& pose, const edit::Restore& edit) {
  const auto history = study_->history(pose);
  const auto version = std::ranges::find(history, edit.version, &Version::id);
  if (version == history.end()) throw Error("That version is not in the history of {}.", describe(pose));
  return commitBodies(Action::Restore, {.poses = {{pose, version->record}}, .subjects = {}});
}

EditOutcome ReviewSession::perform(const PoseId& pose, const edit::SetShape& edit) {
  if (!edit.betas.allFinite()) throw Error("This shape has values that are not numbers.");
  SubjectShape shape = personsShape(pose);
  if (shapeOf(pose)->model.fingerprint != shape.model.fingerprint) {
    throw Error("This pose is on another body model than its person's. Refit it before changing the shape.");
  }
  shape.calibration.betas = edit.betas;
  if (study_->track().isInference()) {
    return commitBodies(Action::Shape, {.poses = {{pose, withShape(pose, shape)}}, .subjects = {}});
  }
  return reshape(Action::Shape, pose, {study_->subject(pose.subject).overrides, shape, true});
}

EditOutcome ReviewSession::perform(const PoseId& pose, const edit::SetPhysique& edit) {
  requirePlausible(edit.overrides);
  const SubjectShape shape = solvedShape(pose, edit.overrides);
  if (!study_->track().isInference()) return reshape(Action::Physique, pose, {edit.overrides, shape, true});
  const auto bodies = this->bodies();
  PoseEditor editor(*study_, *dataset_, *bodies, pose, shape);
  editor.apply(edit::Refit{});
  const PoseRecord record = editor.finished(overridden(dataset_->physique(pose.subject), edit.overrides));
  const SubjectRecord person{edit.overrides, study_->subject(pose.subject).shape, true};
  return commitBodies(Action::Physique, {.poses = {{pose, record}}, .subjects = {{pose.subject, person}}});
}

PoseRecord ReviewSession::withShape(const PoseId& pose, const SubjectShape& shape) const {
  const auto bodies = this->bodies();
  PoseEditor editor(*study_, *dataset_, *bodies, pose, shape);
  if (!editor.hasItsShape()) editor.apply(edit::Refit{});
  return editor.finished();
}

EditOutcome ReviewSession::reshape(Action action, const PoseId& pose, const SubjectRecord& person) {
  Changes changes{.poses = {{pose, withShape(pose, *person.shape)}}, .subjects = {{pose.subject, person}}};
  std::set<PoseId> kept;
  // Fit all may add results with the old shape meanwhile, so this goes on until it finds no more.
  for (bool more = true; more;) {
    std::vector<PoseId> others;
    for (const PoseSummary& other : study_->summaries()) {
      if (other.pose.subject != pose.subject || !other.origin) continue;
      if (changes.poses.contains(other.pose) || kept.contains(other.pose)) continue;
      if (!isPersonsWork(other)) {
        others.push_back(other.pose);
      } else if (!hasShape(*study_->record(other.pose).result, *person.shape)) {
        kept.insert(other.pose);
      }
    }
    std::vector<std::optional<PoseRecord>> records(others.size());
    parallelFor(others.size(), [&](std::size_t index) {
      try {
        records[index] = withShape(others[index], *person.shape);
      } catch (const Error&) {
        records[index].reset();  // Its files cannot be read: it keeps its shape, and the reviewer is told.
      }
    });
    for (std::size_t index = 0; index < others.size(); ++index) {
      if (records[index]) {
        changes.poses[others[index]] = std::move(*records[index]);
      } else {
        kept.insert(others[index]);
      }
    }
    more = !others.empty();
  }
  EditOutcome outcome = commitBodies(action, std::move(changes));
  outcome.keptShape.assign_range(kept);
  return outcome;
}

EditOutcome ReviewSession::apply(const PoseId& pose, const Edit& edit) {
  study_->requireWritable();
  return std::visit([&](const auto& which) { return perform(pose, which); }, edit);
}

EditOutcome ReviewSession::changeReviews(Action action, std::span<const PoseId> poses,
                                         const std::function<void(Review&)>& change) {
  EditOutcome outcome;
  outcome.changed = study_->commit(action, shared_->reviewer, [&] {
    Changes changes;
    for (const PoseId& pose : poses) {
      PoseRecord record = study_->record(pose);
      change(record.review);
      if (record.review.verdict == Verdict::Accepted && !record.result) {
        outcome.notAccepted.push_back(pose);
      } else {
        changes.poses[pose] = std::move(record);
      }
    }
    return changes;
  });
  return outcome;
}

EditOutcome ReviewSession::setVerdict(std::span<const PoseId> poses, Verdict verdict) {
  const Time time = timeNow();
  return changeReviews(Action::Verdict, poses, [&](Review& review) {
    if (review.verdict != verdict) review = {verdict, review.note, shared_->reviewer, time};
  });
}

EditOutcome ReviewSession::setNote(std::span<const PoseId> poses, const std::string& note) {
  // The name and time stay the verdict's; the history says who wrote the note.
  return changeReviews(Action::Note, poses, [&](Review& review) { review.note = note; });
}

EditOutcome ReviewSession::undo() { return outcomeOf(study_->undo(shared_->reviewer)); }
EditOutcome ReviewSession::redo() { return outcomeOf(study_->redo(shared_->reviewer)); }

std::vector<Result> ReviewSession::alternatives(const PoseId& pose, std::optional<Limb> limb, int count) const {
  const auto shape = shapeOf(pose);
  if (!shape) throw Error("There are no alternatives until {} has a body.", describe(pose));
  const auto bodies = this->bodies();
  return PoseEditor(*study_, *dataset_, *bodies, pose, *shape).alternatives(limb, count);
}

}  // namespace repose
