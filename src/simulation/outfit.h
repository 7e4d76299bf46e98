#pragma once

#include "body/body_model.h"
#include "simulation/painted_mesh.h"
#include "simulation/settings.h"

namespace repose {

/// One person's skin, hair and clothes.
class Outfit {
 public:
  Outfit(const BodyModel& model, const SimulationSettings::People& settings, Random random);

  /// The body as a camera sees it: clothes and hair stand off the skin, and are creased anew for each pose.
  [[nodiscard]] PaintedMesh on(const PosedBody& body, Random random) const;

 private:
};

}  // namespace repose
