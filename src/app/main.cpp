#include <QString>
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "app/command_line.h"
#include "app/terminal.h"
#include "core/parallel.h"

using namespace repose;

namespace {

ExitStatus fail(const char* why) {
  std::fprintf(stderr, "repose: %s\n", why);
  return ExitStatus::Failed;
}

ExitStatus runJob(const JobRequest& request) {
  const Invocation invocation{request.threads, stopOnSignal()};
  ExitStatus status = ExitStatus::Failed;
  withThreads(request.threads, [&] {
    status = std::visit([&](const auto& command) { return command.run(invocation); }, request.command);
  });
  if (std::fflush(stdout) != 0) throw Error("The output cannot be written");
  return status;
}

/// With no display, or one that does not answer, Qt would abort with advice to reinstall the program.
void requireDisplay() {
  static constexpr const char* kNoDisplay =
      "There is no display for the window. The commands need none: see repose --help";
  if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty)) {
    throw Error("{}", kNoDisplay);
  }
  static QtMessageHandler usual = nullptr;
  usual = qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (type == QtFatalMsg && message.contains("platform plugin")) std::_Exit(static_cast<int>(fail(kNoDisplay)));
    usual(type, context, message);
  });
}

}  // namespace

int main(int argc, char** argv) {
  // A write past the user's limit on file size then fails with a message, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // Images come and go by the thousand. Handing each back to the system costs a fifth of a simulation's time.
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
  try {
    const auto request = parseCommandLine(argc, argv);
    if (const auto* status = std::get_if<ExitStatus>(&request)) return static_cast<int>(*status);
    if (const auto* job = std::get_if<JobRequest>(&request)) return static_cast<int>(runJob(*job));
    requireDisplay();
    return runWindow(argc, argv, std::get<WindowOptions>(request));
  } catch (const DatasetNotFound& error) {
    return static_cast<int>(fail(std::format("{}\nGive its place with --dataset.", error.what()).c_str()));
  } catch (const std::exception& error) {
    return static_cast<int>(fail(error.what()));
  }
}
