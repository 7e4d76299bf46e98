#include "simulation/shape_source.h"

#include <Eigen/LU>
#include <algorithm>

#include "body/beta_net.h"
#include "core/error.h"

namespace repose {
namespace {

Betas drawAnyShape(const BodyModel& model, double mostReach, Random& random) {
  // Few people are unusual in every way at once.
  const double reach = mostReach * random.within({0.25, 1});
  return Betas::NullaryExpr(model.betaCount(), [&] { return random.around(reach); });
}

BodySize drawSize(const SimulationSettings::People& settings, Random& random) {
  const auto& [lightestKg, heaviestKg] = settings.massKg;
  const double heightM =
      random.within({std::max(settings.heightCm.low / 100, std::sqrt(lightestKg / kMassIndex.high)),
                     std::min(settings.heightCm.high / 100, std::sqrt(heaviestKg / kMassIndex.low))});
  return {heightM, random.within({std::max(lightestKg, kMassIndex.low * heightM * heightM),
                                  std::min(heaviestKg, kMassIndex.high * heightM * heightM)})};
}

/// By the least change of the betas.
Betas resized(const BodyModel& model, Betas betas, const BodySize& wanted) {
  constexpr int kMostSteps = 20;
  const BetaNet betaNet(model);
  for (int step = 0; step < kMostSteps; ++step) {
    Eigen::Matrix2Xd jacobian;
    const BodySize size = betaNet(betas, &jacobian);
    const Eigen::Vector2d miss(wanted.heightM - size.heightM, wanted.massKg - size.massKg);
    if (miss.norm() < 1e-6) return betas;
    betas += jacobian.transpose() * (jacobian * jacobian.transpose()).inverse() * miss;
  }
  throw Error("{} has no shape of {:.0f} cm and {:.0f} kg: change people.height_cm or people.mass_kg", model.name,
              100 * wanted.heightM, wanted.massKg);
}

}  // namespace

Betas drawShape(const BodyModel& model, const SimulationSettings::People& settings, Random& random) {
  constexpr int kMostTries = 100;
  for (int tries = 0; tries < kMostTries; ++tries) {
    Betas betas = drawAnyShape(model, settings.shapeReach.low, random);
    const auto [heightM, massKg] = measureBody(model, betas);
    const bool isWanted = settings.heightCm.holds(100 * heightM) && settings.massKg.holds(massKg);
    if (isWanted && kMassIndex.holds(massKg / (heightM * heightM))) return betas;
  }
  const BodySize wanted = drawSize(settings, random);
  return resized(model, drawAnyShape(model, settings.shapeReach.low, random), wanted);
}

}  // namespace repose
