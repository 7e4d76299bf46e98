#include <print>

#include "app/commands.h"
#include "app/terminal.h"

namespace repose {

ExitStatus EvaluateCommand::run(const Invocation& invocation) const {
  EvaluateOptions chosen = options;
  chosen.threads = invocation.threads;
  const Evaluation evaluation = runEvaluate(chosen, ProgressBar("Evaluating", invocation.stop).progress());
  if (evaluation.cancelled) {
    std::println(stderr, "Stopped. A part of the samples would give other figures, so none are printed.");
    return ExitStatus::Failed;
  }
  printProblems(evaluation.warnings);
  printProblems(evaluation.failures);
  std::print("{}", json ? jsonOf(evaluation) : tableOf(evaluation));
  if (evaluation.failures.empty()) return ExitStatus::Done;
  std::println(stderr, "The means leave out {} that failed.", counted(evaluation.failures.size(), "sample"));
  return ExitStatus::Failed;
}

}  // namespace repose
