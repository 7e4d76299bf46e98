#include "app/window/generate_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "app/window/dialogs.h"
#include "app/window/preferences.h"
#include "widgets/inspector/inspector_parts.h"

namespace repose {

GenerateDialog::GenerateDialog(SimulateOptions options, QWidget* parent)
    : QDialog(parent),
      options_(std::move(options)),
      folder_(new QLineEdit(pathText(options_.out))),
      format_(new QComboBox),
      colour_(new QCheckBox(tr("&Colour and infrared images"))),
      meshes_(new QCheckBox(tr("&Meshes of body, mattress and covers"))) {
  setWindowTitle(tr("Generate a set"));
  setMinimumWidth(600);
  folder_->setObjectName("setFolder");
  format_->setObjectName("setFormat");
  format_->addItems({tr("SLP's layout with the truth, which Review opens"), tr("Compact training set")});
  format_->setCurrentIndex(static_cast<int>(options_.format));
  colour_->setChecked(options_.colour);
  meshes_->setChecked(options_.meshes);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QPushButton* start = buttons->button(QDialogButtonBox::Ok);
  start->setText(tr("&Generate"));
  QLabel* hint = hintLabel(tr("A new or empty folder, or one with a part of this set to go on with."));
  hint->setWordWrap(false);
  auto* form = new QFormLayout(this);
  form->setSpacing(10);
  form->addRow(tr("Poses:"),
               new QLabel(tr("%L1, each uncovered, under a sheet and under a blanket").arg(options_.count)));
  form->addRow(tr("Folder:"), withBrowseButton(folder_, tr("The folder for the set"), [this] {
                 return QFileDialog::getExistingDirectory(this, tr("Choose a folder for the set"), folder_->text());
               }));
  form->addRow(QString(), hint);
  form->addRow(tr("&Format:"), format_);
  form->addRow(tr("Also:"), colour_);
  form->addRow(QString(), meshes_);
  form->addRow(buttons);

  const auto refresh = [this, start] {
    colour_->setEnabled(static_cast<SetFormat>(format_->currentIndex()) == SetFormat::Slp);
    start->setEnabled(!folder_->text().trimmed().isEmpty());
  };
  connect(format_, &QComboBox::currentIndexChanged, this, refresh);
  connect(folder_, &QLineEdit::textChanged, this, refresh);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  refresh();
}

SimulateOptions GenerateDialog::options() const {
  SimulateOptions options = options_;
  // A window has no current folder that its user knows of.
  const QString typed = folder_->text().trimmed();
  options.out = pathOf(QDir::cleanPath(QDir::home().absoluteFilePath(typed.startsWith("~/") ? typed.mid(2) : typed)));
  options.format = static_cast<SetFormat>(format_->currentIndex());
  options.colour = colour_->isChecked();
  options.meshes = meshes_->isChecked();
  return options;
}

}  // namespace repose
