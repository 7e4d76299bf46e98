#include "app/window/inference_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>

#include "app/window/dialogs.h"
#include "app/window/preferences.h"
#include "formats/files.h"
#include "inference/predictor.h"
#include "widgets/display_names.h"
#include "widgets/inspector/inspector_parts.h"

namespace repose {

InferenceDialog::InferenceDialog(QWidget* parent)
    : QDialog(parent),
      inputs_(new QComboBox),
      refine_(new QCheckBox(tr("&Refine the network's answer with the fitter"))),
      own_(new QRadioButton(tr("My &weights, in this file or folder:"))),
      weights_(new QLineEdit) {
  setWindowTitle(tr("Inference settings"));
  setMinimumWidth(560);
  const InferOptions options = preferredInference();
  inputs_->setObjectName("inputs");
  inputs_->setToolTip(tr("The recordings that the network sees. Keypoints are never used"));
  inputs_->addItem(tr("All that each sample has"));
  for (const Inputs inputs : {Inputs::Depth, Inputs::Mat, Inputs::DepthAndMat}) inputs_->addItem(displayName(inputs));
  inputs_->setCurrentIndex(options.inputs ? static_cast<int>(*options.inputs) + 1 : 0);
  refine_->setObjectName("refine");
  refine_->setToolTip(tr("Slower and closer: the body rests on the bed, touches the cover and explains the mat"));
  refine_->setChecked(options.refine);
  auto* shipped = new QRadioButton(tr("The one that &comes with Repose"));
  weights_->setObjectName("weights");
  weights_->setAccessibleName(tr("Weights"));
  weights_->setPlaceholderText(tr("From repose train, or BPWnet's or BPBnet's"));
  weights_->setText(pathText(options.weights.value_or("")));
  (options.weights ? own_ : shipped)->setChecked(true);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  auto* form = new QFormLayout(this);
  form->setSpacing(10);
  form->addRow(tr("&Inputs:"), inputs_);
  form->addRow(QString(), refine_);
  form->addRow(tr("Network:"), shipped);
  form->addRow(QString(), own_);
  form->addRow(QString(), makeWeightsRow());
  form->addRow(
      hintLabel(tr("Infer then replaces inferences that were made in another way, unless they have been "
                   "reviewed or corrected. The earlier ones stay in the history.")));
  form->addRow(buttons);
  connect(buttons, &QDialogButtonBox::accepted, this, &InferenceDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &InferenceDialog::reject);
  connect(weights_, &QLineEdit::textChanged, own_, [this] { own_->setChecked(true); });
}

QLayout* InferenceDialog::makeWeightsRow() {
  auto* row = new QHBoxLayout;
  row->addWidget(weights_);
  const auto addButton = [&](const QString& text, const QString& tip, const std::function<QString()>& browse) {
    QPushButton* button = pushButton("browse", text, tip);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this, browse] {
      if (const QString path = browse(); !path.isEmpty()) weights_->setText(path);
    });
    row->addWidget(button);
  };
  addButton(tr("&File…"), tr("Choose a file of weights"),
            [this] { return QFileDialog::getOpenFileName(this, tr("Choose the weights"), weights_->text()); });
  addButton(tr("F&older…"), tr("Choose a training's folder, or one with a published network's files"), [this] {
    return QFileDialog::getExistingDirectory(this, tr("Choose the folder of weights"), weights_->text());
  });
  return row;
}

InferOptions InferenceDialog::chosen() const {
  InferOptions options;
  if (inputs_->currentIndex() > 0) options.inputs = static_cast<Inputs>(inputs_->currentIndex() - 1);
  options.refine = refine_->isChecked();
  if (!own_->isChecked()) return options;
  const QString path = weights_->text().trimmed();
  if (path.isEmpty())
    throw Error("{}", tr("Choose a file or folder, or the network that comes with Repose.").toStdString());
  options.weights = absolutePath(pathOf(path));
  return options;
}

void InferenceDialog::accept() {
  attempt(this, tr("These weights cannot be used"), [this] {
    const InferOptions options = chosen();
    if (options.weights) {
      std::shared_ptr<const Predictor> network;
      if (!runWithProgress(this, tr("Loading the weights…"),
                           [&](const Progress&) { network = openPredictor(*options.weights); }))
        return;
      if (options.inputs && !network->takes(*options.inputs)) {
        throw Error("{}", tr("%1 does not take these inputs: %2.")
                              .arg(QString::fromStdString(network->name()), displayName(*options.inputs))
                              .toStdString());
      }
    }
    setPreferredInference(options);
    QDialog::accept();
  });
}

}  // namespace repose
