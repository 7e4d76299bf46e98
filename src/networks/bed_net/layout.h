#pragma once

#include <array>
#include <string_view>

// What goes into Repose's own network and what comes out. Lengths are in metres from the middle of a grid on the bed:
// across it, toward the feet, and up from the mattress.
namespace repose::networks {

inline constexpr std::string_view kBedNet = "bednet";
/// No other network has this tensor.
inline constexpr std::string_view kBedNetTensor = "stem.convolution.weight";

namespace bed_net {

inline constexpr int kRows = 96;
inline constexpr int kColumns = 48;
inline constexpr float kCellM = 0.025F;
/// In any image, for a cell with no reading.
inline constexpr float kUnknown = -1;
/// Heights are kept between these.
inline constexpr float kFloorM = -0.25F;
inline constexpr float kCeilingM = 1.1F;

/// The joints are voted for by cells of this many rows and columns.
inline constexpr int kVoteStride = 4;
inline constexpr int kVoteRows = kRows / kVoteStride;
inline constexpr int kVoteColumns = kColumns / kVoteStride;
inline constexpr int kJoints = 24;
/// What each such cell says of each joint. The spreads are mean errors, given that the joint is near the cell.
enum Vote : int { Chance, X, Y, Height, SpreadAlongBed, SpreadInHeight, VoteSize };

enum Sight : int { Person, PersonUpsideDown, EmptyBed, UnlikeABed, SightCount };

}  // namespace bed_net
}  // namespace repose::networks
