// The controller's work on other threads: changes to the study, and Fit all.

#include <QThread>
#include <algorithm>

#include "widgets/display_names.h"
#include "widgets/review_controller_parts.h"

namespace repose {
namespace {

QString namesOf(const std::vector<PoseId>& poses, const Dataset& dataset) {
  return poses.size() == 1 ? displayName(poses.front(), dataset) : ReviewController::tr("%L1 poses").arg(poses.size());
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

void ReviewController::Parts::announce(const std::vector<PoseId>& poses) {
  if (sample &&
      (std::ranges::contains(poses, sample->id.pose) || session->study().subject(sample->id.pose.subject) != subject)) {
    const auto before = committed;
    readRecord();
    Q_EMIT owner.recordChanged();
    if (committed != before) Q_EMIT owner.bodyChanged();
  }
  if (!poses.empty()) Q_EMIT owner.recordsChanged(poses);
}

void ReviewController::Parts::report(const EditOutcome& outcome) {
  announce(outcome.changed.poses);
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
  const auto entry = parts_->beingEdited.insert(pose);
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
      if (parts_->beingEdited.contains(pose)) continue;
      seen[pose] = parts_->sample && parts_->sample->id.pose == pose ? record().result : study().record(pose).result;
    }
  }
  const QString about = tr("No verdict was saved for %1.").arg(namesOf(poses, dataset()));
  parts_->enqueueChange(about, [this, parts = parts_.get(), chosen = poses, verdict, seen = std::move(seen)]() mutable {
    const auto changedSince = [&](const PoseId& pose) {
      return seen.contains(pose) && !sameBody(seen[pose], parts->session->study().record(pose).result);
    };
    if (std::erase_if(chosen, changedSince) > 0) {
      parts->post([this] { Q_EMIT failed(tr("A body changed just before it was to be accepted. Look at it again.")); });
    }
    return parts->session->setVerdict(chosen, verdict);
  });
}

void ReviewController::setNote(const PoseId& pose, const QString& note) {
  parts_->enqueue([this, parts = parts_.get(), pose, note]() -> Parts::Sequel {
    try {
      return [parts, pose, outcome = parts->session->setNote(std::array{pose}, note.toStdString())] {
        parts->refusedNotes.erase(pose);
        parts->report(outcome);
      };
    } catch (const std::exception& error) {
      return [this, pose, note, why = QString::fromUtf8(error.what())] {
        if (!parts_->refusedNotes.insert_or_assign(pose, note).second) return;
        Q_EMIT failed(tr("The note on %1 is not saved. It stays in its box until it can be.\n%2")
                          .arg(displayName(pose, dataset()), why));
      };
    }
  });
}

const std::map<PoseId, QString>& ReviewController::refusedNotes() const { return parts_->refusedNotes; }

void ReviewController::Parts::enqueueReplay(EditOutcome (ReviewSession::*replay)()) {
  enqueue([this, replay]() -> Sequel {
    return [this, outcome = std::invoke(replay, session)] {
      report(outcome);
      const auto& poses = outcome.changed.poses;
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
  parts_->enqueue([parts = parts_.get(), folder]() -> Parts::Sequel {
    parts->session->setModelsFolder(folder);
    return [parts] {
      std::vector<PoseId> poses;
      for (const PoseSummary& summary : parts->session->study().summaries()) poses.push_back(summary.pose);
      parts->announce(poses);
    };
  });
}

bool ReviewController::isBusy() const { return parts_->queued > 0; }

void ReviewController::requestAlternatives(std::optional<Limb> limb, int count) {
  if (!parts_->sample) return;
  parts_->enqueue([this, session = parts_->session, pose = current()->pose, limb, count]() -> Parts::Sequel {
    return [this, pose, found = session->alternatives(pose, limb, count)] {
      if (current()->pose == pose) Q_EMIT alternativesReady(found);
    };
  });
}

void ReviewController::requestHistory() {
  if (!parts_->sample) return;
  parts_->enqueue([this, session = parts_->session, pose = current()->pose]() -> Parts::Sequel {
    return [this, pose, history = session->study().history(pose)] {
      if (current()->pose == pose) Q_EMIT historyReady(history);
    };
  });
}

void ReviewController::fitAll(FitOptions options) {
  if (parts_->fitting) return;
  Parts* const parts = parts_.get();
  // One core is left for drawing and for edits.
  if (options.threads == 0) options.threads = std::max(1, QThread::idealThreadCount() - 1);
  options.onCommitted = [parts](const std::vector<PoseId>& poses) { parts->post([=] { parts->announce(poses); }); };
  const auto onAdvance = [this, parts](std::size_t done, std::size_t total) {
    parts->post([=, this] { Q_EMIT fitAdvanced(static_cast<int>(done), static_cast<int>(total)); });
  };
  parts->fitThread = std::jthread([=, this](const std::stop_token& stop) {
    Parts::Sequel sequel;
    try {
      const FitSummary summary = runFit(parts->session->study(), options, {onAdvance, stop});
      sequel = [this, summary] { Q_EMIT fitFinished(summary); };
    } catch (const std::exception& error) {
      sequel = [this, text = QString::fromUtf8(error.what())] { Q_EMIT failed(text); };
    }
    parts->post([=, this] {
      parts->fitting = false;
      Q_EMIT fittingChanged(false);
      sequel();
    });
  });
  parts->fitting = true;
  if (options.models) setModelsFolder(*options.models);
  Q_EMIT fittingChanged(true);
}

void ReviewController::cancelFit() { parts_->fitThread.request_stop(); }
bool ReviewController::isFitting() const { return parts_->fitting; }

}  // namespace repose
