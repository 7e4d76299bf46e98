#include "fitting/energy.h"

#include "fitting/terms/bed_term.h"
#include "fitting/terms/free_space_term.h"
#include "fitting/terms/guide_term.h"
#include "fitting/terms/joint_limit_term.h"
#include "fitting/terms/mark_depth_term.h"
#include "fitting/terms/pin_term.h"
#include "fitting/terms/self_penetration_term.h"
#include "fitting/terms/stillness_term.h"
#include "fitting/terms/surface_term.h"

namespace repose::fitting {
namespace {

// Neighbouring pixels err together, so a square metre counts as this many independent measurements.
constexpr float kDepthSamplesPerM2 = 1000;
constexpr float kMatSamplesPerM2 = 600;
/// Both sides of a limb intrude on free space, so each counts for less than a point does.
constexpr float kFreeSpaceShare = 0.35F;

constexpr float kScalePerNoise = 2.5F;
/// The prior's poses are those of few people, and were themselves fitted.
constexpr double kPriorTrust = 0.6;
/// A network errs alike at neighbouring joints, and saw the same images as the other terms do.
constexpr float kGuideTrust = 0.6F;
constexpr float kGuideTrustBesideSkin = 0.3F;
/// It has learned how people lie too, so with no image to correct it the prior must not count twice.
constexpr float kGuideTrustAlone = 2;
/// Under a cover, only the mat measures the skin itself.
constexpr float kMatUnderCover = 3;
constexpr double kClothNoiseM = 0.005;

float weightOf(const Scene& scene, Term term) { return static_cast<float>(scene.weights[term]); }

void addSkeletonTerms(PoseProblem& problem, const Scene& scene, double markNoiseM, MarkSides sides, float pinSlackM,
                      float guideTrust) {
  problem.add<KeypointTerm>(Term::Keypoints, scene.keypoints, markNoiseM, weightOf(scene, Term::Keypoints), sides);
  problem.add<PinTerm>(Term::Pins, scene.pins, pinSlackM, weightOf(scene, Term::Pins));
  if (scene.guide != nullptr) {
    problem.add<GuideTerm>(Term::Network, *scene.guide, problem.scope(), guideTrust * weightOf(scene, Term::Network));
  }
  problem.add<PosePriorTerm>(Term::PosePrior, scene.weights[Term::PosePrior] * kPriorTrust);
  problem.add<JointLimitTerm>(Term::JointLimits, scene.weights[Term::JointLimits]);
  problem.add<BedTerm>(Term::Bed, scene.bed, weightOf(scene, Term::Bed), scene.isCovered);
  problem.add<SelfPenetrationTerm>(Term::SelfPenetration, problem.body().person().rig, problem.scope(),
                                   weightOf(scene, Term::SelfPenetration));
}

std::vector<SurfaceTerm*> addAllTerms(PoseProblem& problem, const Scene& scene, const Detail& detail) {
  addSkeletonTerms(problem, scene, scene.setup.markNoiseM, MarkSides::Either, detail.pinSlackM,
                   scene.showsSkin() ? kGuideTrustBesideSkin : kGuideTrust);
  std::vector<SurfaceTerm*> surfaces;
  const auto addView = [&](const SurfaceView& view, double noiseM, float samplesPerM2, Term surface, Term freeSpace) {
    const float scale = std::hypot(kScalePerNoise * static_cast<float>(noiseM), detail.blurM);
    const CauchyLoss loss{samplesPerM2 * weightOf(scene, surface), scale};
    surfaces.push_back(&problem.add<SurfaceTerm>(surface, view, detail.pointSpacingM, loss));
    problem.add<FreeSpaceTerm>(freeSpace, view, 0.5F * view.pitchM() + static_cast<float>(noiseM),
                               CauchyLoss{kFreeSpaceShare * samplesPerM2 * weightOf(scene, freeSpace), scale});
  };
  if (scene.camera) {
    addView(*scene.camera, scene.isCovered ? kClothNoiseM : scene.setup.depthNoiseM, kDepthSamplesPerM2, Term::Depth,
            Term::FreeSpace);
  }
  if (scene.mat) {
    addView(*scene.mat, scene.setup.matNoiseM, (scene.isCovered ? kMatUnderCover : 1) * kMatSamplesPerM2, Term::Mat,
            Term::Mat);
  }
  return surfaces;
}

}  // namespace

std::unique_ptr<PoseProblem> marksProblem(const Scene& scene, const ShapedRig& person, MarkSides sides,
                                          const Parameters& placed) {
  constexpr double kHeightSpreadM = 0.03;
  auto problem = std::make_unique<PoseProblem>(person, Scope::largeJoints(), 0);
  addSkeletonTerms(*problem, scene, std::hypot(scene.setup.markNoiseM, 0.01), sides, kCoarse.pinSlackM, kGuideTrust);
  if (scene.camera)
    problem->add<MarkDepthTerm>(Term::Depth, scene.keypoints, *scene.camera, sides, weightOf(scene, Term::Depth));
  problem->add<StillnessTerm>(Term::Bed, placed, Parameters::Unit(2) / (kHeightSpreadM * kHeightSpreadM));
  return problem;
}

std::unique_ptr<PoseProblem> skeletonProblem(const Scene& scene, const ShapedRig& person, const Scope& scope) {
  auto problem = std::make_unique<PoseProblem>(person, scope, 0);
  addSkeletonTerms(*problem, scene, scene.setup.markNoiseM, MarkSides::Either, kMedium.pinSlackM, kGuideTrustAlone);
  return problem;
}

std::unique_ptr<PoseProblem> bodyProblem(const Scene& scene, const ShapedRig& person, const Detail& detail) {
  auto problem = std::make_unique<PoseProblem>(person, Scope::wholeBody(), detail.skinCount);
  addAllTerms(*problem, scene, detail);
  return problem;
}

std::unique_ptr<PoseProblem> limbProblem(const Scene& scene, const ShapedRig& person, const Detail& detail, Limb limb,
                                         const Parameters& pose) {
  const Scope& scope = Scope::of(limb);
  auto problem = std::make_unique<PoseProblem>(person, scope, detail.skinCount);
  BodyState rest(person, detail.skinCount, ~scope.bones);
  rest.moveTo(pose);
  const int root = scope.joints.front();
  float reachM = 0;
  for (int i = person.rig.firstSkinAnchor; i < std::ssize(person.anchors); ++i) {
    const Anchor& anchor = person.anchors[i];
    if (!scope.bones[anchor.bones[0]]) continue;
    reachM = std::max(reachM, (anchor.restPosition - person.anchors[jointAnchor(root)].restPosition).norm());
  }
  for (SurfaceTerm* surface : addAllTerms(*problem, scene, detail)) {
    surface->leaveTo(rest, rest.position(jointAnchor(root)), 1.1F * reachM);
  }
  return problem;
}

}  // namespace repose::fitting
