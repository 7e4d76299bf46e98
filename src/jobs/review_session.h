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
/// nothing. Make changes from one thread at a time; the const methods and a job may run beside them.
///
/// It works on the track that its study shows. Among inferences the dataset's marks play no part, so only
/// Corrections::keypoints should be drawn; and an edit that changes a body also simulates the pressure under it.
class ReviewSession {
 public:
  /// Throws DatasetNotFound.
  explicit ReviewSession(std::shared_ptr<Study> study);

  /// A session on another track. It is cheap, and shares this one's body models and reviewer from now on.
  [[nodiscard]] std::shared_ptr<ReviewSession> on(Track track) const;

  [[nodiscard]] Study& study() const { return *study_; }
  [[nodiscard]] const Dataset& dataset() const { return *dataset_; }
  [[nodiscard]] std::shared_ptr<const StudyBodies> bodies() const;
  /// The dataset's, with the study's overrides.
  [[nodiscard]] Physique physique(const SubjectId& subject) const;

  /// Whose name goes with the changes from now on.
  void setReviewer(std::string name) { shared_->reviewer = std::move(name); }
  /// Looks for the body models in `folder` from now on. Throws Error unless it has those of the study's results.
  void setModelsFolder(const std::filesystem::path& folder);

  EditOutcome apply(const PoseId& pose, const Edit& edit);
  /// One undo step for all of them. Notes stay.
  EditOutcome setVerdict(std::span<const PoseId> poses, Verdict verdict);
  EditOutcome setNote(std::span<const PoseId> poses, const std::string& note);
  /// These act on the last step in any track: see Changed::track.
  EditOutcome undo();
  EditOutcome redo();

  /// Up to `count` clearly different fits of the whole body or of one limb, best first, and after them one more
  /// that starts from the shipped network's answer, if that differs from the pose on show. Its origin is
  /// Origin::Inference. Changes nothing.
  [[nodiscard]] std::vector<Result> alternatives(const PoseId& pose, std::optional<Limb> limb, int count) const;

 private:
  /// The shape of the pose's result, which may be older than its person's; else the person's.
  [[nodiscard]] std::optional<SubjectShape> shapeOf(const PoseId& pose) const;
  /// Solves it first if the person has none. Among inferences, this pose's own.
  [[nodiscard]] SubjectShape personsShape(const PoseId& pose);
  [[nodiscard]] SubjectShape solvedShape(const PoseId& pose, const Physique& overrides) const;

  template <typename PoseEdit>
  EditOutcome perform(const PoseId& pose, const PoseEdit& edit);
  EditOutcome perform(const PoseId& pose, const edit::SetShape& edit);
  EditOutcome perform(const PoseId& pose, const edit::SetPhysique& edit);
  EditOutcome perform(const PoseId& pose, const edit::Restore& edit);
  [[nodiscard]] PoseRecord withShape(const PoseId& pose, const SubjectShape& shape) const;
  EditOutcome reshape(Action action, const PoseId& pose, const SubjectRecord& person);
  EditOutcome commitBodies(Action action, Changes changes);
  EditOutcome changeReviews(Action action, std::span<const PoseId> poses, const std::function<void(Review&)>& change);

  std::shared_ptr<Study> study_;
  std::shared_ptr<const Dataset> dataset_;
  /// Between the sessions of all tracks.
  struct Shared {
    std::atomic<std::shared_ptr<const StudyBodies>> bodies;
    std::string reviewer;
  };
  std::shared_ptr<Shared> shared_;
};

}  // namespace repose
