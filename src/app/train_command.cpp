#include <print>
#include <utility>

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
    std::optional<std::size_t> firstStep;
    const auto summary = [&] {
      ProgressBar bar("Training", invocation.stop);
      const auto advance = [&](std::size_t done, std::size_t total) {
        firstStep = firstStep.value_or(done);
        bar.progress().advance(done, total);
      };
      return runTraining(chosen, {advance, invocation.stop});
    }();
    if (std::cmp_greater_equal(firstStep.value_or(0), summary.steps)) {
      std::println("This training is at step {} already, and nothing was changed. A larger --steps goes on.",
                   summary.stepsDone);
      return ExitStatus::Done;
    }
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
