#include "simulation/photograph.h"

#include <cmath>
#include <numbers>

#include "body/body_model.h"
#include "simulation/pixel_noise.h"
#include "simulation/surfaces.h"

namespace repose {
namespace {

// Shadows are found for one pixel in this many, each way.
constexpr int kShadowStep = 3;

/// The share of light that reaches each place, judged from what the camera sees around it: hollows get less of the
/// room's light, and places behind something higher get less of the lamp's.
Image<float> lightReaching(const DepthBuffer& scene, const Lighting& lighting) {
  constexpr int kReach = 24;
  constexpr float kFarM = 20;
  using Eigen::placeholders::last;
  const Image<float> z = scene.z(kFarM)(Eigen::seq(0, last, kShadowStep), Eigen::seq(0, last, kShadowStep));
  const Image<float> wide = bordered(z, kReach);
  const Eigen::Vector3d middle(0, 0, z(z.rows() / 2, z.cols() / 2));
  const auto cellOf = [&](const Eigen::Vector2d& offsetM) -> Eigen::Vector2d {
    return (scene.matrix() * (middle + Eigen::Vector3d(offsetM.x(), offsetM.y(), 0))).hnormalized() / kShadowStep;
  };
  const auto riseAt = [&](const Eigen::Vector2d& offsetM) {
    const Eigen::Array2i shift =
        (cellOf(offsetM) - cellOf({0, 0})).array().round().max(-kReach).min(kReach).cast<int>();
    return z - wide.block(kReach + shift.y(), kReach + shift.x(), z.rows(), z.cols());
  };

  Image<float> enclosed = Image<float>::Zero(z.rows(), z.cols());
  double angle = 0;
  for (const float radiusM : {0.14F, 0.1F, 0.07F, 0.055F, 0.04F, 0.03F, 0.02F, 0.015F}) {
    angle += 1.2;
    const Eigen::Vector2d offsetM = radiusM * Eigen::Vector2d(std::cos(angle), std::sin(angle));
    // Opposite sides cancel on a plain slope.
    const auto sine = [&](const Eigen::Vector2d& toward) {
      return (riseAt(toward) * (0.6F / radiusM)).max(-0.7F).min(1);
    };
    enclosed += (sine(offsetM) + sine(-offsetM)).max(0);
    // The widest radii come first and so are blurred most, which hides that each has only one direction.
    if (radiusM > 0.035F) enclosed = softened(std::move(enclosed), 2);
  }
  Image<float> shadowed = Image<float>::Zero(z.rows(), z.cols());
  const Eigen::Vector3f& lamp = lighting.towardLamp;
  for (const float distanceM : {0.04F, 0.07F, 0.11F, 0.16F, 0.23F, 0.32F}) {
    shadowed =
        shadowed.max((riseAt((distanceM * lamp.head<2>()).cast<double>()) + distanceM * lamp.z()) * (2 / distanceM));
  }
  const float lampShare = lighting.direct.sum() / (lighting.direct + lighting.ambient).sum();
  return softened((1 - 0.055F * enclosed).max(0.4F), 1) * (1 - 0.7F * lampShare * softened(shadowed.min(1), 4));
}

/// Of each byte, rounded down.
std::uint32_t meanOfBytes(std::uint32_t a, std::uint32_t b) { return (a & b) + ((a ^ b) >> 1 & 0x7F7F7F7F); }

std::uint8_t level(float value) { return static_cast<std::uint8_t>(static_cast<int>(smaller(larger(value, 0), 255))); }

}  // namespace

Lighting::Lighting(Random random) : grain(static_cast<float>(random.within({0.5, 3}))) {
  const double azimuth = random.around(std::numbers::pi);
  const double fromOverhead = random.within({0.2, 1.1});
  towardLamp = Eigen::Vector3d(std::sin(fromOverhead) * std::cos(azimuth), std::sin(fromOverhead) * std::sin(azimuth),
                               -std::cos(fromOverhead))
                   .cast<float>();
  const auto tinted = [&](double strength) -> Eigen::Array3f {
    return (strength * (1 + random.within({-0.07, 0.1}) * Eigen::Array3d(0.7, 0, -1))).cast<float>();
  };
  const double exposure = random.chance(0.12) ? random.within({0.45, 0.8}) : random.within({0.85, 1.08});
  const double lampShare = random.within({0.25, 0.55});
  direct = tinted(exposure * lampShare / std::sqrt(std::cos(fromOverhead)));
  ambient = tinted(exposure * (1 - lampShare));
  fadePerM = towardLamp.head<2>() * random.within({0, 0.15});
}

Eigen::Matrix3Xf Lighting::shade(const PaintedMesh& mesh, const Eigen::Vector3f& eye) const {
  Eigen::Matrix3Xf lit = vertexNormals(mesh.vertices, mesh.faces);
  for (Eigen::Index v = 0; v < lit.cols(); ++v) {
    // A fold can show a cloth's underside. At a silhouette, the normal points a little away and is still right.
    const Eigen::Vector3f toEye = eye - mesh.vertices.col(v);
    const float side = lit.col(v).dot(toEye) < -0.3F * toEye.norm() ? -1 : 1;
    const Eigen::Vector3f normal = side * lit.col(v);
    const float fade = std::clamp(1 + fadePerM.dot(mesh.vertices.col(v).head<2>()), 0.5F, 1.2F);
    const float facing = std::max(0.15F + 0.85F * normal.dot(towardLamp), 0.0F);
    lit.col(v) = mesh.colours.col(v).array() * fade * (ambient * (0.72F - 0.28F * normal.z()) + direct * facing);
  }
  return lit;
}

RgbImage photograph(const DepthBuffer& scene, const Lighting& lighting, Random random) {
  const auto labels = scene.labels();
  const auto rows = static_cast<int>(labels.rows());
  const auto columns = static_cast<int>(labels.cols());
  const Image<float> light = bordered(lightReaching(scene, lighting), 1);
  const PixelNoise noise(random);
  const float grain = lighting.grain;
  RgbImage image{columns, rows, std::vector<std::uint8_t>(3 * labels.size())};
  Eigen::ArrayXf coarse;
  Eigen::ArrayXf fine(kShadowStep * light.cols());
  Eigen::Array<std::uint32_t, 1, Eigen::Dynamic> line(columns + 2);
  for (int row = 0; row < rows; ++row) {
    const float down = static_cast<float>(row % kShadowStep) / kShadowStep;
    coarse = (1 - down) * light.row(row / kShadowStep + 1) + down * light.row(row / kShadowStep + 2);
    for (int cell = 1; cell + 1 < coarse.size(); ++cell) {
      for (int k = 0; k < kShadowStep; ++k) {
        fine[(cell - 1) * kShadowStep + k] =
            coarse[cell] + (coarse[cell + 1] - coarse[cell]) * (k / float{kShadowStep});
      }
    }
    line << labels(row, 0), labels.row(row).cast<std::uint32_t>(), labels(row, columns - 1);
    const std::int32_t* const above = labels.row(std::max(row - 1, 0)).data();
    const std::int32_t* const below = labels.row(std::min(row + 1, rows - 1)).data();
    const std::uint32_t* const here = line.data() + 1;
    const float* const reaching = fine.data();
    std::uint8_t* __restrict const out = &image.pixels[std::size_t{3} * row * columns];
    for (int column = 0; column < columns; ++column) {
      const std::uint32_t around =
          meanOfBytes(meanOfBytes(here[column - 1], here[column + 1]), meanOfBytes(above[column], below[column]));
      const auto colour = static_cast<std::int32_t>(meanOfBytes(here[column], around));
      const float offset = 1 + grain * noise.normal(row * columns + column);
      for (int k = 0; k < 3; ++k) {
        out[3 * column + k] = level(static_cast<float>(colour >> 8 * k & 0xFF) * reaching[column] + offset);
      }
    }
  }
  return image;
}

Eigen::Matrix3Xf warmthAsGrey(const PaintedMesh& mesh) { return (255 * mesh.warmth).replicate<3, 1>(); }

RgbImage thermograph(const DepthBuffer& scene, double roomCelsius, double skinCelsius, Random random) {
  constexpr float kColdestCelsius = 20;
  constexpr float kLevelsPerKelvin = 255 / 20.0F;
  constexpr float kNoiseKelvin = 0.08F;
  const Image<float> warmth =
      softened(scene.labels().unaryExpr([](int label) { return label < 0 ? 0 : label & 0xFF; }).cast<float>() / 255, 1);
  const Image<float> celsius = static_cast<float>(roomCelsius) + static_cast<float>(skinCelsius - roomCelsius) * warmth;
  const auto columns = static_cast<int>(celsius.cols());
  const PixelNoise noise(random), streaks(random);
  RgbImage image{columns, static_cast<int>(celsius.rows()), std::vector<std::uint8_t>(3 * celsius.size())};
  for (int pixel = 0; pixel < celsius.size(); ++pixel) {
    const float error = kNoiseKelvin * (noise.normal(pixel) + 0.5F * streaks.normal(pixel % columns));
    std::fill_n(&image.pixels[3 * pixel], 3, level((celsius(pixel) + error - kColdestCelsius) * kLevelsPerKelvin));
  }
  return image;
}

}  // namespace repose
