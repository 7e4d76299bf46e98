#pragma once

#include "fitting/bed_plane.h"
#include "fitting/residuals.h"

namespace repose::fitting {

/// A mattress gives way only so far. The loss is robust because a limb can hang over the bed's edge.
class BedTerm : public EnergyTerm {
 public:
  /// With `mustRest`, the trunk must also reach down to it: a body that is hidden could otherwise float in its cover.
  BedTerm(const BedPlane& bed, float weight, bool mustRest) : bed_(bed), weight_(weight), mustRest_(mustRest) {}
  void evaluate(const BodyState& body, Residuals& out) override;

 private:
  const BedPlane& bed_;
  float weight_;
  bool mustRest_;
};

}  // namespace repose::fitting
