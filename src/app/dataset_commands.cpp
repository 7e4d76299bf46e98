#include <print>

#include "app/commands.h"
#include "app/terminal.h"
#include "jobs/info_job.h"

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

ExitStatus InfoCommand::run(const Invocation& /*invocation*/) const {
  std::print("{}", describePath(path, json ? InfoStyle::Json : InfoStyle::Text));
  return ExitStatus::Done;
}

}  // namespace repose
