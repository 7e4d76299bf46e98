#include "widgets/bed_corners/bed_corners_dialog.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <algorithm>
#include <array>
#include <span>

#include "core/error.h"
#include "datasets/slp_layout.h"
#include "viz/palette.h"
#include "widgets/bed_corners/corners_view.h"

namespace repose {
namespace {

Image<float> readableDepthM(const CameraRecording& recording, const PoseId& preferred) {
  std::vector<SampleId> samples = recording.samples();
  std::ranges::rotate(samples, std::ranges::find(samples, preferred, &SampleId::pose));
  for (const SampleId& id : samples) {
    try {
      return recording.axisDepthM(id.pose);
    } catch (const Error&) {
      continue;  // Review tells of each damaged frame.
    }
  }
  throw FileError(recording.root(), "none of its frames can be read");
}

/// The higher, the lighter; with no bed to tell which way is up, the nearer.
QImage pictureOf(const CameraRecording& recording, const PoseId& pose) {
  Image<float> z = readableDepthM(recording, pose);
  std::vector<float> readings;
  std::ranges::copy_if(std::span(z.data(), z.size()), std::back_inserter(readings),
                       [](float reading) { return reading > 0; });
  std::ranges::sort(readings);
  float lightest = readings[readings.size() / 50];
  float darkest = readings[readings.size() * 9 / 10] + 0.1F;
  if (const auto& bed = recording.bed()) {
    const Eigen::Matrix3d matrix = recording.files().intrinsics.pixelFromCamera * bed->worldFromCamera.transpose();
    z *= slp::zPerAxisDepth(Projection::perspective(matrix), z.rows(), z.cols());
    lightest = static_cast<float>(bed->centre.z()) - 0.45F;
    darkest = static_cast<float>(bed->centre.z()) + 0.75F;
  }
  QImage picture(static_cast<int>(z.cols()), static_cast<int>(z.rows()), QImage::Format_RGB32);
  for (int row = 0; row < picture.height(); ++row) {
    for (int column = 0; column < picture.width(); ++column) {
      const float share = z(row, column) > 0 ? (darkest - z(row, column)) / (darkest - lightest) : 0;
      const Colour colour = mapped(ColourMap::Height, share);
      picture.setPixel(column, row, qRgb(colour.red, colour.green, colour.blue));
    }
  }
  return picture;
}

QLabel* paragraph(const QString& text = {}) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  return label;
}

}  // namespace

BedCornersDialog::BedCornersDialog(const CameraRecording& recording, const PoseId& pose, QWidget* parent)
    : QDialog(parent),
      pixelFromCamera_(recording.files().intrinsics.pixelFromCamera),
      finder_(recording.bedFinder()),
      found_(finder_.find()),
      view_(new CornersView(pictureOf(recording, pose))),
      state_(paragraph()),
      size_(new QLabel),
      distance_(new QLabel),
      tilt_(new QLabel) {
  setWindowTitle(tr("The bed's corners"));
  auto* columns = new QHBoxLayout(this);
  columns->setSpacing(14);
  columns->addWidget(view_, 1);
  columns->addLayout(makePanel());
  use_->setDefault(true);
  connect(view_, &CornersView::editBegan, this, &BedCornersDialog::remember);
  connect(view_, &CornersView::edited, this, &BedCornersDialog::placeBetweenCorners);
  goTo({cornersOf(recording.bed()), recording.bed()});
}

QLayout* BedCornersDialog::makePanel() {
  constexpr int kWidth = 290;
  auto* panel = new QVBoxLayout;
  panel->addStrut(kWidth);
  QFont bold = font();
  bold.setBold(true);
  state_->setFont(bold);
  // Room for its longest message, so that nothing moves while a corner is dragged.
  state_->setFixedSize(kWidth, 4 * state_->fontMetrics().lineSpacing());
  state_->setAlignment(Qt::AlignTop);
  panel->addWidget(state_);
  auto* figures = new QFormLayout;
  figures->addRow(tr("Mattress:"), size_);
  figures->addRow(tr("Below the camera:"), distance_);
  figures->addRow(tr("Camera's tilt:"), tilt_);
  panel->addLayout(figures);
  panel->addSpacing(8);

  const auto addButton = [&](const QString& text, const QString& tip, const std::function<void()>& run) {
    auto* button = new QPushButton(text);
    button->setToolTip(tip);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, run);
    panel->addWidget(button);
    return button;
  };
  addButton(tr("Click &four corners"), tr("Remove the outline, and place each corner with a click"), [this] {
    remember();
    goTo({});
  });
  swap_ = addButton(tr("&Swap head and foot"), tr("Put the head at the other end of the bed"), [this] {
    remember();
    goTo({view_->corners().mid(2) + view_->corners().mid(0, 2), std::nullopt});
  });
  reset_ = addButton(tr("&Reset to the found bed"), tr("Go back to the bed that is found from the depth"), [this] {
    remember();
    goTo({cornersOf(found_), found_});
  });
  undo_ = addButton(tr("Undo"), tr("Take back the last change (Ctrl+Z)"), [this] {
    const Step step = std::move(earlier_.back());
    earlier_.pop_back();
    goTo(step);
  });
  undo_->setShortcut(QKeySequence::Undo);

  panel->addSpacing(8);
  panel->addWidget(
      paragraph(tr("Drag a corner, or click where it belongs. Or choose one with the keys 1 to 4 and move "
                   "it with the arrows; Shift takes long steps.")));
  panel->addWidget(
      paragraph(tr("Lighter is higher. One bed serves every frame. Results stay on the person, and "
                   "inferring again replaces those that nobody has reviewed.")));
  panel->addStretch();
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  use_ = buttons->addButton(tr("Use this bed"), QDialogButtonBox::AcceptRole);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  panel->addWidget(buttons);
  return panel;
}

QPolygonF BedCornersDialog::cornersOf(const std::optional<BedPlace>& bed) const {
  QPolygonF corners;
  if (!bed) return corners;
  for (const Eigen::Vector2d& pixel : bed->corners(pixelFromCamera_)) corners.emplace_back(pixel.x(), pixel.y());
  return corners;
}

void BedCornersDialog::remember() { earlier_.push_back({view_->corners(), bed_}); }

void BedCornersDialog::goTo(const Step& step) {
  view_->setCorners(step.corners);
  view_->setFocus();
  bed_ = step.bed;
  if (bed_) return refresh();
  placeBetweenCorners();
}

void BedCornersDialog::placeBetweenCorners() {
  bed_.reset();
  if (const QPolygonF& at = view_->corners(); at.size() == CornersView::kCorners) {
    BedCorners corners;
    std::ranges::transform(at, corners.begin(), [](QPointF corner) { return Eigen::Vector2d(corner.x(), corner.y()); });
    try {
      bed_ = finder_.between(corners);
    } catch (const Error& error) {
      objection_ = QString::fromUtf8(error.what());
    }
  }
  refresh();
}

void BedCornersDialog::refresh() {
  const qsizetype placed = view_->corners().size();
  const QString first = tr("Click a corner at the head end of the mattress.");
  const std::array prompts = {
      found_ ? first : tr("No bed was found. %1").arg(first), tr("Click the other corner at the head end."),
      tr("Go on around the bed: click the next corner, at the foot end."), tr("Click the last corner."), objection_};
  state_->setText(!bed_             ? prompts[placed]
                  : bed_->corrected ? tr("The bed lies between your corners.")
                                    : tr("The bed was found from the depth. Check its outline and its head end."));
  const QString unknown = tr("–");
  size_->setText(bed_ ? tr("%L1 × %L2 m").arg(bed_->sizeM.x(), 0, 'f', 2).arg(bed_->sizeM.y(), 0, 'f', 2) : unknown);
  distance_->setText(bed_ ? tr("%L1 m").arg(bed_->centre.z(), 0, 'f', 2) : unknown);
  tilt_->setText(bed_ ? tr("%L1°").arg(qRound(bed_->tiltDeg())) : unknown);
  swap_->setEnabled(placed == CornersView::kCorners);
  reset_->setEnabled(found_ && bed_ != found_);
  undo_->setEnabled(!earlier_.empty());
  use_->setEnabled(bed_.has_value());
}

}  // namespace repose
