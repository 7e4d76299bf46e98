#pragma once

#include <filesystem>
#include <stop_token>
#include <variant>

#include "app/window/run_window.h"
#include "datasets/camera/bed_place.h"
#include "jobs/evaluate_job.h"
#include "jobs/export_job.h"
#include "jobs/fit_job.h"
#include "jobs/import_job.h"
#include "jobs/infer_job.h"
#include "jobs/merge_job.h"
#include "jobs/render_job.h"
#include "jobs/simulate_job.h"
#include "jobs/train_job.h"
#include "simulation/demo.h"

// Each command runs its job, prints a summary on stdout and problems on stderr, and throws Error if it cannot go on.
namespace repose {

enum class ExitStatus { Done = 0, Failed = 1, WrongCall = 2 };

/// What every command gets.
struct Invocation {
  int threads = 0;  ///< 0: every core.
  std::stop_token stop;
};

struct DemoCommand {
  std::filesystem::path folder;
  [[nodiscard]] ExitStatus run(const Invocation& invocation) const;
};

struct InfoCommand {
  std::filesystem::path path;
  bool json = false;
  [[nodiscard]] ExitStatus run(const Invocation& invocation) const;
};

/// What --bed-corners gives.
struct BedChoice {
  std::optional<BedCorners> corners;  ///< Absent for the bed that is found.
};

struct FitCommand {
  std::filesystem::path dataset;
  std::filesystem::path study;
  std::optional<BedChoice> bed;
  FitOptions options;
  [[nodiscard]] ExitStatus run(const Invocation& invocation) const;
};

struct InferCommand {
  std::filesystem::path dataset;
  std::filesystem::path study;
  std::optional<BedChoice> bed;
  InferOptions options;
  [[nodiscard]] ExitStatus run(const Invocation& invocation) const;
};

struct ImportCommand {
  std::filesystem::path study;
  std::optional<std::filesystem::path> dataset;  ///< Needed if the study is new.
  ImportOptions options;
  [[nodiscard]] ExitStatus run(const Invocation& invocation) const;
};

struct MergeCommand {
  MergeOptions options;
  [[nodiscard]] ExitStatus run(const Invocation& invocation) const;
};

struct ExportCommand {
  std::filesystem::path study;
  std::optional<std::filesystem::path> dataset;  ///< If not where the study last found it.
  ExportOptions options;
  [[nodiscard]] ExitStatus run(const Invocation& invocation) const;
};

struct RenderCommand {
  RenderOptions options;
  [[nodiscard]] ExitStatus run(const Invocation& invocation) const;
};

struct SimulateCommand {
  std::optional<std::filesystem::path> settings;
  std::optional<std::filesystem::path> exampleStudy;
  bool printSettings = false;
  SimulateOptions options;
  [[nodiscard]] ExitStatus run(const Invocation& invocation) const;
};

struct TrainCommand {
  TrainOptions options;
  [[nodiscard]] ExitStatus run(const Invocation& invocation) const;
};

struct EvaluateCommand {
  EvaluateOptions options;
  bool json = false;
  [[nodiscard]] ExitStatus run(const Invocation& invocation) const;
};

using JobCommand = std::variant<TrainCommand, EvaluateCommand, DemoCommand, InfoCommand, FitCommand, InferCommand,
                                ImportCommand, MergeCommand, ExportCommand, RenderCommand, SimulateCommand>;

}  // namespace repose
