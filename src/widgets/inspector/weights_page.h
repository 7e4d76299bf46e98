#pragma once

#include <array>

#include "widgets/inspector/inspector_page.h"

class QPushButton;

namespace repose {

class ValueSlider;

/// A factor on each term of the current pose's fit.
class WeightsPage : public InspectorPage {
  Q_OBJECT

 public:
  explicit WeightsPage(ReviewController& controller);

 protected:
  void refresh() override;

 private:
  std::array<ValueSlider*, kTermCount> sliders_{};
  QPushButton* reset_;
  PerTerm weights_;  ///< With the changes that are still on their way to the study.
  std::optional<SampleId> sample_;
};

}  // namespace repose
