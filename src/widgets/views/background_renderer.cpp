#include "widgets/views/background_renderer.h"

#include <QPainter>
#include <QThreadPool>
#include <QWidget>

#include "widgets/views/painting.h"

namespace repose {

struct BackgroundRenderer::Shared {
  Shared() {
    thread.setMaxThreadCount(1);
    thread.setExpiryTimeout(-1);
    thread.start([this] {
      try {
        renderer.emplace();
      } catch (const std::exception&) {
        renderer.reset();
      }
    });
  }

  ~Shared() {
    thread.start([this] { renderer.reset(); });
    thread.waitForDone();
  }

  std::optional<SceneRenderer> renderer;  ///< Only for the thread. Absent if there is no OpenGL.
  QThreadPool thread;
};

BackgroundRenderer::BackgroundRenderer() {
  static std::weak_ptr<Shared> living;
  shared_ = living.lock();
  if (!shared_) living = shared_ = std::make_shared<Shared>();
}

BackgroundRenderer::~BackgroundRenderer() {
  // The pool's own wait would end its thread, and the OpenGL context with it.
  if (drawn_.valid()) drawn_.wait();
}

bool BackgroundRenderer::start(std::function<Canvas(SceneRenderer&)> draw) {
  if (std::exchange(busy_, true)) return false;
  const auto done = std::make_shared<std::promise<void>>();
  drawn_ = done->get_future();
  shared_->thread.start([this, done, draw = std::move(draw)] {
    std::optional<SceneRenderer>& renderer = shared_->renderer;
    QMetaObject::invokeMethod(this,
                              [this, usable = renderer.has_value(), picture = renderer ? draw(*renderer) : Canvas()] {
                                busy_ = false;
                                unusable_ = !usable;
                                emit rendered(picture);
                              });
    done->set_value();
  });
  return true;
}

void BackgroundRenderer::paintExcuse(QWidget& widget) {
  QPainter painter(&widget);
  painter.setPen(toQColor(themeOf(widget.palette()).text));
  painter.drawText(widget.rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                   tr("The 3D view needs OpenGL 3.2 through EGL, and no driver here offers it.\n\n"
                      "The images and all their tools still work."));
}

}  // namespace repose
