#include "widgets/generate/preview_player.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QSplitter>
#include <QToolButton>

#include "widgets/display_names.h"
#include "widgets/generate/generate_controller.h"
#include "widgets/generate/recording_pane.h"
#include "widgets/generate/tableau_pane.h"

namespace repose {
namespace {

constexpr int kFilmMs = 2500;
constexpr int kLongestFrameMs = 100;

QString factsOf(const SimulatedPose& pose) {
  QStringList facts = {displayName(pose.posture)};
  if (pose.headRaiseDeg > 0) facts << PreviewPlayer::tr("head end raised %L1°").arg(qRound(pose.headRaiseDeg));
  if (pose.wedgeDeg > 0) facts << PreviewPlayer::tr("on a wedge of %L1°").arg(qRound(pose.wedgeDeg));
  if (const auto& [sex, heightM, massKg] = pose.physique; sex && heightM && massKg) {
    facts << PreviewPlayer::tr("%1, %L2 cm, %L3 kg")
                 .arg(displayName(*sex))
                 .arg(qRound(100 * *heightM))
                 .arg(qRound(*massKg));
  }
  return facts.join(" · ");
}

}  // namespace

PreviewPlayer::PreviewPlayer(GenerateController& controller, QWidget* parent)
    : QWidget(parent),
      controller_(controller),
      tableau_(new TableauPane),
      recordings_{new RecordingPane(ImageKind::Colour, tr("Colour image")),
                  new RecordingPane(ImageKind::Depth, tr("Depth image")),
                  new RecordingPane(ImageKind::Mat, tr("Pressure image"))},
      play_(new QToolButton),
      scrubber_(new QSlider(Qt::Horizontal)),
      cover_(new QComboBox),
      state_(new QLabel) {
  auto* splitter = new QSplitter;
  splitter->setHandleWidth(2);
  splitter->addWidget(tableau_);
  for (RecordingPane* pane : recordings_) splitter->addWidget(pane);
  splitter->setSizes({4600, 1750, 1750, 1750});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(splitter, 1);
  layout->addLayout(makeControls());

  connect(&clock_, &QTimer::timeout, this, &PreviewPlayer::tick);
  connect(&controller, &GenerateController::previewChanged, this, &PreviewPlayer::showPreview);
  connect(&controller, &GenerateController::simulatingChanged, this, &PreviewPlayer::showState);
  showPreview();
}

QLayout* PreviewPlayer::makeControls() {
  play_->setObjectName("play");
  play_->setToolTip(tr("Play or pause the settling (Space)"));
  play_->setFocusPolicy(Qt::NoFocus);
  play_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Replay")) + 24);
  scrubber_->setObjectName("scrubber");
  scrubber_->setAccessibleName(tr("Moment of the settling"));
  scrubber_->setToolTip(tr("From the drop to the rest that the sensors record ([ and ])"));
  cover_->setObjectName("previewCover");
  cover_->setToolTip(tr("The cover in the preview. A set has all three (C)"));
  for (const Cover cover : kCovers) cover_->addItem(displayName(cover));
  cover_->setCurrentIndex(static_cast<int>(controller_.cover()));
  auto* coverLabel = new QLabel(tr("Cover"));
  coverLabel->setBuddy(cover_);
  state_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  state_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

  connect(play_, &QToolButton::clicked, this, &PreviewPlayer::togglePlaying);
  connect(scrubber_, &QSlider::valueChanged, this, &PreviewPlayer::showFrame);
  connect(scrubber_, &QSlider::actionTriggered, this, [this] { setPlaying(false); });
  connect(cover_, &QComboBox::currentIndexChanged, this,
          [this](int index) { controller_.setCover(kCovers.at(index)); });

  auto* row = new QHBoxLayout;
  row->setContentsMargins(4, 4, 8, 2);
  row->setSpacing(8);
  row->addWidget(play_);
  row->addWidget(scrubber_, 1);
  row->addSpacing(8);
  row->addWidget(coverLabel);
  row->addWidget(cover_);
  row->addWidget(state_, 1);
  return row;
}

void PreviewPlayer::showPreview() {
  const auto& preview = controller_.preview();
  const int frameCount = preview ? static_cast<int>(preview->film.size()) : 1;
  {
    const QSignalBlocker quiet(scrubber_);
    scrubber_->setRange(0, frameCount - 1);
    scrubber_->setValue(0);
  }
  clock_.setInterval(std::min(kFilmMs / frameCount, kLongestFrameMs));
  play_->setEnabled(preview != nullptr);
  scrubber_->setEnabled(preview != nullptr);
  showRecordings();
  showFrame();
  setPlaying(frameCount > 1);
}

void PreviewPlayer::showRecordings() {
  const auto& preview = controller_.preview();
  Scene scene;
  if (preview) {
    scene.sample = {preview, &preview->pose.samples.front()};
    if (truth_) scene.figure = std::make_shared<Figure>(preview->pose.model, preview->pose.body);
  }
  const auto [colour, depth, mat] = recordings_;
  colour->setScene(scene);
  depth->setScene(scene);
  // The mat bends with a raised head end, so the body seen from above would not lie over its own pressure.
  if (preview && preview->pose.headRaiseDeg > 0) scene.figure = nullptr;
  mat->setScene(scene);
}

void PreviewPlayer::showFrame() {
  if (const auto& preview = controller_.preview()) {
    const QString title = tr("%L1 · %2").arg(preview->pose.index + 1).arg(displayName(preview->pose.id));
    tableau_->setTableau({preview, &preview->film.at(scrubber_->value())}, title, factsOf(preview->pose));
  } else {
    tableau_->setTableau(nullptr, {}, {});
  }
  showState();
}

void PreviewPlayer::showState() {
  const bool ended = scrubber_->value() == scrubber_->maximum();
  play_->setText(clock_.isActive() ? tr("Pause") : ended ? tr("Replay") : tr("Play"));
  state_->setText(controller_.isSimulating() ? tr("Simulating…")
                  : ended                    ? QString()
                                             : tr("The images show the end of the settling."));
}

void PreviewPlayer::setPlaying(bool playing) {
  playing ? clock_.start() : clock_.stop();
  showState();
}

void PreviewPlayer::tick() {
  // On a slow computer the film takes longer, and no frame is skipped.
  if (tableau_->isVisible() && !tableau_->isUpToDate()) return;
  scrubber_->setValue(scrubber_->value() + 1);
  if (scrubber_->value() == scrubber_->maximum()) setPlaying(false);
}

void PreviewPlayer::togglePlaying() {
  if (!clock_.isActive() && scrubber_->value() == scrubber_->maximum()) scrubber_->setValue(0);
  setPlaying(!clock_.isActive());
}

void PreviewPlayer::stepFilm(int frames) {
  scrubber_->setValue(scrubber_->value() + frames);
  setPlaying(false);
}

void PreviewPlayer::showNextCover() { cover_->setCurrentIndex((cover_->currentIndex() + 1) % cover_->count()); }

void PreviewPlayer::showTruth(bool shown) {
  truth_ = shown;
  showRecordings();
}

}  // namespace repose
