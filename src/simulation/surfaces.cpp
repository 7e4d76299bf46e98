#include "simulation/surfaces.h"

#include <cmath>
#include <numbers>

namespace repose {
namespace {

constexpr float kTurn = 2 * std::numbers::pi_v<float>;

}  // namespace

Eigen::Matrix3Xi gridFaces(int rows, int columns) {
  Eigen::Matrix3Xi faces(3, 2 * (rows - 1) * (columns - 1));
  Eigen::Index face = 0;
  for (int row = 1; row < rows; ++row) {
    for (int v = row * columns + 1; v < (row + 1) * columns; ++v) {
      faces.col(face++) = Eigen::Vector3i(v, v - columns, v - 1);
      faces.col(face++) = Eigen::Vector3i(v - 1, v - columns, v - columns - 1);
    }
  }
  return faces;
}

void append(PaintedMesh& mesh, const PaintedMesh& part) {
  const auto extend = [](auto& whole, const auto& more) {
    whole.conservativeResize(Eigen::NoChange, whole.cols() + more.cols());
    whole.rightCols(more.cols()) = more;
  };
  extend(mesh.faces, (part.faces.array() + static_cast<int>(mesh.vertices.cols())).matrix());
  extend(mesh.vertices, part.vertices);
  extend(mesh.colours, part.colours);
  extend(mesh.warmth, part.warmth);
}

Eigen::AlignedBox2f footprint(const PaintedMesh& mesh) {
  Eigen::AlignedBox2f area;
  for (const auto& vertex : mesh.vertices.colwise()) area.extend(vertex.head<2>());
  return area;
}

VertexValues beyond(const VertexValues& values, double edge, double width) {
  return ((values - static_cast<float>(edge)) / static_cast<float>(width) + 0.5F).max(0).min(1);
}

VertexValues randomField(const Eigen::Matrix3Xf& points, const Eigen::Vector3f& wavelengthsM, Random& random) {
  constexpr int kWaves = 7;
  const Eigen::Array<float, 3, Eigen::Dynamic, Eigen::RowMajor> axes = points;
  VertexValues sum = VertexValues::Zero(points.cols());
  for (int wave = 0; wave < kWaves; ++wave) {
    Eigen::Vector3f k = Eigen::Vector3f::NullaryExpr([&] { return static_cast<float>(random.normal()); });
    k = k.normalized().cwiseQuotient(wavelengthsM) * kTurn * random.within({0.6, 1.5});
    const float phase = kTurn * static_cast<float>(random.uniform());
    sum += (k.x() * axes.row(0) + k.y() * axes.row(1) + k.z() * axes.row(2) + phase).sin();
  }
  return sum * std::sqrt(2.0F / kWaves);
}

Colour randomDye(Random& random) {
  struct Family {
    Range brightness;
    Range saturation;
  };
  constexpr std::array<Family, 5> kFamilies = {{{{215, 245}, {0, 0.07}},
                                                {{185, 235}, {0.08, 0.3}},
                                                {{100, 190}, {0.02, 0.35}},
                                                {{35, 95}, {0.05, 0.55}},
                                                {{110, 200}, {0.35, 0.7}}}};
  const Family& family = kFamilies[random.wholeWithin({0, kFamilies.size() - 1})];
  // Blues are the commonest.
  const float hue = static_cast<float>(random.chance(0.35) ? random.within({0.52, 0.64}) : random.uniform());
  const Eigen::Array3f pure = (0.5F + (kTurn * (hue - Eigen::Array3f(0, 1, 2) / 3)).cos()).max(0).min(1);
  const float saturation = static_cast<float>(random.within(family.saturation));
  return static_cast<float>(random.within(family.brightness)) * (1 - saturation * (1 - pure));
}

Eigen::Matrix3Xf randomFabric(const Eigen::Matrix3Xf& points, Random& random) {
  const Colour ground = randomDye(random);
  const Colour contrast = (randomDye(random) - ground) * random.within({0.35, 1});
  const float periodM = static_cast<float>(random.within({0.07, 0.24}));
  const double edge = random.within({-0.2, 0.7});
  const double blur = 0.07 / periodM;
  const auto wave = [&](int axis) -> VertexValues { return (points.row(axis).array() * (kTurn / periodM)).cos(); };

  VertexValues printed = VertexValues::Zero(points.cols());
  if (const double kind = random.uniform(); kind < 0.16) {
    printed = beyond(wave(random.wholeWithin({0, 1})), edge, blur);
  } else if (kind < 0.3) {
    printed = (beyond(wave(0), edge, blur) + beyond(wave(1), edge, blur)) / 2;
  } else if (kind < 0.36) {
    printed = beyond(wave(0) * wave(1), 0.55, blur);
  } else if (kind < 0.5) {
    printed = beyond(randomField(points, Eigen::Vector3f::Constant(periodM), random), edge + 0.4, blur);
  }
  return (contrast * printed.matrix()).colwise() + ground;
}

Image<float> softened(Image<float> image, int passes) {
  const Eigen::Index rows = image.rows() - 2;
  const Eigen::Index columns = image.cols() - 2;
  if (rows < 1 || columns < 1) return image;
  Image<float> half = image;
  for (int pass = 0; pass < passes; ++pass) {
    half.middleRows(1, rows) =
        (image.topRows(rows) + image.bottomRows(rows)) * 0.25F + image.middleRows(1, rows) * 0.5F;
    image.middleCols(1, columns) =
        (half.leftCols(columns) + half.rightCols(columns)) * 0.25F + half.middleCols(1, columns) * 0.5F;
  }
  return image;
}

Image<float> bordered(const Image<float>& image, int width) {
  Image<float> wide(image.rows() + 2 * width, image.cols() + 2 * width);
  for (Eigen::Index row = 0; row < wide.rows(); ++row) {
    const auto source = image.row(std::clamp<Eigen::Index>(row - width, 0, image.rows() - 1));
    wide.row(row).head(width) = source[0];
    wide.row(row).segment(width, image.cols()) = source;
    wide.row(row).tail(width) = source[image.cols() - 1];
  }
  return wide;
}

}  // namespace repose
