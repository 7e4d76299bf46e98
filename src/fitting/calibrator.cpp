#include "fitting/calibrator.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "core/parallel.h"
#include "fitting/guided_pose.h"
#include "fitting/mat_alignment.h"
#include "fitting/pose_search.h"
#include "fitting/shape_solver.h"

namespace repose::fitting {
namespace {

/// More poses change the shape by less than the fits' own error.
constexpr std::size_t kMostPoses = 12;
/// Clothes and the model's faults are the same in every pose, so together the poses count for no more than this many.
constexpr double kIndependentPoses = 6;
constexpr double kSpreadPerMedianDistance = 1.4826;

double median(std::vector<float> values, double ifEmpty) {
  if (values.empty()) return ifEmpty;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// One of the poses that a person is calibrated on, and what its fit last said.
struct Witness {
  Scene scene;
  Parameters pose = Parameters::Zero();
  std::optional<ShapeEvidence> shape{};
  std::optional<MatAlignment> mat{};
  double sunkVolumeShare = 1;
  double disagreementCm2 = 0;
  std::vector<float> depthDistancesM{};
  struct MarkMiss {
    int mark;
    Eigen::Vector2d missM;
    Eigen::Matrix<double, 2, 3> byOffset;
  };
  std::vector<MarkMiss> marks{};

  void testify(const ShapedRig& person, const Detail& detail, int steps);
};

void Witness::testify(const ShapedRig& person, const Detail& detail, int steps) {
  const auto problem = bodyProblem(scene, person, detail);
  BodyState& body = problem->body();
  if (detail.blurM == 0) body.bulgeAs(pose);
  pose = problem->solve(pose, {steps, 0.3}).pose;
  disagreementCm2 = diagnose(scene, *problem, pose).disagreementCm2();
  shape.emplace(problem->equations(WithShape::Yes), static_cast<int>(person.betas.size()));
  if (scene.mat) mat.emplace(scene, body);
  depthDistancesM.clear();
  for (const PointResidual& residual : problem->residualsOf(Term::Depth))
    depthDistancesM.push_back(std::abs(residual.value));
  marks.clear();
  const auto residuals = problem->residualsOf(Term::Keypoints);
  for (std::size_t i = 0; i < residuals.size(); i += 2) {
    const Eigen::Matrix4f& worldFromRest = body.worldFromRest(body.anchor(residuals[i].anchor).bones[0]);
    MarkMiss miss{residuals[i].anchor - markAnchor(0), {residuals[i].value, residuals[i + 1].value}, {}};
    for (int axis = 0; axis < 2; ++axis) {
      miss.byOffset.row(axis) = (residuals[i + axis].direction.transpose() * worldFromRest).head<3>().cast<double>();
    }
    marks.push_back(miss);
  }
}

/// Left and right share an offset, mirrored.
void learnMarks(const std::vector<Witness>& witnesses, Setup& setup) {
  constexpr double kOffsetSpreadM = 0.02;
  constexpr double kLeastNoiseM = 0.012;
  // The median of a round Gaussian's distances, less what the fit absorbs.
  constexpr double kSpreadPerMedianMiss = 0.9;
  const CauchyLoss loss{6, 2 * static_cast<float>(setup.markNoiseM)};
  const Eigen::DiagonalMatrix<double, 3> mirror(-1, 1, 1);
  std::vector<float> misses;
  for (int m = 0; m < kMarkCount; ++m) {
    if (kMarkMirror[m] < m) continue;
    Eigen::Matrix3d hessian = Eigen::Matrix3d::Identity() / (kOffsetSpreadM * kOffsetSpreadM);
    Eigen::Vector3d gradient = hessian * setup.markOffsets.col(m);
    for (const Witness& witness : witnesses) {
      for (auto [mark, missM, byOffset] : witness.marks) {
        if (mark != m && mark != kMarkMirror[m]) continue;
        if (mark != m) byOffset = byOffset * mirror;
        const double weight = loss.weight(static_cast<float>(missM.squaredNorm()));
        hessian += weight * byOffset.transpose() * byOffset;
        gradient += weight * byOffset.transpose() * missM;
        misses.push_back(static_cast<float>(missM.norm()));
      }
    }
    setup.markOffsets.col(m) -= hessian.llt().solve(gradient);
    if (kMarkMirror[m] == m) setup.markOffsets(0, m) = 0;
    setup.markOffsets.col(kMarkMirror[m]) = mirror * setup.markOffsets.col(m);
  }
  setup.markNoiseM = std::max(kLeastNoiseM, kSpreadPerMedianMiss * median(misses, setup.markNoiseM));
}

void learnDepthNoise(const std::vector<Witness>& witnesses, Setup& setup) {
  constexpr double kLeastNoiseM = 0.002;
  std::vector<float> distances;
  for (const Witness& witness : witnesses) distances.append_range(witness.depthDistancesM);
  setup.depthNoiseM = std::max(kLeastNoiseM, kSpreadPerMedianDistance * median(distances, setup.depthNoiseM));
}

void learnUsualDisagreement(const std::vector<Witness>& witnesses, Setup& setup) {
  std::vector<float> areas(witnesses.size());
  std::ranges::transform(witnesses, areas.begin(), &Witness::disagreementCm2);
  setup.usualDisagreementCm2 = median(areas, setup.usualDisagreementCm2);
}

void learnMat(std::vector<Witness>& witnesses, Setup& setup) {
  // Flesh flattens on a mattress and the model does not, so a mat is never trusted further than this.
  constexpr double kLeastNoiseM = 0.003;
  std::vector<MatAlignment> alignments;
  for (const Witness& witness : witnesses) {
    if (witness.mat) alignments.push_back(*witness.mat);
  }
  if (alignments.empty()) return;
  const Eigen::Vector3d shiftM = MatAlignment::sharedShiftM(alignments);
  std::vector<float> shares;
  std::vector<float> distances;
  for (Witness& witness : witnesses) {
    if (!witness.mat) continue;
    witness.sunkVolumeShare *= witness.mat->sinkFactor(shiftM);
    shares.push_back(static_cast<float>(witness.sunkVolumeShare));
    distances.append_range(witness.mat->distancesM());
  }
  const double share = median(shares, 1);
  for (Witness& witness : witnesses) witness.sunkVolumeShare /= share;
  setup.sunkVolumeM3 *= share;
  setup.matShiftM += shiftM;
  setup.matNoiseM = std::max(kLeastNoiseM, kSpreadPerMedianDistance * median(distances, setup.matNoiseM));
}

Betas learnShape(std::vector<Witness>& witnesses, const BetaNet& betaNet, const KnownSize& size, const Betas& current) {
  NormalEquations sum{Eigen::MatrixXd::Zero(current.size(), current.size()), Eigen::VectorXd::Zero(current.size())};
  const double share = kIndependentPoses / std::max(kIndependentPoses, static_cast<double>(witnesses.size()));
  for (const Witness& witness : witnesses) {
    if (!witness.shape || !witness.shape->onShape().gradient.allFinite()) continue;
    sum.hessian += share * witness.shape->onShape().hessian;
    sum.gradient += share * witness.shape->onShape().gradient;
  }
  Betas betas = solveShape(betaNet, size, current, sum);
  for (Witness& witness : witnesses) {
    if (witness.shape) witness.pose(Scope::wholeBody().parameters) += witness.shape->poseStep(betas - current);
  }
  return betas;
}

/// Evenly spread over the usable poses, which a dataset lists posture by posture.
std::vector<Witness> chooseWitnesses(std::span<const Evidence> poses) {
  const std::size_t count = std::min(kMostPoses, poses.size());
  std::vector<std::optional<Scene>> scenes(count);
  parallelFor(count, [&](std::size_t part) {
    for (std::size_t i = part * poses.size() / count; i < (part + 1) * poses.size() / count && !scenes[part]; ++i) {
      if (obstacleToFitting(
              scenes[part].emplace(*poses[i].sample, poses[i].corrections, Setup{}, poses[i].guide.get())))
        scenes[part].reset();
    }
  });
  std::vector<Witness> witnesses;
  for (auto& scene : scenes) {
    if (scene) witnesses.push_back({.scene = std::move(*scene)});
  }
  return witnesses;
}

/// Fits the witnesses ever more closely, and learns the shape and the setup from them after each round.
Calibration hear(std::vector<Witness>& witnesses, const Rig& rig, const BetaNet& betaNet, const KnownSize& size,
                 const Progress& progress) {
  Betas betas = learnShape(witnesses, betaNet, size, Betas::Zero(rig.model.betaCount()));
  if (witnesses.empty()) return {betas, {}};

  enum class Search { None, WholeBody, Limbs };
  struct Round {
    Search search;
    const Detail& detail;
    int steps;
  };
  const std::array rounds = {Round{Search::WholeBody, kCoarse, 2}, Round{Search::None, kMedium, 3},
                             Round{Search::Limbs, kMedium, 3}, Round{Search::None, kFine, 2},
                             Round{Search::None, kFine, 2}};
  Setup setup;
  for (std::size_t done = 0; done < rounds.size() && !progress.cancelled(); progress.advance(++done, rounds.size())) {
    const Round& round = rounds[done];
    const ShapedRig person(rig, betas, setup.markOffsets);
    parallelFor(witnesses.size(), [&](std::size_t i) {
      Witness& witness = witnesses[i];
      witness.scene.use(setup);
      if (witness.scene.mat) witness.scene.scaleMat(witness.sunkVolumeShare);
      const PoseSearch search(witness.scene, person);
      if (round.search == Search::WholeBody) {
        const Breadth breadth{2, witness.scene.guide != nullptr ? 2U : 1U};
        witness.pose = search.fromStarts(firstStarts(witness.scene, person), breadth).front().pose;
      } else if (round.search == Search::Limbs) {
        witness.pose = search.retryLimbs(witness.pose).pose;
      }
      witness.testify(person, round.detail, round.steps);
    });
    betas = learnShape(witnesses, betaNet, size, betas);
    learnMarks(witnesses, setup);
    learnDepthNoise(witnesses, setup);
    learnMat(witnesses, setup);
    // One pose cannot tell what is usual from what is wrong with it.
    if (witnesses.size() > 1) learnUsualDisagreement(witnesses, setup);
  }
  return {betas, setup.packed()};
}

}  // namespace

std::optional<FitFailure> obstacleToFitting(const Scene& scene) {
  constexpr int kLeastMarks = 4;
  constexpr std::size_t kLeastPoints = 30;
  if (scene.guide != nullptr) return std::nullopt;
  if (!scene.camera) return FitFailure::NoDepth;
  if (scene.camera->skinPoints(scene.camera->strideFor(kCoarse.pointSpacingM)).size() < kLeastPoints) {
    return FitFailure::EmptyDepth;
  }
  if (scene.markCount() < kLeastMarks) return FitFailure::NoKeypoints;
  return std::nullopt;
}

Calibration calibratePerson(const Rig& rig, const BetaNet& betaNet, const Physique& physique,
                            std::span<const Evidence> poses, const Progress& progress) {
  std::vector<Witness> witnesses = chooseWitnesses(poses);
  return hear(witnesses, rig, betaNet, {physique}, progress);
}

ShapeAndPose solveAlone(const Rig& rig, const BetaNet& betaNet, const Physique& physique, const Scene& scene) {
  const KnownSize size{physique, scene.guide->size};
  std::vector<Witness> witnesses{{.scene = scene}};
  Witness& witness = witnesses.front();
  if (scene.camera || scene.mat) {
    Calibration person = hear(witnesses, rig, betaNet, size, {});
    return {std::move(person), witness.pose};
  }
  const ShapedRig person(rig, learnShape(witnesses, betaNet, size, Betas::Zero(rig.model.betaCount())),
                         MarkOffsets::Zero());
  witness.pose = followGuide(scene, person);
  const auto problem = skeletonProblem(scene, person, Scope::wholeBody());
  std::ignore = problem->evaluate(witness.pose);
  witness.shape.emplace(problem->equations(WithShape::Yes), rig.model.betaCount());
  Betas betas = learnShape(witnesses, betaNet, size, person.betas);
  return {{std::move(betas), {}}, witness.pose};
}

}  // namespace repose::fitting
