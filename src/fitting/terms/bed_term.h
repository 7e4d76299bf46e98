#pragma once

#include "fitting/bed_plane.h"
#include "fitting/residuals.h"

namespace repose::fitting {

/// A mattress gives way only so far. The loss is robust because a limb can hang over the bed's edge.
class BedTerm : public EnergyTerm {
 public:
  BedTerm(const BedPlane& bed, float weight) : bed_(bed), weight_(weight) {}
  void evaluate(const BodyState& body, Residuals& out) override;

 private:
  const BedPlane& bed_;
  float weight_;
};

}  // namespace repose::fitting
