#include "widgets/views/picture_cache.h"

#include <sys/resource.h>
#include <unistd.h>

namespace repose {
namespace {

constexpr qsizetype kCacheBytes = qsizetype{96} << 20;
/// Small pictures count as this much, so that a list keeps a few screens of rows and not all of them.
constexpr qsizetype kLeastCostBytes = kCacheBytes / 400;
/// More than fill a screen. Older requests are for rows that have been scrolled past.
constexpr std::size_t kMostWaiting = 200;

}  // namespace

PictureCache::PictureCache() : cache_(kCacheBytes) { thread_.setMaxThreadCount(1); }

PictureCache::Entry PictureCache::get(Request request) {
  const Entry* entry = cache_.object(request.key);
  if ((!entry || entry->stamp != request.stamp) && request.key != drawing_) {
    // One painting's requests go before all earlier ones, but keep their own order, so that a page fills from its top.
    std::erase_if(waiting_, [&](const Request& other) { return other.key == request.key; });
    const auto place = static_cast<std::ptrdiff_t>(std::min(sinceLastDraw_++, waiting_.size()));
    waiting_.insert(waiting_.begin() + place, std::move(request));
    if (waiting_.size() > kMostWaiting) waiting_.pop_back();
    if (place == 0) QMetaObject::invokeMethod(this, [this] { drawNext(); }, Qt::QueuedConnection);
  }
  return entry ? *entry : Entry();
}

void PictureCache::drawNext() {
  sinceLastDraw_ = 0;
  if (!drawing_.isEmpty() || waiting_.empty()) return;
  const Request request = waiting_.front();
  waiting_.pop_front();
  drawing_ = request.key;
  thread_.start([this, request] {
    // The sample on show comes first. Qt's own low priorities do nothing on Linux, and its idle one starves.
    constexpr int kNiceness = 10;
    setpriority(PRIO_PROCESS, gettid(), kNiceness);
    QMetaObject::invokeMethod(this, [this, request, picture = request.draw()] {
      cache_.insert(request.key, new Entry{QPixmap::fromImage(picture.image), picture.caption, request.stamp},
                    std::max(picture.image.sizeInBytes(), kLeastCostBytes));
      drawing_.clear();
      drawNext();
      request.onReady();
    });
  });
}

}  // namespace repose
