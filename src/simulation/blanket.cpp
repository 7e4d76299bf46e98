#include "simulation/blanket.h"

#include <cmath>
#include <numbers>

#include "simulation/cloth.h"
#include "simulation/piercing.h"
#include "simulation/surfaces.h"

namespace repose {
namespace {

constexpr int kCoarseColumns = 33;
constexpr double kLetBackM = 0.05;
constexpr double kDegree = std::numbers::pi / 180;

/// A taut line over the highest things on the bed, from its head to beyond its foot.
class Skyline {
 public:
  explicit Skyline(const Relief& relief) : firstY_(relief.origin().y() - kBeyond * Relief::kCellM) {
    constexpr float kDropM = 0.55F * Relief::kCellM;
    z_.setConstant(relief.z().rows() + 2 * kBeyond, relief.z().maxCoeff());
    z_.segment(kBeyond, relief.z().rows()) = relief.z().rowwise().minCoeff();
    for (Eigen::Index i = 1; i < z_.size(); ++i) z_[i] = std::min(z_[i], z_[i - 1] + kDropM);
    for (Eigen::Index i = z_.size() - 1; i > 0; --i) z_[i - 1] = std::min(z_[i - 1], z_[i] + kDropM);
    arcM_.setZero(z_.size());
    for (Eigen::Index i = 1; i < z_.size(); ++i)
      arcM_[i] = arcM_[i - 1] + std::hypot(Relief::kCellM, z_[i] - z_[i - 1]);
  }

  /// The distance along the line.
  [[nodiscard]] double arcAt(double y) const {
    return arcM_[std::clamp<Eigen::Index>(std::lround((y - firstY_) / Relief::kCellM), 0, z_.size() - 1)];
  }

  /// The y and z at a distance along the line.
  [[nodiscard]] Eigen::Vector2f place(float arcM) const {
    const Eigen::Index i = std::upper_bound(arcM_.begin() + 1, arcM_.end() - 1, arcM) - arcM_.begin() - 1;
    const float share = (arcM - arcM_[i]) / (arcM_[i + 1] - arcM_[i]);
    return {firstY_ + (static_cast<float>(i) + share) * Relief::kCellM, std::lerp(z_[i], z_[i + 1], share)};
  }

 private:
  static constexpr int kBeyond = 80;
  float firstY_;
  Eigen::ArrayXf z_;
  Eigen::ArrayXf arcM_;
};

/// How a cover is laid. Length that the bed has no room for is turned down at the hem.
struct Laying {
  double widthM;
  double lengthM;
  double turnedDownM;
  Eigen::Vector2d hemMiddle;  ///< x, and the distance along the skyline.
  double skew;
  double pulledM;  ///< How far the hem is drawn toward the head afterward.
};

Laying drawLaying(const Underlay& underlay, const Skyline& skyline, bool partway, Random& random) {
  const auto arcOf = [&](int a, int b) { return skyline.arcAt((underlay.joints(1, a) + underlay.joints(1, b)) / 2); };
  // A head that is bowed forward is not covered.
  const double neck = std::max(arcOf(joint::Neck, joint::Neck), skyline.arcAt(underlay.joints(1, joint::Head) + 0.07));
  const double hem = partway
                         ? random.within({neck + 0.2, std::max(neck + 0.3, arcOf(joint::LeftKnee, joint::RightKnee))})
                         : neck + random.within({-0.01, 0.1});
  const double end = random.chance(0.12)
                         ? arcOf(joint::LeftAnkle, joint::RightAnkle) - random.within({0, 0.2})
                         : skyline.arcAt(underlay.bedding.vertices.row(1).maxCoeff()) + random.within({0.1, 0.45});
  const double fullLengthM = random.within({2.1, 2.45});
  const double lengthM = std::clamp(end - hem, 0.5, fullLengthM);
  const double pulledM = random.within({-0.03, 0.08});
  const bool turnedDown = random.chance(partway ? 0.8 : 0.3);
  return {.widthM = random.within({1.45, 1.85}),
          .lengthM = lengthM,
          .turnedDownM = turnedDown ? std::min(fullLengthM - lengthM, random.within({0.12, 0.4})) : 0,
          .hemMiddle = {underlay.joints(0, joint::Neck) / 2 + random.around(0.13), hem + pulledM},
          .skew = random.around(partway ? 18 : 7) * kDegree,
          .pulledM = pulledM};
}

/// The cloth spread along the skyline, about to fall.
Cloth spread(const Laying& laying, const Skyline& skyline, const Cloth::Fabric& fabric) {
  const double spacingM = laying.widthM / (kCoarseColumns - 1);
  const int rows = static_cast<int>(std::lround(laying.lengthM / spacingM)) + 1;
  const Eigen::Rotation2Dd skew(laying.skew);
  // A skewed cover swings about its middle, so that its foot stays on the bed.
  const Eigen::Vector2d hemMiddle = laying.hemMiddle + Eigen::Vector2d(std::sin(laying.skew) * laying.lengthM / 2, 0);
  PointGrid points;
  for (Image<float>& axis : points) axis.resize(rows, kCoarseColumns);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < kCoarseColumns; ++column) {
      const Eigen::Vector2d flat =
          hemMiddle + skew * Eigen::Vector2d(column - (kCoarseColumns - 1) / 2.0, row) * spacingM;
      const Eigen::Vector2f place = skyline.place(static_cast<float>(flat.y()));
      points[0](row, column) = static_cast<float>(flat.x());
      points[1](row, column) = place.x();
      points[2](row, column) = place.y();
    }
  }
  return {std::move(points), static_cast<float>(spacingM), fabric};
}

struct Ridges {
  double perSquareM;
  Range halfLengthM;
  Range halfWidthM;
  Range steepness;  ///< Height against half the width.
};

/// Raises curved, tapering ridges. They come in bundles that fan out, as the folds from one tug do.
void raise(Cloth& cloth, const Ridges& ridges, Random& random) {
  const double cellM = cloth.spacingM();
  const Eigen::Vector2d size(cloth.columns() - 1, cloth.rows() - 1);
  Image<float> heights = Image<float>::Zero(cloth.rows(), cloth.columns());
  Eigen::Vector2d centre;
  double heading = 0;
  const long count = std::lround(ridges.perSquareM * size.prod() * cellM * cellM);
  for (long ridge = 0; ridge < count; ++ridge) {
    const double halfLength = random.within(ridges.halfLengthM) / cellM;
    const double halfWidth = random.within(ridges.halfWidthM) / cellM;
    if (ridge == 0 || random.chance(0.4)) {
      centre = {size.x() * random.uniform(), size.y() * random.uniform()};
      heading = std::numbers::pi / 2 + 0.6 * random.normal();
    } else {
      centre += Eigen::Rotation2Dd(heading) *
                Eigen::Vector2d{random.around(halfLength / 2), halfWidth * random.within({2.2, 4.5})};
      heading += random.around(0.25);
    }
    const Eigen::Vector2f along(std::cos(heading), std::sin(heading));
    const auto bow = static_cast<float>(random.around(0.18) * halfLength);
    const auto heightM = static_cast<float>(random.within(ridges.steepness) * halfWidth * cellM);
    const Eigen::Array2d reach = along.cwiseAbs().cast<double>().array() * halfLength + halfWidth + std::abs(bow);
    const Eigen::Array2i low = (centre.array() - reach).ceil().max(0).cast<int>();
    const Eigen::Array2i high = (centre.array() + reach).floor().min(size.array()).cast<int>();
    const Eigen::Vector2f middle = centre.cast<float>();
    const auto perLength = static_cast<float>(1 / halfLength), perWidth = static_cast<float>(1 / halfWidth);
    const auto hump = [](float x) { return larger(1 - x * x, 0); };
    for (int row = low.y(); row <= high.y(); ++row) {
      for (int column = low.x(); column <= high.x(); ++column) {
        const float x = static_cast<float>(column) - middle.x(), y = static_cast<float>(row) - middle.y();
        const float lengthwise = (x * along.x() + y * along.y()) * perLength;
        const float profile = hump((y * along.x() - x * along.y() - bow * lengthwise * lengthwise) * perWidth);
        heights(row, column) += heightM * hump(lengthwise) * profile * profile;
      }
    }
  }
  cloth.rumple(heights);
}

/// Where each particle lies in the flat cloth, from the middle of the hem.
Eigen::Matrix3Xf flatPlaces(const Cloth& cloth) {
  Eigen::Matrix3Xf places(3, cloth.rows() * cloth.columns());
  for (int row = 0, v = 0; row < cloth.rows(); ++row) {
    for (int column = 0; column < cloth.columns(); ++column) {
      places.col(v++) = Eigen::Vector3f(column - (cloth.columns() - 1) / 2.0F, row, 0) * cloth.spacingM();
    }
  }
  return places;
}

/// The cloth is a cover's underside. This gives its top: rounded at the border, doubled where it is turned down, and
/// drawn in along the seams if it is a quilt.
PaintedMesh upperSurface(const Cloth& cloth, float thicknessM, float turnedDownM, Random random) {
  using Column = Eigen::ArrayXf;
  const bool quilted = thicknessM > 0.02F && random.chance(0.6);
  const auto quiltM = static_cast<float>(random.within({0.25, 0.45}));
  const auto fullness = [&](int count) -> Column {
    const Column placeM = Column::LinSpaced(count, 0, static_cast<float>(count - 1) * cloth.spacingM());
    Column border = (1 - (1 - placeM.min(placeM.reverse()) / (1.5F * thicknessM)).max(0).square()).sqrt().max(0.2F);
    if (!quilted) return border;
    return border * (0.6F + 0.5F * (placeM * (std::numbers::pi_v<float> / quiltM)).sin().abs().sqrt());
  };
  const auto foldRows = static_cast<int>(turnedDownM / cloth.spacingM());
  Column lengthwise = fullness(cloth.rows());
  const int doubled = std::min(foldRows, cloth.rows() / 2);
  if (doubled > 1) lengthwise.head(doubled) += fullness(doubled) * (1 + 0.004F / thicknessM);
  const Image<float> liftM = thicknessM * lengthwise.matrix() * fullness(cloth.columns()).matrix().transpose();

  const PointGrid normals = gridNormals(cloth.points());
  PaintedMesh mesh{.vertices = Eigen::Matrix3Xf(3, liftM.size()),
                   .faces = gridFaces(cloth.rows(), cloth.columns()),
                   .colours = randomFabric(flatPlaces(cloth), random),
                   .warmth = Eigen::RowVectorXf::Zero(liftM.size())};
  for (int axis = 0; axis < 3; ++axis) {
    // A thick cover's top does not follow each kink of its underside.
    const Image<float> top =
        cloth.points()[axis] + liftM * softened(normals[axis], static_cast<int>(thicknessM / 0.008F));
    mesh.vertices.row(axis) = Eigen::RowVectorXf::Map(top.data(), top.size());
  }
  if (const Colour lining = randomDye(random); doubled > 1 && random.chance(0.5)) {
    mesh.colours.leftCols(doubled * cloth.columns()).colwise() = lining;
  }
  return mesh;
}

/// Heat crosses where the cover touches the person, and less of it through a thick one.
Eigen::RowVectorXf warmthOf(const Cloth& cloth, const Relief& person, float thicknessM) {
  const auto& [x, y, z] = cloth.points();
  const Relief::View skin = person.view();
  Image<float> gapM(z.rows(), z.cols());
  for (Eigen::Index i = 0; i < z.size(); ++i) gapM(i) = skin.at(x(i), y(i)).z - z(i);
  const Image<float> heat = 0.7F * (gapM.max(0) / -0.02F).exp() + 0.3F * (gapM.max(0) / -0.12F).exp();
  const Image<float> spread =
      softened(heat, 3 + static_cast<int>(thicknessM / 0.004F)) * (0.85F / (1 + thicknessM / 0.025F));
  return Eigen::RowVectorXf::Map(spread.data(), spread.size());
}

Eigen::AlignedBox2f areaAround(const Underlay& underlay) {
  const Eigen::AlignedBox2f area = footprint(underlay.person).merged(footprint(underlay.bedding));
  const Eigen::Vector2f margin = Eigen::Vector2f::Constant(0.1F);
  return {area.min() - margin, area.max() + margin};
}

}  // namespace

std::optional<PaintedMesh> drapeCover(const Underlay& underlay, double thicknessM,
                                      const SimulationSettings::Blanket& settings, Random random,
                                      const std::function<void(const PaintedMesh&)>& watch) {
  Relief person(areaAround(underlay));
  person.add(underlay.person);
  Relief obstacle = person;
  obstacle.add(underlay.bedding);
  obstacle.addFloor(underlay.floorZ);
  obstacle.pad();

  const Skyline skyline(obstacle);
  const double rumple = random.within(settings.rumple);
  const Laying laying = drawLaying(underlay, skyline, random.chance(random.within(settings.partwayShare)), random);
  const Cloth::Fabric fabric{
      .bendingLengthM = static_cast<float>((0.01 + 0.3 * std::sqrt(thicknessM)) * random.within({0.8, 1.25})),
      .shearStiffness = static_cast<float>(random.within({0.15, 0.6})),
      .friction = static_cast<float>(random.within({0.45, 0.9}))};
  Cloth cloth = spread(laying, skyline, fabric);
  const auto surface = [&] {
    return upperSurface(cloth, static_cast<float>(thicknessM), static_cast<float>(laying.turnedDownM),
                        random.branch(0));
  };

  // Hands hold the hem, draw it up once the cloth has landed, and let it back a little.
  const auto hem = [&] { return cloth.points()[1].row(0).segment(cloth.columns() / 4, cloth.columns() / 2 + 1); };
  const auto settle = [&](int steps, float fallM, float drag, double pullM = 0) {
    cloth.restOn(obstacle);
    VertexValues heldY = hem();
    for (int step = 0; step < steps; ++step) {
      heldY -= static_cast<float>(pullM / steps);
      hem() += 0.5F * (heldY - hem()).min(0);
      cloth.step(obstacle, fallM, drag);
      if (watch && step % 20 == 0) watch(surface());
    }
  };

  // The coarse cloth finds the drape, and each finer one the folds that it can hold.
  const double foldM = fabric.bendingLengthM;
  settle(100, 1.8e-4F, 0.015F);
  const double hemY = skyline.place(static_cast<float>(laying.hemMiddle.y())).x();
  const auto toward = [&](double arcM) {
    return hemY - skyline.place(static_cast<float>(laying.hemMiddle.y() - arcM)).x();
  };
  settle(60, 1.5e-4F, 0.04F, toward(laying.pulledM + kLetBackM));
  raise(cloth, {3 * rumple, {0.5, 1}, {0.1, 0.2}, {0.25, 0.7}}, random);
  settle(70, 1.5e-4F, 0.03F, -toward(kLetBackM));
  cloth.refine();
  raise(cloth, {1 + 6 * rumple, {0.3, 0.8}, {0.03 + 0.6 * foldM, 0.04 + foldM}, {0.25, 0.65}}, random);
  settle(80, 6e-5F, 0.05F);
  cloth.refine();
  raise(cloth, {2 + 10 * rumple, {0.15, 0.55}, {0.01 + 0.35 * foldM, 0.015 + 0.6 * foldM}, {0.15, 0.5}}, random);
  // A stiff cloth has no folds left to find at this spacing.
  if (foldM < 3 * cloth.spacingM()) settle(12, 2e-5F, 0.2F);
  cloth.restOn(obstacle);

  PaintedMesh cover = surface();
  if (pierces(underlay.person.vertices, cover)) return std::nullopt;
  cover.warmth = warmthOf(cloth, person, static_cast<float>(thicknessM));
  return cover;
}

}  // namespace repose
