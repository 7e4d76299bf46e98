#include "fitting/mat_alignment.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "fitting/terms/surface_term.h"

namespace repose::fitting {

MatAlignment::MatAlignment(const Scene& scene, const BodyState& body) {
  constexpr float kSpacingM = 0.02F;
  constexpr double kFactorSpread = 0.3;
  const CauchyLoss loss{500, std::max(0.01F, 2.5F * static_cast<float>(scene.setup.matNoiseM))};
  Residuals residuals;
  SurfaceTerm(*scene.mat, kSpacingM, loss).evaluate(body, residuals);
  hessian_(3, 3) = 1 / (kFactorSpread * kFactorSpread);
  for (const PointResidual& residual : residuals.points) {
    const Eigen::Vector4f point = body.position(residual.anchor) + residual.lever;
    const double sinkM = point.z() - scene.bed.zAt(point.x(), point.y()) - scene.setup.matShiftM.z();
    Eigen::Vector4d closing = residual.direction.cast<double>();
    closing.w() = closing.z() * sinkM;
    hessian_ += residual.weight * closing * closing.transpose();
    pull_ += residual.weight * residual.value * closing;
    distancesM_.push_back(std::abs(residual.value));
  }
}

double MatAlignment::sinkFactor() const { return sinkFactor(Eigen::Vector3d::Zero()); }

double MatAlignment::sinkFactor(const Eigen::Vector3d& shiftM) const {
  return std::clamp(1 + (pull_.w() - hessian_.col(3).head<3>().dot(shiftM)) / hessian_(3, 3), 0.5, 2.0);
}

Eigen::Vector3d MatAlignment::sharedShiftM(std::span<const MatAlignment> scenes) {
  constexpr double kShiftSpreadM = 0.02;
  Eigen::Matrix3d hessian = Eigen::Matrix3d::Identity() / (kShiftSpreadM * kShiftSpreadM);
  Eigen::Vector3d pull = Eigen::Vector3d::Zero();
  for (const MatAlignment& scene : scenes) {
    const Eigen::Vector3d coupling = scene.hessian_.col(3).head<3>();
    hessian += scene.hessian_.topLeftCorner<3, 3>() - coupling * coupling.transpose() / scene.hessian_(3, 3);
    pull += scene.pull_.head<3>() - coupling * scene.pull_.w() / scene.hessian_(3, 3);
  }
  return hessian.llt().solve(pull);
}

}  // namespace repose::fitting
