#include "app/window/study_exchange.h"

#include <QFileDialog>

#include "app/window/dialogs.h"
#include "app/window/preferences.h"
#include "app/window/study_opener.h"
#include "jobs/import_job.h"
#include "jobs/merge_job.h"
#include "widgets/display_names.h"

namespace repose {

bool StudyExchange::importFits(Study& study, QWidget* parent) {
  ImportOptions options;
  options.fits = pathOf(QFileDialog::getExistingDirectory(parent, tr("Choose the folder of SLP-3Dfits")));
  if (options.fits.empty()) return false;
  if (!study.modelsFolder()) {
    if (!ask(parent, tr("These fits need SMPL"),
             tr("SLP-3Dfits holds SMPL parameters, which mean nothing on another body."), tr("Locate SMPL…"),
             tr("Cancel"))) {
      return false;
    }
    options.models = StudyOpener(parent).chooseModels();
    if (!options.models) return false;
  }
  attempt(parent, tr("The fits cannot be imported"), [&] {
    ImportSummary summary;
    runWithProgress(parent, tr("Importing fits…"),
                    [&](const Progress& progress) { summary = runImport(study, options, progress); });
    QStringList problems;
    for (const std::string& problem : summary.problems) problems << QString::fromStdString(problem);
    report(
        parent, summary.cancelled ? tr("Import stopped") : tr("Import finished"),
        tr("Imported: %L1\nAlready had a fit, which stays: %L2\nNot in this dataset: %L3\nCould not be imported: %L4")
            .arg(summary.imported)
            .arg(summary.skipped)
            .arg(summary.notInDataset)
            .arg(problems.size()),
        problems);
  });
  return true;
}

std::optional<StudyExchange::Merged> StudyExchange::merge(Study& study, QWidget* parent) {
  const QString kind = tr("Repose studies (*.repose)");
  const std::filesystem::path folder = study.file().parent_path();
  MergeOptions options{.studies = {study.file()}, .out = {}};
  for (const QString& other :
       QFileDialog::getOpenFileNames(parent, tr("Choose the studies to join with this one"), pathText(folder), kind)) {
    if (pathOf(other) != study.file()) options.studies.push_back(pathOf(other));
  }
  if (options.studies.size() < 2) return std::nullopt;
  options.out =
      pathOf(QFileDialog::getSaveFileName(parent, tr("Name the new, merged study"), pathText(folder / "merged.repose"),
                                          kind, nullptr, QFileDialog::DontConfirmOverwrite));
  if (options.out.empty()) return std::nullopt;
  if (options.out.extension() != ".repose") options.out += ".repose";

  MergeSummary summary;
  const bool merged = attempt(parent, tr("The studies cannot be merged"), [&] {
    runWithProgress(parent, tr("Merging studies…"),
                    [&](const Progress& progress) { summary = runMerge(options, progress); });
  });
  if (!merged || summary.cancelled) return std::nullopt;

  QStringList items;
  for (const MergeConflict& conflict : summary.conflicts) {
    QString name = displayName(conflict.pose, *study.dataset());
    if (conflict.track.isInference()) name = tr("%1 (%2)").arg(name, displayName(conflict.track));
    items << tr("%1: %2").arg(name, QString::fromStdString(conflict.description));
  }
  for (const SubjectId& subject : summary.subjectConflicts) {
    items << tr("Subject %1: the studies disagree on shape or physique. This study's stands.").arg(subject.number);
  }
  for (const Shard& shard : summary.missingShards) {
    items << tr("Shard %1 of %2 is missing or unfinished.").arg(shard.index).arg(shard.count);
  }
  QString text = tr("Poses merged: %L1\nPoses in conflict: %L2").arg(summary.poses).arg(summary.conflicts.size());
  if (summary.inferences > 0) text.prepend(tr("Inferences merged: %L1").arg(summary.inferences) + '\n');
  if (!summary.conflicts.empty()) text += "\n\n" + tr("Each conflict is flagged, and has every side in its history.");
  report(parent, tr("Studies merged"), text, items);
  return Merged{options.out, summary.conflicts.empty() ? std::nullopt : std::optional(summary.conflicts.front().track)};
}

}  // namespace repose
