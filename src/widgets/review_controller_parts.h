#pragma once

#include <QThreadPool>
#include <functional>
#include <set>
#include <thread>

#include "widgets/review_controller.h"
#include "widgets/sample_cache.h"

namespace repose {

/// The inside of a ReviewController, shared by its source files. Only the GUI thread changes it.
struct ReviewController::Parts {
  struct Drag {
    Pose start;
    Pin target;
  };
  /// What to do on the GUI thread once some work is done.
  using Sequel = std::function<void()>;

  Parts(ReviewController& controller, std::shared_ptr<Study> study);

  /// Throws Error if the result's model is not at hand.
  [[nodiscard]] std::shared_ptr<const ShownBody> bodyOf(const Result& result) const;
  /// Reads the current pose from the study again.
  void readRecord();
  void setPreview(const Betas& betas, const Pose& pose);
  /// Tells everyone of poses that have changed in the study.
  void announce(Track track, const std::vector<PoseId>& poses);
  void show(const SampleId& id);
  void report(const EditOutcome& outcome);

  /// Runs `work` after all that was queued before it. `always` follows it even if it throws. `about` heads the
  /// message if it does, since another pose may be on show by then.
  void enqueue(std::function<Sequel()> work, Sequel always = {}, const QString& about = {});
  void enqueueChange(const QString& about, std::function<EditOutcome()> change, Sequel always = {});
  void enqueueReplay(EditOutcome (ReviewSession::*replay)());
  /// Runs `job` on a thread of its own, and ends with its sequel or with failed().
  void startJob(std::function<Sequel(const Progress&)> job);
  /// From any thread.
  void post(Sequel sequel) const;

  ReviewController& owner;
  std::shared_ptr<ReviewSession> session;  ///< Of the track on show. Work on another thread takes a copy.
  SampleCache samples;
  QString reviewer;

  std::shared_ptr<const Sample> sample;
  PoseRecord record;
  SubjectRecord subject;
  std::shared_ptr<const ShownBody> committed;
  QString bodyProblem;
  std::optional<int> selectedJoint;

  std::shared_ptr<const ShownBody> preview;
  std::optional<Drag> drag;
  std::shared_ptr<const ShownBody> comparedFirst;
  std::shared_ptr<const ShownBody> comparedSecond;

  int queued = 0;
  std::multiset<TrackedPose> beingEdited;
  std::map<TrackedPose, QString> refusedNotes;
  bool jobRunning = false;
  bool jobInfers = false;

  // Last, so that they end before what they use.
  QThreadPool worker;
  std::jthread jobThread;
};

}  // namespace repose
