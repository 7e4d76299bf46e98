#include "simulation/settings.h"

#include <cmath>

#include "core/error.h"

namespace repose {
namespace {

using S = SimulationSettings;

/// Marks a text for the translators. The window translates it.
constexpr const char* translatable(const char* text) { return text; }

template <auto Section, auto Setting>
Range& at(S& settings) {
  return settings.*Section.*Setting;
}

}  // namespace

std::span<const SettingDescription> settingDescriptions() {
  using enum SettingDescription::Kind;
  // clang-format off
  static constexpr auto kAll = std::to_array<SettingDescription>({
    {"people", "poses_each", translatable("Poses of each person"), "",
     translatable("How many poses each person lies in. Body, bed, mat and camera stay the same for all of them."),
     WholeNumber, {1, 45}, at<&S::people, &S::People::posesEach>},
    {"people", "female_share", translatable("Share of women"), "",
     translatable("The share of people who are women."),
     Number, {0, 1}, at<&S::people, &S::People::femaleShare>},
    {"people", "shape_reach", translatable("Shape reach"), "",
     translatable("No shape parameter is farther from 0 than this, unless the height or mass needs it."),
     Number, {0, 4}, at<&S::people, &S::People::shapeReach>},
    {"people", "height_cm", translatable("Height"), "cm",
     translatable("Every person's height lies within this."),
     Range, {130, 220}, at<&S::people, &S::People::heightCm>},
    {"people", "mass_kg", translatable("Mass"), "kg",
     translatable("Every person's mass lies within this."),
     Range, {30, 200}, at<&S::people, &S::People::massKg>},
    {"people", "flesh_kpa", translatable("Flesh firmness"), "kPa",
     translatable("The softer the flesh, the more of the load the bones take."),
     Range, {1, 100}, at<&S::people, &S::People::fleshKpa>},
    {"people", "muscle_tone", translatable("Muscle tone"), "",
     translatable("How firmly the joints hold the drawn pose while the body settles; 1 is usual."),
     Range, {0.2, 5}, at<&S::people, &S::People::muscleTone>},
    {"people", "clothed_share", translatable("Share clothed"), "",
     translatable("The share of people who wear more than underwear."),
     Number, {0, 1}, at<&S::people, &S::People::clothedShare>},
    {"people", "clothing_looseness_mm", translatable("Clothing looseness"), "mm",
     translatable("How far clothes stand off the skin."),
     Range, {0, 40}, at<&S::people, &S::People::clothingLoosenessMm>},
    {"poses", "supine_share", translatable("Supine"), "",
     translatable("The four postures are drawn in proportion to their shares."),
     Number, {0, 1}, at<&S::poses, &S::Poses::supineShare>},
    {"poses", "left_share", translatable("On the left side"), "",
     translatable("The share lying on the person's own left side."),
     Number, {0, 1}, at<&S::poses, &S::Poses::leftShare>},
    {"poses", "right_share", translatable("On the right side"), "",
     translatable("The share lying on the person's own right side."),
     Number, {0, 1}, at<&S::poses, &S::Poses::rightShare>},
    {"poses", "prone_share", translatable("Prone"), "",
     translatable("The share lying face down."),
     Number, {0, 1}, at<&S::poses, &S::Poses::proneShare>},
    {"poses", "spread", translatable("Spread"), "",
     translatable("How far poses stray from the real ones that they are drawn around; 1 is usual."),
     Number, {0, 2}, at<&S::poses, &S::Poses::spread>},
    {"poses", "shift_mm", translatable("Shift"), "mm",
     translatable("How far a person may lie from the middle of the bed, while still on it."),
     Number, {0, 400}, at<&S::poses, &S::Poses::shiftMm>},
    {"poses", "turn_deg", translatable("Turn"), "°",
     translatable("How far a person may lie askew."),
     Number, {0, 30}, at<&S::poses, &S::Poses::turnDeg>},
    {"bed", "width_mm", translatable("Width"), "mm",
     translatable("The mattress's width."),
     Range, {800, 2000}, at<&S::bed, &S::Bed::widthMm>},
    {"bed", "length_mm", translatable("Length"), "mm",
     translatable("The mattress's length."),
     Range, {1900, 2400}, at<&S::bed, &S::Bed::lengthMm>},
    {"bed", "height_mm", translatable("Height"), "mm",
     translatable("From the floor to the top of the mattress."),
     Range, {100, 1200}, at<&S::bed, &S::Bed::heightMm>},
    {"bed", "sag_mm", translatable("Sag"), "mm",
     translatable("How much lower the middle of the empty bed is than its edges."),
     Range, {0, 80}, at<&S::bed, &S::Bed::sagMm>},
    {"bed", "raised_share", translatable("Share raised"), "",
     translatable("The share of supine poses with the head end raised."),
     Number, {0, 1}, at<&S::bed, &S::Bed::raisedShare>},
    {"bed", "raise_deg", translatable("Raised by"), "°",
     translatable("The angle of a raised head end."),
     Range, {5, 70}, at<&S::bed, &S::Bed::raiseDeg>},
    {"bed", "pillow_share", translatable("Share with a pillow"), "",
     translatable("The share of poses with a pillow under the head."),
     Number, {0, 1}, at<&S::bed, &S::Bed::pillowShare>},
    {"bed", "pillow_mm", translatable("Pillow thickness"), "mm",
     translatable("With nothing on it."),
     Range, {20, 200}, at<&S::bed, &S::Bed::pillowMm>},
    {"bed", "knee_pillow_share", translatable("Share with a knee pillow"), "",
     translatable("The share of supine poses with a pillow under the knees."),
     Number, {0, 1}, at<&S::bed, &S::Bed::kneePillowShare>},
    {"bed", "wedge_share", translatable("Share with a wedge"), "",
     translatable("The share of side poses that lean back on a wedge."),
     Number, {0, 1}, at<&S::bed, &S::Bed::wedgeShare>},
    {"bed", "wedge_deg", translatable("Wedge angle"), "°",
     translatable("How far a wedge turns the body from supine."),
     Range, {20, 70}, at<&S::bed, &S::Bed::wedgeDeg>},
    {"mattress", "stiffness_kpa_per_m", translatable("Stiffness"), "kPa/m",
     translatable("The pressure that a broad dent takes, for its depth. Soft foam is near 40 and a firm mattress near 200."),
     Range, {20, 2000}, at<&S::mattress, &S::Mattress::stiffnessKpaPerM>},
    {"mattress", "tension_n_per_m", translatable("Cover tension"), "N/m",
     translatable("A taut cover bridges hollows and presses harder on heels, elbows and skull."),
     Range, {0, 1000}, at<&S::mattress, &S::Mattress::tensionNPerM>},
    {"mat", "rows", translatable("Rows"), "",
     translatable("Cells from head to foot."),
     WholeRange, {4, 512}, at<&S::mat, &S::Mat::rows>},
    {"mat", "columns", translatable("Columns"), "",
     translatable("Cells from side to side."),
     WholeRange, {4, 512}, at<&S::mat, &S::Mat::columns>},
    {"mat", "row_pitch_mm", translatable("Row pitch"), "mm",
     translatable("From one row to the next."),
     Range, {2, 150}, at<&S::mat, &S::Mat::rowPitchMm>},
    {"mat", "column_pitch_mm", translatable("Column pitch"), "mm",
     translatable("From one column to the next."),
     Range, {2, 150}, at<&S::mat, &S::Mat::columnPitchMm>},
    {"mat", "footward_mm", translatable("Toward the feet"), "mm",
     translatable("How far the mat's middle lies from the bed's."),
     Range, {-800, 800}, at<&S::mat, &S::Mat::footwardMm>},
    {"mat", "levels", translatable("Highest reading"), "",
     translatable("Readings are whole numbers from 0 to this."),
     WholeRange, {15, 65535}, at<&S::mat, &S::Mat::levels>},
    {"mat", "saturation_kpa", translatable("Saturation"), "kPa",
     translatable("The pressure at the highest reading."),
     Range, {2, 700}, at<&S::mat, &S::Mat::saturationKpa>},
    {"mat", "threshold_kpa", translatable("Threshold"), "kPa",
     translatable("A lower pressure reads as 0."),
     Range, {0, 3}, at<&S::mat, &S::Mat::thresholdKpa>},
    {"mat", "response_exponent", translatable("Response exponent"), "",
     translatable("A reading grows as the pressure to this power; 1 is a perfect mat."),
     Range, {0.4, 2.5}, at<&S::mat, &S::Mat::responseExponent>},
    {"mat", "crosstalk", translatable("Crosstalk"), "",
     translatable("The share of a cell's load that its neighbours read."),
     Range, {0, 0.7}, at<&S::mat, &S::Mat::crosstalk>},
    {"mat", "ghosting", translatable("Ghosting"), "",
     translatable("The share of the load that is read again where a loaded row crosses a loaded column."),
     Range, {0, 0.5}, at<&S::mat, &S::Mat::ghosting>},
    {"mat", "creases", translatable("Creases"), "",
     translatable("Short folds in the mat or the sheet, under which cells read too much."),
     WholeRange, {0, 500}, at<&S::mat, &S::Mat::creases>},
    {"mat", "gain_spread", translatable("Gain spread"), "",
     translatable("The standard deviation of the cells' own gains."),
     Range, {0, 0.6}, at<&S::mat, &S::Mat::gainSpread>},
    {"mat", "noise", translatable("Noise"), "",
     translatable("The standard deviation of a reading, as a share of it."),
     Range, {0, 0.5}, at<&S::mat, &S::Mat::noise>},
    {"mat", "dead_share", translatable("Share of dead cells"), "",
     translatable("Dead cells always read 0."),
     Range, {0, 0.2}, at<&S::mat, &S::Mat::deadShare>},
    {"mat", "drift", translatable("Drift"), "",
     translatable("How much the gain has changed by a person's last pose."),
     Range, {-0.5, 0.5}, at<&S::mat, &S::Mat::drift>},
    {"blanket", "sheet_mm", translatable("Sheet thickness"), "mm",
     translatable("Of cover1. A thicker cover is stiffer too."),
     Range, {0.5, 80}, at<&S::blanket, &S::Blanket::sheetMm>},
    {"blanket", "blanket_mm", translatable("Blanket thickness"), "mm",
     translatable("Of cover2: a blanket is near 10 and a duvet near 40."),
     Range, {0.5, 80}, at<&S::blanket, &S::Blanket::blanketMm>},
    {"blanket", "rumple", translatable("Rumple"), "",
     translatable("From a cover laid smooth to one with many folds."),
     Range, {0, 1}, at<&S::blanket, &S::Blanket::rumple>},
    {"blanket", "partway_share", translatable("Share left partway"), "",
     translatable("The share of covers that end between chest and knees, and not at the neck."),
     Number, {0, 1}, at<&S::blanket, &S::Blanket::partwayShare>},
    {"camera", "rows", translatable("Rows"), "px",
     translatable("The depth image's height."),
     WholeRange, {32, 2048}, at<&S::camera, &S::Camera::rows>},
    {"camera", "columns", translatable("Columns"), "px",
     translatable("The depth image's width."),
     WholeRange, {32, 2048}, at<&S::camera, &S::Camera::columns>},
    {"camera", "focal_px", translatable("Focal length"), "px",
     translatable("Of the depth camera."),
     Range, {20, 4000}, at<&S::camera, &S::Camera::focalPx>},
    {"camera", "height_mm", translatable("Height"), "mm",
     translatable("Above the mattress."),
     Range, {1200, 4000}, at<&S::camera, &S::Camera::heightMm>},
    {"camera", "shift_mm", translatable("Shift"), "mm",
     translatable("How far the camera's aim may be from the middle of the bed."),
     Number, {0, 1000}, at<&S::camera, &S::Camera::shiftMm>},
    {"camera", "tilt_deg", translatable("Tilt"), "°",
     translatable("From straight down, in any direction. The camera moves so that it keeps its aim."),
     Range, {0, 45}, at<&S::camera, &S::Camera::tiltDeg>},
    {"camera", "turn_deg", translatable("Turn"), "°",
     translatable("How far the image may be turned against the bed."),
     Number, {0, 180}, at<&S::camera, &S::Camera::turnDeg>},
    {"camera", "noise_mm", translatable("Depth noise"), "mm",
     translatable("The standard deviation at 2 m. It grows with distance and on slopes."),
     Range, {0, 30}, at<&S::camera, &S::Camera::noiseMm>},
    {"camera", "hole_share", translatable("Share of holes"), "",
     translatable("Pixels with no reading. Edges and hair have more."),
     Range, {0, 0.2}, at<&S::camera, &S::Camera::holeShare>},
    {"camera", "flying_share", translatable("Share of flying pixels"), "",
     translatable("Pixels at an edge that read a depth between its two sides."),
     Range, {0, 1}, at<&S::camera, &S::Camera::flyingShare>},
    {"camera", "colour_scale", translatable("Colour scale"), "",
     translatable("The colour image's pixels for each depth pixel, along one side."),
     Number, {0.25, 4}, at<&S::camera, &S::Camera::colourScale>},
    {"camera", "mark_noise_mm", translatable("Mark noise"), "mm",
     translatable("The standard deviation of the keypoints about their joints."),
     Range, {0, 100}, at<&S::camera, &S::Camera::markNoiseMm>},
  });
  // clang-format on
  return kAll;
}

void checkSettings(const SimulationSettings& settings) {
  using Kind = SettingDescription::Kind;
  S copy = settings;
  for (const SettingDescription& setting : settingDescriptions()) {
    const auto [low, high] = setting.in(copy);
    const std::string name = std::format("{}.{}", setting.section, setting.key);
    for (const double value : {low, high}) {
      if (!setting.limits.holds(value)) {
        throw Error("{} must be from {} to {}, not {}", name, setting.limits.low, setting.limits.high, value);
      }
      if ((setting.kind == Kind::WholeRange || setting.kind == Kind::WholeNumber) && value != std::round(value)) {
        throw Error("{} must be a whole number, not {}", name, value);
      }
    }
    if (low > high) throw Error("{} runs backward, from {} to {}", name, low, high);
    if ((setting.kind == Kind::Number || setting.kind == Kind::WholeNumber) && low != high) {
      throw Error("{} takes one number, not a range", name);
    }
  }
  const S::Poses& poses = settings.poses;
  if (poses.supineShare.low + poses.leftShare.low + poses.rightShare.low + poses.proneShare.low == 0) {
    throw Error("poses.supine_share, left_share, right_share and prone_share cannot all be 0");
  }
  if (settings.mat.thresholdKpa.high >= settings.mat.saturationKpa.low) {
    throw Error("mat.threshold_kpa must be below mat.saturation_kpa");
  }
  const S::People& people = settings.people;
  if (people.massKg.high < kMassIndex.low * std::pow(people.heightCm.low / 100, 2) ||
      people.massKg.low > kMassIndex.high * std::pow(people.heightCm.high / 100, 2)) {
    throw Error("people.height_cm and people.mass_kg allow no body mass index from {} to {}", kMassIndex.low,
                kMassIndex.high);
  }
}

}  // namespace repose
