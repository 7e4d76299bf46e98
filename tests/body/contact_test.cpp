#include "body/contact.h"

#include <QTest>
#include <numbers>
#include <random>

#include "body/anatomy.h"
#include "body/body_library.h"

using namespace repose;

namespace {

struct Punch {
  Eigen::Matrix3Xf vertices;
  Eigen::Matrix3Xi faces;

  /// A level rectangle about the origin.
  Punch(float widthM, float lengthM, float zM) : vertices(3, 4), faces(3, 2) {
    vertices << -1, 1, 1, -1, -1, -1, 1, 1, 1, 1, 1, 1;
    vertices = Eigen::Vector3f(widthM / 2, lengthM / 2, zM).asDiagonal() * vertices;
    faces << 0, 0, 1, 2, 2, 3;
  }
  [[nodiscard]] Contact into(const SoftSurface& surface, float yield, const ContactOptions& options = {}) const {
    return pressInto(surface, vertices, faces, Eigen::VectorXf::Constant(4, yield), options);
  }
};

double totalN(const Contact& contact, const SoftSurface& surface) {
  return contact.pressureKpa.sum() * 1000 * surface.cellM * surface.cellM;
}

}  // namespace

class ContactTest : public QObject {
  Q_OBJECT

 private slots:
  void fleshAndMattressYieldInSeries() {
    // 100 N on 0.2 × 0.1 m is 5 kPa: the mattress gives 50 mm and the flesh 10 mm.
    const SoftSurface surface(Eigen::Vector3d::Zero(), 40, 40, 0.01, 100, 0);
    const Contact contact = Punch(0.2F, 0.1F, -0.3F).into(surface, 0.002F, {.loadN = 100});
    QCOMPARE_LT(std::abs(contact.pressureKpa(20, 20) - 5), 1e-3);
    QCOMPARE_LT(std::abs(contact.dentM(20, 20) - 0.05), 1e-4);
    QCOMPARE_LT(std::abs(contact.dropM - 0.36), 1e-4);
    QCOMPARE((contact.pressureKpa > 0).count(), 200);
    QCOMPARE_LT((contact.vertexPressureKpa.array() - 5).abs().maxCoeff(), 1e-2);
  }

  void aTautCoverCarriesTheEdgeOfAStrip() {
    // Beside a strip the dent decays over √(T/k) = 5 cm, so each edge bears as much as 5 cm more of the strip would.
    const SoftSurface surface(Eigen::Vector3d::Zero(), 20, 400, 0.002, 100, 250);
    const Contact contact = Punch(0.2F, 1, 0.02F).into(surface, 0);
    const double expectedN = 100e3 * 0.02 * (0.2 + 2 * 0.05) * 0.04;
    QCOMPARE_LT(std::abs(totalN(contact, surface) / expectedN - 1), 0.02);
    QCOMPARE_LT(std::abs(contact.dentM(10, 249 + 25) / (0.02 / std::numbers::e) - 1), 0.02);
    QCOMPARE(contact.pressureKpa(10, 260), 0.0F);
  }

  void anyMattressBearsTheLoadThatReachesTheBody() {
    std::mt19937 random(3);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    const auto model = builtInBody(Sex::Male);
    for (int trial = 0; trial < 12; ++trial) {
      const SoftSurface surface({0, 0, 2}, 140, 140, 0.015, between(20, 2000), between(0, 1000));
      Pose pose;
      pose.rotations.col(joint::Pelvis) << 0, between(-3, 3), 0;
      const double loadN = between(100, 1500);
      const Contact contact = pressInto(surface, model->posed(Betas::Zero(model->betaCount()), pose).vertices,
                                        model->faces, fleshThicknessM(*model, 24) / between(2, 50), {.loadN = loadN});
      const double springsN = (contact.dentM * surface.stiffnessKpaPerM).sum() * 1000 * 0.015 * 0.015;
      QCOMPARE_LT(std::abs(springsN / loadN - 1), 0.005);
      QCOMPARE_LT(std::abs(totalN(contact, surface) / loadN - 1), 0.001);
      QCOMPARE_LT(std::abs(contact.vertexForcesN.sum() / loadN - 1), 0.001);
    }
  }

  void aBodyBesideTheSurfaceTouchesNothing() {
    const SoftSurface surface({5, 0, 0}, 10, 10, 0.01, 100, 100);
    const Contact contact = Punch(0.2F, 0.2F, 0).into(surface, 0, {.loadN = 100});
    QCOMPARE(contact.pressureKpa.abs().maxCoeff(), 0.0F);
    QCOMPARE(contact.dropM, 0.0);
  }

  void landmarksLieWhereTheirBonesAre() {
    // Heights above the sole as shares of the stature, from tables of adults' proportions.
    const std::map<Prominence, double> heights = {{Prominence::Heel, 0.02},       {Prominence::Knee, 0.28},
                                                  {Prominence::Trochanter, 0.52}, {Prominence::Sacrum, 0.56},
                                                  {Prominence::Scapula, 0.78},    {Prominence::Occiput, 0.94}};
    for (const Sex sex : {Sex::Female, Sex::Male}) {
      const auto model = builtInBody(sex);
      const float sole = model->meanVertices.row(1).minCoeff();
      const float stature = model->meanVertices.row(1).maxCoeff() - sole;
      for (const BonyLandmark& landmark : findBonyLandmarks(*model)) {
        const Eigen::Vector3f place = model->meanVertices.col(landmark.vertex);
        QCOMPARE(place.x() > 0.03F ? Side::Left : place.x() < -0.03F ? Side::Right : Side::Middle, landmark.side);
        if (!heights.contains(landmark.prominence)) continue;
        QCOMPARE_LT(std::abs((place.y() - sole) / stature - heights.at(landmark.prominence)), 0.025);
      }
    }
  }
};

QTEST_GUILESS_MAIN(ContactTest)
#include "contact_test.moc"
