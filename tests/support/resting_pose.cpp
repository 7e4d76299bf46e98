#include "support/resting_pose.h"

#include <cmath>
#include <numbers>
#include <random>

#include "body/beta_net.h"
#include "core/error.h"
#include "simulation/camera.h"
#include "simulation/outfit.h"
#include "simulation/pressure_mat.h"

namespace repose::test {
namespace {

using namespace joint;

constexpr std::array kAuthoredJoints = {Pelvis,    Spine1,      Spine2,        Spine3,       Neck,
                                        Head,      LeftHip,     LeftKnee,      LeftAnkle,    RightHip,
                                        RightKnee, RightAnkle,  LeftCollar,    LeftShoulder, LeftElbow,
                                        LeftWrist, RightCollar, RightShoulder, RightElbow,   RightWrist};
/// Axis-angle in degrees, a line each for trunk, legs and arms. With a pelvis of zero the body lies on its back.
using AuthoredPose = std::array<int, 3 * kAuthoredJoints.size()>;
constexpr int kVariantCount = 5;

// clang-format off
constexpr std::array<AuthoredPose, kVariantCount> kSupinePoses = {{
    // Arms at the sides.
    {1, 0, -1, 2, 0, 0, 1, 0, 1, -4, 0, 1, -6, 3, 1, -2, 0, 0,
     -5, 52, 7, 5, 0, 0, 29, 2, 1, -4, -43, -5, 5, 0, 0, 29, -2, 1,
     10, -5, -15, 22, -9, -56, 0, -15, 0, -14, -10, 0, 18, 9, 15, 42, 23, 48, 0, 14, 0, 6, 2, -5},
    // Hands on the belly.
    {0, 1, -1, 2, -1, -3, 1, -1, 3, -2, 0, 2, -6, -13, 2, -2, -1, 1,
     -2, 61, 4, 5, 0, 0, 29, 2, 1, -3, -33, -6, 5, 0, 0, 29, -2, 1,
     12, -7, -13, 29, -21, -50, 0, -80, 0, -22, 10, -23, 12, 9, 8, 28, 29, 40, 0, 105, 0, -29, 2, 23},
    // One arm above the head, one knee out.
    {-1, -7, -2, 3, 3, 3, 1, 3, 0, -3, 3, -2, -6, 11, 0, -2, 0, -1,
     -1, 36, 5, 5, 0, 0, 29, 2, -1, -29, -69, -25, 72, 0, 0, 28, 3, 5,
     -28, -5, 7, -66, -22, 27, 0, -84, 0, -2, 1, 5, 13, 7, 17, 31, 13, 54, 0, 9, 0, 14, -11, -23},
    // Both arms up.
    {-1, -4, 1, 2, 1, 0, 1, 1, 0, -3, 0, 1, -5, 0, -1, -1, 0, 0,
     -2, 26, 11, 5, 0, 0, 29, 2, -1, -6, -56, -10, 6, 0, 0, 29, -2, -1,
     -28, 1, 4, -67, -7, 20, 0, -96, 0, -2, 1, 5, -29, 1, -3, -68, 18, -21, 0, 96, 0, -2, -1, -5},
    // One knee raised, one hand on the chest.
    {-1, 1, 2, 3, -1, -5, -2, -2, 1, -2, -1, 2, -4, -9, -1, -1, -1, 0,
     -33, 6, 3, 68, 0, 0, 29, 0, 0, -1, -5, -6, 5, 0, 0, 28, 0, 0,
     19, -9, -12, 44, -24, -48, 0, -14, 0, 4, -2, 4, 11, 11, 8, 25, 29, 38, 0, 115, 0, -29, 6, 23},
}};
constexpr std::array<AuthoredPose, kVariantCount> kLeftPoses = {{
    // Half curled.
    {-10, 106, 5, 11, -1, 0, 6, -5, 1, 7, -3, -6, 5, 2, -1, -1, 1, 1,
     -28, -19, -2, 62, 0, 0, 29, -1, -1, -54, -1, 15, 72, 0, 0, 29, -2, -1,
     -13, -35, -29, -48, -65, -60, 0, -83, 0, 5, 1, -4, -8, 22, 22, -18, 49, 60, 0, 73, 0, 2, 1, -21},
    // Nearly straight, one hand on the hip.
    {5, 92, -6, 3, 5, 1, 0, 2, 0, -2, -1, 1, 4, 4, -13, 1, 2, -5,
     -19, -11, 0, 34, 0, 0, 29, -1, -1, -41, -2, 15, 44, 0, 0, 29, -2, -1,
     -9, -11, -29, -36, -44, -74, 0, -68, 0, 3, -1, 1, 15, 1, 20, 23, 6, 52, 0, 80, 0, -29, 11, 23},
    // The upper knee forward.
    {-6, 104, 2, 10, -3, 1, 3, -6, -1, 4, -5, -6, 3, 2, -2, -1, 2, 1,
     -1, -33, -1, 18, 0, 0, 29, 1, 0, -65, 10, 19, 78, 0, 0, 32, -5, -5,
     -18, -40, -29, -55, -77, -52, 0, -76, 0, 4, 0, -7, -7, 23, 24, -15, 53, 56, 0, 62, 0, 0, -1, -12},
    // Curled up.
    {-9, 98, 4, 13, 3, 1, 7, -1, 1, 5, -1, -5, 2, 2, -3, 0, 1, -1,
     -48, -10, 1, 97, 0, 0, 29, -1, -1, -59, -12, 18, 95, 0, 0, 29, 1, 1,
     -15, -29, -29, -45, -62, -64, 0, -78, 0, 5, 1, -3, -10, 22, 25, -22, 45, 59, 0, 78, 0, 3, 1, -11},
    // Arms reaching down, the upper leg behind.
    {-1, 83, 4, 9, 2, -4, 1, -2, 0, -1, 0, -1, 6, 4, -13, -1, 2, -5,
     -40, -3, -1, 59, 0, 0, 28, -1, -2, -5, 20, 18, 38, 0, 0, 30, -5, -3,
     -18, 2, -29, -48, -33, -73, 0, -9, 0, 1, -6, 11, 7, 23, 13, 19, 49, 45, 0, 48, 0, -1, 10, 6},
}};
// clang-format on

const SimulationSettings kSettings{
    .people = {.clothingLoosenessMm = 0},
    .poses = {},
    .bed = {.widthMm = 1100, .lengthMm = 2150, .heightMm = 500, .sagMm = 0},
    .mattress = {.stiffnessKpaPerM = 320, .tensionNPerM = 40},
    .mat = {.saturationKpa = 20, .thresholdKpa = 0.05, .responseExponent = 1, .deadShare = 0},
    .blanket = {},
    .camera = {.shiftMm = 0, .turnDeg = 0, .holeShare = 0, .flyingShare = 0, .markNoiseMm = 12}};
const Random kRandom(1);

Bed firmBed() { return {kSettings.bed, kSettings.mattress, kRandom}; }

Contact press(const BodyModel& model, const Eigen::Matrix3Xf& verticesInBed, const ContactOptions& options = {}) {
  return pressInto(firmBed().surface(), verticesInBed, model.faces, Eigen::VectorXf::Zero(model.vertexCount()),
                   options);
}

/// `pose` moved to the middle of the bed and lowered until the mattress bears the body's weight.
Pose laidOnMattress(const BodyModel& model, const Betas& betas, Pose pose) {
  const Eigen::Matrix3Xf vertices = model.posed(betas, pose).vertices;
  Eigen::Vector3f underMiddle = (vertices.rowwise().minCoeff() + vertices.rowwise().maxCoeff()) / 2;
  underMiddle.z() = vertices.row(2).maxCoeff();
  const double weightN = measureBody(model, betas).massKg * kGravityMPerS2;
  pose.translation += bedCentre() - underMiddle.cast<double>();
  pose.translation.z() += press(model, vertices.colwise() - underMiddle, {.loadN = weightN}).dropM;
  return pose;
}

}  // namespace

Eigen::Vector3d bedCentre() { return {0, 0, kSettings.camera.heightMm.low / 1000}; }

Pose restingPose(const BodyModel& model, const Betas& betas, Posture posture, int variant, unsigned seed) {
  if (posture == Posture::Prone) throw Error("There is no prone resting pose");
  const AuthoredPose& angles = (posture == Posture::Supine ? kSupinePoses : kLeftPoses).at(variant % kVariantCount);
  Pose pose;
  pose.rotations(Eigen::placeholders::all, kAuthoredJoints) =
      Eigen::Map<const Eigen::Matrix<int, 3, kAuthoredJoints.size()>>(angles.data()).cast<double>() *
      (std::numbers::pi / 180);

  // Only turns in the plane of the bed are varied, which leaves the limbs resting on it.
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> spread(-1, 1);
  const int bedNormal = posture == Posture::Supine ? 2 : 0;
  for (const int j : {LeftHip, RightHip, Neck}) pose.rotations(bedNormal, j) += 0.05 * spread(random);
  for (const int j : {LeftKnee, RightKnee, LeftAnkle, RightAnkle}) {
    if (posture != Posture::Supine) pose.rotations(0, j) += 0.1 * spread(random);
  }
  const bool flip = posture == Posture::Supine ? spread(random) > 0 : posture == Posture::Right;
  if (flip) pose = mirrored(pose);
  pose.rotations.col(Pelvis) = axisAngleFromRotation(rotationFromAxisAngle({std::numbers::pi, 0, 0}) *
                                                     rotationFromAxisAngle({0, 0, 0.04 * spread(random)}) *
                                                     rotationFromAxisAngle(pose.rotations.col(Pelvis)));
  return laidOnMattress(model, betas, pose);
}

PaintedMesh beddingUnder(const Bed& bed, const Contact& contact) {
  const auto everyOther = Eigen::seq(0, Eigen::placeholders::last, 2);
  return bed.mesh(contact.dentM(everyOther, everyOther));
}

Sample recordPose(const BodyModel& model, const Betas& betas, const Pose& pose, Modalities modalities, unsigned seed,
                  double depthNoiseMm) {
  const Random random(seed);
  SimulationSettings::Camera cameras = kSettings.camera;
  cameras.noiseMm = depthNoiseMm;
  const Bed bed = firmBed();
  const PosedBody body = model.posed(betas, {pose.rotations, pose.translation - bedCentre()});
  const Contact contact = press(model, body.vertices);
  const PaintedMesh person = Outfit(model, kSettings.people, kRandom).on(body, random);
  Sample sample = Cameras(cameras, kRandom)
                      .record(model, body, person, beddingUnder(bed, contact), std::array{CoverMesh{}}, bed.floorZ(),
                              modalities, random)
                      .front();
  if (modalities.mat) {
    const PressureMat mat(kSettings.mat, kRandom);
    sample.mat = mat.read(mat.truePressureKpa(contact.pressureKpa, bed.surface()), 0, random);
    sample.mat->projection = mat.grid(bedCentre());
    sample.mat->source = PressureSource::Measured;  // It stands in for a recording.
  }
  return sample;
}

}  // namespace repose::test
