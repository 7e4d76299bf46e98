#pragma once

#include <optional>
#include <vector>

#include "datasets/sample.h"
#include "fitting/bed_plane.h"
#include "fitting/corrections.h"
#include "fitting/setup.h"
#include "fitting/surface_view.h"

namespace repose::fitting {

/// One sample's evidence, ready for the terms.
class Scene {
 public:
  Scene(const Sample& sample, const Corrections& corrections, const Setup& initialSetup,
        const Guide* givenGuide = nullptr);

  /// Also forgets what scaleMat() learned.
  void use(const Setup& newSetup);
  /// Multiplies how deep each pressure says that the body has sunk.
  void scaleMat(double factor);
  [[nodiscard]] double sinkPerPressure() const { return sinkPerPressure_; }
  [[nodiscard]] int markCount() const;
  /// If not, how far to trust a fit is for the guide to say.
  [[nodiscard]] bool showsSkin() const { return guide == nullptr || (camera && !isCovered); }

  const Guide* guide;  ///< May be null.
  bool isCovered;
  Keypoints keypoints;
  std::vector<Pin> pins;
  PerTerm weights;
  Setup setup;
  BedPlane bed;
  std::optional<SurfaceView> camera;
  std::optional<SurfaceView> mat;

 private:
  const MatFrame* matFrame_ = nullptr;
  Image<float> pressure_;
  double sinkPerPressure_ = 0;
};

}  // namespace repose::fitting
