#include "simulation/room.h"

#include <cmath>
#include <numbers>

#include "simulation/surfaces.h"

namespace repose {
namespace {

Colour woodOrGrey(Random& random) {
  const Colour tint = random.chance(0.5) ? Colour(1, 0.78F, 0.56F) : Colour(1, 0.99F, 0.95F);
  return (tint + Colour::NullaryExpr([&] { return static_cast<float>(random.around(0.03)); })) *
         random.within({80, 215});
}

/// Flat faces of four corners each, in the order of gridFaces().
PaintedMesh quads(Eigen::Matrix3Xf corners, Eigen::Matrix3Xf colours) {
  const Eigen::Index count = corners.cols() / 4;
  PaintedMesh mesh{std::move(corners), gridFaces(2, 2).replicate(1, count), std::move(colours),
                   Eigen::RowVectorXf::Zero(4 * count)};
  for (int quad = 0; quad < count; ++quad) mesh.faces.middleCols<2>(2 * quad).array() += 4 * quad;
  return mesh;
}

/// Planks or tiles.
PaintedMesh floorAt(float floorZ, Random& random) {
  constexpr float kReachM = 7;
  const auto tileM = static_cast<float>(random.within({0.4, 0.7}));
  const bool planks = random.chance(0.5);
  const Eigen::Array2f sizeM = planks ? Eigen::Array2f(tileM / 3, 3 * tileM) : Eigen::Array2f(tileM, tileM);
  const Eigen::Array2i counts = (2 * kReachM / sizeM).cast<int>();
  const Eigen::Rotation2Df turn(
      static_cast<float>(random.wholeWithin({0, 3}) * std::numbers::pi / 2 + random.around(0.05)));
  const Colour colour = woodOrGrey(random);
  const double unevenness = random.within({0, 0.09});
  Eigen::Matrix3Xf corners(3, 4 * counts.prod());
  Eigen::Matrix3Xf colours(3, corners.cols());
  for (int column = 0, v = 0; column < counts.x(); ++column) {
    const float stagger = planks ? static_cast<float>(random.uniform()) : 0;
    for (int row = 0; row < counts.y(); ++row) {
      colours.middleCols<4>(v).colwise() = colour * (1 + random.around(unevenness));
      for (int corner = 0; corner < 4; ++corner) {
        const Eigen::Array2f cell(column + corner % 2, static_cast<float>(row + (corner >> 1)) + stagger);
        const Eigen::Array2f place = cell * sizeM - kReachM;
        // The outermost are stretched toward the horizon.
        const Eigen::Array2f stretch = 30 * (place - place.max(2 - kReachM).min(kReachM - 2));
        corners.col(v++) << turn * (place + stretch).matrix(), floorZ;
      }
    }
  }
  return quads(std::move(corners), std::move(colours));
}

/// `foot` is the middle of its underside, which is left open.
PaintedMesh box(const Eigen::Vector3d& foot, const Eigen::Vector3d& sizeM, double turn, const Colour& colour) {
  // Corners by their bits: 1 is the far x, 2 the far y and 4 the top.
  constexpr std::array kCorners = {4, 5, 6, 7, 0, 1, 4, 5, 6, 7, 2, 3, 0, 4, 2, 6, 5, 1, 7, 3};
  const Eigen::Affine3d bedFromUnit =
      Eigen::Translation3d(foot) * Eigen::AngleAxisd(turn, Eigen::Vector3d::UnitZ()) * Eigen::Scaling(sizeM);
  Eigen::Matrix3Xf corners(3, kCorners.size());
  for (Eigen::Index v = 0; const int bits : kCorners) {
    corners.col(v++) =
        (bedFromUnit * Eigen::Vector3d((bits & 1) - 0.5, (bits >> 1 & 1) - 0.5, -(bits >> 2))).cast<float>();
  }
  return quads(std::move(corners), colour.replicate(1, kCorners.size()));
}

}  // namespace

PaintedMesh furnishRoom(const Eigen::AlignedBox2f& bed, float floorZ, Random random) {
  constexpr double kGapM = 0.2;
  PaintedMesh room = floorAt(floorZ, random);
  const Colour furniture = woodOrGrey(random);
  const auto size = [&](Range x, Range y, Range height) {
    return Eigen::Vector3d{random.within(x), random.within(y), random.within(height)};
  };
  const auto beside = [&](double side, const Eigen::Vector3d& sizeM, double awayM, double y) {
    return Eigen::Vector3d(bed.center().x() + side * ((bed.sizes().x() + sizeM.head<2>().norm()) / 2 + awayM), y,
                           floorZ);
  };

  const Eigen::Vector3d headboard = size(bed.sizes().x(), {0.03, 0.07}, {floorZ + 0.05, floorZ + 0.3});
  if (random.chance(0.5)) {
    append(room, box({bed.center().x(), bed.min().y() - 0.08, floorZ}, headboard, 0, furniture));
  }
  for (const double side : {-1, 1}) {
    if (random.chance(0.45)) {
      const Eigen::Vector3d cabinet = size({0.35, 0.5}, {0.35, 0.5}, {0.45, floorZ + 0.2});
      const Eigen::Vector3d foot = beside(side, cabinet, random.within({0.05, kGapM}), bed.min().y() + 0.25);
      append(room, box(foot, cabinet, random.around(0.1), furniture));
      for (int thing = random.wholeWithin({0, 3}); thing > 0; --thing) {
        const Eigen::Vector3d place = foot + size({-0.1, 0.1}, {-0.1, 0.1}, -cabinet.z());
        const Eigen::Vector3d sizeM = size({0.05, 0.15}, {0.05, 0.2}, {0.01, 0.15});
        const double turn = random.around(1.5);
        append(room, box(place, sizeM, turn, randomDye(random)));
      }
    }
    // Anything from a slipper or a rug to a bag or a stool.
    for (int thing = random.wholeWithin({0, 2}); thing > 0; --thing) {
      const Eigen::Vector3d sizeM =
          size({0.1, 0.5}, {0.2, 0.6}, random.chance(0.5) ? Range(0.01, 0.1) : Range(0.2, 0.55));
      const double awayM = random.within({kGapM, 0.7});
      const Eigen::Vector3d foot =
          beside(side, sizeM, awayM, random.within({bed.min().y() + 0.8, bed.max().y() + 0.3}));
      const double turn = random.around(1.5);
      append(room, box(foot, sizeM, turn, randomDye(random)));
    }
  }
  return room;
}

}  // namespace repose
