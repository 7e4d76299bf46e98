#pragma once

#include <functional>

#include "simulation/bed.h"
#include "simulation/ragdoll.h"

namespace repose {

/// A person as the bed feels them.
struct PhysicalBody {
  PhysicalBody(const BodyModel& bodyModel, Betas shape, double mass, double fleshKpa, double muscleTone);

  const BodyModel& model;
  Betas betas;
  double massKg;
  JointVectors restJoints;
  std::vector<int> segmentOfVertex;
  Eigen::VectorXf yieldMPerKpa;
  std::array<Segment, kJointCount> segments;
  RagdollModel ragdoll;
};

struct RestingBody {
  Pose pose;
  PosedBody body;
  Contact contact;        ///< On the bed's flat grid.
  bool hovering = false;  ///< A forearm, a shin or the head is held up by its joints alone, or still moves.
  double overlapM = 0;    ///< The deepest that one segment lies in another.
};

using SettlingWatch = std::function<void(const PosedBody&, const Image<float>& coarseDentM)>;

enum class Limbs {
  Loose,   ///< They slide, and are lowered until they lie on something.
  InPlace  ///< They only move up and down.
};

/// Lets go of a body that is posed just above the bed, and waits until it rests. `watch`, if set, sees it on the way.
[[nodiscard]] RestingBody settle(const PhysicalBody& person, const Bed& bed, const Pose& start, Limbs limbs,
                                 const SettlingWatch& watch = {});

/// The deepest that one segment lies in another.
[[nodiscard]] double deepestOverlapM(const Ragdoll& ragdoll);

}  // namespace repose
