#include "app/window/new_study_dialog.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>

#include "app/window/dialogs.h"
#include "app/window/preferences.h"
#include "body/body_library.h"
#include "formats/files.h"
#include "jobs/simulate/set_folder.h"

namespace repose {
namespace {

/// The dataset's latest study, or else a free name among the user's documents.
std::filesystem::path suggestedFile(const Dataset& dataset) {
  for (const RecentStudy& recent : recentStudies()) {
    if (recent.dataset == dataset.root()) return recent.file;
  }
  return freePathInDocuments(setHolding(dataset.root()).value_or(dataset.root()).filename().string(), ".repose");
}

}  // namespace

NewStudyDialog::NewStudyDialog(std::shared_ptr<const Dataset> dataset, QWidget* parent)
    : QDialog(parent),
      dataset_(std::move(dataset)),
      file_(new QLineEdit(pathText(suggestedFile(*dataset_)))),
      bodies_(new QWidget),
      smpl_(new QRadioButton(tr("My &SMPL, in this folder:"))),
      models_(new QLineEdit(pathText(preferredModels()))),
      hint_(new QLabel) {
  setWindowTitle(tr("Study of a dataset"));
  setMinimumWidth(600);
  file_->setObjectName("studyFile");
  models_->setObjectName("modelsFolder");
  auto* source = new QLabel(
      tr("%1\n%Ln samples", nullptr, static_cast<int>(dataset_->samples().size())).arg(pathText(dataset_->root())));
  source->setTextFormat(Qt::PlainText);
  source->setWordWrap(true);
  hint_->setWordWrap(true);

  auto* builtIn = new QRadioButton(tr("Repose's &built-in bodies"));
  auto* bodies = new QVBoxLayout(bodies_);
  bodies->setContentsMargins({});
  bodies->addWidget(builtIn);
  bodies->addWidget(smpl_);
  bodies->addLayout(withBrowseButton(models_, tr("The folder that SMPL was unpacked into"), [this] {
    return QFileDialog::getExistingDirectory(this, tr("Choose the SMPL folder"), models_->text());
  }));
  (models_->text().isEmpty() ? builtIn : smpl_)->setChecked(true);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  proceed_ = buttons->button(QDialogButtonBox::Ok);
  auto* form = new QFormLayout(this);
  form->setSpacing(10);
  form->addRow(tr("Dataset:"), source);
  form->addRow(tr("Study file:"), withBrowseButton(file_, tr("The file that keeps the fits and verdicts"), [this] {
                 return QFileDialog::getSaveFileName(this, tr("Choose the study file"), file_->text(),
                                                     tr("Repose studies (*.repose)"), nullptr,
                                                     QFileDialog::DontConfirmOverwrite);
               }));
  form->addRow(QString(), hint_);
  form->addRow(tr("Body model:"), bodies_);
  form->addRow(buttons);

  connect(buttons, &QDialogButtonBox::accepted, this, &NewStudyDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &NewStudyDialog::reject);
  connect(file_, &QLineEdit::textChanged, this, &NewStudyDialog::refresh);
  connect(models_, &QLineEdit::textChanged, smpl_, [this] { smpl_->setChecked(true); });
  refresh();
}

std::filesystem::path NewStudyDialog::file() const {
  std::filesystem::path path = absolutePath(pathOf(file_->text().trimmed()));
  if (path.extension() != ".repose" && !Study::isStudy(path)) path += ".repose";
  return path;
}

void NewStudyDialog::accept() {
  if (attempt(this, tr("The study cannot be kept there"), [this] { create(); })) QDialog::accept();
}

void NewStudyDialog::create() const {
  if (Study::isStudy(file())) {
    // Throws for the study of other recordings.
    Study::open(file(), Access::WriteOrRead)->relinkDataset(dataset_->root());
    return;
  }
  if (liesIn(file(), dataset_->root())) {
    throw Error("{}", tr("That place is inside the dataset, and Repose never writes there.").toStdString());
  }
  std::filesystem::path models;
  if (smpl_->isChecked()) {
    if (models_->text().isEmpty())
      throw Error("{}", tr("Choose the SMPL folder, or the built-in bodies.").toStdString());
    models = BodyLibrary(pathOf(models_->text())).folder();
  }
  create_directories(file().parent_path());
  const auto study = Study::openOrCreate(file(), dataset_);
  if (models.empty()) return;
  study->setModelsFolder(models);
  setPreferredModels(models);
}

void NewStudyDialog::refresh() {
  const bool named = !file_->text().trimmed().isEmpty();
  const bool continues = named && Study::isStudy(file());
  hint_->setText(continues ? tr("This study exists, and you go on where it stands. Name another file to start afresh.")
                           : tr("Every fit and verdict goes into this file as it is made. The dataset is only read."));
  proceed_->setText(continues ? tr("Continue study") : tr("Create study"));
  proceed_->setEnabled(named);
  bodies_->setEnabled(!continues);
}

}  // namespace repose
