#include "widgets/views/pose_picker.h"

#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>
#include <QShortcut>
#include <QVBoxLayout>

#include "jobs/study_scene.h"
#include "viz/image_picture.h"
#include "widgets/display_names.h"
#include "widgets/review_controller.h"
#include "widgets/views/painting.h"
#include "widgets/views/thumbnail_provider.h"
#include "widgets/views/tile_view.h"

namespace repose {
namespace {

/// Thumbnails, of which the reviewer takes one.
class Picker : public QDialog {
  Q_DECLARE_TR_FUNCTIONS(Picker)

 public:
  Picker(ReviewController* controller, TileView::Source source, int pictureHeight, QSize tiles, QWidget* parent)
      : QDialog(parent), view(new TileView(std::move(source), this)), prompt(new QLabel(this)) {
    setAttribute(Qt::WA_DeleteOnClose);
    view->setPictureHeight(pictureHeight);
    prompt->setTextFormat(Qt::PlainText);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel, this);
    use_ = buttons->addButton(tr("Use this pose"), QDialogButtonBox::AcceptRole);
    use_->setDefault(true);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(prompt);
    layout->addWidget(view, 1);
    layout->addWidget(buttons);
    constexpr QSize kSurround(44, 88);
    resize(QSize(tiles.width() * view->gridSize().width(), tiles.height() * view->gridSize().height()) + kSurround);
    setCount(0);
    view->setFocus();

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(view, &TileView::doubleClicked, this, &QDialog::accept);
    // The choice is for the sample that was on show.
    connect(controller, &ReviewController::sampleChanged, this, &QDialog::reject);
    connect(controller, &ReviewController::failed, this, &QDialog::reject);
    connect(controller, &QObject::destroyed, this, [this] { delete this; });
  }

  void setCount(int count) {
    view->setCount(count);
    use_->setEnabled(count > 0);
  }

  TileView* view;
  QLabel* prompt;

 private:
  QPushButton* use_;
};

constexpr int kAlternativeCount = 6;
/// One more may come from inference.
constexpr int kMostAlternatives = kAlternativeCount + 1;

Limb mostMoved(const PosedBody& from, const PosedBody& to) {
  int farthest = 0;
  (to.joints - from.joints).colwise().squaredNorm().maxCoeff(&farthest);
  return limbOf(farthest);
}

/// Alternatives can be much alike, so the tile names what differs from the present fit and makes it glow.
Tile alternativeTile(const ReviewController& controller, const Result& result, int number, const Frame& frame,
                     const Theme& theme) {
  const auto bodies = controller.session()->bodies();
  PoseRecord record = controller.record();
  const Scene present = sceneOf(controller.sample(), record, *bodies);
  const bool samePosture = record.result && postureOf(record.result->pose) == postureOf(result.pose);
  record.result = result;
  Scene scene = sceneOf(controller.sample(), record, *bodies);
  scene.doubtfulLimb.reset();
  if (samePosture) scene.doubtfulLimb = mostMoved(present.figure->body, scene.figure->body);
  const QString change = samePosture ? displayName(*scene.doubtfulLimb) : displayName(postureOf(result.pose));
  const QString quality = result.origin == Origin::Inference
                              ? Picker::tr("Inferred, %L1%").arg(qRound(100 * result.assessment.quality))
                              : qualityText(result.assessment.quality);
  return {QPixmap::fromImage(toQImage(thumbnail(scene, frame, theme), frame.scale)),
          Picker::tr("%1 · %2").arg(number).arg(change), quality, std::nullopt};
}

}  // namespace

QDialog* pickAlternative(ReviewController* controller, std::optional<Limb> limb, QWidget* parent) {
  const auto tiles = std::make_shared<std::vector<Tile>>();
  const auto results = std::make_shared<std::vector<Result>>();
  auto* picker = new Picker(
      controller, [tiles](int index, QSize) { return tiles->at(index); }, 300, {kMostAlternatives, 1}, parent);
  picker->setWindowTitle(limb ? Picker::tr("Alternatives: %1").arg(displayName(*limb)) : Picker::tr("Alternatives"));
  picker->prompt->setText(Picker::tr("Looking for other poses that fit…"));

  QObject::connect(controller, &ReviewController::alternativesReady, picker, [=](const std::vector<Result>& found) {
    picker->setCount(0);
    *results = found;
    tiles->clear();
    const Frame frame = frameOf(picker->view->pictureSize(), picker->devicePixelRatio());
    for (const Result& result : found) {
      const int number = static_cast<int>(tiles->size()) + 1;
      tiles->push_back(alternativeTile(*controller, result, number, frame, themeOf(picker->palette())));
    }
    picker->setCount(static_cast<int>(found.size()));
    picker->prompt->setText(
        found.empty() ? Picker::tr("No clearly different pose fits. Try dragging a joint instead.")
                      : Picker::tr("The limb that differs glows. Press a number, or use the arrows and Enter."));
  });
  QObject::connect(picker->view->selectionModel(), &QItemSelectionModel::currentChanged, picker,
                   [=](const QModelIndex& index) {
                     if (index.isValid()) controller->previewPose(results->at(index.row()).pose);
                   });
  for (int index = 0; index < kMostAlternatives; ++index) {
    new QShortcut(QKeySequence(Qt::Key_1 + index), picker, [=] {
      if (index >= std::ssize(*results)) return;
      picker->view->setCurrentRow(index);
      picker->accept();
    });
  }
  QObject::connect(picker, &QDialog::rejected, controller, &ReviewController::cancelPreview);
  QObject::connect(picker, &QDialog::accepted, controller, [=] {
    const int row = picker->view->currentRow();
    if (row >= 0) controller->apply(edit::ChooseAlternative{results->at(row).pose});
  });
  picker->open();
  controller->requestAlternatives(limb, kAlternativeCount);
  return picker;
}

QDialog* pickSourcePose(ReviewController* controller, ThumbnailProvider* thumbnails, std::vector<PoseId> candidates,
                        std::optional<Limb> limb, QWidget* parent) {
  std::erase_if(candidates, [&](const PoseId& pose) {
    return !controller->study().summary(pose).origin || (controller->current() && pose == controller->current()->pose);
  });
  const auto poses = std::make_shared<const std::vector<PoseId>>(std::move(candidates));
  const auto tile = [=, scale = parent ? parent->devicePixelRatio() : 1](int index, QSize size) {
    const PoseId& pose = poses->at(index);
    return Tile{thumbnails->thumbnail(pose, size, scale), tileTitle(pose),
                tileDetail(controller->study().summary(pose)), std::nullopt};
  };
  auto* picker = new Picker(controller, tile, 210, {8, 2}, parent);
  picker->setWindowTitle(limb ? Picker::tr("Restart from another sample: %1").arg(displayName(*limb))
                              : Picker::tr("Restart from another sample"));
  picker->prompt->setText(poses->empty() ? Picker::tr("No other sample has a fit yet.")
                                         : Picker::tr("Choose a pose like this one with the arrows and Enter."));
  picker->setCount(static_cast<int>(poses->size()));
  QObject::connect(thumbnails, &ThumbnailProvider::ready, picker, [picker] { picker->view->viewport()->update(); });
  QObject::connect(picker, &QDialog::accepted, controller, [=] {
    const int row = picker->view->currentRow();
    if (row >= 0) controller->apply(edit::Restart{poses->at(row), limb});
  });
  picker->open();
  return picker;
}

}  // namespace repose
