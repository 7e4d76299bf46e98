#include "widgets/generate/generate_controller.h"

namespace repose {
namespace {

std::shared_ptr<const Preview> previewOf(const Simulator& simulator, std::size_t index, Cover cover) {
  auto preview = std::make_shared<Preview>();
  const auto record = [&](const Tableau& moment) { preview->film.push_back(moment); };
  preview->pose = simulator.simulate(index, {.covers = {cover}, .modalities = {.infrared = false}, .watch = record});
  record(preview->pose.scene);
  return preview;
}

}  // namespace

class GenerateController::Step : public QUndoCommand {
 public:
  Step(GenerateController& controller, const QString& label, const Recipe& after)
      : QUndoCommand(label), controller_(controller), before_(controller.recipe_), after_(after) {}

  void undo() override { controller_.setRecipe(before_); }
  void redo() override { controller_.setRecipe(after_); }

 private:
  GenerateController& controller_;
  Recipe before_;
  Recipe after_;
};

GenerateController::GenerateController(QObject* parent) : QObject(parent), recipe_(rememberedRecipe()) {}

void GenerateController::change(const QString& label, const std::function<void(Recipe&)>& edit) {
  Recipe changed = recipe_;
  edit(changed);
  if (changed != recipe_) undoStack_.push(new Step(*this, label, changed));
}

void GenerateController::setRecipe(const Recipe& recipe) {
  Recipe before = std::exchange(recipe_, recipe);
  rememberRecipe(recipe_);
  before.count = recipe_.count;  // No pose depends on it.
  if (before != recipe_) remakeSimulator();
  emit recipeChanged();
}

void GenerateController::setSources(const std::filesystem::path& modelsFolder, std::vector<Pose> studyPoses) {
  const bool matters =
      (recipe_.smpl && modelsFolder != modelsFolder_) || (recipe_.studyPoses && studyPoses != studyPoses_);
  modelsFolder_ = modelsFolder;
  studyPoses_ = std::move(studyPoses);
  if (matters || edition_ == 0) remakeSimulator();
  emit recipeChanged();
}

SimulateOptions GenerateController::options() const {
  checkSettings(recipe_.settings);
  SimulateOptions options{.out = {}, .count = recipe_.count, .seed = recipe_.seed, .settings = recipe_.settings};
  if (recipe_.smpl) {
    if (modelsFolder_.empty())
      throw Error("{}", tr("Choose the SMPL folder (Ctrl+B), or the built-in bodies.").toStdString());
    options.models = modelsFolder_;
  }
  if (recipe_.studyPoses) {
    if (studyPoses_.empty()) {
      throw Error(
          "{}", tr("No study with accepted fits is open. Accept some in Review, or draw poses from the built-in prior.")
                    .toStdString());
    }
    options.examples = studyPoses_;
  }
  return options;
}

void GenerateController::remakeSimulator() {
  ++edition_;
  try {
    const SimulateOptions chosen = options();
    if (const auto folder = chosen.models.value_or(""); folder != bodies_.folder()) bodies_ = BodyLibrary(folder);
    simulator_ = std::async(std::launch::deferred, [chosen, bodies = bodies_] {
      return std::make_shared<const Simulator>(chosen.settings, bodies, chosen.seed, chosen.examples);
    });
    simulate();
  } catch (const std::exception& error) {
    simulator_ = {};
    ++lastRequest_;
    show(nullptr, QString::fromUtf8(error.what()));
  }
  emit simulatorChanged();
}

void GenerateController::setIndex(std::size_t index) {
  if (std::exchange(index_, index) != index) simulate();
}

void GenerateController::setCover(Cover cover) {
  if (std::exchange(cover_, cover) != cover) simulate();
}

void GenerateController::simulate() {
  if (!simulator_.valid()) return;
  task_.request(
      [this, request = ++lastRequest_, simulator = simulator_, index = index_, cover = cover_]() -> LatestTask::Sequel {
        std::shared_ptr<const Preview> preview;
        QString problem;
        try {
          preview = previewOf(*simulator.get(), index, cover);
        } catch (const std::exception& error) {
          problem = QString::fromUtf8(error.what());
        }
        return [=, this] {
          if (request == lastRequest_) show(preview, problem);
          emit simulatingChanged();
        };
      });
  emit simulatingChanged();
}

void GenerateController::show(std::shared_ptr<const Preview> preview, const QString& problem) {
  preview_ = std::move(preview);
  problem_ = problem;
  emit previewChanged();
}

}  // namespace repose
