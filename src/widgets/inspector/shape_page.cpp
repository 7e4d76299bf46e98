#include "widgets/inspector/shape_page.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

#include "widgets/display_names.h"
#include "widgets/inspector/inspector_parts.h"
#include "widgets/inspector/value_slider.h"

namespace repose {
namespace {

constexpr int kComponentsShown = 10;
constexpr double kComponentRange = 4;
constexpr double kCmPerM = 100;
constexpr double kLargestNumber = 999;

std::optional<double> unlessZero(double value) { return value > 0 ? std::optional(value) : std::nullopt; }

}  // namespace

ShapePage::ShapePage(ReviewController& controller)
    : InspectorPage(controller),
      size_(plainLabel()),
      scope_(hintLabel()),
      olderShape_(plainLabel(tr("This pose keeps a shape of its own."))),
      refit_(pushButton("refit", tr("Refit with the person's shape"),
                        tr("Give this pose the shape that the others share"))) {
  auto* column = new QVBoxLayout(this);
  column->addWidget(headingLabel(tr("Person")));
  column->addWidget(makePhysiqueBox());
  column->addWidget(headingLabel(tr("Shape")));
  size_->setObjectName("size");
  size_->setToolTip(tr("Measured on the body as it is drawn"));
  column->addWidget(size_);
  column->addWidget(olderShape_);
  column->addWidget(refit_);
  connect(refit_, &QPushButton::clicked, this, [this] { this->controller()->apply(edit::Refit{}); });
  for (int component = 0; component < kComponentsShown; ++component) {
    auto* slider = components_.emplace_back(new ValueSlider(3, 2, {}));
    slider->setObjectName(QString("shape%1").arg(component));
    slider->setName(locale().toString(component + 1));
    slider->setToolTip(tr("Shape component %L1, in standard deviations").arg(component + 1));
    column->addWidget(slider);
    connect(slider, &ValueSlider::previewed, this,
            [this, component](double value) { this->controller()->previewShape(betasWith(component, value)); });
    connect(slider, &ValueSlider::committed, this, [this, component](double value) {
      this->controller()->apply(edit::SetShape{betasWith(component, value)});
    });
  }
  column->addWidget(scope_);
  column->addStretch();
  refreshOn(&ReviewController::recordChanged);
  refreshOn(&ReviewController::bodyChanged);
  refreshOn(&ReviewController::busyChanged);
}

QWidget* ShapePage::makePhysiqueBox() {
  sex_ = new QComboBox;
  sex_->setObjectName("sex");
  sex_->setToolTip(tr("Chooses the body model"));
  sex_->setPlaceholderText(tr("Not known"));
  for (const Sex sex : {Sex::Female, Sex::Male, Sex::Neutral}) sex_->addItem(displayName(sex));
  ignoreWheel(sex_);
  height_ = numberBox(1, tr(" cm"));
  height_->setObjectName("height");
  mass_ = numberBox(1, tr(" kg"));
  mass_->setObjectName("mass");
  for (QDoubleSpinBox* box : {height_, mass_}) {
    box->setRange(0, kLargestNumber);
    box->setSpecialValueText(tr("Not known"));
    box->setToolTip(tr("As measured on the person. Changing it solves their shape again."));
  }
  reset_ = pushButton("resetPhysique", tr("Reset"), tr("Go back to the dataset's sex, height and mass"));
  auto* solve = pushButton("solve", tr("Solve shape"), tr("Solve the person's shape again from all their poses"));

  connect(sex_, &QComboBox::activated, this, [this](int index) {
    if (controller()->session()->physique(*subject_).sex == static_cast<Sex>(index)) return;
    changePhysique([&](Physique& physique) { physique.sex = static_cast<Sex>(index); });
  });
  connect(height_, &QDoubleSpinBox::valueChanged, this, [this](double cm) {
    changePhysique([&](Physique& physique) { physique.heightM = unlessZero(cm / kCmPerM); });
  });
  connect(mass_, &QDoubleSpinBox::valueChanged, this,
          [this](double kg) { changePhysique([&](Physique& physique) { physique.massKg = unlessZero(kg); }); });
  connect(reset_, &QPushButton::clicked, this, [this] { changePhysique([](Physique& physique) { physique = {}; }); });
  connect(solve, &QPushButton::clicked, this, [this] { changePhysique([](Physique&) {}); });

  auto* box = new QWidget;
  auto* form = new QFormLayout(box);
  form->setContentsMargins({});
  form->addRow(tr("Sex"), sex_);
  form->addRow(tr("Height"), height_);
  form->addRow(tr("Mass"), mass_);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(solve);
  buttons->addWidget(reset_);
  form->addRow(buttons);
  return box;
}

void ShapePage::changePhysique(const std::function<void(Physique&)>& change) {
  change(overrides_);
  controller()->apply(edit::SetPhysique{overrides_});
}

Betas ShapePage::betasWith(int component, double value) const {
  const auto body = controller()->body();
  Betas betas = body ? body->betas : Betas();
  if (component < betas.size()) betas[component] = value;
  return betas;
}

void ShapePage::showPhysique() {
  const SubjectId subject = controller()->current()->pose.subject;
  if (std::exchange(subject_, subject) == subject && controller()->isBusy()) return;
  overrides_ = controller()->study().subject(subject).overrides;
  const Physique physique = controller()->session()->physique(subject);
  const QSignalBlocker quietHeight(height_);
  const QSignalBlocker quietMass(mass_);
  sex_->setCurrentIndex(physique.sex ? static_cast<int>(*physique.sex) : -1);
  height_->setValue(physique.heightM.value_or(0) * kCmPerM);
  mass_->setValue(physique.massKg.value_or(0));
  reset_->setEnabled(overrides_ != Physique{});
}

void ShapePage::refresh() {
  setEnabled(canEdit());
  const auto id = controller()->current();
  if (id) showPhysique();

  const auto size = controller()->bodySize();
  size_->setText(size ? tr("The body measures %L1 cm and %L2 kg.")
                            .arg(size->heightM * kCmPerM, 0, 'f', 1)
                            .arg(size->massKg, 0, 'f', 1)
                      : tr("This pose has no body yet."));
  const auto& result = controller()->record().result;
  const auto shared = id ? controller()->study().subject(id->pose.subject).shape : std::nullopt;
  const bool inference = controller()->track().isInference();
  scope_->setText(inference
                      ? tr("An inference has a shape of its own, so a change leaves the others alone.")
                      : tr("A change refits this person's other poses, except those accepted or edited by hand."));
  const bool older = !inference && result && shared && !hasShape(*result, *shared) && !controller()->isBusy();
  olderShape_->setVisible(older);
  refit_->setVisible(older);

  const auto body = controller()->body();
  for (int component = 0; component < kComponentsShown; ++component) {
    const bool exists = body && component < body->betas.size();
    const double value = exists ? body->betas[component] : 0;
    ValueSlider& slider = *components_[component];
    slider.setEnabled(exists);
    slider.setRange(std::min(-kComponentRange, value), std::max(kComponentRange, value));
    slider.setValue(value);
  }
}

}  // namespace repose
