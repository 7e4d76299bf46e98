#include "widgets/generate/recipe.h"

#include <QSettings>

namespace repose {

QString keyOf(const SettingDescription& setting) {
  return QString::fromUtf8(setting.section) + '.' + QString::fromUtf8(setting.key);
}

void rememberRecipe(Recipe recipe) {
  QSettings store;
  store.beginGroup("recipe");
  store.remove({});
  store.setValue("seed", qulonglong{recipe.seed});
  store.setValue("count", qulonglong{recipe.count});
  store.setValue("smpl", recipe.smpl);
  // Only what was changed, so that the rest follows a later release's defaults.
  SimulationSettings defaults;
  for (const SettingDescription& setting : settingDescriptions()) {
    const Range value = setting.in(recipe.settings);
    if (value != setting.in(defaults)) store.setValue(keyOf(setting), QVariantList{value.low, value.high});
  }
}

Recipe rememberedRecipe() {
  QSettings store;
  store.beginGroup("recipe");
  Recipe recipe;
  recipe.seed = store.value("seed").toULongLong();
  if (const qulonglong count = store.value("count").toULongLong(); count > 0) recipe.count = count;
  recipe.smpl = store.value("smpl").toBool();
  for (const SettingDescription& setting : settingDescriptions()) {
    const QVariantList ends = store.value(keyOf(setting)).toList();
    if (ends.size() == 2) setting.in(recipe.settings) = {ends[0].toDouble(), ends[1].toDouble()};
  }
  return recipe;
}

}  // namespace repose
