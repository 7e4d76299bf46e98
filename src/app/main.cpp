#include <cstdlib>
#include <print>

#include "app/command_line.h"
#include "app/terminal.h"
#include "core/parallel.h"

using namespace repose;

namespace {

ExitStatus runJob(const JobRequest& request) {
  const Invocation invocation{request.threads, stopOnSignal()};
  ExitStatus status = ExitStatus::Failed;
  withThreads(request.threads, [&] {
    status = std::visit([&](const auto& command) { return command.run(invocation); }, request.command);
  });
  if (std::fflush(stdout) != 0) throw Error("The output cannot be written");
  return status;
}

/// Qt would abort, with advice to reinstall the program.
void requireDisplay() {
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return;
  }
  throw Error("There is no display for the window. The commands need none: see repose --help");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const auto request = parseCommandLine(argc, argv);
    if (const auto* status = std::get_if<ExitStatus>(&request)) return static_cast<int>(*status);
    if (const auto* job = std::get_if<JobRequest>(&request)) return static_cast<int>(runJob(*job));
    requireDisplay();
    return runWindow(argc, argv, std::get<WindowOptions>(request));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "repose: %s\n", error.what());
    return static_cast<int>(ExitStatus::Failed);
  }
}
