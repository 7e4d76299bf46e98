#pragma once

#include <expected>
#include <memory>
#include <span>
#include <vector>

#include "body/beta_net.h"
#include "core/progress.h"
#include "datasets/sample.h"
#include "fitting/fit.h"

namespace repose {

struct Guide;

/// One sample with what a reviewer changed about it.
struct Evidence {
  const Sample* sample = nullptr;
  Corrections corrections;
  /// What a network made of the sample. With it, the fitter needs no marks and no depth, and sees through covers.
  std::shared_ptr<const Guide> guide{};
};

/// A body from one sample alone.
struct Estimate {
  Calibration person;
  Fit fit;
};
enum class Refinement : bool { No, Yes };

/// Fits one body model to stills. Make one for each model and share it: that takes tens of milliseconds, and every
/// method is safe to call from several threads. Results never depend on the number of threads.
class Fitter {
 public:
  explicit Fitter(std::shared_ptr<const BodyModel> model);
  ~Fitter();

  [[nodiscard]] const BodyModel& model() const;
  [[nodiscard]] const BetaNet& betaNet() const;

  /// Solves a person's one shape jointly with their poses. Give it all their uncovered samples, in order; it skips
  /// those that cannot be fitted. With none, the shape follows from the physique alone. The result of a cancelled call
  /// is to be dropped.
  [[nodiscard]] Calibration calibrate(const Physique& physique, std::span<const Evidence> poses,
                                      const Progress& progress = {}) const;

  /// Fits from nothing: several starts, then a retry of each limb that disagrees with the data.
  [[nodiscard]] std::expected<Fit, FitFailure> fit(const Calibration& person, const Evidence& evidence) const;

  /// Shape and pose from the evidence's guide, which it must have. Without refinement no image is read.
  [[nodiscard]] Estimate estimate(const Physique& physique, const Evidence& evidence, Refinement refinement) const;

  /// The rest work with whatever evidence there is, even none, and honour its pins.

  /// Improves `start`. A limb whose pin is far off is searched afresh.
  [[nodiscard]] Fit refine(const Calibration& person, const Evidence& evidence, const Pose& start) const;
  /// Judges a pose without changing it.
  [[nodiscard]] Assessment assess(const Calibration& person, const Evidence& evidence, const Pose& pose) const;
  /// Fits again from a typical pose of `posture`.
  [[nodiscard]] Fit restart(const Calibration& person, const Evidence& evidence, Posture posture) const;
  /// Fits again from `source` (a mirrored pose, another sample's), moved onto this sample's person.
  [[nodiscard]] Fit restart(const Calibration& person, const Evidence& evidence, const Pose& source) const;
  /// Fits one limb of `current` again, from its angles in `source`.
  [[nodiscard]] Fit restartLimb(const Calibration& person, const Evidence& evidence, const Pose& current, Limb limb,
                                const Pose& source) const;
  /// Up to `count` fits that differ clearly from `current` and from each other, in one limb or anywhere. Best first.
  [[nodiscard]] std::vector<Fit> alternatives(const Calibration& person, const Evidence& evidence, const Pose& current,
                                              std::optional<Limb> limb, int count) const;

  /// Moves a joint toward `target` with little change to the rest, within the joint limits and keeping the other
  /// `pins`. It reads no images and takes about a millisecond, so it can follow a pointer.
  [[nodiscard]] Pose drag(const Betas& betas, const Pose& start, const Pin& target, std::span<const Pin> pins) const;

 private:
  struct Parts;
  std::unique_ptr<const Parts> parts_;
};

/// A typical adult pose of `posture`, with no translation.
[[nodiscard]] Pose typicalPose(Posture posture);

}  // namespace repose
