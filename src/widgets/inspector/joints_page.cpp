#include "widgets/inspector/joints_page.h"

#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>
#include <QtMath>

#include "fitting/joint_limits.h"
#include "widgets/display_names.h"
#include "widgets/inspector/inspector_parts.h"
#include "widgets/inspector/value_slider.h"

namespace repose {
namespace {

// Limb by limb, as people look for them.
constexpr std::array<int, kJointCount> kMenuOrder = {0,  3,  6,  9,  12, 15, 13, 16, 18, 20, 22, 14,
                                                     17, 19, 21, 23, 1,  4,  7,  10, 2,  5,  8,  11};
constexpr double kHalfTurnDegrees = 180;

/// What turning about x, y and z does to a body whose arms lie along x at rest.
QStringList axisNames(int joint) {
  if (joint == joint::Pelvis) return {JointsPage::tr("Tilt"), JointsPage::tr("Roll"), JointsPage::tr("Turn")};
  if (joint >= joint::LeftCollar && joint != joint::Head) {
    return {JointsPage::tr("Twist"), JointsPage::tr("Bend"), JointsPage::tr("Raise")};
  }
  return {JointsPage::tr("Bend"), JointsPage::tr("Twist"), JointsPage::tr("Sideways")};
}

}  // namespace

JointsPage::JointsPage(ReviewController& controller)
    : InspectorPage(controller),
      joints_(new QComboBox),
      pins_(new QListWidget),
      noPins_(hintLabel(tr("Drag a joint in any view to pin it there."))),
      unpin_(pushButton("unpin", tr("Remove"), tr("Remove the selected pin and refit"))),
      unpinAll_(pushButton("unpinAll", tr("Remove all"), tr("Remove every pin of this pose and refit"))) {
  auto* column = new QVBoxLayout(this);
  column->addWidget(headingLabel(tr("Joint")));
  joints_->setObjectName("joint");
  joints_->setToolTip(tr("The joint to turn. A click on a joint in a view chooses it too."));
  joints_->setMaxVisibleItems(kJointCount);
  for (const int joint : kMenuOrder) joints_->addItem(dotIcon(sideColour(sideOf(joint))), jointName(joint), joint);
  connect(joints_, &QComboBox::activated, this,
          [this] { this->controller()->selectJoint(joints_->currentData().toInt()); });
  column->addWidget(joints_);

  for (int axis = 0; axis < 3; ++axis) {
    axes_[axis] = new ValueSlider(10, 0, tr("°"));
    axes_[axis]->setObjectName(QString("axis%1").arg(axis));
    axes_[axis]->setToolTip(tr("Turns this joint alone, within its limits"));
    column->addWidget(axes_[axis]);
    connect(axes_[axis], &ValueSlider::previewed, this,
            [this, axis](double degrees) { this->controller()->previewPose(turned(axis, degrees)); });
    connect(axes_[axis], &ValueSlider::committed, this, [this, axis](double degrees) {
      const Pose pose = turned(axis, degrees);
      beforeGesture_.reset();
      this->controller()->apply(edit::SetJointAngles{joint(), pose.rotations.col(joint())});
    });
  }

  column->addWidget(headingLabel(tr("Pins")));
  pins_->setObjectName("pins");
  pins_->setAccessibleName(tr("Pins"));
  pins_->setIconSize(joints_->iconSize());
  pins_->setFocusPolicy(Qt::TabFocus);
  pins_->setMaximumHeight(fontMetrics().lineSpacing() * 10);
  column->addWidget(noPins_);
  column->addWidget(pins_);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(unpin_);
  buttons->addWidget(unpinAll_);
  column->addLayout(buttons);
  column->addStretch();
  connect(pins_, &QListWidget::currentRowChanged, this, [this](int row) {
    if (row >= 0) this->controller()->selectJoint(pinned_[row]);
  });
  connect(unpin_, &QPushButton::clicked, this, [this] { this->controller()->apply(edit::Unpin{joint()}); });
  connect(unpinAll_, &QPushButton::clicked, this, [this] { this->controller()->apply(edit::Unpin{}); });

  connect(&controller, &ReviewController::sampleChanged, this, [this] { beforeGesture_.reset(); });
  refreshOn(&ReviewController::recordChanged);
  refreshOn(&ReviewController::bodyChanged);
  refreshOn(&ReviewController::selectedJointChanged);
}

int JointsPage::joint() const { return controller()->selectedJoint().value_or(joint::Pelvis); }

Pose JointsPage::turned(int axis, double degrees) {
  if (!beforeGesture_) beforeGesture_ = controller()->body() ? controller()->body()->pose : Pose{};
  Pose pose = *beforeGesture_;
  const double angle = qDegreesToRadians(degrees);
  if (joint() == joint::Pelvis) {
    // The pelvis's own three numbers mean nothing to a person, so its sliders turn the body about the bed's axes.
    pose.rotations.col(joint()) = axisAngleFromRotation(rotationFromAxisAngle(angle * Eigen::Vector3d::Unit(axis)) *
                                                        rotationFromAxisAngle(pose.rotations.col(joint())));
  } else {
    pose.rotations(axis, joint()) = angle;
  }
  return pose;
}

void JointsPage::refresh() {
  const auto body = controller()->body();
  const QStringList names = axisNames(joint());
  joints_->setCurrentIndex(joints_->findData(joint()));
  for (int axis = 0; axis < 3; ++axis) {
    const auto degrees = [&](const JointVectors& angles) { return qRadiansToDegrees(angles(axis, joint())); };
    ValueSlider& slider = *axes_[axis];
    slider.setName(names[axis]);
    slider.setEnabled(canEdit() && body);
    if (joint() == joint::Pelvis) {
      slider.setRange(-kHalfTurnDegrees, kHalfTurnDegrees);
      slider.setValue(0);
    } else {
      slider.setRange(degrees(jointLimits().lower), degrees(jointLimits().upper));
      slider.setValue(body ? degrees(body->pose.rotations) : 0);
    }
  }
  showPins();
}

void JointsPage::showPins() {
  std::vector<int> pinned;
  for (const Pin& pin : controller()->record().corrections.pins) pinned.push_back(pin.joint);
  const QSignalBlocker quiet(pins_);
  if (pinned != pinned_) {
    pinned_ = pinned;
    pins_->clear();
    for (const int joint : pinned)
      pins_->addItem(new QListWidgetItem(dotIcon(sideColour(sideOf(joint))), jointName(joint)));
  }
  const auto selected = std::ranges::find(pinned, joint());
  pins_->setCurrentRow(selected == pinned.end() ? -1 : static_cast<int>(selected - pinned.begin()));
  pins_->setVisible(!pinned.empty());
  noPins_->setVisible(pinned.empty());
  unpin_->setEnabled(canEdit() && selected != pinned.end());
  unpinAll_->setEnabled(canEdit() && !pinned.empty());
}

}  // namespace repose
