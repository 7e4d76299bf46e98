#pragma once

#include <QIcon>
#include <QString>

#include "viz/palette.h"

class QDoubleSpinBox;
class QLabel;
class QPushButton;
class QWidget;

// The small pieces that the inspector's pages are made of.
namespace repose {

/// Wraps, and never takes its text for markup.
[[nodiscard]] QLabel* plainLabel(const QString& text = {});
[[nodiscard]] QLabel* hintLabel(const QString& text = {});
[[nodiscard]] QLabel* headingLabel(const QString& text = {});
/// A click leaves the keyboard where it was.
[[nodiscard]] QPushButton* pushButton(const char* name, const QString& text, const QString& toolTip);
/// Its value changes when typing is finished.
[[nodiscard]] QDoubleSpinBox* numberBox(int decimals, const QString& suffix);
[[nodiscard]] QIcon dotIcon(Colour colour);
/// So that scrolling a page never edits a value.
void ignoreWheel(QWidget* widget);

}  // namespace repose
