#pragma once

#include <QProcess>
#include <filesystem>
#include <string>
#include <vector>

namespace repose::test {

struct Outcome {
  int status = 0;  ///< -1 if it crashed.
  QString out;
  QString errors;
};

/// The real `repose`, running with no display.
class Program {
 public:
  Program(const std::filesystem::path& workingFolder, const std::vector<std::string>& arguments);

  void send(int signalNumber) const;
  /// Waits for its end.
  Outcome finish();

 private:
  QProcess process_;
};

/// A file that is kept with the tests, such as "formats/files/numpy.npz".
[[nodiscard]] std::filesystem::path keptFile(const std::filesystem::path& name);

}  // namespace repose::test
