#include "datasets/camera/surface.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace repose::camera {
namespace {

/// Reorders `values`. 0 if there are none.
float medianOf(std::vector<float>& values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

float medianReading(const auto& block, std::vector<float>& scratch) {
  scratch.clear();
  for (Eigen::Index row = 0; row < block.rows(); ++row) {
    for (const float z : block.row(row)) {
      if (z > 0) scratch.push_back(z);
    }
  }
  return medianOf(scratch);
}

/// The median of each square of `side` pixels.
Image<float> thinned(const Image<float>& z, int side) {
  Image<float> result(z.rows() / side, z.cols() / side);
  std::vector<float> scratch;
  for (Eigen::Index row = 0; row < result.rows(); ++row) {
    for (Eigen::Index column = 0; column < result.cols(); ++column) {
      result(row, column) = medianReading(z.block(row * side, column * side, side, side), scratch);
    }
  }
  return result;
}

Surface surfaceOf(const Image<float>& z, const Eigen::Matrix3f& rayFromCell) {
  constexpr float kFarthestM = 8;
  constexpr float kGrazingCosine = 0.2F;
  const auto point = [&](int row, int column) -> Eigen::Vector3f {
    return z(row, column) * (rayFromCell * Eigen::Vector3f(column, row, 1));
  };
  const float viewShare = rayFromCell(0, 0) * rayFromCell(1, 1);
  Surface surface;
  for (int row = 1; row + 1 < z.rows(); ++row) {
    for (int column = 1; column + 1 < z.cols(); ++column) {
      if (z(row, column) <= 0 || z(row, column) > kFarthestM) continue;
      Patch& patch = surface.emplace_back(point(row, column), Eigen::Vector3f::Zero(), 0.F, viewShare);
      if (std::min({z(row, column - 1), z(row, column + 1), z(row - 1, column), z(row + 1, column)}) <= 0) continue;
      const Eigen::Vector3f area =
          (point(row, column + 1) - point(row, column - 1)).cross(point(row + 1, column) - point(row - 1, column)) / 4;
      if (area.normalized().dot(patch.point.normalized()) < kGrazingCosine) continue;
      patch.normal = area.normalized();
      patch.areaM2 = area.norm();
    }
  }
  return surface;
}

/// By least squares. None if `weightOf` leaves too few patches.
std::optional<Plane> fittedPlane(const Surface& surface, const auto& weightOf) {
  constexpr double kLeastWeight = 8;
  Eigen::Matrix4d moments = Eigen::Matrix4d::Zero();
  float areaM2 = 0;
  for (const Patch& patch : surface) {
    const double weight = weightOf(patch);
    if (weight <= 0) continue;
    const Eigen::Vector4d point = patch.point.cast<double>().homogeneous();
    moments += weight * point * point.transpose();
    areaM2 += patch.areaM2;
  }
  if (moments(3, 3) < kLeastWeight) return std::nullopt;
  moments /= moments(3, 3);
  const Eigen::Vector3d mean = moments.col(3).head<3>();
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> spread;
  spread.computeDirect(moments.topLeftCorner<3, 3>() - mean * mean.transpose());
  const Eigen::Vector3d normal = spread.eigenvectors().col(0);
  return Plane{(normal.dot(mean) < 0 ? -1 : 1) * normal.cast<float>(), static_cast<float>(std::abs(normal.dot(mean))),
               areaM2, static_cast<float>(std::sqrt(std::max(spread.eigenvalues()[1], 0.0)))};
}

}  // namespace

float cosineOfDeg(float degrees) { return std::cos(degrees * std::numbers::pi_v<float> / 180); }

Surfaces::Surfaces(std::span<const Image<float>> depthsM, const Eigen::Matrix3d& pixelFromCamera) {
  constexpr double kPatchM = 0.035;
  constexpr double kMostPatches = 25'000;
  if (depthsM.empty()) return;
  std::vector<float> scratch;
  const double pixelsPerPatch = kPatchM * pixelFromCamera(0, 0) / std::max(medianReading(depthsM[0], scratch), 1.F);
  const int side =
      static_cast<int>(std::max(std::round(pixelsPerPatch), std::ceil(std::sqrt(depthsM[0].size() / kMostPatches))));
  const Eigen::Affine2d pixelFromCell =
      Eigen::Translation2d(Eigen::Vector2d::Constant((side - 1) / 2.0)) * Eigen::Scaling(static_cast<double>(side));
  const Eigen::Matrix3f rayFromCell = (pixelFromCamera.inverse() * pixelFromCell.matrix()).cast<float>();

  Image<float> farthest = Image<float>::Zero(depthsM[0].rows() / side, depthsM[0].cols() / side);
  Image<float> nextFarthest = farthest;
  for (const Image<float>& depthM : depthsM) {
    const Image<float> z = thinned(depthM, side);
    moments.push_back(surfaceOf(z, rayFromCell));
    nextFarthest = nextFarthest.max(z.min(farthest));
    farthest = farthest.max(z);
  }
  // With enough frames, no single wild one can hide the bed.
  background = surfaceOf(depthsM.size() > 3 ? nextFarthest : farthest, rayFromCell);
}

bool Plane::holds(const Patch& patch, float toleranceM) const {
  return std::abs(normal.dot(patch.point) - distanceM) < toleranceM && normal.dot(patch.normal) > kLevelCosine;
}

std::optional<Plane> largestPlane(const Surface& surface, const Eigen::Vector3f& about, float withinDeg) {
  constexpr std::size_t kSeeds = 40;
  constexpr float kSeedRadiusM = 0.2F;
  const float leastCosine = cosineOfDeg(withinDeg);
  std::vector<const Patch*> seeds;
  for (const Patch& patch : surface) {
    if (patch.normal.dot(about) > leastCosine) seeds.push_back(&patch);
  }
  std::optional<Plane> best;
  std::ptrdiff_t most = 0;
  for (std::size_t index = 0; index < seeds.size(); index += 1 + seeds.size() / kSeeds) {
    const Patch& seed = *seeds[index];
    const auto plane = fittedPlane(surface, [&](const Patch& patch) {
      return (patch.point - seed.point).squaredNorm() < kSeedRadiusM * kSeedRadiusM &&
             patch.normal.dot(seed.normal) > kLevelCosine;
    });
    if (!plane || plane->normal.dot(about) < leastCosine) continue;
    const auto count = std::ranges::count_if(surface, [&](const Patch& patch) { return plane->holds(patch, 0.03F); });
    if (count > most) std::tie(best, most) = std::pair(plane, count);
  }
  for (const float bandM : {0.05F, 0.03F, 0.02F, 0.02F}) {
    if (!best) break;
    best = fittedPlane(surface, [&](const Patch& patch) {
      const float gap = (best->normal.dot(patch.point) - best->distanceM) / bandM;
      return best->holds(patch, bandM) ? 1 - gap * gap : 0;
    });
  }
  return best;
}

std::vector<Plane> levelsOf(const Surface& surface, const Eigen::Vector3f& down) {
  constexpr std::size_t kMostLevels = 5;
  constexpr float kLeastAreaM2 = 0.08F;
  constexpr float kNearestM = 0.6F;
  constexpr float kBinM = 0.02F;
  constexpr int kBins = 200;
  constexpr int kBinsApart = 5;
  std::array<float, kBins> areasM2{};
  for (const Patch& patch : surface) {
    const auto bin = static_cast<int>(std::lround((down.dot(patch.point) - kNearestM) / kBinM));
    if (patch.normal.dot(down) < kLevelCosine || bin < 1 || bin > kBins - 2) continue;
    for (const int near : {bin - 1, bin, bin + 1}) areasM2[near] += patch.areaM2;
  }
  std::vector<Plane> levels;
  while (levels.size() < kMostLevels) {
    const auto bin = static_cast<int>(std::ranges::max_element(areasM2) - areasM2.begin());
    if (areasM2[bin] < kLeastAreaM2) break;
    levels.push_back({.normal = down, .distanceM = kNearestM + kBinM * bin, .areaM2 = areasM2[bin]});
    std::fill(areasM2.begin() + std::max(bin - kBinsApart, 0), areasM2.begin() + std::min(bin + kBinsApart + 1, kBins),
              0.F);
  }
  return levels;
}

Plane underside(const Surface& surface, const Plane& start) {
  constexpr int kSteps = 30;
  constexpr double kShareAbove = 0.9;
  constexpr double kReachM = 0.15;
  constexpr double kSmoothingM = 0.01;
  // A quantile regression, by reweighted least squares, for the q with q · point = 1.
  Eigen::Vector3d q = (start.normal / start.distanceM).cast<double>();
  for (int step = 0; step < kSteps; ++step) {
    Eigen::Matrix3d hessian = Eigen::Matrix3d::Identity();
    Eigen::Vector3d gradient = Eigen::Vector3d::Zero();
    const double distanceM = 1 / q.norm();
    for (const Patch& patch : surface) {
      const Eigen::Vector3d point = patch.point.cast<double>();
      const double gap = q.dot(point) - 1;
      const double gapM = std::abs(gap) * distanceM;
      if (gapM > kReachM) continue;
      const double weight = (gap > 0 ? kShareAbove : 1 - kShareAbove) / std::max(gapM, kSmoothingM);
      hessian += weight * point * point.transpose();
      gradient += weight * gap * point;
    }
    q -= hessian.llt().solve(gradient);
  }
  return {.normal = q.normalized().cast<float>(), .distanceM = static_cast<float>(1 / q.norm())};
}

}  // namespace repose::camera
