#pragma once

#include <variant>

#include "app/commands.h"

namespace repose {

struct JobRequest {
  JobCommand command;
  int threads = 0;
};

/// What the arguments ask for. An ExitStatus means that they were answered already, with help or a complaint.
[[nodiscard]] std::variant<ExitStatus, JobRequest, WindowOptions> parseCommandLine(int argc, const char* const* argv);

}  // namespace repose
