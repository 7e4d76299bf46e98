#pragma once

#include "app/window/set_generation.h"
#include "app/window/workspace.h"
#include "widgets/generate/generate_controller.h"

namespace repose {

class Gallery;
class PreviewPlayer;
class RecipeForm;

/// The settings of a simulated set, a preview and a gallery of it, and the command that writes it.
class GenerateWorkspace : public Workspace {
  Q_OBJECT

 public:
  explicit GenerateWorkspace(QWidget* parent = nullptr);
  ~GenerateWorkspace() override;

  /// Takes the user's SMPL folder and the accepted fits of `study`, which may be null, as they are now.
  void offerSources(const Study* study);
  [[nodiscard]] const GenerateController& controller() const { return controller_; }
  /// Whether nothing is being simulated, drawn or written.
  [[nodiscard]] bool isAtRest() const;
  [[nodiscard]] bool mayClose() override;

 signals:
  /// The user wants this set in Review.
  void openRequested(const std::filesystem::path& set);
  void modelsRequested();

 protected:
  bool event(QEvent* event) override;

 private:
  [[nodiscard]] QList<QAction*> addEditMenu();
  [[nodiscard]] QList<QAction*> addGenerateMenu();
  [[nodiscard]] QList<QAction*> addPreviewMenu();
  [[nodiscard]] QWidget* makeProblemBanner();
  [[nodiscard]] QWidget* makeOutcomeBanner();
  void loadSettings();
  void saveSettings();
  void generate();
  void refresh();

  GenerateController controller_;
  SetGeneration generation_;
  RecipeForm* form_;
  PreviewPlayer* player_;
  Gallery* gallery_;
  QAction* generate_ = nullptr;
  QAction* stop_ = nullptr;
  QAction* open_ = nullptr;
};

}  // namespace repose
