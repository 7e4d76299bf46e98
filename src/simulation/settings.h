#pragma once

#include <span>
#include <string_view>

#include "simulation/random.h"

namespace repose {

/// What a simulation draws from. The defaults are a bed and sensors like those of SLP's danaLab. settingDescriptions()
/// says what each means. People, beds, mattresses, mats and cameras are drawn for each person; the rest for each pose.
struct SimulationSettings {
  struct People {
    Range posesEach = 9;
    Range femaleShare = 0.5;
    Range shapeReach = 3;
    Range heightCm{140, 205};
    Range massKg{40, 140};
    Range fleshKpa{2.5, 7};
    Range muscleTone{0.6, 1.5};
    Range clothedShare = 0.8;
    Range clothingLoosenessMm{3, 18};
    bool operator==(const People&) const = default;
  } people;

  struct Poses {
    Range supineShare = 0.36;
    Range leftShare = 0.27;
    Range rightShare = 0.27;
    Range proneShare = 0.1;
    Range spread = 1;
    Range shiftMm = 120;
    Range turnDeg = 8;
    bool operator==(const Poses&) const = default;
  } poses;

  struct Bed {
    Range widthMm{950, 1100};
    Range lengthMm{2050, 2150};
    Range heightMm{450, 700};
    Range sagMm{0, 25};
    Range raisedShare = 0.2;
    Range raiseDeg{15, 60};
    Range pillowShare = 0.7;
    Range pillowMm{60, 140};
    Range kneePillowShare = 0.1;
    Range wedgeShare = 0.15;
    Range wedgeDeg{30, 60};
    bool operator==(const Bed&) const = default;
  } bed;

  struct Mattress {
    Range stiffnessKpaPerM{45, 170};
    Range tensionNPerM{50, 200};
    bool operator==(const Mattress&) const = default;
  } mattress;

  struct Mat {
    Range rows = 192;
    Range columns = 84;
    Range rowPitchMm = 10.264;
    Range columnPitchMm = 10.264;
    Range footwardMm = 0;
    Range levels = 255;
    Range saturationKpa{14, 30};
    Range thresholdKpa{0.05, 0.5};
    Range responseExponent{0.9, 1.3};
    Range crosstalk{0, 0.15};
    Range ghosting{0, 0.08};
    Range creases{0, 12};
    Range gainSpread{0.02, 0.12};
    Range noise{0.01, 0.05};
    Range deadShare{0, 0.004};
    Range drift{-0.05, 0.12};
    bool operator==(const Mat&) const = default;
  } mat;

  struct Blanket {
    Range sheetMm{1, 4};
    Range blanketMm{8, 45};
    Range rumple{0.1, 1};
    Range partwayShare = 0.2;
    bool operator==(const Blanket&) const = default;
  } blanket;

  struct Camera {
    Range rows = 512;
    Range columns = 424;
    Range focalPx = 367.8;
    Range heightMm = 2101;
    Range shiftMm = 150;
    Range tiltDeg = 0;
    Range turnDeg = 2;
    Range noiseMm{1, 4};
    Range holeShare{0, 0.004};
    Range flyingShare{0.1, 0.6};
    Range colourScale = 1.5;
    Range markNoiseMm{8, 20};
    bool operator==(const Camera&) const = default;
  } camera;

  bool operator==(const SimulationSettings&) const = default;
};

/// In kg/m². Beyond these, a linear shape space gives bodies that no adult has.
inline constexpr Range kMassIndex{15.5, 60};

/// One setting, as the settings file, its checks and the window know it.
struct SettingDescription {
  enum class Kind { Range, Number, WholeRange, WholeNumber };

  std::string_view section;  ///< Such as "mat".
  std::string_view key;      ///< Such as "row_pitch_mm".
  const char* label;         ///< Such as "Row pitch". This and the help are translated in the context "Settings".
  const char* unit;          ///< Such as "mm", or empty.
  const char* help;
  Kind kind;
  Range limits;
  Range& (*in)(SimulationSettings&);
};

/// Every setting, section by section.
[[nodiscard]] std::span<const SettingDescription> settingDescriptions();

/// Throws Error, naming the setting, if one is outside its limits or the settings contradict each other.
void checkSettings(const SimulationSettings& settings);

}  // namespace repose
