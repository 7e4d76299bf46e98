#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "jobs/edits.h"
#include "jobs/study_bodies.h"
#include "study/study.h"

namespace repose {

/// What an edit did, with what the reviewer should be told.
struct EditOutcome {
  Changed changed;
  bool verdictWithdrawn = false;    ///< The pose was accepted, and is unreviewed again since its body changed.
  std::vector<PoseId> keptShape;    ///< Accepted or hand-edited poses that a new shape left as they were.
  std::vector<PoseId> notAccepted;  ///< Poses with no result, which cannot be accepted.
};

/// A reviewer's work on a study. Each change is committed when its method returns; one that throws Error has changed
/// nothing. Make changes from one thread at a time; the const methods and a fit job may run beside them.
class ReviewSession {
 public:
  /// Throws DatasetNotFound.
  explicit ReviewSession(std::shared_ptr<Study> study);

  [[nodiscard]] Study& study() const { return *study_; }
  [[nodiscard]] const Dataset& dataset() const { return *dataset_; }
  [[nodiscard]] std::shared_ptr<const StudyBodies> bodies() const;
  /// The dataset's, with the study's overrides.
  [[nodiscard]] Physique physique(const SubjectId& subject) const;

  /// Whose name goes with the changes from now on.
  void setReviewer(std::string name) { reviewer_ = std::move(name); }
  /// Looks for the body models in `folder` from now on. Throws Error unless it has those of the study's results.
  void setModelsFolder(const std::filesystem::path& folder);

  EditOutcome apply(const PoseId& pose, const Edit& edit);
  /// One undo step for all of them. Notes stay.
  EditOutcome setVerdict(std::span<const PoseId> poses, Verdict verdict);
  EditOutcome setNote(std::span<const PoseId> poses, const std::string& note);
  EditOutcome undo();
  EditOutcome redo();

  /// Up to `count` clearly different fits of the whole body or of one limb, best first. Changes nothing.
  [[nodiscard]] std::vector<Result> alternatives(const PoseId& pose, std::optional<Limb> limb, int count) const;

 private:
  /// The shape of the pose's result, which may be older than its person's; else the person's.
  [[nodiscard]] std::optional<SubjectShape> shapeOf(const PoseId& pose) const;
  /// Solves it first if the person has none.
  [[nodiscard]] SubjectShape personsShape(const PoseId& pose);
  [[nodiscard]] SubjectShape solvedShape(const PoseId& pose, const Physique& overrides) const;

  template <typename PoseEdit>
  EditOutcome perform(const PoseId& pose, const PoseEdit& edit);
  EditOutcome perform(const PoseId& pose, const edit::SetShape& edit);
  EditOutcome perform(const PoseId& pose, const edit::SetPhysique& edit);
  EditOutcome perform(const PoseId& pose, const edit::Restore& edit);
  EditOutcome reshape(Action action, const PoseId& pose, const SubjectRecord& person);
  EditOutcome commitBodies(Action action, Changes changes);
  EditOutcome changeReviews(Action action, std::span<const PoseId> poses, const std::function<void(Review&)>& change);

  std::shared_ptr<Study> study_;
  std::shared_ptr<const Dataset> dataset_;
  std::atomic<std::shared_ptr<const StudyBodies>> bodies_;
  std::string reviewer_;
};

}  // namespace repose
