// CLI11 is slow to compile, so every command's arguments are declared in this one file.
#include "app/command_line.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <print>
#include <ranges>

#include "body/model_file.h"
#include "datasets/names.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

using Names = std::vector<std::string>;

/// `set` may throw Error, which makes the call a wrong one.
CLI::Option* addText(CLI::App& command, const std::string& name, const std::string& type, const std::string& help,
                     const std::function<void(const std::string&)>& set) {
  const auto checked = [name, set](const std::string& text) {
    try {
      if (text.empty()) throw Error("it is empty");
      set(text);
    } catch (const Error& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  return command.add_option_function<std::string>(name, checked, help)->type_name(type);
}

template <typename Path>
CLI::Option* addPath(CLI::App& command, const std::string& name, const std::string& type, Path& path,
                     const std::string& help) {
  return addText(command, name, type, help, [&path](const std::string& text) { path = text; });
}

std::string joined(const Names& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
  return text;
}

int indexAmong(const Names& names, const std::string& text) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) throw Error("'{}' is not one of {}", text, joined(names));
  return static_cast<int>(found - names.begin());
}

/// `names` are in the order of Choice's values.
template <typename Choice, typename Target>
CLI::Option* addChoice(CLI::App& command, const std::string& name, const std::string& type, const Names& names,
                       Target& target, const std::string& help) {
  return addText(command, name, type, std::format("{}: {}", help, joined(names)),
                 [&target, names](const std::string& text) { target = static_cast<Choice>(indexAmong(names, text)); });
}

/// In decimal whatever its leading zeros, which SLP's folder names have.
template <typename Number>
Number numberWithin(const std::string& text, Number low, Number high) {
  Number value{};
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, value) != std::from_chars_result{end, {}} || !(value >= low && value <= high)) {
    throw Error("'{}' is not a number from {} to {}", text, low, high);
  }
  return value;
}

/// Takes "3 5", "3,5" and "71-80".
void addNumbers(CLI::App& command, const std::string& name, std::vector<int>& numbers, const std::string& help) {
  const auto set = [name, &numbers](const Names& texts) {
    constexpr int kLargest = 99'999;
    try {
      for (const std::string& text : texts) {
        const std::size_t dash = text.find('-', 1);
        const int first = numberWithin(text.substr(0, dash), 1, kLargest);
        const int last = dash == std::string::npos ? first : numberWithin(text.substr(dash + 1), first, kLargest);
        numbers.append_range(std::views::iota(first, last + 1));
      }
    } catch (const Error& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  command.add_option_function<Names>(name, set, help)->type_name("N")->delimiter(',');
}

void addSubjects(CLI::App& command, std::vector<int>& subjects) {
  addNumbers(command, "--subjects", subjects, "Only these subjects, such as 1 2 or 71-80");
}

template <typename Target>
void addCover(CLI::App& command, Target& cover, const std::string& help) {
  Names names;
  for (const Cover each : kCovers) names.emplace_back(coverName(each));
  addChoice<Cover>(command, "--cover", "C", names, cover, help);
}

void addMovedFolders(CLI::App& command, std::optional<fs::path>& models, std::optional<fs::path>& dataset) {
  addPath(command, "--models", "DIR", models, "The folder of SMPL, if not where the study last found it");
  addPath(command, "--dataset", "DIR", dataset, "The dataset, if not where the study last found it");
}

void declare(CLI::App& command, DemoCommand& demo) {
  addPath(command, "DIR", "", demo.folder, "A new or empty folder")->required();
}

void declare(CLI::App& command, InfoCommand& info) {
  addPath(command, "PATH", "", info.path, "A dataset, a study, SMPL or SMIL, or a folder of SLP-3Dfits")->required();
  command.add_flag("--json", info.json, "Print JSON, for scripts");
}

BedChoice parseBedChoice(std::string text) {
  constexpr double kFarthestPx = 99'999;
  if (text == "found") return {};
  std::ranges::replace(text, ',', ' ');
  std::vector<double> numbers;
  for (const auto word : std::views::split(text, ' ')) {
    if (!word.empty()) numbers.push_back(numberWithin(std::string(std::from_range, word), -kFarthestPx, kFarthestPx));
  }
  if (numbers.size() != 8) throw Error("give a column and a row for each of four corners, the head end's first");
  BedCorners corners;
  for (std::size_t corner = 0; corner < corners.size(); ++corner)
    corners[corner] = {numbers[2 * corner], numbers[2 * corner + 1]};
  return {corners};
}

/// What fit and infer share.
template <typename Batch>
void addBatchOptions(CLI::App& command, Batch& batch, const std::string& coverHelp) {
  auto& options = batch.options;
  addPath(command, "DATASET", "", batch.dataset,
          "SLP, a simulated set, BodyPressure's data, or a folder of depth frames")
      ->required();
  addPath(command, "--study", "FILE", batch.study, "The .repose file for the results; made if new")->required();
  addPath(command, "--models", "DIR", options.models, "The folder of your SMPL download; else the built-in bodies");
  addSubjects(command, options.subjects);
  addCover(command, options.cover, coverHelp);
  addText(command, "--shard", "K/N", "Only the K-th of N shares of the subjects; merge joins the studies",
          [&](const std::string& text) { options.shard = parseShard(text); });
  addText(command, "--bed-corners", "X,Y,...",
          "For a folder of depth frames: the pixels of the bed's four corners in order, the head end's first; or found",
          [&](const std::string& text) { batch.bed = parseBedChoice(text); });
  addText(command, "--height", "CM", "The height of each chosen subject, in place of the dataset's",
          [&](const std::string& text) { options.physique.heightM = numberWithin(text, 30.0, 260.0) / 100; });
  addText(command, "--mass", "KG", "Their mass",
          [&](const std::string& text) { options.physique.massKg = numberWithin(text, 1.0, 400.0); });
  addText(command, "--sex", "SEX", "Their sex: female, male, neutral", [&](const std::string& text) {
    options.physique.sex = sexFromName(text);
    if (!options.physique.sex) throw Error("'{}' is not one of female, male, neutral", text);
  });
}

void declare(CLI::App& command, FitCommand& fit) {
  addBatchOptions(command, fit, "The recordings to fit, uncover unless given");
}

/// What infer and evaluate share.
template <typename Options>
void addNetworkOptions(CLI::App& command, Options& options, const std::string& inputsHelp) {
  Names inputs;
  for (const Inputs each : {Inputs::Depth, Inputs::Mat, Inputs::DepthAndMat}) inputs.emplace_back(keyOf(each));
  addChoice<Inputs>(command, "--inputs", "I", inputs, options.inputs, inputsHelp);
  addPath(command, "--weights", "PATH", options.weights, "A trained network, BPWnet or BPBnet; else Repose's own");
  command.add_flag_callback(
      "--no-refine", [&] { options.refine = false; }, "Keep the network's answer, without the fitter");
}

void declare(CLI::App& command, InferCommand& infer) {
  addBatchOptions(command, infer, "The recordings to infer from, all unless given");
  addNetworkOptions(command, infer.options,
                    "What to read, all that each sample has and the network takes unless given");
}

void declare(CLI::App& command, EvaluateCommand& evaluate) {
  EvaluateOptions& options = evaluate.options;
  addPath(command, "DATASET", "", options.dataset, "SLP or a simulated set")->required();
  addPath(command, "--truth,--fits", "DIR", options.truth,
          "SLP-3Dfits or a truth folder; else the one beside the dataset");
  addPath(command, "--models", "DIR", options.models, "The folder of your SMPL download; else the built-in bodies");
  addNumbers(command, "--subjects", options.subjects, "Only these subjects; against SLP-3Dfits, 81-102 unless given");
  addCover(command, options.cover, "The recordings to score, all unless given");
  addNetworkOptions(command, options, "What to read, depth unless given");
  command.add_flag("--json", evaluate.json, "Print JSON, for scripts");
}

void declare(CLI::App& command, ImportCommand& import) {
  addPath(command, "FITS", "", import.options.fits, "A folder of pNNN/sNN.pkl")->required();
  addPath(command, "--study", "FILE", import.study, "The .repose file to add them to")->required();
  addPath(command, "--dataset", "DIR", import.dataset, "SLP; needed if the study is new");
  addPath(command, "--models", "DIR", import.options.models, "The folder of the SMPL download that they belong to");
  addSubjects(command, import.options.subjects);
}

void declare(CLI::App& command, MergeCommand& merge) {
  const auto set = [&](const Names& files) { merge.options.studies.assign(files.begin(), files.end()); };
  command.add_option_function<Names>("STUDIES", set, "Studies of one dataset; only read")->type_name("")->required();
  addPath(command, "--out,--study", "FILE", merge.options.out, "The joined study, which must be new")->required();
}

void declare(CLI::App& command, ExportCommand& exporting) {
  ExportOptions& options = exporting.options;
  addPath(command, "STUDY", "", exporting.study, "A .repose file")->required();
  addChoice<ExportFormat>(command, "--format", "F", {kExportFormatNames.begin(), kExportFormatNames.end()},
                          options.format, "What to write")
      ->required();
  addPath(command, "--out", "PATH", options.out, "A new folder, or a file for coco and measures")->required();
  addChoice<bool>(command, "--status", "S", {"all", "accepted"}, options.acceptedOnly,
                  "Which results, accepted unless given");
  addChoice<Source>(command, "--source", "S", {"fit", "inference"}, options.source,
                    "Which results, if the study has both");
  addCover(command, options.cover, "Only the samples under this cover; needed for inferences under several");
  command.add_flag("--simulate-pressure", options.simulatePressure, "For slp-3dfits: add the pressure under each body");
  command.add_flag("--overwrite", options.overwrite, "Replace an earlier export; other files are never touched");
  addMovedFolders(command, options.models, exporting.dataset);
}

void declare(CLI::App& command, RenderCommand& render) {
  RenderOptions& options = render.options;
  addPath(command, "STUDY", "", options.study, "A .repose file")->required();
  addPath(command, "--out", "DIR", options.out, "The folder for the pictures")->required();
  addSubjects(command, options.subjects);
  addNumbers(command, "--poses", options.poses, "Only these poses");
  addChoice<Source>(command, "--source", "S", {"fit", "inference"}, options.source,
                    "Which results: the fits, unless there are only inferences");
  addCover(command, options.cover, "The recordings to draw on: uncover, or the thinnest with inferences");
  const Names views = {"top",   "side", "underside",     "skin",         "colour",    "infrared",
                       "depth", "mat",  "simulated-mat", "inferred-mat", "difference"};
  const auto setViews = [&options, views](const Names& texts) {
    options.views.clear();
    for (const std::string& text : texts) options.views.push_back(static_cast<RenderView>(indexAmong(views, text)));
  };
  command.add_option_function<Names>("--views", setViews, "Side by side in each picture")
      ->type_name("V")
      ->delimiter(',')
      ->check(CLI::IsMember(views));
  addText(command, "--size", "PX", "The height of each picture, 720 unless given", [&](const std::string& text) {
    options.heightPx = numberWithin(text, kLeastPictureHeightPx, kMostPictureHeightPx);
  });
  command.add_flag("--dark", options.dark, "On a dark background");
  command.add_flag("--overwrite", options.overwrite, "Draw pictures that exist anew");
  addMovedFolders(command, options.models, options.dataset);
}

void declare(CLI::App& command, SimulateCommand& simulate) {
  SimulateOptions& options = simulate.options;
  CLI::Option* out = addPath(command, "--out", "DIR", options.out, "A new or empty folder, or one to go on with");
  CLI::Option* count =
      addText(command, "--count", "N", "How many poses the whole set has, each under three covers",
              [&](const std::string& text) { options.count = numberWithin<std::size_t>(text, 1, 100'000'000); });
  addText(command, "--seed", "S", "Each seed gives another set; 0 unless given",
          [&](const std::string& text) { options.seed = numberWithin<std::uint64_t>(text, 0, UINT64_MAX); });
  addPath(command, "--models", "DIR", options.models, "The folder of your SMPL download; else the built-in bodies");
  addPath(command, "--settings", "FILE", simulate.settings, "What people, beds and sensors are drawn from, in TOML");
  addPath(command, "--poses", "STUDY", simulate.exampleStudy, "Draw poses around this study's accepted fits");
  addChoice<SetFormat>(command, "--format", "F", {kSetFormatNames.begin(), kSetFormatNames.end()}, options.format,
                       "What to write, slp unless given");
  command.add_flag("--meshes", options.meshes, "Also write the body, mattress and covers of each pose as PLY");
  command.add_flag_callback("--no-colour,--no-color", [&] { options.colour = false; }, "Leave out colour and infrared");
  addText(command, "--shard", "K/N", "Only the K-th of N shares of the people",
          [&](const std::string& text) { options.shard = parseShard(text); });
  command.add_flag("--print-settings", simulate.printSettings, "Only print a settings file that explains each setting")
      ->excludes(out);
  command.parse_complete_callback([&simulate, out, count] {
    for (const CLI::Option* option : {out, count}) {
      if (!simulate.printSettings && option->empty()) throw CLI::RequiredError(option->get_name());
    }
  });
}

void declare(CLI::App& command, TrainCommand& train) {
  TrainOptions& options = train.options;
  networks::TrainingSettings& settings = options.settings;
  const Names networks(kTrainableNetworks.begin(), kTrainableNetworks.end());
  addText(command, "NETWORK", "", joined(networks), [&options, networks](const std::string& text) {
    options.network = networks[indexAmong(networks, text)];
  })->required();
  const auto setData = [&](const Names& paths) { options.data.assign(paths.begin(), paths.end()); };
  command.add_option_function<Names>("DATA", setData, "Simulated sets, BodyPressureSD, or studies with accepted fits")
      ->type_name("")
      ->required();
  addPath(command, "--out", "DIR", options.out, "A new or empty folder, or one to go on with")->required();
  addPath(command, "--models", "DIR", options.models, "The folder of your SMPL download, if the data needs it");
  addPath(command, "--from", "PATH", options.from,
          "Fine-tune these weights; 'shipped' for those that come with Repose");
  addPath(command, "--after", "DIR", options.after, "Where the earlier stages of a published network are");
  addText(command, "--steps", "N", "How many batches to learn from; the network's own number of epochs unless given",
          [&](const std::string& text) { settings.steps = numberWithin(text, 1, 100'000'000); });
  addText(command, "--batch", "N", "The examples in a batch",
          [&](const std::string& text) { settings.batch = numberWithin(text, 2, 4096); });
  addText(command, "--rate", "R", "The learning rate",
          [&](const std::string& text) { settings.rate = numberWithin(text, 1e-8, 1.0); });
  addText(command, "--weight", "LOSS=W", "The weight of one loss; may be repeated", [&](const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw Error("write it as LOSS=W, such as pressure=2");
    settings.lossWeights[text.substr(0, equals)] = numberWithin(text.substr(equals + 1), 0.0, 1e6);
  })->trigger_on_parse();
  addText(command, "--seed", "S", "For the starting weights, the order and the noise; 0 unless given",
          [&](const std::string& text) { settings.seed = numberWithin<std::uint64_t>(text, 0, UINT32_MAX); });
  command.add_flag("--prepare-only", options.prepareOnly, "Only write the examples, to train on another machine");
}

template <typename Command>
void addCommand(CLI::App& app, std::optional<JobCommand>& chosen, int& threads, const std::string& name,
                const std::string& help, std::string_view example) {
  const auto values = std::make_shared<Command>();
  CLI::App& command = *app.add_subcommand(name, help)->group("COMMANDS");
  command.footer(std::format("Example: repose {} {}", name, example));
  declare(command, *values);
  addText(command, "--threads", "N", "The most threads to use; every core unless given",
          [&threads](const std::string& text) { threads = numberWithin(text, 0, 1024); });
  command.final_callback([&chosen, values] { chosen = *values; });
}

}  // namespace

std::variant<ExitStatus, JobRequest, WindowOptions> parseCommandLine(int argc, const char* const* argv) {
  CLI::App app("Repose fits 3D bodies to depth, colour and pressure recordings of people in bed.", "repose");
  app.set_version_flag("--version", "Repose " REPOSE_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->enable_footer_formatting(false);

  std::optional<JobCommand> job;
  int threads = 0;
  addCommand<DemoCommand>(app, job, threads, "demo", "Write a small dataset to try Repose on", "demo-data");
  addCommand<InfoCommand>(app, job, threads, "info", "Say what a file or folder is and what it lacks", "SLP");
  addCommand<FitCommand>(app, job, threads, "fit", "Fit a body to each pose; run it again to resume",
                         "SLP --study slp.repose --models smpl --subjects 1 2");
  addCommand<InferCommand>(app, job, threads, "infer", "Infer body and pressure under any cover, with no keypoints",
                           "SLP --study slp.repose --cover cover2 --inputs depth");
  addCommand<EvaluateCommand>(app, job, threads, "evaluate", "Score a network by the published metrics",
                              "SLP --truth SLP-3Dfits --models smpl");
  addCommand<ImportCommand>(app, job, threads, "import", "Add existing SLP-3Dfits to a study",
                            "SLP-3Dfits/fits --study slp.repose --dataset SLP --models smpl");
  addCommand<MergeCommand>(app, job, threads, "merge", "Join the studies of shards or reviewers",
                           "shard1.repose shard2.repose --out slp.repose");
  addCommand<ExportCommand>(app, job, threads, "export", "Write a study's results for other programs",
                            "slp.repose --format slp-3dfits --out fits --status all");
  addCommand<RenderCommand>(app, job, threads, "render", "Draw a picture of each fit or inference",
                            "slp.repose --out pictures --subjects 1");
  addCommand<SimulateCommand>(app, job, threads, "simulate",
                              "Make people at rest in bed, with depth, pressure and the truth",
                              "--out simulated --count 90");
  addCommand<TrainCommand>(app, job, threads, "train", "Train a network; run it again to resume",
                           "bednet simulated --out trained");

  WindowOptions window;
  CLI::Option* path = addPath(app, "PATH", "", window.path, "A dataset or study to open in the window");
  CLI::Option* models = addPath(app, "--models", "DIR", window.models, "The folder of your SMPL download");
  CLI::Option* demo = app.add_flag("--demo", window.demo, "Open the demo in the window and fit it");
  for (CLI::App* command : app.get_subcommands({})) command->excludes(path)->excludes(models)->excludes(demo);
  app.footer(
      "With no command, Repose opens its window. Example: repose SLP --models smpl\n"
      "For a command's options: repose COMMAND --help");

  const auto wrongCall = [&](const std::string& why) {
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + ' ';
    std::println(stderr, "repose: {}\nSee: repose {}--help", why, command);
    return ExitStatus::WrongCall;
  };
  // A mistyped command would otherwise be taken for a PATH, and its arguments blamed.
  std::error_code ignored;
  if (argc > 1 && *argv[1] != '-' && app.get_subcommand_no_throw(argv[1]) == nullptr && !fs::exists(argv[1], ignored)) {
    return wrongCall(std::format("'{}' is not a command, a file or a folder", argv[1]));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::Done;
  } catch (const CLI::ParseError& error) {
    return wrongCall(error.what());
  }
  if (window.demo && !window.path.empty()) return wrongCall("--demo takes no PATH");
  if (job) return JobRequest{std::move(*job), threads};
  return window;
}

}  // namespace repose
