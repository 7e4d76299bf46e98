#pragma once

#include <QObject>
#include <QUndoStack>
#include <future>
#include <memory>

#include "jobs/simulate_job.h"
#include "widgets/generate/recipe.h"
#include "widgets/latest_task.h"

namespace repose {

/// One pose under one cover, and how it came to rest.
struct Preview {
  SimulatedPose pose;
  std::vector<Tableau> film;  ///< Never empty. It ends with the scene that the cameras recorded.
};

/// What the widgets of the Generate workspace talk to: the recipe with its undo, and the pose on show, which is
/// simulated afresh in the background whenever either changes. Call it from the GUI thread.
class GenerateController : public QObject {
  Q_OBJECT

 public:
  /// Made by the first thread that asks for it, since loading bodies takes time. Asking throws what making it threw.
  using LazySimulator = std::shared_future<std::shared_ptr<const Simulator>>;

  /// Starts with the remembered recipe, and simulates nothing before setSources().
  explicit GenerateController(QObject* parent = nullptr);

  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  /// One undo step called `label`, unless `edit` changes nothing.
  void change(const QString& label, const std::function<void(Recipe&)>& edit);
  [[nodiscard]] QUndoStack& undoStack() { return undoStack_; }

  /// What Recipe::smpl and Recipe::studyPoses stand for. Either may be empty.
  void setSources(const std::filesystem::path& modelsFolder, std::vector<Pose> studyPoses);
  [[nodiscard]] const std::filesystem::path& modelsFolder() const { return modelsFolder_; }
  [[nodiscard]] std::size_t studyPoseCount() const { return studyPoses_.size(); }

  /// For the set of this recipe. Throws Error if no set can be made of it.
  [[nodiscard]] SimulateOptions options() const;
  /// Not valid while options() throws.
  [[nodiscard]] const LazySimulator& simulator() const { return simulator_; }
  /// Changes with the simulator.
  [[nodiscard]] std::size_t edition() const { return edition_; }

  void setIndex(std::size_t index);
  [[nodiscard]] std::size_t index() const { return index_; }
  void setCover(Cover cover);
  [[nodiscard]] Cover cover() const { return cover_; }
  /// The last that was simulated. Null at first, and while there is a problem().
  [[nodiscard]] const std::shared_ptr<const Preview>& preview() const { return preview_; }
  /// Why there is no preview. It names settings as keyOf() does.
  [[nodiscard]] const QString& problem() const { return problem_; }
  [[nodiscard]] bool isSimulating() const { return task_.isBusy(); }

 signals:
  /// Or its sources.
  void recipeChanged();
  void simulatorChanged();
  /// Another preview is on its way.
  void simulatingChanged();
  /// Or the problem.
  void previewChanged();

 private:
  class Step;

  void setRecipe(const Recipe& recipe);
  void remakeSimulator();
  void simulate();
  void show(std::shared_ptr<const Preview> preview, const QString& problem);

  Recipe recipe_;
  QUndoStack undoStack_;
  std::filesystem::path modelsFolder_;
  std::vector<Pose> studyPoses_;
  BodyLibrary bodies_;  ///< The last one used, so that a change of a setting loads nothing again.
  LazySimulator simulator_;
  std::size_t edition_ = 0;
  std::size_t index_ = 0;
  Cover cover_ = Cover::Blanket;
  std::size_t lastRequest_ = 0;
  std::shared_ptr<const Preview> preview_;
  QString problem_;
  LatestTask task_;
};

}  // namespace repose
