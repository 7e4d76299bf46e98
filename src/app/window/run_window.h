#pragma once

#include <filesystem>

namespace repose {

struct WindowOptions {
  std::filesystem::path path;    ///< A dataset or a study to open. Empty shows the first screen.
  std::filesystem::path models;  ///< The folder of the user's SMPL. Empty keeps the one last chosen in the window.
  bool demo = false;             ///< Opens the demo study and starts fitting it.
};

/// Gives the QApplication its names and its look.
void setUpApplication();

/// Shows the window until the user closes it. Returns the program's exit status.
int runWindow(int argc, char** argv, const WindowOptions& options);

}  // namespace repose
