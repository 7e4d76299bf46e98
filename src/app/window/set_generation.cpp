#include "app/window/set_generation.h"

#include <QSettings>
#include <QThread>

#include "app/window/dialogs.h"
#include "app/window/generate_dialog.h"
#include "app/window/job_bar.h"
#include "app/window/preferences.h"
#include "app/window/workspace.h"

namespace repose {
namespace {

/// The dialog offers the folder of a set that was left unfinished, so that it is easy to go on with.
constexpr const char* kUnfinishedSetting = "generate/unfinished";

void recallChoices(SimulateOptions& options) {
  const QSettings store;
  options.out = pathOf(store.value(kUnfinishedSetting).toString());
  if (options.out.empty()) options.out = freePathInDocuments("simulated");
  options.format = store.value("generate/training").toBool() ? SetFormat::Training : SetFormat::Slp;
  options.colour = store.value("generate/colour", options.colour).toBool();
  options.meshes = store.value("generate/meshes", options.meshes).toBool();
}

void rememberChoices(const SimulateOptions& options) {
  QSettings store;
  store.setValue(kUnfinishedSetting, pathText(options.out));
  store.setValue("generate/training", options.format == SetFormat::Training);
  store.setValue("generate/colour", options.colour);
  store.setValue("generate/meshes", options.meshes);
}

}  // namespace

SetGeneration::SetGeneration(Workspace& workspace) : workspace_(workspace) {
  connect(&workspace.jobBar(), &JobBar::stopRequested, this, &SetGeneration::stop);
}

void SetGeneration::offer(SimulateOptions options) {
  recallChoices(options);
  GenerateDialog dialog(std::move(options), &workspace_);
  if (dialog.exec() == QDialog::Accepted) start(dialog.options());
}

void SetGeneration::start(SimulateOptions options) {
  rememberChoices(options);
  // One core is left for the preview and for reviewing.
  options.threads = std::max(1, QThread::idealThreadCount() - 1);
  const auto onAdvance = [this](std::size_t done, std::size_t total) {
    QMetaObject::invokeMethod(
        this, [=, this] { workspace_.jobBar().advance(static_cast<int>(done), static_cast<int>(total)); });
  };
  thread_ = std::jthread([=, this](const std::stop_token& stop) {
    std::function<void()> sequel;
    try {
      sequel = [this, options, summary = runSimulate(options, {onAdvance, stop})] { finish(options, summary); };
    } catch (const std::exception& error) {
      sequel = [this, why = QString::fromUtf8(error.what())] {
        emit changed();
        tell(&workspace_, tr("The set cannot be generated"), why);
      };
    }
    QMetaObject::invokeMethod(this, [this, sequel] {
      thread_.join();
      workspace_.jobBar().rest();
      sequel();
    });
  });
  openableSet_.clear();
  outcome_.clear();
  workspace_.jobBar().begin(tr("Generating…"), tr("Generated %L1 of %L2, about %3 left"),
                            tr("Stop generating. Finished people stay, and Generate goes on from there"));
  emit changed();
}

void SetGeneration::finish(const SimulateOptions& options, const SimulateSummary& summary) {
  const std::size_t present = summary.written + summary.kept;
  if (!summary.cancelled) QSettings().remove(kUnfinishedSetting);
  if (options.format == SetFormat::Slp && present > 0) openableSet_ = options.out;
  outcome_ = (summary.cancelled ? tr("Stopped with %L1 of %L2 poses in %3. Generate again to go on.")
                                : tr("Generated %L1 of %L2 poses in %3."))
                 .arg(present)
                 .arg(options.count)
                 .arg(pathText(options.out));
  emit changed();
  if (!workspace_.isVisible()) emit workspace_.notice(outcome_);
  if (summary.problems.empty()) return;
  QStringList problems;
  for (const std::string& problem : summary.problems) problems << QString::fromStdString(problem);
  report(&workspace_, tr("Some poses could not be made"), outcome_, problems);
}

}  // namespace repose
