#include <print>

#include "app/commands.h"
#include "app/terminal.h"
#include "jobs/info_job.h"
#include "simulation/settings_file.h"

namespace repose {

ExitStatus DemoCommand::run(const Invocation& invocation) const {
  writeDemoDataset(folder, {}, ProgressBar("Writing", invocation.stop).progress());
  if (invocation.stop.stop_requested()) {
    std::println("Stopped. Run the same command to write the rest.");
    return ExitStatus::Failed;
  }
  std::println("Wrote {} in SLP's layout to {}.", counted(openDataset(folder)->samples().size(), "sample"),
               folder.string());
  std::println("Next: repose fit {} --study demo.repose", folder.string());
  return ExitStatus::Done;
}

ExitStatus SimulateCommand::run(const Invocation& invocation) const {
  SimulateOptions chosen = options;
  chosen.threads = invocation.threads;
  if (settings) chosen.settings = readSettings(*settings);
  if (printSettings) {
    std::print("{}", encodeSettings(chosen.settings));
    return ExitStatus::Done;
  }
  if (exampleStudy) chosen.examples = acceptedPoses(*Study::open(*exampleStudy, Access::Read));
  const SimulateSummary summary = runSimulate(chosen, ProgressBar("Simulating", invocation.stop).progress());
  printProblems(summary.problems);
  std::print("Wrote {} to {}", counted(summary.written, "pose"), options.out.string());
  if (const Redraws& redraws = summary.redraws; summary.written > 0) {
    std::println(" in {}, {:.1f} a second.", durationText(summary.elapsed), summary.written / summary.elapsed.count());
    std::println("Drawn again before settling: {} unsuited to the posture or the bed, {} colliding with itself.",
                 redraws.unsuitable, redraws.selfColliding);
    std::print(
        "Drawn again after: {} with a limb hovering, {} with a limb inside the trunk, {} off the bed or turned "
        "over, {} with a cover through the body",
        redraws.hovering, redraws.insideTrunk, redraws.offBedOrTurned, redraws.coverThroughBody);
  }
  std::println(".");
  if (summary.kept > 0) std::println("Kept {} from before.", counted(summary.kept, "pose"));
  if (!summary.problems.empty()) std::println("Could not make {}.", counted(summary.problems.size(), "pose"));
  if (summary.cancelled) std::println("Stopped. Run the same command to go on.");
  return summary.problems.empty() && !summary.cancelled ? ExitStatus::Done : ExitStatus::Failed;
}

ExitStatus InfoCommand::run(const Invocation& /*invocation*/) const {
  std::print("{}", describePath(path, json ? InfoStyle::Json : InfoStyle::Text));
  return ExitStatus::Done;
}

}  // namespace repose
