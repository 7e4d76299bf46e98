#include "widgets/generate/gallery.h"

#include <QLabel>
#include <QVBoxLayout>

#include "viz/image_picture.h"
#include "widgets/display_names.h"
#include "widgets/generate/generate_controller.h"
#include "widgets/views/painting.h"

namespace repose {
namespace {

/// A list view lays out every tile, even those out of sight.
constexpr std::size_t kMostTiles = 10'000;
constexpr int kPictureHeight = 132;

PictureCache::Picture draw(const GenerateController::LazySimulator& simulator, int index, const Frame& frame) {
  try {
    SimulatedPose pose = simulator.get()->simulate(
        index, {.covers = {Cover::Uncovered}, .modalities = {.depth = false, .infrared = false}});
    Scene scene;
    scene.sample = std::make_shared<Sample>(std::move(pose.samples.front()));
    return {toQImage(thumbnail(scene, frame, kLightTheme), frame.scale), displayName(pose.posture)};
  } catch (const std::exception&) {
    return {{}, Gallery::tr("Failed")};  // The preview says why.
  }
}

}  // namespace

Gallery::Gallery(GenerateController& controller, QWidget* parent)
    : QWidget(parent),
      controller_(controller),
      heading_(new QLabel),
      view_(new TileView([this](int index, QSize size) { return tile(index, size); }, this)) {
  view_->setObjectName("gallery");
  view_->setAccessibleName(tr("Gallery"));
  view_->setPictureHeight(kPictureHeight);
  view_->setMinimumHeight(view_->gridSize().height());
  view_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setFocusProxy(view_);
  heading_->setContentsMargins(6, 0, 6, 3);
  heading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(heading_);
  layout->addWidget(view_, 1);

  connect(view_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
    if (index.isValid()) controller_.setIndex(index.row());
  });
  connect(&controller, &GenerateController::recipeChanged, this, &Gallery::showCount);
  connect(&controller, &GenerateController::simulatorChanged, this, [this] {
    pictures_.dropRequests();
    view_->viewport()->update();
  });
  showCount();
}

void Gallery::step(int poses) {
  view_->setCurrentRow(std::clamp(view_->currentRow() + poses, 0, view_->model()->rowCount() - 1));
}

Tile Gallery::tile(int index, QSize size) {
  const QString number = tr("%L1").arg(index + 1);
  if (!controller_.simulator().valid()) return {{}, number, {}, {}};
  const Frame frame = frameOf(size, devicePixelRatio());
  const PictureCache::Entry entry = pictures_.get(
      {.key = QString("%1 %2").arg(index).arg(frame.scale),
       .stamp = controller_.edition(),
       .draw = [simulator = controller_.simulator(), index, frame] { return draw(simulator, index, frame); },
       .onReady = [this, index] { view_->update(view_->model()->index(index, 0)); }});
  // A picture from earlier settings would pass for this pose.
  if (entry.stamp != controller_.edition()) return {{}, number, {}, {}};
  return {entry.pixmap, number, entry.caption, {}};
}

void Gallery::showCount() {
  const std::size_t count = controller_.recipe().count;
  const auto shown = static_cast<int>(std::min(count, kMostTiles));
  heading_->setText(count > kMostTiles ? tr("The first %L1 of the set's %L2 poses").arg(shown).arg(count)
                                       : tr("Poses in the set: %L1").arg(count));
  if (shown == view_->model()->rowCount()) return;
  const int current = std::clamp(view_->currentRow(), 0, shown - 1);
  view_->setCount(shown);
  view_->setCurrentRow(current);
}

}  // namespace repose
