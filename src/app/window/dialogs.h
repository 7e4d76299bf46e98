#pragma once

#include <QString>
#include <functional>

#include "core/progress.h"

class QLayout;
class QLineEdit;
class QWidget;

// Small modal dialogs. Their texts are plain, since they hold the names of users' files.
namespace repose {

void tell(QWidget* parent, const QString& headline, const QString& text);
/// Offers `proceed` and `decline`, and says whether the user chose the first.
[[nodiscard]] bool ask(QWidget* parent, const QString& headline, const QString& text, const QString& proceed,
                       const QString& decline);
/// As ask(), for a step that loses something: Enter and Escape both choose `keep`.
[[nodiscard]] bool askToDiscard(QWidget* parent, const QString& headline, const QString& text, const QString& discard,
                                const QString& keep);
/// With a list that may be long, such as of files that were left out.
void report(QWidget* parent, const QString& headline, const QString& text, const QStringList& items);

/// A row for a path. The button puts what `browse` gives into the field, unless that is empty.
[[nodiscard]] QLayout* withBrowseButton(QLineEdit* field, const QString& name, const std::function<QString()>& browse);

/// Runs `work`, and tells the user under `headline` why it failed if it throws. Returns whether it succeeded.
bool attempt(QWidget* parent, const QString& headline, const std::function<void()>& work);
/// Runs `work` on another thread behind a progress dialog, and rethrows what it throws. Returns false if the user
/// stopped it.
bool runWithProgress(QWidget* parent, const QString& label, const std::function<void(const Progress&)>& work);

}  // namespace repose
