#pragma once

#include <QPointer>
#include <QWidget>

class QMenu;
class QToolBar;

namespace repose {

class JobBar;

/// What one tab of the window shows. The window shows its toolbar and menus with it, and its job bar always.
class Workspace : public QWidget {
  Q_OBJECT

 public:
  explicit Workspace(QWidget* parent = nullptr);
  ~Workspace() override;

  [[nodiscard]] QToolBar& toolBar() const;
  [[nodiscard]] JobBar& jobBar() const;
  [[nodiscard]] const QList<QMenu*>& menus() const { return menus_; }
  QMenu* addMenu(const QString& title);
  /// Puts a line between the groups of `left`, and `right` at the far end.
  void fillToolBar(const QList<QList<QAction*>>& left, const QList<QAction*>& right);

  /// Whether nothing is lost by closing it. It may ask the user.
  [[nodiscard]] virtual bool mayClose() { return true; }

 signals:
  /// Plain text for the status bar.
  void notice(const QString& text);

 private:
  // They lie elsewhere in the window, which may delete them first.
  QPointer<QToolBar> toolBar_;
  QPointer<JobBar> jobBar_;
  QList<QMenu*> menus_;
};

}  // namespace repose
