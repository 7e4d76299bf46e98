#include "widgets/generate/setting_names.h"

#include <QCoreApplication>
#include <QRegularExpression>
#include <map>

#include "widgets/generate/recipe.h"

namespace repose {
namespace {

QString translated(const char* text) { return QCoreApplication::translate("Settings", text); }

QString rangeText(const Range& range, const char* unit) {
  const QString ends = range.low == range.high
                           ? QString("%L1").arg(range.low)
                           : QCoreApplication::translate("Settings", "%L1 to %L2").arg(range.low).arg(range.high);
  return (ends + ' ' + QString::fromUtf8(unit)).trimmed();
}

}  // namespace

QString sectionTitle(const SettingDescription& setting) {
  static const std::map<std::string_view, const char*> titles = {
      {"people", QT_TRANSLATE_NOOP("Settings", "People")},    {"poses", QT_TRANSLATE_NOOP("Settings", "Poses")},
      {"bed", QT_TRANSLATE_NOOP("Settings", "Bed")},          {"mattress", QT_TRANSLATE_NOOP("Settings", "Mattress")},
      {"mat", QT_TRANSLATE_NOOP("Settings", "Pressure mat")}, {"blanket", QT_TRANSLATE_NOOP("Settings", "Covers")},
      {"camera", QT_TRANSLATE_NOOP("Settings", "Camera")}};
  const auto found = titles.find(setting.section);
  return found == titles.end() ? QString::fromUtf8(setting.section) : translated(found->second);
}

QString settingLabel(const SettingDescription& setting) { return translated(setting.label); }

QString settingTitle(const SettingDescription& setting) {
  return sectionTitle(setting) + " › " + settingLabel(setting);
}

QString settingTip(const SettingDescription& setting) {
  SimulationSettings defaults;
  return QCoreApplication::translate("Settings",
                                     "<p>%1</p><p>Allowed: %2<br>Default: %3<br>In the file: <code>%4</code></p>")
      .arg(translated(setting.help).toHtmlEscaped(), rangeText(setting.limits, setting.unit),
           rangeText(setting.in(defaults), setting.unit), keyOf(setting));
}

QString withSettingsLinked(const QString& message) {
  QString text = message.toHtmlEscaped().replace('\n', "<br>");
  for (const SettingDescription& setting : settingDescriptions()) {
    const QString key = keyOf(setting);
    // A list of one section's settings names the section only once.
    const QString listed = "(?<=, | and )" + QString::fromUtf8(setting.key);
    const bool inList = setting.key.contains('_') && message.startsWith(QString::fromUtf8(setting.section) + '.');
    const QRegularExpression name(
        QString(R"(\b(%1)\b)").arg(QRegularExpression::escape(key) + (inList ? '|' + listed : QString())));
    text.replace(name, QString("<a href='%1'>%2</a>").arg(key, settingTitle(setting).toHtmlEscaped()));
  }
  return text;
}

}  // namespace repose
