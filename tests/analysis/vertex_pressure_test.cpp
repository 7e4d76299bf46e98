#include "analysis/vertex_pressure.h"

#include <Eigen/Geometry>
#include <QTest>

#include "body/body_library.h"
#include "datasets/mat_grids.h"
#include "support/resting_pose.h"

using namespace repose;

namespace {

struct Skin {
  Eigen::Matrix3Xf vertices;
  Eigen::Matrix3Xi faces;

  /// Adds a level square that faces down, with `kSide` vertices to a side.
  void addPlate(const Eigen::Vector3f& centre, float sideM) {
    const int first = static_cast<int>(vertices.cols());
    vertices.conservativeResize(3, first + kPerPlate);
    for (int v = 0; v < kPerPlate; ++v) {
      const Eigen::Array2f place = Eigen::Array2i(v % kSide, v / kSide).cast<float>() / (kSide - 1) - 0.5F;
      vertices.col(first + v) = centre + sideM * Eigen::Vector3f(place.x(), place.y(), 0);
      if (place.maxCoeff() == 0.5F) continue;
      const int corner = first + v;
      faces.conservativeResize(3, faces.cols() + 2);
      faces.rightCols<2>() << corner, corner + 1, corner + 1, corner + kSide + 1, corner + kSide, corner + kSide;
    }
  }
  [[nodiscard]] double forceN(const SkinPressure& pressure) const {
    return 1000 * vertexAreasM2(vertices, faces).row(2).dot(pressure.ofVertices);
  }

  static constexpr int kSide = 41;
  static constexpr int kPerPlate = kSide * kSide;
};

/// An empty mat of 1.4 × 2.4 m about the origin.
MatFrame emptyMat(double cellM) {
  const int rows = static_cast<int>(2.4 / cellM);
  const int columns = static_cast<int>(1.4 / cellM);
  return {.values = Image<float>::Zero(rows, columns),
          .kpaPerValue = 1,
          .saturation = std::nullopt,
          .projection = Projection::orthographic(
              (Eigen::Translation2d((columns - 1) / 2.0, (rows - 1) / 2.0) * Eigen::Scaling(1 / cellM)).matrix())};
}

void load(MatFrame& mat, const Eigen::Vector2d& low, const Eigen::Vector2d& high, float value) {
  for (int cell = 0; cell < mat.values.size(); ++cell) {
    const Eigen::Vector2d pixel(cell % mat.values.cols(), cell / mat.values.cols());
    if (Eigen::AlignedBox2d(low, high).contains(mat.projection.unproject(pixel, 0).head<2>())) mat.values(cell) = value;
  }
}

double forceN(const MatFrame& mat) { return 1000 * mat.values.sum() * *mat.kpaPerValue * cellAreaM2(mat); }

}  // namespace

class VertexPressureTest : public QObject {
  Q_OBJECT

 private slots:
  void theForceOnTheBodyIsTheForceOnTheMat() {
    unsigned seed = 0;
    for (const Posture posture : {Posture::Supine, Posture::Left, Posture::Right}) {
      const auto model = builtInBody(++seed % 2 == 0 ? Sex::Male : Sex::Female);
      const Betas betas = Betas::Zero(model->betaCount());
      const Pose pose = test::restingPose(*model, betas, posture, static_cast<int>(seed), seed);
      const MatFrame recorded = *test::recordPose(*model, betas, pose, {false, true, false, false}, seed).mat;
      for (const double cellM : {0.01, 0.017, 0.0286, 0.05}) {
        const MatFrame grid = emptyMat(cellM);
        MatFrame mat = resampled(recorded, grid.projection, grid.values.rows(), grid.values.cols());
        mat.kpaPerValue = 0.08F;
        // A result is seldom exactly where the person lay.
        for (const float offM : {0.F, 0.025F}) {
          const Skin skin{model->posed(betas, pose).vertices.array() + offM, model->faces};
          const SkinPressure pressure = pressureOnSkin(skin.vertices, skin.faces, mat);
          QCOMPARE_LT(std::abs(skin.forceN(pressure) / forceN(mat) - 1), 0.01);
          QCOMPARE_GE(pressure.ofVertices.minCoeff(), 0);
          if (offM == 0) QCOMPARE_LT(pressure.ofVertices.maxCoeff(), 1.5 * 0.08 * recorded.values.maxCoeff());
        }
      }
    }
  }

  void anEvenLoadStaysEvenAndInItsPlace() {
    Skin skin;
    skin.addPlate({0, 0, 2}, 0.6F);
    for (const double cellM : {0.01, 0.05}) {
      MatFrame mat = emptyMat(cellM);
      load(mat, {-0.3, -0.3}, {0, 0.3}, 4);
      const Eigen::VectorXf kpa = pressureOnSkin(skin.vertices, skin.faces, mat).ofVertices;
      for (int v = 0; v < kpa.size(); ++v) {
        const Eigen::Vector2f place = skin.vertices.col(v).head<2>();
        if (place.cwiseAbs().maxCoeff() > 0.2F || std::abs(place.x()) < 0.09F) continue;
        QCOMPARE_LT(std::abs(kpa[v] - (place.x() < 0 ? 4 : 0)), 0.2);
      }
    }
  }

  void loadBesideTheBodyGoesToTheNearestSkinAndFarLoadToNone() {
    Skin skin;
    skin.addPlate({0, 0, 2}, 0.4F);
    MatFrame mat = emptyMat(0.01);
    load(mat, {0.22, -0.05}, {0.25, 0.05}, 4);
    const double besideN = forceN(mat);
    load(mat, {0.5, -0.05}, {0.53, 0.05}, 4);
    const SkinPressure pressure = pressureOnSkin(skin.vertices, skin.faces, mat);
    QCOMPARE_LT(std::abs(skin.forceN(pressure) / besideN - 1), 0.01);
    QCOMPARE_LT(std::abs(pressure.unplacedShare - 0.5), 0.01);
    QVERIFY((pressure.ofVertices.array() == 0 || skin.vertices.row(0).transpose().array() > 0.1F).all());
  }

  void aLimbAboveAnotherTakesNone() {
    Skin skin;
    skin.addPlate({0, 0, 2}, 0.2F);
    skin.addPlate({0.04F, 0, 1.9F}, 0.2F);
    MatFrame mat = emptyMat(0.02);
    load(mat, {-0.1, -0.1}, {0.13, 0.1}, 4);
    const SkinPressure pressure = pressureOnSkin(skin.vertices, skin.faces, mat);
    QCOMPARE(pressure.ofVertices.tail(Skin::kPerPlate).maxCoeff(), 0.F);
    QCOMPARE_LT(std::abs(skin.forceN(pressure) / forceN(mat) - 1), 0.01);
  }

  void anEmptyMatOrAWildBodyGivesNoPressure() {
    Skin skin;
    skin.addPlate({0, 0, 2}, 0.2F);
    MatFrame mat = emptyMat(0.02);
    QVERIFY(pressureOnSkin(skin.vertices, skin.faces, mat).ofVertices.isZero());
    mat.values.setOnes();
    skin.vertices(0, 5) = std::numeric_limits<float>::quiet_NaN();
    const SkinPressure pressure = pressureOnSkin(skin.vertices, skin.faces, mat);
    QVERIFY(pressure.ofVertices.isZero());
    QCOMPARE(pressure.unplacedShare, 1.0);
  }
};

QTEST_GUILESS_MAIN(VertexPressureTest)
#include "vertex_pressure_test.moc"
