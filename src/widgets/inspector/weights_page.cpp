#include "widgets/inspector/weights_page.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include "widgets/display_names.h"
#include "widgets/inspector/inspector_parts.h"
#include "widgets/inspector/value_slider.h"

namespace repose {
namespace {

constexpr double kLargestFactor = 5;

QString purposeOf(Term term) {
  return std::array{WeightsPage::tr("Draws the joints to their keypoints"),
                    WeightsPage::tr("Draws the skin to the depth points"),
                    WeightsPage::tr("Keeps the body out of where the camera saw bed"),
                    WeightsPage::tr("Puts the body where the mat felt pressure"),
                    WeightsPage::tr("Keeps the body from sinking through the bed"),
                    WeightsPage::tr("Keeps the limbs out of each other"),
                    WeightsPage::tr("Favours the poses that people lie in"),
                    WeightsPage::tr("Keeps each joint within its range"),
                    WeightsPage::tr("Holds pinned joints in place"),
                    WeightsPage::tr("Draws the body to where the network saw it")}
      .at(static_cast<std::size_t>(term));
}

}  // namespace

WeightsPage::WeightsPage(ReviewController& controller)
    : InspectorPage(controller),
      reset_(pushButton("resetWeights", tr("Reset"), tr("Set every factor to 1 and refit"))) {
  auto* column = new QVBoxLayout(this);
  column->addWidget(headingLabel(tr("Weights for this pose")));
  column->addWidget(hintLabel(tr("Factors on the fitter's own weights. 0 turns a term off.")));
  for (int index = 0; index < kTermCount; ++index) {
    const auto term = static_cast<Term>(index);
    ValueSlider* slider = sliders_[index] = new ValueSlider(17, 1, tr("×"));
    slider->setObjectName(QString::fromUtf8(kTermNames[index]));
    slider->setName(displayName(term));
    slider->setToolTip(purposeOf(term));
    slider->setRange(0, kLargestFactor);
    column->addWidget(slider);
    connect(slider, &ValueSlider::committed, this, [this, term](double factor) {
      weights_[term] = factor;
      this->controller()->apply(edit::SetWeights{weights_});
    });
  }
  column->addWidget(reset_, 0, Qt::AlignRight);
  column->addStretch();
  connect(reset_, &QPushButton::clicked, this, [this] {
    weights_ = edit::SetWeights{}.weights;
    this->controller()->apply(edit::SetWeights{weights_});
  });
  refreshOn(&ReviewController::recordChanged);
  refreshOn(&ReviewController::busyChanged);
}

void WeightsPage::refresh() {
  setEnabled(canEdit());
  const auto sample = controller()->current();
  if (std::exchange(sample_, sample) == sample && controller()->isBusy()) return;
  weights_ = controller()->record().corrections.weights;
  for (int term = 0; term < kTermCount; ++term) sliders_[term]->setValue(weights_.values[term]);
  const std::optional<Result>& result = controller()->record().result;
  const bool guided = controller()->track().isInference() || (result && result->assessment.costs[Term::Network] > 0);
  sliders_[static_cast<int>(Term::Network)]->setVisible(guided || weights_[Term::Network] != 1);
  reset_->setEnabled(weights_ != edit::SetWeights{}.weights);
}

}  // namespace repose
