#include "viz/scene.h"

#include <Eigen/Geometry>
#include <algorithm>

namespace repose {

Figure::Figure(std::shared_ptr<const BodyModel> bodyModel, PosedBody posed)
    : model(std::move(bodyModel)),
      body(std::move(posed)),
      normals(vertexNormals(body.vertices, model->faces)),
      limbs(model->vertexCount()) {
  for (int v = 0; v < model->vertexCount(); ++v) {
    int heaviest = 0;
    model->skinWeights.col(v).maxCoeff(&heaviest);
    // The collars carry much of the chest, which nobody would call an arm.
    const bool collar = heaviest == joint::LeftCollar || heaviest == joint::RightCollar;
    limbs[v] = collar ? Limb::Trunk : limbOf(heaviest);
  }
}

double Scene::markZ(int mark) const {
  constexpr double kUsualHeightM = 0.1;
  return figure ? figure->body.joints(2, kMarkJoint[mark]) : sample->nominalBedZ - kUsualHeightM;
}

std::optional<Eigen::Vector3d> Scene::markPoint(int mark) const {
  return marks()[mark].transform(
      [&](const Keypoint& keypoint) -> Eigen::Vector3d { return markZ(mark) * keypoint.ray.homogeneous().eval(); });
}

bool hasImage(const Scene& scene, ImageKind kind) {
  const Sample& sample = *scene.sample;
  switch (kind) {
    case ImageKind::Colour:
      return sample.colour && !sample.colour->image.pixels.empty();
    case ImageKind::Infrared:
      return sample.infrared && !sample.infrared->image.pixels.empty();
    case ImageKind::Depth:
      return sample.depth && sample.depth->zM.size() > 0;
    case ImageKind::Mat:
    case ImageKind::MatInKpa:
      return sample.mat && sample.mat->values.size() > 0;
    case ImageKind::SimulatedMat:
      return scene.simulatedMat != nullptr;
    case ImageKind::InferredMat:
      return scene.inferredMat != nullptr;
    case ImageKind::Difference:
      return (scene.inferredMat || scene.simulatedMat) && hasImage(scene, ImageKind::Mat) &&
             (sample.mat->kpaPerValue || scene.massKg);
  }
  return false;
}

Side sideOf(Limb limb) {
  if (limb == Limb::LeftArm || limb == Limb::LeftLeg) return Side::Left;
  return limb == Limb::RightArm || limb == Limb::RightLeg ? Side::Right : Side::Middle;
}

float brightness(const Eigen::Vector3f& normalInView) {
  // A soft light from over the viewer's left shoulder, which wraps around the body so that nothing is black.
  const float lit = 0.5F + 0.5F * normalInView.dot(Eigen::Vector3f(-0.36F, -0.48F, -0.8F));
  return std::min(1.F, 0.42F + 0.6F * lit * lit);
}

}  // namespace repose
