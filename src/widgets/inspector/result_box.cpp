#include "widgets/inspector/result_box.h"

#include <QGridLayout>
#include <QLabel>
#include <QLocale>
#include <QProgressBar>

#include "widgets/display_names.h"
#include "widgets/inspector/inspector_parts.h"

namespace repose {

ResultBox::ResultBox() : rows_(new QGridLayout(this)), heading_(headingLabel()), quality_(new QProgressBar) {
  rows_->setContentsMargins({});
  rows_->setColumnStretch(1, 1);
  rows_->setVerticalSpacing(fontMetrics().height() / 5);
  rows_->addWidget(heading_, 0, 0, 1, 2);
  quality_->setObjectName("quality");
  quality_->setToolTip(tr("The estimated chance that no joint is far from its place"));
  rows_->addWidget(new QLabel(tr("Quality")), 1, 0);
  rows_->addWidget(quality_, 1, 1);
  limbBox_ = makeLimbBars();
  addAcross(limbBox_);
  doubt_ = addRow("doubt", tr("In doubt"), tr("The limb that agrees least with the data"));
  height_ = addRow("inferredHeight", tr("Height"), tr("Inferred, unless the dataset or the Shape page gave it"));
  mass_ = addRow("inferredMass", tr("Mass"), height_->toolTip());
  markError_ = addRow("markError", tr("From keypoints"), tr("The mean distance from the joints to their keypoints"));
  depthError_ =
      addRow("depthError", tr("From depth"), tr("The mean distance from the person's depth points to the skin"));
  posture_ = addRow("posture", tr("Posture"), tr("How the body lies"));
  origin_ = addRow("origin", tr("Origin"), tr("Whether this result was fitted, inferred, imported or edited by hand"));
  inputs_ = addRow("inputs", tr("Inputs"), tr("The recordings that the body was inferred from"));
  network_ = addRow("networkName", tr("Network"), tr("The network, and whether the fitter refined its answer"));
  model_ = addRow("model", tr("Body model"), tr("The body model that this result belongs to"));
  addAcross(headingLabel(tr("Residuals")));
  addAcross(hintLabel(tr("Each term's cost, with no unit. Less is better.")));
  for (int term = 0; term < kTermCount; ++term) {
    costs_[term] = addRow("cost", displayName(static_cast<Term>(term)),
                          tr("What this term adds to the fit's cost; less is better"));
  }
}

QLabel* ResultBox::addRow(const char* name, const QString& label, const QString& toolTip) {
  QLabel* value = plainLabel();
  value->setObjectName(name);
  auto* title = new QLabel(label);
  const int row = rows_->rowCount();
  rows_->addWidget(title, row, 0, Qt::AlignTop);
  rows_->addWidget(value, row, 1);
  title->setToolTip(toolTip);
  value->setToolTip(toolTip);
  titles_[value] = title;
  return value;
}

void ResultBox::addAcross(QWidget* widget) { rows_->addWidget(widget, rows_->rowCount(), 0, 1, 2); }

QWidget* ResultBox::makeLimbBars() {
  auto* box = new QWidget;
  box->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  auto* grid = new QGridLayout(box);
  grid->setContentsMargins(0, 0, 0, 4);
  grid->setSpacing(3);
  grid->addWidget(new QLabel(tr("Confidence in each part")), 0, 0, 1, 2);
  for (int limb = 0; limb < kLimbCount; ++limb) {
    const QString name = displayName(static_cast<Limb>(limb));
    QProgressBar* bar = limbs_[limb] = new QProgressBar;
    bar->setObjectName(QString("confidence%1").arg(limb));
    bar->setAccessibleName(tr("Confidence: %1").arg(name));
    bar->setToolTip(tr("Confidence: the estimated chance that no joint of this part is far from its place"));
    bar->setFormat(tr("%1 %p%").arg(name));
    bar->setFixedHeight(fontMetrics().height() + 4);
    bar->setStyleSheet(
        "QProgressBar { border: 1px solid rgba(128, 128, 128, 40%); background: palette(base); text-align: center; }"
        "QProgressBar::chunk { background: rgba(48, 140, 198, 35%); }");
    grid->addWidget(bar, 1 + limb / 2, limb % 2);
  }
  return box;
}

void ResultBox::setRow(QLabel* value, const QString& text) {
  value->setText(text);
  value->setVisible(!text.isEmpty());
  titles_.at(value)->setVisible(!text.isEmpty());
}

void ResultBox::showInferred(const std::optional<Inferred>& inferred) {
  heading_->setText(inferred ? tr("Inference") : tr("Fit"));
  if (!inferred) {
    for (QLabel* row : {height_, mass_, inputs_, network_}) setRow(row, {});
    return;
  }
  const auto& recipe = inferred->recipe;
  const auto stated = [](const QString& value, std::optional<double> known, double shown) {
    return known == shown ? tr("%1, as given").arg(value) : tr("%1, inferred").arg(value);
  };
  const auto [heightM, massKg] = inferred->size;
  setRow(height_, stated(tr("%L1 cm").arg(100 * heightM, 0, 'f', 0), recipe.known.heightM, heightM));
  setRow(mass_, stated(tr("%L1 kg").arg(massKg, 0, 'f', 0), recipe.known.massKg, massKg));
  setRow(inputs_, displayName(recipe.inputs));
  const QString network = QString::fromStdString(recipe.network);
  setRow(network_,
         network.isEmpty() ? QString() : (recipe.refined ? tr("%1, refined") : tr("%1, not refined")).arg(network));
}

void ResultBox::setResult(const Result& result) {
  const Assessment& assessment = result.assessment;
  const auto millimetres = [&](std::optional<double> value) {
    if (value) return tr("%L1 mm").arg(*value, 0, 'f', 1);
    return result.inferred ? QString() : tr("None to compare");
  };
  showInferred(result.inferred);
  quality_->setValue(qRound(100 * assessment.quality));
  limbBox_->setVisible(assessment.limbConfidence.has_value());
  for (int limb = 0; assessment.limbConfidence && limb < kLimbCount; ++limb) {
    limbs_[limb]->setValue(qRound(100 * (*assessment.limbConfidence)[limb]));
  }
  doubt_->setText(assessment.doubtfulLimb ? displayName(*assessment.doubtfulLimb) : tr("No limb"));
  setRow(markError_, millimetres(assessment.markErrorMm));
  setRow(depthError_, millimetres(assessment.depthErrorMm));
  posture_->setText(displayName(postureOf(result.pose)));
  origin_->setText(displayName(result.origin));
  model_->setText(QString::fromStdString(result.model.name));
  for (int term = 0; term < kTermCount; ++term) {
    const double cost = assessment.costs.values[term];
    const bool optional = std::ranges::contains(std::array{Term::Keypoints, Term::Mat, Term::Pins, Term::Network},
                                                static_cast<Term>(term));
    setRow(costs_[term], optional && cost == 0 ? QString() : locale().toString(cost, 'f', 1));
  }
}

}  // namespace repose
