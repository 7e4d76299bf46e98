#pragma once

#include <QWidget>
#include <vector>

#include "widgets/generate/recipe.h"

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QScrollArea;
class QToolButton;

namespace repose {

class GenerateController;
class NumberField;

/// The controller's recipe as a form, with a row for each of settingDescriptions(). A field's object name is its
/// setting's key, with ".high" added for the upper end of a range.
class RecipeForm : public QWidget {
  Q_OBJECT

 public:
  explicit RecipeForm(GenerateController& controller, QWidget* parent = nullptr);

  void focusSearch();
  void focusSetting(const QString& key);
  /// Gives the setting that has the keyboard its default.
  void resetFocused();

 signals:
  /// The user has chosen SMPL, and there is no folder of it yet.
  void modelsNeeded();

 private:
  struct Row {
    const SettingDescription* setting;
    QLabel* heading;
    QLabel* label;
    NumberField* low;
    NumberField* high;  ///< Null for a single number.
    QToolButton* reset;
    QList<QWidget*> parts{};
  };

  [[nodiscard]] QLayout* makeSetFields();
  void addRow(const SettingDescription& setting, QLabel* heading, QGridLayout& grid);
  void setEnd(const Row& row, double Range::* end, double value);
  void reset(const SettingDescription& setting);
  void filter();
  void showRecipe();
  static void showRow(const Row& row, const Range& value, bool changed);

  GenerateController& controller_;
  NumberField* count_;
  NumberField* seed_;
  QComboBox* bodies_;
  QComboBox* poses_;
  QLineEdit* search_;
  QToolButton* onlyChanged_;
  QLabel* noMatch_;
  QScrollArea* scroll_;
  std::vector<Row> rows_;
};

}  // namespace repose
