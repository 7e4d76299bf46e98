// The controller's work on other threads: changes to the study, and the jobs.

#include <QThread>
#include <algorithm>

#include "widgets/display_names.h"
#include "widgets/review_controller_parts.h"

namespace repose {
namespace {

QString namesOf(const std::vector<PoseId>& poses, const Dataset& dataset) {
  return poses.size() == 1 ? displayName(poses.front(), dataset) : ReviewController::tr("%L1 poses").arg(poses.size());
}

/// One core is left for drawing and for edits.
int jobThreads() { return std::max(1, QThread::idealThreadCount() - 1); }

/// Why Infer left a sample as it was, if it did.
QString whyUnchanged(const InferSummary& summary) {
  if (summary.upToDate > 0) return ReviewController::tr("This sample has been inferred in this way already.");
  if (summary.kept.empty()) return {};
  return ReviewController::tr(
      "This inference stays, since it has been reviewed or corrected. Undo that to infer it anew.");
}

}  // namespace

void ReviewController::Parts::post(Sequel sequel) const {
  QMetaObject::invokeMethod(&owner, std::move(sequel), Qt::QueuedConnection);
}

void ReviewController::Parts::enqueue(std::function<Sequel()> work, Sequel always, const QString& about) {
  worker.start([this, about, work = std::move(work), always = std::move(always)] {
    Sequel sequel;
    try {
      sequel = work();
    } catch (const std::exception& error) {
      sequel = [this, text = (about + '\n' + QString::fromUtf8(error.what())).trimmed()] { Q_EMIT owner.failed(text); };
    }
    post([this, sequel, always] {
      sequel();
      if (always) always();
      if (--queued == 0) Q_EMIT owner.busyChanged(false);
    });
  });
  if (++queued == 1) Q_EMIT owner.busyChanged(true);
}

void ReviewController::Parts::enqueueChange(const QString& about, std::function<EditOutcome()> change, Sequel always) {
  enqueue([this, change = std::move(change)]() -> Sequel { return [this, outcome = change()] { report(outcome); }; },
          std::move(always), about);
  owner.endComparison();
}

void ReviewController::Parts::announce(Track track, const std::vector<PoseId>& poses) {
  const bool onShow = track == owner.track();
  if (sample && ((onShow && std::ranges::contains(poses, sample->id.pose)) ||
                 session->study().subject(sample->id.pose.subject) != subject)) {
    const auto before = committed;
    readRecord();
    Q_EMIT owner.recordChanged();
    if (committed != before) Q_EMIT owner.bodyChanged();
  }
  if (onShow && !poses.empty()) Q_EMIT owner.recordsChanged(poses);
}

void ReviewController::Parts::report(const EditOutcome& outcome) {
  announce(outcome.changed.track, outcome.changed.poses);
  Q_EMIT owner.undoChanged();

  QStringList lines;
  if (outcome.verdictWithdrawn) lines << tr("The body has changed, so it is no longer accepted.");
  if (!outcome.keptShape.empty()) {
    QStringList numbers;
    for (const PoseId& pose : outcome.keptShape) numbers << QString::number(pose.number);
    lines << tr("These poses keep their own shape, being accepted, edited by hand or unreadable: %1.")
                 .arg(numbers.join(", "));
  }
  if (!outcome.notAccepted.empty()) {
    lines << tr("Not accepted, for want of a body: %1.").arg(namesOf(outcome.notAccepted, owner.dataset()));
  }
  if (!lines.empty()) Q_EMIT owner.notice(lines.join(' '));
}

void ReviewController::apply(const Edit& edit) {
  if (!parts_->sample) return;
  const PoseId pose = parts_->sample->id.pose;
  const auto entry = parts_->beingEdited.emplace(track(), pose);
  parts_->enqueueChange(
      tr("%1 was not changed.").arg(displayName(pose, dataset())),
      [session = parts_->session, pose, edit] { return session->apply(pose, edit); },
      [this, entry, preview = parts_->preview] {
        parts_->beingEdited.erase(entry);
        // A newer preview belongs to the next edit.
        if (preview && parts_->preview == preview) cancelPreview();
      });
}

void ReviewController::setVerdict(Verdict verdict) {
  if (parts_->sample) setVerdict({parts_->sample->id.pose}, verdict);
}

void ReviewController::setVerdict(const std::vector<PoseId>& poses, Verdict verdict) {
  // A change that is still queued, such as a new shape, may replace a body before this verdict's turn comes. Only the
  // reviewer's own edit of that very pose is accepted unseen.
  std::map<PoseId, std::optional<Result>> seen;
  if (verdict == Verdict::Accepted && isBusy()) {
    for (const PoseId& pose : poses) {
      if (parts_->beingEdited.contains({track(), pose})) continue;
      seen[pose] = parts_->sample && parts_->sample->id.pose == pose ? record().result : study().record(pose).result;
    }
  }
  const QString about = tr("No verdict was saved for %1.").arg(namesOf(poses, dataset()));
  parts_->enqueueChange(about, [this, parts = parts_.get(), session = parts_->session, chosen = poses, verdict,
                                seen = std::move(seen)]() mutable {
    const auto changedSince = [&](const PoseId& pose) {
      return seen.contains(pose) && !sameBody(seen[pose], session->study().record(pose).result);
    };
    if (std::erase_if(chosen, changedSince) > 0) {
      parts->post([this] { Q_EMIT failed(tr("A body changed just before it was to be accepted. Look at it again.")); });
    }
    return session->setVerdict(chosen, verdict);
  });
}

void ReviewController::setNote(const TrackedPose& pose, const QString& note) {
  parts_->enqueue(
      [this, parts = parts_.get(), session = parts_->session->on(pose.first), pose, note]() -> Parts::Sequel {
        try {
          return [parts, pose, outcome = session->setNote(std::array{pose.second}, note.toStdString())] {
            parts->refusedNotes.erase(pose);
            parts->report(outcome);
          };
        } catch (const std::exception& error) {
          return [this, pose, note, why = QString::fromUtf8(error.what())] {
            if (!parts_->refusedNotes.insert_or_assign(pose, note).second) return;
            Q_EMIT failed(tr("The note on %1 is not saved. It stays in its box until it can be.\n%2")
                              .arg(displayName(pose.second, dataset()), why));
          };
        }
      });
}

const std::map<TrackedPose, QString>& ReviewController::refusedNotes() const { return parts_->refusedNotes; }

void ReviewController::Parts::enqueueReplay(EditOutcome (ReviewSession::*replay)()) {
  enqueue([this, replay, any = session]() -> Sequel {
    return [this, outcome = std::invoke(replay, any)] {
      report(outcome);
      const auto& poses = outcome.changed.poses;
      if (!poses.empty()) owner.setTrack(outcome.changed.track);
      if (poses.size() == 1 && !(sample && sample->id.pose == poses.front()))
        Q_EMIT owner.revealRequested(poses.front());
    };
  });
  owner.cancelPreview();
  owner.endComparison();
}

void ReviewController::undo() { parts_->enqueueReplay(&ReviewSession::undo); }
void ReviewController::redo() { parts_->enqueueReplay(&ReviewSession::redo); }

QString ReviewController::undoLabel() const {
  const auto action = study().nextUndo();
  return action && !isReadOnly() ? displayName(*action) : QString();
}

QString ReviewController::redoLabel() const {
  const auto action = study().nextRedo();
  return action && !isReadOnly() ? displayName(*action) : QString();
}

void ReviewController::setModelsFolder(const std::filesystem::path& folder) {
  parts_->enqueue([parts = parts_.get(), session = parts_->session, folder]() -> Parts::Sequel {
    session->setModelsFolder(folder);
    return [parts] {
      std::vector<PoseId> poses;
      for (const PoseSummary& summary : parts->session->study().summaries()) poses.push_back(summary.pose);
      parts->announce(parts->owner.track(), poses);
    };
  });
}

bool ReviewController::isBusy() const { return parts_->queued > 0; }

void ReviewController::requestAlternatives(std::optional<Limb> limb, int count) {
  if (!parts_->sample) return;
  parts_->enqueue([this, session = parts_->session, pose = current()->pose, limb, count]() -> Parts::Sequel {
    return [this, session, pose, found = session->alternatives(pose, limb, count)] {
      if (current()->pose == pose && track() == session->study().track()) Q_EMIT alternativesReady(found);
    };
  });
}

void ReviewController::requestHistory() {
  if (!parts_->sample) return;
  parts_->enqueue([this, session = parts_->session, pose = current()->pose]() -> Parts::Sequel {
    return [this, session, pose, history = session->study().history(pose)] {
      if (current()->pose == pose && track() == session->study().track()) Q_EMIT historyReady(history);
    };
  });
}

void ReviewController::Parts::startJob(std::function<Sequel(const Progress&)> job) {
  const auto onAdvance = [this](std::size_t done, std::size_t total) {
    post([=, this] { Q_EMIT owner.jobAdvanced(static_cast<int>(done), static_cast<int>(total)); });
  };
  jobThread = std::jthread([this, onAdvance, job = std::move(job)](const std::stop_token& stop) {
    Sequel sequel;
    try {
      sequel = job({onAdvance, stop});
    } catch (const std::exception& error) {
      sequel = [this, text = QString::fromUtf8(error.what())] { Q_EMIT owner.failed(text); };
    }
    post([=, this] {
      jobRunning = jobInfers = false;
      Q_EMIT owner.jobChanged(false);
      sequel();
    });
  });
  jobRunning = true;
  Q_EMIT owner.jobChanged(true);
}

void ReviewController::fitAll(FitOptions options) {
  if (hasJob()) return;
  Parts* const parts = parts_.get();
  if (options.threads == 0) options.threads = jobThreads();
  options.onCommitted = [parts](const std::vector<PoseId>& poses) {
    parts->post([=] { parts->announce(kFits, poses); });
  };
  setTrack(kFits);
  if (options.models) setModelsFolder(*options.models);
  parts->startJob([this, session = parts->session, options](const Progress& progress) -> Parts::Sequel {
    return [this, summary = runFit(session->study(), options, progress)] { Q_EMIT fitFinished(summary); };
  });
}

void ReviewController::inferAll(InferOptions options) {
  if (hasJob()) return;
  Parts* const parts = parts_.get();
  if (options.threads == 0) options.threads = jobThreads();
  options.onCommitted = [parts](const std::vector<SampleId>& samples) {
    std::map<Track, std::vector<PoseId>> poses;
    for (const SampleId& id : samples) poses[inferencesUnder(id.cover)].push_back(id.pose);
    parts->post([=] {
      for (const auto& [track, changed] : poses) parts->announce(track, changed);
    });
  };
  if (current()) setTrack(inferencesUnder(current()->cover));
  parts->jobInfers = true;
  parts->startJob([this, session = parts->session, options](const Progress& progress) -> Parts::Sequel {
    return [this, summary = runInfer(session->study(), options, progress)] { Q_EMIT inferenceFinished(summary); };
  });
}

void ReviewController::inferCurrent(InferOptions options) {
  if (!parts_->sample) return;
  const SampleId id = parts_->sample->id;
  options.samples = {id};
  const auto work = [this, session = parts_->session, id, options]() -> Parts::Sequel {
    return [this, id, summary = runInfer(session->study(), options)] {
      parts_->announce(inferencesUnder(id.cover), {id.pose});
      if (current() == id) setTrack(inferencesUnder(id.cover));
      if (const QString why = whyUnchanged(summary); !why.isEmpty()) Q_EMIT notice(why);
    };
  };
  parts_->enqueue(work, {}, tr("%1 was not inferred.").arg(displayName(id.pose, dataset())));
}

void ReviewController::stopJob() { parts_->jobThread.request_stop(); }
bool ReviewController::hasJob() const { return parts_->jobRunning; }
bool ReviewController::isInferringAll() const { return parts_->jobInfers; }

}  // namespace repose
