#pragma once

#include <QString>
#include <functional>

#include "core/progress.h"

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

/// Runs `work`, and tells the user under `headline` why it failed if it throws. Returns whether it succeeded.
bool attempt(QWidget* parent, const QString& headline, const std::function<void()>& work);
/// Runs `work` on another thread behind a progress dialog, and rethrows what it throws. Returns false if the user
/// stopped it.
bool runWithProgress(QWidget* parent, const QString& label, const std::function<void(const Progress&)>& work);

}  // namespace repose
