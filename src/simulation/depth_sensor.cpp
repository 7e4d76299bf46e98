#include "simulation/depth_sensor.h"

#include <Eigen/LU>
#include <cmath>

#include "simulation/pixel_noise.h"
#include "simulation/surfaces.h"

namespace repose {
namespace {

constexpr float kReachM = 8;
// A step in depth this many pixels' widths high is an edge, and not a slope.
constexpr float kEdgeSlope = 7;
// How many times likelier a hole is in these places.
constexpr float kHolesAtEdges = 70;
constexpr float kHolesWhenGrazing = 30;
constexpr float kHolesWhenDark = 20;

}  // namespace

Image<float> senseDepth(const DepthBuffer& scene, const DepthFaults& faults, Random random) {
  const Image<float> clean = bordered(scene.z(2 * kReachM), 1);
  const auto rows = static_cast<int>(clean.rows()) - 2;
  const auto columns = static_cast<int>(clean.cols()) - 2;
  const Eigen::Matrix3f rayFromPixel = scene.matrix().inverse().cast<float>();
  const Eigen::Vector3f perColumn = rayFromPixel.col(0);
  const float pixelsPerRadian = 1 / perColumn.norm();
  const PixelNoise jitter(random), flying(random), holes(random), patches(random);
  const auto [noiseM, holeShare, flyingShare] = faults;

  Image<float> read(rows, columns);
  for (int row = 0; row < rows; ++row) {
    const float* const above = &clean(row, 1);
    const float* const here = &clean(row + 1, 1);
    const float* const below = &clean(row + 2, 1);
    const std::int32_t* const colours = scene.labels().row(row).data();
    float* __restrict const out = &read(row, 0);
    const Eigen::Vector3f firstRay = rayFromPixel * Eigen::Vector3f(0, static_cast<float>(row), 1);
    const float firstX = firstRay.x(), firstY = firstRay.y(), firstZ = firstRay.z();
    const float perX = perColumn.x(), perY = perColumn.y(), perZ = perColumn.z();
    for (int column = 0; column < columns; ++column) {
      const int pixel = row * columns + column;
      const auto at = static_cast<float>(column);
      const float rayX = firstX + at * perX, rayY = firstY + at * perY, rayZ = firstZ + at * perZ;
      const float offAxis = rayX * rayX + rayY * rayY + rayZ * rayZ;
      const float zPerRange = rayZ / std::sqrt(offAxis);
      const float z = here[column];
      const float rangeM = z / zPerRange;

      const float left = here[column - 1] - z, right = here[column + 1] - z;
      const float up = above[column] - z, down = below[column] - z;
      const float slopePerM = pixelsPerRadian / z;
      const float across = smaller(std::abs(left), std::abs(right)), along = smaller(std::abs(up), std::abs(down));
      const float grazing = smaller((across * across + along * along) * slopePerM * slopePerM / 16, 1);
      const float nearest = smaller(smaller(left, right), smaller(up, down));
      const float farthest = larger(larger(left, right), larger(up, down));
      const float stepM = farthest > -nearest ? farthest : nearest;
      const float edge = std::abs(stepM) * slopePerM > kEdgeSlope ? 1 : 0;
      // Most dyes are pale in infrared, so only what is nearly black counts.
      const std::int32_t colour = colours[column];
      const float dark =
          larger(1 - static_cast<float>((colour & 0xFF) + (colour >> 8 & 0xFF) + (colour >> 16)) / 150, 0);

      // Less light comes back from far away, from slopes, from dark things and toward the image's corners.
      const float spreadM = noiseM * (0.5F + rangeM * rangeM / 8) * (1 + 2 * grazing + dark) * (0.5F + 0.5F * offAxis);
      // A pixel that straddles an edge mixes its own side with the other, and has more of its own.
      const float draw = flying.uniform(pixel);
      const float mixed = draw < edge * flyingShare ? draw : 0;
      const float reading =
          z + jitter.normal(pixel) * spreadM * zPerRange + 0.6F * stepM * mixed / (flyingShare + 1e-9F);

      // Holes cluster.
      const float patch = patches.uniform((row >> 2) * columns + (column >> 2));
      const float holeChance = holeShare * 3 * patch * patch *
                               (1 + kHolesAtEdges * edge + kHolesWhenGrazing * grazing + kHolesWhenDark * dark);
      const bool lost = (holes.uniform(pixel) < holeChance) | (rangeM > kReachM) | (rangeM <= 0) | (reading <= 0);
      out[column] = std::nearbyint((lost ? 0 : reading) * 1000) / 1000;
    }
  }
  return read;
}

}  // namespace repose
