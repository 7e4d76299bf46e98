#pragma once

#include <QObject>
#include <optional>

#include "jobs/edits.h"

class QAction;
class QKeySequence;
class QMenu;

namespace repose {

class ReviewController;
class ReviewWorkspace;

/// The menus, keys and toolbar of the Review workspace. They go when it does.
class ReviewMenus : public QObject {
  Q_OBJECT

 public:
  /// `exportAction` ends the toolbar.
  ReviewMenus(ReviewWorkspace& workspace, QAction* exportAction);

 private:
  /// Each asks for all that the one before it does.
  enum class Needs { Sample, Writing, Body };

  QAction* needing(Needs needs, QAction* action);
  QAction* addEdit(QMenu* menu, const QString& name, const QString& text, const QList<QKeySequence>& keys,
                   const QString& tip, const Edit& edit, Needs needs = Needs::Writing);
  void addEditMenu();
  void addReviewMenu();
  void addInferMenu();
  void addCorrectMenu();
  void addRestarts(QMenu* menu, std::optional<Limb> limb);
  void addViewMenu();
  void fillToolBar(QAction* exportAction);
  void judge(Verdict verdict);
  void chooseSourcePose(std::optional<Limb> limb);
  void refresh();
  [[nodiscard]] QAction* named(const char* name) const;

  ReviewWorkspace& workspace_;
  ReviewController& controller_;
  QMenu* restart_ = nullptr;
  QAction* undo_ = nullptr;
  QAction* redo_ = nullptr;
  QAction* fitAll_ = nullptr;
  QAction* inferAll_ = nullptr;
  QAction* stop_ = nullptr;
  QAction* sheet_ = nullptr;
  QList<std::pair<QAction*, Needs>> needs_;
};

}  // namespace repose
