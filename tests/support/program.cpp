#include "support/program.h"

#include <csignal>

namespace repose::test {

Program::Program(const std::filesystem::path& workingFolder, const std::vector<std::string>& arguments) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
  process_.setProcessEnvironment(environment);
  process_.setWorkingDirectory(QString::fromStdString(workingFolder.string()));
  QStringList list;
  for (const std::string& argument : arguments) list << QString::fromStdString(argument);
  process_.start(REPOSE_PROGRAM, list);
  if (!process_.waitForStarted()) qFatal("Cannot start " REPOSE_PROGRAM);
}

void Program::send(int signalNumber) const {
  if (const auto id = static_cast<pid_t>(process_.processId()); id > 0) kill(id, signalNumber);
}

Outcome Program::finish() {
  process_.waitForFinished(-1);
  return {process_.exitStatus() == QProcess::NormalExit ? process_.exitCode() : -1,
          QString::fromUtf8(process_.readAllStandardOutput()), QString::fromUtf8(process_.readAllStandardError())};
}

std::filesystem::path keptFile(const std::filesystem::path& name) { return REPOSE_TESTS / name; }

}  // namespace repose::test
