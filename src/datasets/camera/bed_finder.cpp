#include "datasets/camera/bed_finder.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "core/error.h"
#include "datasets/camera/bed_outline.h"

namespace repose {
namespace {

using camera::Outline;
using camera::Patch;
using camera::Plane;
using camera::Surface;
using camera::Votes;

constexpr float kBelowM = 0.13F;  ///< No hollow in a mattress is as deep.
/// A mattress is parallel to the floor, or else tipped by this much.
constexpr float kLeastTippedDeg = 3;
constexpr float kMostTippedDeg = 13;

/// The directions that may be down: those of the floor, the mattress, a raised head end and the walls.
std::vector<Eigen::Vector3f> downsOf(Surface surface) {
  constexpr int kTries = 5;
  constexpr float kSteepestTiltDeg = 56;
  const float sameCosine = camera::cosineOfDeg(12);
  std::vector<Eigen::Vector3f> downs;
  for (int tries = 0; tries < kTries; ++tries) {
    const auto plane = largestPlane(surface, Eigen::Vector3f::UnitZ(), kSteepestTiltDeg);
    if (!plane) break;
    const auto isParallel = [&](const Eigen::Vector3f& normal) { return normal.dot(plane->normal) > sameCosine; };
    if (std::ranges::none_of(downs, isParallel)) downs.push_back(plane->normal);
    std::erase_if(surface, [&](const Patch& patch) { return isParallel(patch.normal) || plane->holds(patch, 0.05F); });
  }
  return downs;
}

/// The height, from `plane` up, below which `share` of the patches' area lies.
float heightQuantileM(const Surface& surface, const Plane& plane, float share) {
  std::vector<std::pair<float, float>> heights;
  float areaM2 = 0;
  for (const Patch& patch : surface) {
    heights.emplace_back(plane.distanceM - plane.normal.dot(patch.point), patch.areaM2);
    areaM2 += share * patch.areaM2;
  }
  std::ranges::sort(heights);
  for (const auto& [heightM, patchM2] : heights) {
    areaM2 -= patchM2;
    if (areaM2 <= 0) return heightM;
  }
  return 0;
}

/// A broad plane below `level` and nearly parallel to it.
std::optional<Plane> floorUnder(Surface surface, const Plane& level) {
  std::erase_if(surface, [&](const Patch& patch) { return level.normal.dot(patch.point) < level.distanceM + kBelowM; });
  const auto floor = largestPlane(surface, level.normal, kMostTippedDeg);
  return floor && floor->areaM2 > 0.3F && floor->breadthM > 0.12F ? floor : std::nullopt;
}

/// The plane of the mattress that `rough` outlines. None if too little of it is seen.
std::optional<Plane> mattressPlane(const Surface& surface, const Outline& rough) {
  constexpr float kRimM = 0.08F;
  constexpr std::size_t kLeastPatches = 20;
  constexpr float kShareSunk = 0.12F;
  const Plane start = rough.plane();
  Surface top = rough.within(surface, kRimM);
  std::erase_if(top, [&](const Patch& patch) {
    return patch.normal.dot(start.normal) < camera::kLevelCosine ||
           start.normal.dot(patch.point) > start.distanceM + kBelowM;
  });
  if (top.size() < kLeastPatches) return std::nullopt;
  const auto lowered = [&](Plane plane) {
    plane.distanceM -= heightQuantileM(top, plane, kShareSunk);
    return plane;
  };
  const Plane own = lowered(underside(top, lowered(start)));

  // A floor gives the slope far better than bedding does, unless the bed is plainly tipped.
  const auto floor = floorUnder(surface, start);
  if (!floor) return own;
  const Plane level = lowered(*floor);
  const auto supportOf = [&](const Plane& plane) {
    return std::ranges::count_if(top, [&](const Patch& patch) { return plane.holds(patch, 0.015F); });
  };
  const float cosine = own.normal.dot(level.normal);
  const bool isTipped = cosine < camera::cosineOfDeg(kLeastTippedDeg) && cosine > camera::cosineOfDeg(kMostTippedDeg) &&
                        supportOf(own) > std::max(3 * supportOf(level), std::ssize(top) / 3);
  return isTipped ? own : level;
}

/// Finds the level from the outline and the outline from the level in turn.
std::optional<Outline> settled(const Surface& surface, Outline outline) {
  for (int round = 0; round < 2; ++round) {
    const auto plane = mattressPlane(surface, outline);
    if (!plane) return std::nullopt;
    outline = Votes(surface, *plane).refined(outline.movedInto(*plane));
  }
  return outline;
}

/// None if it is no bed. Seen from aslant, a raised head end is a plane as a mattress is, and a bed's side stands off a
/// wall as its top does off the floor; but only the top has a parallel plane a little way under it.
std::optional<float> bedLikeness(const Surface& surface, const Outline& outline) {
  constexpr float kHighestBedM = 1.15F;
  constexpr float kWorthOfFloor = 1.5F;
  const auto likeness = Votes(surface, outline.plane()).likeness(outline);
  const auto floor = likeness ? floorUnder(surface, outline.plane()) : std::nullopt;
  const bool standsOnFloor = floor && floor->normal.dot(outline.down) > camera::cosineOfDeg(kLeastTippedDeg) &&
                             floor->distanceM - floor->normal.dot(outline.centre) < kHighestBedM;
  return standsOnFloor ? *likeness + kWorthOfFloor : likeness;
}

/// Above 0 if the head seems to be at the end that `along` points to.
float headward(const Surface& moment, const Outline& outline) {
  constexpr int kBands = 10;
  // From the middle outward. A chest is bulkier than thighs; feet, knees and pillows tell little.
  constexpr std::array<float, kBands / 2> kBulkWeights = {0, 1, 0.6F, 0, 0};
  constexpr float kHighestBeddingM = 0.12F;
  std::array<Surface, kBands> bands;
  for (const Patch& patch : outline.within(moment, 0.05F)) {
    const float share = outline.along.dot(patch.point - outline.centre) / outline.sizeM.y() + 0.5F;
    if (patch.normal.dot(outline.down) > 0.3F) bands[static_cast<int>(kBands * share)].push_back(patch);
  }
  float evidenceM = 0;
  for (int out = 0; out < kBands / 2; ++out) {
    const Surface& ahead = bands[kBands / 2 + out];
    const Surface& behind = bands[kBands / 2 - 1 - out];
    const auto bulkM = [&](const Surface& band) {
      float sumM = 0;
      for (const float share : {0.1F, 0.3F, 0.5F, 0.7F, 0.9F}) sumM += heightQuantileM(band, outline.plane(), share);
      return sumM / 5;
    };
    // Only a raised head end is high from one side of the bed to the other.
    const auto raiseM = [&](const Surface& band) {
      return std::max(heightQuantileM(band, outline.plane(), 0.15F) - kHighestBeddingM, 0.F);
    };
    if (!ahead.empty() && !behind.empty()) evidenceM += kBulkWeights[out] * (bulkM(ahead) - bulkM(behind));
    evidenceM += raiseM(ahead) - raiseM(behind);
  }
  return evidenceM;
}

/// A double bed is nearly square, so the sleeper tells which way it runs.
Outline alongSleeper(const Surface& moment, Outline outline) {
  constexpr float kNearlySquare = 0.8F;
  if (outline.sizeM.x() < kNearlySquare * outline.sizeM.y()) return outline;
  const Eigen::Matrix3f axes = outline.axes();
  Eigen::Array2f sum = Eigen::Array2f::Zero();
  Eigen::Array2f squares = sum;
  float areaM2 = 0;
  for (const Patch& patch : outline.within(moment, 0.1F)) {
    const Eigen::Array3f place = axes * (patch.point - outline.centre);
    if (place.z() > -0.1F) continue;
    sum += patch.areaM2 * place.head<2>();
    squares += patch.areaM2 * place.head<2>().square();
    areaM2 += patch.areaM2;
  }
  const Eigen::Array2f spread = squares * areaM2 - sum.square();
  if (spread.x() > 1.3F * spread.y()) outline = {outline.centre, outline.down, axes.row(0), outline.sizeM.reverse()};
  return outline;
}

BedPlace placeOf(const Outline& outline) {
  // Made square again in double precision, so that moving from one world to another and back loses nothing.
  const Eigen::Matrix3d worldFromCamera = Eigen::Quaterniond(outline.axes().cast<double>()).normalized().matrix();
  return {worldFromCamera, worldFromCamera * outline.centre.cast<double>(), outline.sizeM.cast<double>()};
}

}  // namespace

BedFinder::BedFinder(std::span<const Image<float>> depthsM, const Eigen::Matrix3d& pixelFromCamera)
    : pixelFromCamera_(pixelFromCamera), surfaces_(depthsM, pixelFromCamera), downs_(downsOf(surfaces_.background)) {}

std::optional<BedPlace> BedFinder::find() const {
  const Surface& surface = surfaces_.background;
  std::optional<Outline> best;
  float most = std::numeric_limits<float>::lowest();
  for (const Eigen::Vector3f& down : downs_) {
    for (const Plane& level : levelsOf(surface, down)) {
      const Votes votes(surface, level);
      const Outline rough = votes.refined(votes.roughOutline());
      const auto outline = votes.likeness(rough) ? settled(surface, rough) : std::nullopt;
      const auto likeness = outline ? bedLikeness(surface, *outline) : std::nullopt;
      if (likeness > most) std::tie(best, most) = std::pair(outline, *likeness);
    }
  }
  if (!best && !downs_.empty()) {
    const std::vector<Plane> levels = levelsOf(surface, downs_.front());
    if (!levels.empty()) best = Votes(surfaces_.moments.front(), levels.front()).aroundSleeper();
    if (const auto plane = best ? mattressPlane(surface, *best) : std::nullopt) best = best->movedInto(*plane);
  }
  if (!best) return std::nullopt;

  Outline outline = alongSleeper(surfaces_.moments.front(), *best);
  // Where the depth says little, the head is at the top of the image, as most cameras are set up.
  constexpr float kTopOfImageM = 0.02F;
  float evidenceM = -kTopOfImageM * outline.along.y();
  for (const Surface& moment : surfaces_.moments) evidenceM += headward(moment, outline) / surfaces_.moments.size();
  if (evidenceM > 0) outline.along *= -1;
  return placeOf(outline);
}

BedPlace BedFinder::between(const BedCorners& corners) const {
  // Each side and the camera span a plane, and the bed is on the same side of all four.
  const auto ray = [&](int corner) -> Eigen::Vector3f {
    return (pixelFromCamera_.inverse() * corners[corner % 4].homogeneous()).cast<float>();
  };
  Eigen::Matrix<float, 4, 3> sides;
  Eigen::Array4f turns;
  for (int corner = 0; corner < 4; ++corner) {
    sides.row(corner) = ray(corner).cross(ray(corner + 1));
    turns[corner] = sides.row(corner).dot(ray(corner + 2));
  }
  constexpr float kLeastTurn = 1e-5F;
  if (!(turns > kLeastTurn).all() && !(turns < -kLeastTurn).all())
    throw Error("The corners do not go around a bed in order.");
  Surface inside = surfaces_.background;
  std::erase_if(inside, [&](const Patch& patch) { return !((sides * patch.point).array() * turns > 0).all(); });

  const auto outlineIn = [&](const Plane& plane) -> Outline {
    std::array<Eigen::Vector3f, 4> at;
    for (int corner = 0; corner < 4; ++corner) {
      const float descent = plane.normal.dot(ray(corner));
      if (descent <= 0) throw Error("A corner lies above the level of the mattress.");
      at[corner] = ray(corner) * plane.distanceM / descent;
    }
    const Eigen::Vector3f length = (at[2] + at[3] - at[0] - at[1]) / 2;
    const Eigen::Vector3f width = (at[1] + at[2] - at[0] - at[3]) / 2;
    return {(at[0] + at[1] + at[2] + at[3]) / 4,
            plane.normal,
            length.normalized(),
            {width.cross(length.normalized()).norm(), length.norm()}};
  };
  std::optional<Plane> plane;
  float most = 0;
  for (const Eigen::Vector3f& down : downs_) {
    const std::vector<Plane> levels = levelsOf(inside, down);
    // The largest plane in view is most often the floor, while a raised head end may be the largest on the bed.
    const float areaM2 = levels.empty() ? 0 : levels.front().areaM2 * (down == downs_.front() ? 3 : 1);
    if (areaM2 > most) std::tie(plane, most) = std::pair(levels.front(), areaM2);
  }
  for (int round = 0; plane && round < 3; ++round) plane = mattressPlane(surfaces_.background, outlineIn(*plane));
  if (!plane) throw Error("The depth shows no mattress between the corners.");

  BedPlace bed = placeOf(outlineIn(*plane));
  bed.corrected = true;
  if ((bed.sizeM.array() < Eigen::Array2d(0.4, 0.9)).any() || bed.sizeM.maxCoeff() > 3) {
    throw Error("The corners enclose {:.2f} × {:.2f} m, which is no bed's size.", bed.sizeM.x(), bed.sizeM.y());
  }
  if (bed.sizeM.x() > 1.25 * bed.sizeM.y()) {
    throw Error(
        "The head end would be {:.2f} m wide and the bed {:.2f} m long. Start with the two corners at the head.",
        bed.sizeM.x(), bed.sizeM.y());
  }
  return bed;
}

}  // namespace repose
