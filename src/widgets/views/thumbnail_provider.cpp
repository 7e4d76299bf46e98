#include "widgets/views/thumbnail_provider.h"

#include <sys/resource.h>
#include <unistd.h>

#include <QCache>
#include <QGuiApplication>
#include <QPalette>
#include <QThreadPool>
#include <deque>

#include "datasets/names.h"
#include "jobs/study_scene.h"
#include "viz/image_picture.h"
#include "widgets/review_controller.h"
#include "widgets/views/painting.h"

namespace repose {
namespace {

constexpr qsizetype kCacheBytes = qsizetype{96} << 20;
/// Small pictures count as this much, so that the list keeps a few screens of rows and not the whole study.
constexpr qsizetype kLeastCostBytes = kCacheBytes / 400;
/// More than fill a screen. Older requests are for rows that have been scrolled past.
constexpr std::size_t kMostWaiting = 200;

/// What a picture depends on, besides its pose and its size.
struct Stamp {
  std::int64_t version = 0;
  const StudyBodies* bodies = nullptr;
  const Theme* theme = nullptr;

  bool operator==(const Stamp&) const = default;
};

struct Request {
  QString key;
  PoseId pose;
  Frame frame;
  Stamp stamp;
};

struct Entry {
  QPixmap picture;
  Stamp stamp;
};

QImage draw(const ReviewSession& session, const Request& request) {
  const PoseRecord record = session.study().record(request.pose);
  const std::vector<SampleId>& samples = session.dataset().samples();
  const auto first = std::ranges::lower_bound(samples, request.pose, {}, &SampleId::pose);
  if (first == samples.end() || first->pose != request.pose) return {};
  const SampleId id = record.result ? SampleId{request.pose, record.result->cover} : *first;
  const auto sample = std::make_shared<Sample>();
  Scene scene;
  try {
    *sample = session.dataset().load(id, kFittedModalities);
    if (!sample->depth) *sample = session.dataset().load(id, {});
    scene = sceneOf(sample, record, *session.bodies());
  } catch (const std::exception&) {
    // The views say why the body cannot be drawn; the recording alone still shows which sample this is.
    scene.sample = sample;
  }
  return toQImage(thumbnail(scene, request.frame, *request.stamp.theme), request.frame.scale);
}

}  // namespace

struct ThumbnailProvider::Parts {
  void drawNext();

  ThumbnailProvider* self = nullptr;
  std::shared_ptr<const ReviewSession> session;
  QCache<QString, Entry> cache{kCacheBytes};
  std::deque<Request> waiting;
  std::size_t sinceLastDraw = 0;  ///< How many at the front of `waiting` were asked for by the latest painting.
  QString drawing;
  QThreadPool thread;  ///< Last, so that its work ends before the rest is destroyed.
};

void ThumbnailProvider::Parts::drawNext() {
  sinceLastDraw = 0;
  if (!drawing.isEmpty() || waiting.empty()) return;
  const Request request = waiting.front();
  waiting.pop_front();
  drawing = request.key;
  thread.start([this, request] {
    // The sample on show comes first. Qt's own low priorities do nothing on Linux, and its idle one starves.
    constexpr int kNiceness = 10;
    setpriority(PRIO_PROCESS, gettid(), kNiceness);
    QMetaObject::invokeMethod(self, [this, request, image = draw(*session, request)] {
      cache.insert(request.key, new Entry{QPixmap::fromImage(image), request.stamp},
                   std::max(image.sizeInBytes(), kLeastCostBytes));
      drawing.clear();
      drawNext();
      emit self->ready(request.pose);
    });
  });
}

ThumbnailProvider::ThumbnailProvider(ReviewController* controller, QObject* parent)
    : QObject(parent), parts_(std::make_unique<Parts>()) {
  parts_->self = this;
  parts_->session = controller->session();
  parts_->thread.setMaxThreadCount(1);
}

ThumbnailProvider::~ThumbnailProvider() = default;

QPixmap ThumbnailProvider::thumbnail(const PoseId& pose, QSize size, qreal devicePixelRatio) {
  Parts& parts = *parts_;
  if (size.isEmpty()) return {};
  const Frame frame = frameOf(size, devicePixelRatio);
  const QString key =
      QString::fromStdString(std::format("{} {} {} {}", nameOf(pose), frame.width, frame.height, frame.scale));
  const Stamp stamp{parts.session->study().summary(pose).version, parts.session->bodies().get(),
                    &themeOf(QGuiApplication::palette())};
  const Entry* entry = parts.cache.object(key);
  if ((!entry || entry->stamp != stamp) && key != parts.drawing) {
    // One painting's requests go before all earlier ones, but keep their own order, so that a page fills from its top.
    std::erase_if(parts.waiting, [&](const Request& request) { return request.key == key; });
    const auto place = static_cast<std::ptrdiff_t>(std::min(parts.sinceLastDraw++, parts.waiting.size()));
    parts.waiting.insert(parts.waiting.begin() + place, {key, pose, frame, stamp});
    if (parts.waiting.size() > kMostWaiting) parts.waiting.pop_back();
    if (place == 0) QMetaObject::invokeMethod(this, [&parts] { parts.drawNext(); }, Qt::QueuedConnection);
  }
  return entry ? entry->picture : QPixmap();
}

}  // namespace repose
