#pragma once

#include <QString>
#include <cstdint>

#include "simulation/settings.h"

namespace repose {

/// All that the user chooses of a set in the Generate workspace.
struct Recipe {
  SimulationSettings settings;
  std::uint64_t seed = 0;
  std::size_t count = 90;
  bool smpl = false;        ///< The user's SMPL in place of the built-in bodies.
  bool studyPoses = false;  ///< The open study's accepted fits in place of the built-in prior.

  bool operator==(const Recipe&) const = default;
};

/// As the settings file and its errors spell it: "mat.row_pitch_mm".
[[nodiscard]] QString keyOf(const SettingDescription& setting);

/// From one run to the next. No study is open at the start of a run, so `studyPoses` is not kept.
void rememberRecipe(Recipe recipe);
[[nodiscard]] Recipe rememberedRecipe();

}  // namespace repose
