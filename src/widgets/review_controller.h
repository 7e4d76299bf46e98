#pragma once

#include <QObject>
#include <QString>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "jobs/fit_job.h"
#include "jobs/infer_job.h"
#include "jobs/review_session.h"

namespace repose {

/// A result as a mesh. It never changes, so any thread may keep it.
struct ShownBody {
  std::shared_ptr<const BodyModel> model;
  Betas betas;
  Pose pose;
  PosedBody posed;
};

using TrackedPose = std::pair<Track, PoseId>;

/// What the window and all its widgets talk to: the sample on show, and every change to the study.
///
/// Call it from the GUI thread; its signals come there too. Changes return at once and run in order on another thread.
/// Each acts on the pose and track that were current when it was asked for, and ends in recordsChanged() or failed().
class ReviewController : public QObject {
  Q_OBJECT

 public:
  /// Throws DatasetNotFound. No sample is current yet.
  explicit ReviewController(std::shared_ptr<Study> study, QObject* parent = nullptr);
  /// Stops the job, and finishes the changes that were asked for.
  ~ReviewController() override;

  /// For reading from any thread, as thumbnails do; keep the pointer for as long as that lasts.
  [[nodiscard]] std::shared_ptr<const ReviewSession> session() const;
  [[nodiscard]] const Study& study() const;
  [[nodiscard]] const Dataset& dataset() const;
  [[nodiscard]] bool isReadOnly() const;

  // What is on show.

  /// The fits, or the inferences under one cover. session(), study() and record() are this track's.
  [[nodiscard]] Track track() const;
  /// Stays on the current pose, under the track's cover if the dataset has that.
  void setTrack(Track track);
  /// Shows `id` before it returns, and reads the first few of `upcoming` ahead.
  void setCurrent(const SampleId& id, const std::vector<SampleId>& upcoming = {});
  /// The same pose under another cover, if the dataset has it.
  void setCover(Cover cover);
  [[nodiscard]] std::optional<SampleId> current() const;
  /// Null while there is no current sample.
  [[nodiscard]] std::shared_ptr<const Sample> sample() const;
  /// The current pose's, as committed.
  [[nodiscard]] const PoseRecord& record() const;
  /// The reviewer's marks, or else for a fit the dataset's.
  [[nodiscard]] Keypoints keypoints() const;
  /// The preview if there is one, or else the result. Null if there is neither, or if bodyProblem() says why not.
  [[nodiscard]] std::shared_ptr<const ShownBody> body() const;
  /// Why the result cannot be drawn, as when its body model is not at hand. Usually empty.
  [[nodiscard]] QString bodyProblem() const;
  [[nodiscard]] bool isPreviewing() const;
  /// The height and mass of body().
  [[nodiscard]] std::optional<BodySize> bodySize() const;

  // Previews change body() at once and commit nothing. One lasts until the edit that follows it is done, until
  // cancelPreview(), or until another sample is shown.

  /// Moves a joint toward `target`; call it for each move of the pointer.
  void dragJoint(const Pin& target);
  /// Pins the joint at its last target and refits.
  void finishDrag();
  void previewPose(const Pose& pose);
  void previewShape(const Betas& betas);
  void cancelPreview();

  /// Shows `shown` as body() and `other` as comparedBody(), until an edit, endComparison() or another sample.
  void compare(const Result& shown, const Result& other);
  void endComparison();
  /// To be drawn as a ghost beside body(). Usually null.
  [[nodiscard]] std::shared_ptr<const ShownBody> comparedBody() const;

  /// The joint that the views highlight and the inspector's sliders turn.
  void selectJoint(std::optional<int> joint);
  [[nodiscard]] std::optional<int> selectedJoint() const;

  // Changes.

  void apply(const Edit& edit);
  void setVerdict(Verdict verdict);
  /// One undo step.
  void setVerdict(const std::vector<PoseId>& poses, Verdict verdict);
  /// A note that the study refuses, as on a full disk, stays in refusedNotes() until one for its pose is saved. Only a
  /// pose's first refusal ends in failed(), so that typing is not interrupted again and again.
  void setNote(const TrackedPose& pose, const QString& note);
  [[nodiscard]] const std::map<TrackedPose, QString>& refusedNotes() const;
  void undo();
  void redo();
  /// What would be undone, such as "Pin joint"; empty if nothing.
  [[nodiscard]] QString undoLabel() const;
  [[nodiscard]] QString redoLabel() const;
  /// Kept in the user's settings; at first, their login name.
  [[nodiscard]] QString reviewer() const;
  void setReviewer(const QString& name);
  /// Points the study at the folder of its SMPL or SMIL models.
  void setModelsFolder(const std::filesystem::path& folder);
  /// Whether changes or alternatives are still being worked on.
  [[nodiscard]] bool isBusy() const;

  /// Ends in alternativesReady(), unless another pose is current by then.
  void requestAlternatives(std::optional<Limb> limb, int count = 6);
  /// Ends in historyReady(), unless another pose is current by then.
  void requestHistory();

  /// Fits every chosen pose that has no result, in the background. Edits stay possible.
  void fitAll(FitOptions options = {});
  /// Likewise infers every chosen sample, and turns to the inferences at once.
  void inferAll(InferOptions options = {});
  /// Infers the current sample, in turn with the changes, and then shows the result unless the reviewer has moved on.
  void inferCurrent(InferOptions options = {});
  /// Fit all or Infer all, of which one runs at a time.
  void stopJob();
  [[nodiscard]] bool hasJob() const;
  [[nodiscard]] bool isInferringAll() const;

 Q_SIGNALS:
  /// It comes after sampleChanged().
  void trackChanged();
  /// Another sample is current, or the same in another track. recordChanged() and bodyChanged() follow.
  void sampleChanged();
  /// record() or the current person's record changed.
  void recordChanged();
  /// body() or comparedBody() changed; for each step of a preview too.
  void bodyChanged();
  void selectedJointChanged();
  /// These poses changed in the track on show, by an edit, an undo or a job.
  void recordsChanged(const std::vector<repose::PoseId>& poses);
  /// An undo or redo changed this pose and no other, and it is not on show: the window should go to it.
  void revealRequested(const repose::PoseId& pose);
  void undoChanged();
  void busyChanged(bool busy);
  void alternativesReady(const std::vector<repose::Result>& alternatives);
  void historyReady(const std::vector<repose::Version>& history);

  void jobChanged(bool running);
  void jobAdvanced(int done, int total);
  /// These are not sent if the job could not go on: failed() is.
  void fitFinished(const repose::FitSummary& summary);
  void inferenceFinished(const repose::InferSummary& summary);

  /// Plain text for the status bar.
  void notice(const QString& text);
  /// Plain text that must not be missed: something that was asked for was not done.
  void failed(const QString& text);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace repose
