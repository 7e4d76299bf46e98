#include <print>

#include "app/commands.h"
#include "app/terminal.h"

namespace repose {

ExitStatus ExportCommand::run(const Invocation& invocation) const {
  ExportOptions chosen = options;
  chosen.threads = invocation.threads;
  const auto opened = Study::open(study, Access::Read);
  if (dataset) opened->relinkDataset(*dataset);
  ExportSummary summary;
  try {
    summary = runExport(*opened, chosen, ProgressBar("Exporting", invocation.stop).progress());
  } catch (const ExportExists& error) {
    throw Error("{}; give --overwrite to replace it", error.what());
  } catch (const ExportAmbiguous& error) {
    std::println(stderr, "repose: {}", error.what());
    return ExitStatus::WrongCall;
  }
  if (summary.cancelled) {
    std::println("Stopped. Nothing was written.");
    return ExitStatus::Failed;
  }
  printProblems(summary.problems);
  std::println("Exported {} to {}.", counted(summary.exported, "pose"), options.out.string());
  std::println("{}", summary.describeLeftOut());
  for (const std::string& note : summary.notes) std::println("{}", note);
  return summary.problems.empty() ? ExitStatus::Done : ExitStatus::Failed;
}

ExitStatus RenderCommand::run(const Invocation& invocation) const {
  const RenderSummary summary = renderStudy(options, ProgressBar("Drawing", invocation.stop).progress());
  printProblems(summary.problems);
  std::println("Drew {} in {}.", counted(summary.written, "picture"), options.out.string());
  if (summary.kept > 0) std::println("Kept {} from before; --overwrite draws anew.", counted(summary.kept, "picture"));
  if (summary.unfitted > 0) std::println("Left out {} with no body.", counted(summary.unfitted, "pose"));
  if (invocation.stop.stop_requested()) std::println("Stopped. Run the same command to go on.");
  return summary.problems.empty() && !invocation.stop.stop_requested() ? ExitStatus::Done : ExitStatus::Failed;
}

}  // namespace repose
