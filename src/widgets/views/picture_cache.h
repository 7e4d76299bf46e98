#pragma once

#include <QCache>
#include <QObject>
#include <QPixmap>
#include <QThreadPool>
#include <deque>
#include <functional>

namespace repose {

/// Small pictures that are drawn in the background, the latest request first, and kept in a bounded cache.
class PictureCache : public QObject {
 public:
  struct Picture {
    QImage image;
    QString caption{};
  };
  struct Entry {
    QPixmap pixmap;
    QString caption;
    std::size_t stamp = 0;
  };
  struct Request {
    QString key;
    std::size_t stamp = 0;          ///< Of all else that the picture depends on.
    std::function<Picture()> draw;  ///< Runs on another thread, and must not throw.
    std::function<void()> onReady;
  };

  PictureCache();

  /// Never waits: call it while painting. Until it is ready the entry is empty, or that of an earlier stamp.
  [[nodiscard]] Entry get(Request request);
  /// Forgets the requests that are still waiting.
  void dropRequests() { waiting_.clear(); }
  [[nodiscard]] bool isIdle() const { return drawing_.isEmpty() && waiting_.empty(); }

 private:
  void drawNext();

  QCache<QString, Entry> cache_;
  std::deque<Request> waiting_;
  std::size_t sinceLastDraw_ = 0;  ///< How many at the front of `waiting_` were asked for by the latest painting.
  QString drawing_;
  QThreadPool thread_;  ///< Last, so that its work ends before the rest is destroyed.
};

}  // namespace repose
