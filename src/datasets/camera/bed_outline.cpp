#include "datasets/camera/bed_outline.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace repose::camera {
namespace {

constexpr float kReachM = 3;  ///< From the camera's aim.
constexpr float kLeastDropM = 0.1F;
constexpr float kUsualWidthM = 0.95F;
constexpr float kUsualLengthM = 2.05F;
constexpr std::array kHeightOfSleeperM = {0.07F, 0.45F};
enum Part { X, Y, Heading, Width, Length };

/// Settles what the votes leave open, as when an end of the bed is out of view. In square metres, as they are.
float preference(float widthM, float lengthM, const Eigen::Vector2f& fromAim) {
  return -0.08F * widthM * lengthM - (lengthM - kUsualLengthM) * (lengthM - kUsualLengthM) -
         0.02F * fromAim.squaredNorm();
}

Eigen::Matrix2f turnedBy(float angle) { return Eigen::Rotation2Df(angle).toRotationMatrix(); }

bool isSleeperHigh(float heightM) { return heightM > kHeightOfSleeperM[0] && heightM < kHeightOfSleeperM[1]; }

}  // namespace

Eigen::Matrix3f Outline::axes() const {
  Eigen::Matrix3f rows;
  rows << along.cross(down).transpose(), along.transpose(), down.transpose();
  return rows;
}

Surface Outline::within(const Surface& surface, float marginM) const {
  const Eigen::Matrix<float, 2, 3> flat = axes().topRows<2>();
  Surface inside;
  std::ranges::copy_if(surface, std::back_inserter(inside), [&](const Patch& patch) {
    return ((flat * (patch.point - centre)).array().abs() < sizeM.array() / 2 - marginM).all();
  });
  return inside;
}

Outline Outline::movedInto(const Plane& level) const {
  const Eigen::Vector3f& normal = level.normal;
  return {centre + (level.distanceM - normal.dot(centre)) * normal, normal,
          (along - along.dot(normal) * normal).normalized(), sizeM};
}

bool Votes::Vote::isThrough() const { return heightM < -kLeastDropM; }

float Votes::Vote::value() const {
  // What is high may be knees or a raised head end, but is as likely furniture.
  return areaM2 * (isThrough() ? -2 : std::lerp(1.F, 0.3F, std::clamp((heightM - 0.1F) / 0.3F, 0.F, 1.F)));
}

Votes::Votes(const Surface& surface, const Plane& level) : aim_(0, 0, level.distanceM / level.normal.z()) {
  constexpr float kDeepestHollowM = 0.07F;
  constexpr float kHighestM = 0.9F;
  constexpr float kWallCosine = 0.4F;
  const Eigen::Vector3f x = Eigen::Vector3f::UnitY().cross(level.normal).normalized();
  levelFromCamera_ << x.transpose(), level.normal.cross(x).transpose(), level.normal.transpose();
  for (const Patch& patch : surface) {
    const float z = level.normal.dot(patch.point);
    const float levelness = level.normal.dot(patch.normal);
    Vote vote{.place = {}, .areaM2 = patch.areaM2 * levelness, .heightM = level.distanceM - z};
    Eigen::Vector3f point = patch.point;
    if (vote.isThrough()) {
      point *= level.distanceM / z;
      vote.areaM2 = patch.viewShare * point.z() * point.z() * point.z() / level.distanceM;
    } else if (vote.heightM < -kDeepestHollowM || vote.heightM > kHighestM || levelness < kWallCosine) {
      continue;
    }
    vote.place = levelFromCamera_.topRows<2>() * (point - aim_);
    if (vote.place.norm() < kReachM) votes_.push_back(vote);
  }
}

Outline Votes::outlineOf(const Rectangle& rectangle) const {
  const Eigen::Matrix<float, 3, 2> cameraFromFlat = levelFromCamera_.topRows<2>().transpose();
  return {aim_ + cameraFromFlat * rectangle.head<2>(), levelFromCamera_.row(2),
          cameraFromFlat * turnedBy(rectangle[Heading]).col(1), rectangle.tail<2>()};
}

Votes::Rectangle Votes::rectangleOf(const Outline& outline) const {
  const Eigen::Vector3f along = levelFromCamera_ * outline.along;
  Rectangle rectangle;
  rectangle << levelFromCamera_.topRows<2>() * (outline.centre - aim_), std::atan2(-along.x(), along.y()),
      outline.sizeM;
  return rectangle;
}

Outline Votes::roughOutline() const {
  constexpr float kCellM = 0.1F;
  constexpr int kCells = 61;
  constexpr int kHeadings = 18;
  constexpr int kCellsLong = 20;
  Rectangle best = Rectangle::Zero();
  float most = std::numeric_limits<float>::lowest();
  for (int turn = 0; turn < kHeadings; ++turn) {
    const float heading = std::numbers::pi_v<float> * turn / kHeadings;
    const Eigen::Matrix2f flatFromGrid = turnedBy(heading);
    // sums(x, y) adds up the cells before x and before y.
    Eigen::ArrayXXf sums = Eigen::ArrayXXf::Zero(kCells + 1, kCells + 1);
    for (const Vote& vote : votes_) {
      const Eigen::Array2i cell = (((flatFromGrid.transpose() * vote.place).array() + kReachM) / kCellM).cast<int>();
      sums(cell.x() + 1, cell.y() + 1) += vote.value();
    }
    for (int i = 1; i <= kCells; ++i) sums.row(i) += sums.row(i - 1);
    for (int i = 1; i <= kCells; ++i) sums.col(i) += sums.col(i - 1);
    for (int wide = 8; wide <= kCellsLong; wide += 2) {
      for (int y = 0; y + kCellsLong <= kCells; ++y) {
        for (int x = 0; x + wide <= kCells; ++x) {
          const Eigen::Vector2f middle = kCellM * Eigen::Array2f(x + wide / 2, y + kCellsLong / 2) - kReachM;
          const float score = sums(x + wide, y + kCellsLong) - sums(x, y + kCellsLong) - sums(x + wide, y) +
                              sums(x, y) + preference(kCellM * wide, kCellM * kCellsLong, middle);
          if (score <= most) continue;
          most = score;
          best << flatFromGrid * middle, heading, kCellM * wide, kCellM * kCellsLong;
        }
      }
    }
  }
  return outlineOf(best);
}

Outline Votes::refined(const Outline& start) const {
  constexpr float kNearM = 1.9F;
  constexpr float kSoftEdgeM = 0.06F;
  constexpr int kMostRounds = 30;
  Rectangle best = rectangleOf(start);
  Eigen::ArrayX3f near(votes_.size(), 3);  // Their x, y and value.
  Eigen::Index count = 0;
  for (const Vote& vote : votes_) {
    if ((vote.place - best.head<2>()).norm() < kNearM)
      near.row(count++) << vote.place.x(), vote.place.y(), vote.value();
  }
  const auto scoreOf = [&](const Rectangle& tried) {
    const Eigen::Matrix2f axes = turnedBy(tried[Heading]);
    const auto inside = [&](int axis) {
      const auto offset =
          (near.col(0).head(count) - tried[X]) * axes(0, axis) + (near.col(1).head(count) - tried[Y]) * axes(1, axis);
      return ((tried[Width + axis] / 2 - offset.abs()) / kSoftEdgeM + 0.5F).max(0).min(1);
    };
    return (inside(0) * inside(1) * near.col(2).head(count)).sum() +
           preference(tried[Width], tried[Length], tried.head<2>());
  };
  // Each edge alone, a turn, and a shift each way, in the rectangle's own axes.
  const Eigen::Matrix<float, 7, 5> moves{{0.5, 0, 0, 1, 0}, {-0.5, 0, 0, 1, 0}, {0, 0.5, 0, 0, 1}, {0, -0.5, 0, 0, 1},
                                         {0, 0, 1, 0, 0},   {1, 0, 0, 0, 0},    {0, 1, 0, 0, 0}};
  float most = scoreOf(best);
  for (const float step : {0.08F, 0.04F, 0.02F, 0.01F}) {
    bool moved = true;
    for (int round = 0; moved && round < kMostRounds; ++round) {
      moved = false;
      for (int index = 0; index < 2 * moves.rows(); ++index) {
        Rectangle tried = (index % 2 == 0 ? step : -step) * moves.row(index / 2);
        tried.head<2>() = turnedBy(best[Heading]) * tried.head<2>();
        tried += best;
        if (tried[Width] < 0.7F || tried[Width] > 2.2F || tried[Length] < 1.6F || tried[Length] > 2.5F) continue;
        if (const float score = scoreOf(tried); score > most)
          std::tie(best, most, moved) = std::tuple(tried, score, true);
      }
    }
  }
  return outlineOf(best);
}

std::optional<float> Votes::likeness(const Outline& outline) const {
  constexpr std::array kRimM = {0.05F, 0.3F};
  constexpr float kFlatM = 0.04F;
  const Rectangle rectangle = rectangleOf(outline);
  const Eigen::Matrix2f axes = turnedBy(rectangle[Heading]).transpose();
  // Areas in square metres: within the outline, and on a rim around it.
  float solid = 0, open = 0, flat = 0, raised = 0;
  float rimSolid = 0, rimOpen = 0;
  for (const Vote& vote : votes_) {
    const float outsideM = ((axes * (vote.place - rectangle.head<2>())).cwiseAbs() - outline.sizeM / 2).maxCoeff();
    if (outsideM < 0) {
      (vote.isThrough() ? open : solid) += vote.areaM2;
      if (std::abs(vote.heightM) < kFlatM) flat += vote.areaM2;
      if (isSleeperHigh(vote.heightM)) raised += vote.areaM2;
    } else if (outsideM > kRimM[0] && outsideM < kRimM[1]) {
      (vote.isThrough() ? rimOpen : rimSolid) += vote.areaM2;
    }
  }
  if (solid < 0.7F || open > 0.15F * solid || flat < 0.08F || rimOpen < std::max(rimSolid, 0.1F)) return std::nullopt;
  // Beyond the areas of a single bed and of one person, more is no likelier.
  return std::min(solid, 2.2F) - 2 * open - rimSolid + std::min(flat, 1.5F) + std::min(raised, 0.5F) -
         0.3F * rectangle.head<2>().squaredNorm();
}

std::optional<Outline> Votes::aroundSleeper() const {
  constexpr float kLargestMattressM2 = 4.5F;
  constexpr std::array kAreaOfSleeperM2 = {0.25F, 1.5F};
  Eigen::Matrix3f moments = Eigen::Matrix3f::Zero();
  float solidM2 = 0;
  float openM2 = 0;
  for (const Vote& vote : votes_) {
    (vote.isThrough() ? openM2 : solidM2) += vote.areaM2;
    const Eigen::Vector3f place = vote.place.homogeneous();
    if (isSleeperHigh(vote.heightM)) moments += vote.areaM2 * place * place.transpose();
  }
  const float sleeperM2 = moments(2, 2);
  if (solidM2 > kLargestMattressM2 || openM2 > 0.2F * solidM2 || sleeperM2 < kAreaOfSleeperM2[0] ||
      sleeperM2 > kAreaOfSleeperM2[1]) {
    return std::nullopt;
  }
  const Eigen::Vector2f middle = moments.col(2).head<2>() / sleeperM2;
  const Eigen::Matrix2f spread = moments.topLeftCorner<2, 2>() / sleeperM2 - middle * middle.transpose();
  const float heading = std::atan2(-2 * spread(0, 1), spread(1, 1) - spread(0, 0)) / 2;
  return outlineOf({middle.x(), middle.y(), heading, kUsualWidthM, kUsualLengthM});
}

}  // namespace repose::camera
