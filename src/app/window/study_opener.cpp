#include "app/window/study_opener.h"

#include <QFileDialog>
#include <QStandardPaths>

#include "app/window/dialogs.h"
#include "app/window/new_study_dialog.h"
#include "app/window/preferences.h"
#include "body/body_library.h"
#include "formats/files.h"
#include "jobs/review_session.h"
#include "simulation/demo.h"

namespace repose {

std::optional<std::filesystem::path> StudyOpener::studyFileFor(const std::filesystem::path& path) const {
  if (path.extension() == ".repose" || Study::isStudy(path)) return absolutePath(path);
  std::shared_ptr<const Dataset> dataset;
  if (!runWithProgress(parent_, tr("Looking for recordings…"), [&](const Progress&) { dataset = openDataset(path); })) {
    return std::nullopt;
  }
  NewStudyDialog dialog(dataset, parent_);
  return dialog.exec() == QDialog::Accepted ? std::optional(dialog.file()) : std::nullopt;
}

std::optional<std::filesystem::path> StudyOpener::demoStudyFile() const {
  // Fits belong to one body, so a release with other built-in bodies gets a demo of its own.
  const std::filesystem::path folder = pathOf(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation)) /
                                       std::format("demo-{:.8}", builtInBody(Sex::Female)->fingerprint);
  std::filesystem::path file = folder / "Demo.repose";
  if (exists(file) && exists(folder / "dataset")) return file;
  const auto write = [&](const Progress& progress) { writeDemoDataset(folder / "dataset", {}, progress); };
  if (!runWithProgress(parent_, tr("Making the demo's recordings…"), write)) return std::nullopt;
  return Study::openOrCreate(file, openDataset(folder / "dataset"))->file();
}

std::shared_ptr<Study> StudyOpener::open(const std::filesystem::path& file, const std::filesystem::path& models) const {
  auto study = Study::open(file, Access::WriteOrRead);
  if (!findDataset(*study)) return nullptr;
  if (models.empty() || !useModels(study, models)) findModels(study);
  return study;
}

std::optional<std::filesystem::path> StudyOpener::chooseModels() const {
  const QString chosen = QFileDialog::getExistingDirectory(parent_, tr("Choose the folder that SMPL was unpacked into"),
                                                           pathText(preferredModels()));
  const auto remember = [&] { setPreferredModels(BodyLibrary(pathOf(chosen)).folder()); };
  if (chosen.isEmpty() || !attempt(parent_, tr("That folder has no body models"), remember)) return std::nullopt;
  return preferredModels();
}

bool StudyOpener::findDataset(Study& study) const {
  try {
    return study.dataset() != nullptr;
  } catch (const DatasetNotFound&) {
    const QString text = tr("The study's recordings are no longer at\n%1\n\nIts fits and verdicts are safe.");
    while (ask(parent_, tr("Where is the dataset?"), text.arg(pathText(study.datasetPath())), tr("Locate dataset…"),
               tr("Cancel"))) {
      const QString chosen = QFileDialog::getExistingDirectory(parent_, tr("Choose the dataset's folder"),
                                                               pathText(study.file().parent_path()));
      const auto relink = [&] { study.relinkDataset(pathOf(chosen)); };
      if (!chosen.isEmpty() && attempt(parent_, tr("That is not this study's dataset"), relink)) return true;
    }
    return false;
  }
}

void StudyOpener::findModels(const std::shared_ptr<Study>& study) const {
  if (!study->modelsFolder()) return;
  try {
    // A first load takes seconds, and leaves the models in the cache for the views.
    runWithProgress(parent_, tr("Loading the body models…"), [&](const Progress&) {
      const StudyBodies bodies(study->modelsFolder());
      bodies.requireFolder();
      for (const ModelStamp& stamp : study->models()) std::ignore = bodies.model(stamp);
    });
  } catch (const Error& error) {
    while (ask(parent_, tr("Where are the body models?"), QString::fromUtf8(error.what()), tr("Locate models…"),
               tr("Open without them"))) {
      if (const auto folder = chooseModels(); folder && useModels(study, *folder)) return;
    }
  }
}

bool StudyOpener::useModels(const std::shared_ptr<Study>& study, const std::filesystem::path& folder) const {
  return attempt(parent_, tr("Those are not this study's models"), [&] {
    runWithProgress(parent_, tr("Loading the body models…"),
                    [&](const Progress&) { ReviewSession(study).setModelsFolder(folder); });
  });
}

}  // namespace repose
