#include "fitting/shape_solver.h"

#include <Eigen/Cholesky>

#include "fitting/solver.h"

namespace repose::fitting {
namespace {

class ShapeObjective : public Objective {
 public:
  ShapeObjective(const BetaNet& betaNet, const KnownSize& size, const Betas& current, const NormalEquations& poses)
      : betaNet_(betaNet), known_(size), current_(current), poses_(poses) {}

  double costAt(const Eigen::VectorXd& betas) override {
    constexpr double kHeightSpreadM = 0.012;
    constexpr double kMassSpreadShare = 0.03;
    constexpr double kGuessFactor = 2.5;
    const Eigen::VectorXd step = betas - current_;
    const Eigen::VectorXd curved = poses_.hessian * step;
    double cost = step.dot(poses_.gradient + curved / 2) + betas.squaredNorm() / 2;
    equations_ = {poses_.hessian, poses_.gradient + curved + betas};
    equations_.hessian.diagonal().array() += 1;

    Eigen::Matrix2Xd jacobian;
    const BodySize size = betaNet_(betas, &jacobian);
    const auto add = [&](int row, double miss, double spread) {
      const Eigen::VectorXd slope = jacobian.row(row) / spread;
      cost += miss * miss / (2 * spread * spread);
      equations_.gradient += slope * miss / spread;
      equations_.hessian += slope * slope.transpose();
    };
    const auto& [measured, guessed] = known_;
    if (measured.heightM) {
      add(0, size.heightM - *measured.heightM, kHeightSpreadM);
    } else if (guessed) {
      add(0, size.heightM - guessed->heightM, kGuessFactor * kHeightSpreadM);
    }
    if (measured.massKg) {
      add(1, size.massKg - *measured.massKg, kMassSpreadShare * *measured.massKg);
    } else if (guessed) {
      add(1, size.massKg - guessed->massKg, kGuessFactor * kMassSpreadShare * guessed->massKg);
    }
    return cost;
  }
  void linearise(NormalEquations& out) override { out = equations_; }

 private:
  const BetaNet& betaNet_;
  const KnownSize& known_;
  const Betas& current_;
  const NormalEquations& poses_;
  NormalEquations equations_;
};

}  // namespace

ShapeEvidence::ShapeEvidence(const NormalEquations& joint, int betaCount) {
  const Eigen::Index poseCount = joint.gradient.size() - betaCount;
  Eigen::MatrixXd pose = joint.hessian.topLeftCorner(poseCount, poseCount);
  regularise(pose);
  const Eigen::MatrixXd coupling = joint.hessian.topRightCorner(poseCount, betaCount);
  poseByShape_ = -pose.llt().solve(coupling);
  onShape_.hessian = joint.hessian.bottomRightCorner(betaCount, betaCount) + coupling.transpose() * poseByShape_;
  onShape_.gradient = joint.gradient.tail(betaCount) + poseByShape_.transpose() * joint.gradient.head(poseCount);
}

Betas solveShape(const BetaNet& betaNet, const KnownSize& size, const Betas& current, const NormalEquations& poses) {
  ShapeObjective objective(betaNet, size, current, poses);
  Betas betas = current;
  minimise(objective, betas, {20, 1e-6});
  return betas.allFinite() ? betas : current;
}

}  // namespace repose::fitting
