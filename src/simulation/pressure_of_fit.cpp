#include "simulation/pressure_of_fit.h"

#include <Eigen/Geometry>

#include "body/beta_net.h"
#include "simulation/arrangement.h"
#include "simulation/pressure_mat.h"

namespace repose {
namespace {

Range middle(const Range& range) { return (range.low + range.high) / 2; }

/// How far the head's lowest point lies above the trunk's.
double headClearanceM(const PhysicalBody& person, const PosedBody& body) {
  std::array<double, kLimbCount> lowestZ{};
  lowestZ.fill(-1e9);
  for (int v = 0; v < body.vertices.cols(); ++v) {
    double& lowest = lowestZ[static_cast<int>(limbOf(person.segmentOfVertex[v]))];
    lowest = std::max<double>(lowest, body.vertices(2, v));
  }
  return lowestZ[static_cast<int>(Limb::Trunk)] - lowestZ[static_cast<int>(Limb::Head)];
}

}  // namespace

bool liesFlat(const JointVectors& joints) {
  constexpr double kMostRiseM = 0.11;
  // Someone on their side has the neck higher, on a shoulder that is broader than the hip.
  const double onSideM = std::abs(joints(2, joint::LeftShoulder) - joints(2, joint::RightShoulder));
  return joints(2, joint::Pelvis) - joints(2, joint::Neck) < kMostRiseM + onSideM / 4;
}

MatFrame simulatePressure(const BodyModel& model, const Betas& betas, const Pose& pose, const Sample& sample,
                          std::optional<double> massKg) {
  // A head that is higher than this lies on a pillow, which the fit does not show.
  constexpr double kOnMattressM = 0.09;
  const SimulationSettings usual;
  const PhysicalBody person(model, betas, massKg.value_or(measureBody(model, betas).massKg),
                            middle(usual.people.fleshKpa).low, middle(usual.people.muscleTone).low);
  const PosedBody body = model.posed(betas, pose);
  const Eigen::Vector3f low = body.vertices.rowwise().minCoeff();
  const Eigen::Vector3f high = body.vertices.rowwise().maxCoeff();
  Eigen::Vector3d bedCentre = ((low + high) / 2).cast<double>();
  bedCentre.z() = high.z();

  Random random(0);
  const Eigen::Vector3d sizeMm = 1000 * ((high - low).cast<double>().array() + 0.4);
  Bed bed({.widthMm = sizeMm.x(), .lengthMm = sizeMm.y(), .sagMm = 0},
          {middle(usual.mattress.stiffnessKpaPerM), middle(usual.mattress.tensionNPerM)}, random);
  if (const double clearanceM = headClearanceM(person, body); clearanceM > kOnMattressM) {
    addHeadPillow(body.joints.colwise() - bedCentre, std::min(clearanceM, 0.2), random, bed);
  }
  const RestingBody rest = settle(person, bed, {pose.rotations, pose.translation - bedCentre}, Limbs::InPlace);

  const Projection matGrid = sample.mat ? sample.mat->projection : PressureMat(usual.mat, random).grid(bedCentre);
  const int rows = static_cast<int>(sample.mat ? sample.mat->values.rows() : usual.mat.rows.low);
  const int columns = static_cast<int>(sample.mat ? sample.mat->values.cols() : usual.mat.columns.low);
  const Projection bedGrid = Projection::orthographic(
      bed.surface().grid.matrix() * Eigen::Affine2d(Eigen::Translation2d(-bedCentre.head<2>())).matrix());
  return {.values = pressureInCells(bed.onMattress(rest.contact.pressureKpa), bedGrid, matGrid, rows, columns),
          .kpaPerValue = 1,
          .saturation = std::nullopt,
          .projection = matGrid,
          .source = PressureSource::Simulated};
}

}  // namespace repose
