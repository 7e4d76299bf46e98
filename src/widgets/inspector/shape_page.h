#pragma once

#include <functional>

#include "widgets/inspector/inspector_page.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QPushButton;

namespace repose {

class ValueSlider;

/// The person's sex, height and mass, and sliders for their shape.
class ShapePage : public InspectorPage {
  Q_OBJECT

 public:
  explicit ShapePage(ReviewController& controller);

 protected:
  void refresh() override;

 private:
  QWidget* makePhysiqueBox();
  void showPhysique();
  void changePhysique(const std::function<void(Physique&)>& change);
  [[nodiscard]] Betas betasWith(int component, double value) const;

  QComboBox* sex_ = nullptr;
  QDoubleSpinBox* height_ = nullptr;
  QDoubleSpinBox* mass_ = nullptr;
  QPushButton* reset_ = nullptr;
  Physique overrides_;  ///< With the changes that are still on their way to the study.
  std::optional<SubjectId> subject_;
  QLabel* size_;
  QLabel* scope_;
  QLabel* olderShape_;
  QPushButton* refit_;
  std::vector<ValueSlider*> components_;
};

}  // namespace repose
