#include "widgets/views/thumbnail_provider.h"

#include <QGuiApplication>
#include <QPalette>

#include "datasets/names.h"
#include "jobs/study_scene.h"
#include "viz/image_picture.h"
#include "widgets/display_names.h"
#include "widgets/review_controller.h"
#include "widgets/views/painting.h"

namespace repose {
namespace {

QImage draw(const ReviewSession& session, const PoseId& pose, const Frame& frame, const Theme& theme) {
  const PoseRecord record = session.study().record(pose);
  const std::vector<SampleId>& samples = session.dataset().samples();
  const auto first = std::ranges::lower_bound(samples, pose, {}, &SampleId::pose);
  if (first == samples.end() || first->pose != pose) return {};
  const SampleId id = record.result ? SampleId{pose, record.result->cover}
                                    : SampleId{pose, session.study().track().inferredUnder.value_or(first->cover)};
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
  return toQImage(thumbnail(scene, frame, theme), frame.scale);
}

}  // namespace

ThumbnailProvider::ThumbnailProvider(ReviewController* controller, QObject* parent)
    : QObject(parent), controller_(controller) {}

QPixmap ThumbnailProvider::thumbnail(const PoseId& pose, QSize size, qreal devicePixelRatio) {
  if (size.isEmpty()) return {};
  const Frame frame = frameOf(size, devicePixelRatio);
  const Theme* theme = &themeOf(QGuiApplication::palette());
  const auto session = controller_->session();
  const QString track = displayName(controller_->track());
  return cache_
      .get({.key = track + QString::fromStdString(
                               std::format("{} {} {} {}", nameOf(pose), frame.width, frame.height, frame.scale)),
            .stamp = qHashMulti(0, session->study().summary(pose).version, session->bodies().get(), theme),
            .draw = [=] { return PictureCache::Picture{draw(*session, pose, frame, *theme)}; },
            .onReady = [this, pose] { emit ready(pose); }})
      .pixmap;
}

}  // namespace repose
