#pragma once

#include <QKeySequence>
#include <QList>
#include <QString>
#include <functional>

class QAction;
class QMenu;
class QMenuBar;
class QWidget;

namespace repose {

/// Adds an action whose tooltip names its first key. `name` is its object name.
QAction* addCommand(QMenu* menu, const QString& name, const QString& text, const QList<QKeySequence>& keys,
                    const QString& tip, const std::function<void()>& run);

/// Lists every key of the menus, under the menus' titles.
void showShortcuts(const QMenuBar& menus, QWidget* parent);

}  // namespace repose
