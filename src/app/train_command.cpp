#include <print>

#include "app/commands.h"
#include "app/terminal.h"

namespace repose {

ExitStatus TrainCommand::run(const Invocation& invocation) const {
  const auto start = std::chrono::steady_clock::now();
  TrainOptions chosen = options;
  chosen.settings.threads = invocation.threads;
  const PreparationSummary prepared = prepareTraining(chosen, ProgressBar("Preparing", invocation.stop).progress());
  printProblems(prepared.problems);
  if (prepared.added > 0) std::println("Prepared {}.", counted(prepared.added, "pose"));
  if (!options.prepareOnly && !invocation.stop.stop_requested()) {
    const auto summary = runTraining(chosen, ProgressBar("Training", invocation.stop).progress());
    std::println("Trained {} to step {} of {} on {} ({}), in {}.", options.network, summary.stepsDone, summary.steps,
                 counted(summary.examples, "example"), summary.device,
                 durationText(std::chrono::steady_clock::now() - start));
    for (const auto& [name, loss] : summary.heldOutLosses) std::println("  held out, {}: {:.4g}", name, loss);
    std::println("The weights and the loss curves are in {}.", options.out.string());
  }
  if (invocation.stop.stop_requested()) std::println("Stopped. Run the same command to go on.");
  return invocation.stop.stop_requested() || !prepared.problems.empty() ? ExitStatus::Failed : ExitStatus::Done;
}

}  // namespace repose
