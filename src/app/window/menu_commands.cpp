#include "app/window/menu_commands.h"

#include <QApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QMenuBar>

namespace repose {
namespace {

QString plainText(const QAction* action) { return action->text().remove('&').remove(u'…').toHtmlEscaped(); }

void addShortcutRows(const QMenu* menu, QStringList& rows) {
  for (const QAction* action : menu->actions()) {
    if (action->menu()) addShortcutRows(action->menu(), rows);
    if (action->shortcut().isEmpty()) continue;
    QStringList keys;
    for (const QKeySequence& key : action->shortcuts()) keys << key.toString(QKeySequence::NativeText).toHtmlEscaped();
    rows << QString("<tr><td align=right><b>%1</b></td><td>&nbsp;&nbsp;%2</td></tr>")
                .arg(keys.join(", "), plainText(action));
  }
}

}  // namespace

QAction* addCommand(QMenu* menu, const QString& name, const QString& text, const QList<QKeySequence>& keys,
                    const QString& tip, const std::function<void()>& run) {
  QAction* action = menu->addAction(text);
  action->setObjectName(name);
  action->setShortcuts(keys);
  action->setAutoRepeat(false);  // A held key must not judge fits that nobody has seen.
  action->setStatusTip(tip);
  action->setToolTip(
      keys.isEmpty()
          ? tip
          : QApplication::translate("Commands", "%1 (%2)").arg(tip, keys.front().toString(QKeySequence::NativeText)));
  QObject::connect(action, &QAction::triggered, menu, run);
  return action;
}

void showShortcuts(const QMenuBar& menus, QWidget* parent) {
  constexpr int kRowsInColumn = 33;
  QStringList columns;
  qsizetype rowsUsed = kRowsInColumn;
  for (const QAction* title : menus.actions()) {
    QStringList rows = {QString("<tr><td></td><td><h3>&nbsp;%1</h3></td></tr>").arg(plainText(title))};
    addShortcutRows(title->menu(), rows);
    rows << "<tr><td></td></tr>";
    if (rowsUsed + rows.size() > kRowsInColumn) {
      columns.emplace_back();
      rowsUsed = 0;
    }
    rowsUsed += rows.size();
    columns.back() += rows.join(QString());
  }

  QDialog dialog(parent);
  dialog.setWindowTitle(QApplication::translate("Commands", "Keyboard shortcuts"));
  auto* layout = new QGridLayout(&dialog);
  layout->setHorizontalSpacing(24);
  for (int index = 0; const QString& column : columns) {
    layout->addWidget(new QLabel("<table cellspacing=2>" + column + "</table>"), 0, index++, Qt::AlignTop);
  }
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  layout->addWidget(buttons, 1, 0, 1, -1);
  dialog.exec();
}

}  // namespace repose
