#include "simulation/ragdoll.h"

#include <mujoco/mujoco.h>

#include <Eigen/Geometry>

#include "body/contact.h"
#include "core/error.h"
#include "fitting/joint_limits.h"

namespace repose {
namespace {

using namespace joint;

/// Of a relaxed adult, in N·m for a radian, in the order of the joints. A limb's own weight overcomes them.
constexpr std::array<double, kJointCount> kStiffness = {40, 22, 22, 40, 5, 5, 40,  3,   3, 40, 0, 0,
                                                        9,  45, 45, 8,  3, 3, 1.5, 1.5, 1, 1,  0, 0};
constexpr double kLimitStiffening = 10;
constexpr double kDampingS = 0.06;
/// Only the pose at rest matters. It is reached soonest if each joint gathers speed freely and is braked hard once it
/// has passed its balance. These are the shares of its speed that it keeps in a step.
constexpr double kKeptWhileSpeeding = 0.95;
constexpr double kKeptWhileSlowing = 0.7;

/// The one axis that a knee or an elbow turns about, or -1.
int hingeAxis(int j) { return j == LeftKnee || j == RightKnee ? 0 : j == LeftElbow || j == RightElbow ? 1 : -1; }

/// Segments of one limb never collide. Collars and neck count as trunk, since they always touch it.
int collisionBit(int j) {
  return 1 << static_cast<int>(j == LeftCollar || j == RightCollar || j == Neck ? Limb::Trunk : limbOf(j));
}

void addShape(mjSpec* spec, mjsBody* body, int j, const Eigen::Matrix3Xf& outline) {
  const std::string name(kJointNames[j]);
  mjsMesh* mesh = mjs_addMesh(spec, nullptr);
  mjs_setName(mesh->element, name.c_str());
  mjs_setFloat(mesh->uservert, outline.data(), static_cast<int>(outline.size()));
  mjsGeom* geom = mjs_addGeom(body, nullptr);
  geom->type = mjGEOM_MESH;
  mjs_setString(geom->meshname, name.c_str());
  geom->contype = collisionBit(j);
  geom->conaffinity = j == Head ? ~collisionBit(j) & ~collisionBit(Pelvis) : ~collisionBit(j);
  if (collisionBit(j) == collisionBit(Pelvis)) geom->conaffinity &= ~collisionBit(Head);
  // Flesh: soft at first, and firm by two centimetres.
  geom->solref[0] = 0.04;
  std::ranges::copy(std::array{0.3, 0.95, 0.02}, geom->solimp);
}

void addJoint(mjsBody* body, int j, double muscleTone) {
  mjsJoint* joint = mjs_addJoint(body, nullptr);
  joint->type = j == Pelvis ? mjJNT_FREE : hingeAxis(j) < 0 ? mjJNT_BALL : mjJNT_HINGE;
  if (hingeAxis(j) >= 0) Eigen::Vector3d::Map(joint->axis) = Eigen::Vector3d::Unit(hingeAxis(j));
  joint->damping[0] = (j == Pelvis ? 0 : kDampingS) * muscleTone * kStiffness[j];
  // Without it, a slender segment would spin faster than a step can follow.
  joint->armature = 0.02;
}

}  // namespace

RagdollModel::RagdollModel(const std::array<Segment, kJointCount>& segments, const JointVectors& restJoints,
                           double muscleTone)
    : restPelvis_(restJoints.col(Pelvis)), muscleTone_(muscleTone) {
  // Its warnings would go to the console and to a file in the current folder. A run that goes wrong is redrawn.
  [[maybe_unused]] static const bool kSilenced = (mju_setLogConfig({}), true);

  const std::unique_ptr<mjSpec, decltype(&mj_deleteSpec)> spec(mj_makeSpec(), mj_deleteSpec);
  spec->compiler.usethread = 0;
  spec->compiler.balanceinertia = 1;
  spec->memory = 1 << 24;  // Enough for every pair of segments to touch: MuJoCo ends the process if it runs out.
  spec->option.timestep = Ragdoll::kStepS;
  spec->option.solver = mjSOL_PGS;
  spec->option.iterations = 12;
  spec->option.ccd_tolerance = 2e-4;
  spec->option.disableflags |= mjDSBL_MULTICCD | mjDSBL_ISLAND | mjDSBL_MIDPHASE;
  Eigen::Vector3d::Map(spec->option.gravity) = kGravityMPerS2 * Eigen::Vector3d::UnitZ();

  std::array<mjsBody*, kJointCount> bodies{};
  for (int j = 0; j < kJointCount; ++j) {
    if (segmentOf(j) != j) continue;
    const int parent = kJointParent[j];
    mjsBody* body = bodies[j] = mjs_addBody(parent < 0 ? mjs_findBody(spec.get(), "world") : bodies[parent], nullptr);
    if (parent >= 0) Eigen::Vector3d::Map(body->pos) = restJoints.col(j) - restJoints.col(parent);
    const auto& [massKg, centreOfMass, inertia, outline] = segments[j];
    body->explicitinertial = 1;
    body->mass = massKg;
    Eigen::Vector3d::Map(body->ipos) = centreOfMass;
    Eigen::Vector<double, 6>::Map(body->fullinertia) << inertia.diagonal(), inertia(0, 1), inertia(0, 2), inertia(1, 2);
    addJoint(body, j, muscleTone);
    addShape(spec.get(), body, j, outline);
  }
  model_.reset(mj_compile(spec.get(), nullptr), mj_deleteModel);
  if (!model_) throw Error("No ragdoll can be made of this body: {}", std::string(mjs_getError(spec.get())));
  for (int j = 0; j < kJointCount; ++j) bodies_[j] = bodies[j] != nullptr ? mjs_getId(bodies[j]->element) : -1;
}

Ragdoll::Ragdoll(const RagdollModel& model) : model_(model), data_(mj_makeData(model.model_.get()), mj_deleteData) {}

void Ragdoll::place(const Pose& pose) {
  const mjModel* m = model_.model_.get();
  mj_resetData(m, data_.get());
  Eigen::Vector3d::Map(data_->qpos) = model_.restPelvis_ + pose.translation;
  for (int j = 0; j < kJointCount; ++j) {
    if (model_.bodies_[j] < 0) continue;
    double* position = data_->qpos + m->jnt_qposadr[m->body_jntadr[model_.bodies_[j]]] + (j == Pelvis ? 3 : 0);
    if (hingeAxis(j) >= 0) {
      *position = pose.rotations(hingeAxis(j), j);
    } else {
      const Eigen::Quaterniond turn(rotationFromAxisAngle(pose.rotations.col(j)));
      Eigen::Vector4d::Map(position) << turn.w(), turn.vec();
    }
  }
  mj_fwdPosition(m, data_.get());
  mju_zero(data_->efc_force, data_->nefc);
}

Pose Ragdoll::pose() const {
  const mjModel* m = model_.model_.get();
  Pose pose{.translation = Eigen::Vector3d::Map(data_->qpos) - model_.restPelvis_};
  for (int j = 0; j < kJointCount; ++j) {
    if (model_.bodies_[j] < 0) continue;
    const double* position = data_->qpos + m->jnt_qposadr[m->body_jntadr[model_.bodies_[j]]] + (j == Pelvis ? 3 : 0);
    if (hingeAxis(j) >= 0) {
      pose.rotations(hingeAxis(j), j) = *position;
    } else {
      mju_quat2Vel(pose.rotations.col(j).data(), position, 1);
    }
  }
  return pose;
}

void Ragdoll::step(const std::array<Wrench, kJointCount>& loads, const JointVectors& intended) {
  const mjModel* m = model_.model_.get();
  const JointVectors rotations = pose().rotations;
  const JointVectors allowed = rotations.cwiseMax(jointLimits().lower).cwiseMin(jointLimits().upper);
  mj_step1(m, data_.get());
  for (int j = 0; j < kJointCount; ++j) {
    const int body = model_.bodies_[j];
    if (body < 0) continue;
    const Eigen::Vector3d force = loads[j].forceN.cast<double>();
    const Eigen::Vector3d toJoint =
        Eigen::Vector3d::Map(data_->xpos + 3 * body) - Eigen::Vector3d::Map(data_->xipos + 3 * body);
    Eigen::Vector<double, 6>::Map(data_->xfrc_applied + 6 * body) << force,
        loads[j].momentNm.cast<double>() + toJoint.cross(force);

    const Eigen::Matrix3d segmentFromParent = rotationFromAxisAngle(-rotations.col(j));
    const auto toward = [&](const Eigen::Vector3d& aim) {
      return axisAngleFromRotation(segmentFromParent * rotationFromAxisAngle(aim));
    };
    Eigen::Vector3d torque = toward(intended.col(j));
    if (allowed.col(j) != rotations.col(j)) torque += kLimitStiffening * toward(allowed.col(j));
    torque *= model_.muscleTone_ * kStiffness[j];
    double* applied = data_->qfrc_applied + m->body_dofadr[body];
    if (j == Pelvis) {
      // Only against rolling over: it stands for the dent that foam keeps, and for a sleeper's own balance.
      applied[4] = torque.y();
    } else if (hingeAxis(j) >= 0) {
      *applied = torque[hingeAxis(j)];
    } else {
      Eigen::Vector3d::Map(applied) = torque;
    }
  }
  mj_step2(m, data_.get());
  for (int i = 0; i < m->nv; ++i) {
    data_->qvel[i] *= data_->qvel[i] * data_->qacc[i] > 0 ? kKeptWhileSpeeding : kKeptWhileSlowing;
  }
}

std::vector<Touch> Ragdoll::touches() const {
  const mjModel* m = model_.model_.get();
  const auto segment = [&](int geom) {
    return static_cast<int>(std::ranges::find(model_.bodies_, m->geom_bodyid[geom]) - model_.bodies_.begin());
  };
  std::vector<Touch> touches;
  for (int i = 0; i < data_->ncon; ++i) {
    const mjContact& contact = data_->contact[i];
    Eigen::Vector<double, 6> local;
    mj_contactForce(m, data_.get(), i, local.data());
    // The frame's axes are stored one after the other, and the first points from the first geom to the second.
    const Eigen::Vector3d force = Eigen::Matrix3d::Map(contact.frame) * local.head<3>();
    const Eigen::Vector3d place = Eigen::Vector3d::Map(contact.pos);
    touches.push_back({segment(contact.geom[1]), segment(contact.geom[0]), place, force, -contact.dist});
    touches.push_back({segment(contact.geom[0]), segment(contact.geom[1]), place, -force, -contact.dist});
  }
  return touches;
}

}  // namespace repose
