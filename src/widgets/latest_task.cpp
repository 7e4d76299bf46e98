#include "widgets/latest_task.h"

namespace repose {

void LatestTask::request(std::function<Sequel()> work) {
  next_ = std::move(work);
  if (!running_) startNext();
}

void LatestTask::startNext() {
  running_ = next_ != nullptr;
  if (!running_) return;
  thread_.start([this, work = std::exchange(next_, nullptr)] {
    QMetaObject::invokeMethod(this, [this, sequel = work()] {
      startNext();
      sequel();
    });
  });
}

}  // namespace repose
