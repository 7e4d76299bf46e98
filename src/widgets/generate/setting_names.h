#pragma once

#include <QString>

#include "simulation/settings.h"

// The translated words for the simulation's settings.
namespace repose {

[[nodiscard]] QString sectionTitle(const SettingDescription& setting);
[[nodiscard]] QString settingLabel(const SettingDescription& setting);
/// With its section, since labels repeat: "Camera › Height".
[[nodiscard]] QString settingTitle(const SettingDescription& setting);
/// Its help, limits, default and key, as rich text.
[[nodiscard]] QString settingTip(const SettingDescription& setting);
/// `message` as rich text, in which each key of a setting has become its title and a link to that key.
[[nodiscard]] QString withSettingsLinked(const QString& message);

}  // namespace repose
