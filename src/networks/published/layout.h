#pragma once

#include <array>
#include <string_view>

// What the published networks and the code that feeds them agree on. Positions are in the authors' bed frame, in
// metres: x across the bed, y toward the head, z up from the mat.
namespace repose::networks::published {

enum class Stage { BpwMod1, BpwMod2, Cal, BetaNet, BpbMod1, BpbMod2 };
inline constexpr std::array<std::string_view, 6> kStageNames = {"bpwnet-mod1", "bpwnet-mod2", "bpwnet-cal",
                                                                "betanet",     "bpbnet-mod1", "bpbnet-mod2"};
constexpr bool isSecond(Stage stage) { return stage == Stage::BpwMod2 || stage == Stage::BpbMod2; }
constexpr Stage stageBefore(Stage second) { return second == Stage::BpwMod2 ? Stage::BpwMod1 : Stage::BpbMod1; }

inline constexpr int kDepthRows = 128;
inline constexpr int kDepthColumns = 54;
inline constexpr int kMapRows = 64;
inline constexpr int kMapColumns = 27;
inline constexpr int kBetaCount = 10;
/// The columns that BPBnet adds on each side of its input.
inline constexpr int kMarginColumns = 5;

/// Prepared depths are stored less this, so that half precision keeps every whole millimetre up to twice as far.
inline constexpr float kStoredDepthOriginMm = 2048;
/// The prefixes among the constants of the female, male and neutral body. An example's "body" is an index here.
inline constexpr std::array<std::string_view, 3> kBodyPrefixes = {"female.", "male.", "neutral."};
/// Likewise, of the weights of the stage before.
inline constexpr std::string_view kFirstStagePrefix = "first.";
/// Among the constants and in the trained weights: the fingerprints of the bodies, a character to a value.
inline constexpr std::string_view kTrainedOn = "trained_on";

}  // namespace repose::networks::published
