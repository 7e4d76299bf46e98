// repose-train: the trainer alone, for a machine that has LibTorch and nothing else of what Repose needs.
#include <iostream>
#include <string>
#include <vector>

#include "networks/backend.h"

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 3 || arguments.size() > 5) {
    std::cerr << "Usage: repose-train NETWORK EXAMPLES OUT [STEPS [BATCH]]\n";
    return 2;
  }
  repose::networks::TrainingPlan plan{arguments[0], arguments[1], arguments[2], {}};
  if (arguments.size() > 3) plan.settings.steps = std::max(1, std::stoi(arguments[3]));
  if (arguments.size() > 4) plan.settings.batch = std::max(2, std::stoi(arguments[4]));
  const auto report = [](std::size_t done, std::size_t total) {
    if (done % 100 == 0) std::cerr << "Step " << done << " of " << total << '\n';
  };
  const auto summary = reposeNetworks()->train(plan, {.onAdvance = report, .stop = {}});
  std::cout << "Trained for " << summary.stepsDone << " steps on " << summary.device << ".\n";
} catch (const std::exception& error) {
  std::cerr << "repose-train: " << error.what() << '\n';
  return 1;
}
