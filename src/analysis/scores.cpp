#include "analysis/scores.h"

#include <cmath>

#include "analysis/published_pressure.h"

namespace repose {
namespace {

/// The mean area of the faces around each vertex, over the mean of that for all vertices.
Eigen::ArrayXf relativeAreas(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces) {
  Eigen::ArrayXf areas = Eigen::ArrayXf::Zero(vertices.cols());
  Eigen::ArrayXf counts = areas;
  for (const auto& face : faces.colwise()) {
    const Eigen::Vector3f origin = vertices.col(face[0]);
    const float area = (vertices.col(face[1]) - origin).cross(vertices.col(face[2]) - origin).norm();
    for (const int v : face) {
      areas[v] += area;
      ++counts[v];
    }
  }
  areas /= counts.max(1);
  return areas / areas.mean();
}

}  // namespace

Scores scoresOf(const ScoredBody& inferred, const ScoredBody& truth, const Eigen::Matrix3Xi& faces,
                const PublishedFrame& frame) {
  constexpr float kHighestTrueMmHg = 100;
  constexpr double kKpa2PerMmHg2 = kKpaPerMmHg * kKpaPerMmHg;
  Scores scores;
  scores[metric::JointMm] = 1000 * (inferred.body.joints - truth.body.joints).colwise().norm().mean();
  scores[metric::VertexMm] = 1000 * (inferred.body.vertices - truth.body.vertices).colwise().norm().mean();
  if (inferred.heightM && truth.heightM) scores[metric::HeightMm] = 1000 * std::abs(*inferred.heightM - *truth.heightM);
  if (inferred.massKg && truth.massKg) scores[metric::MassKg] = std::abs(*inferred.massKg - *truth.massKg);
  if (!inferred.pressureMmHg || !truth.pressureMmHg) return scores;

  const Image<float> reference = truth.pressureMmHg->max(0).min(kHighestTrueMmHg);
  scores[metric::PressureKpa2] = kKpa2PerMmHg2 * (*inferred.pressureMmHg - reference).square().mean();
  const auto onVertices = [&](const PosedBody& body, const Image<float>& image) -> Eigen::ArrayXf {
    return relativeAreas(body.vertices, faces) * pressureByRays(frame.inBed(body.vertices), faces, image).array();
  };
  scores[metric::VertexPressureKpa2] =
      kKpa2PerMmHg2 *
      (onVertices(inferred.body, *inferred.pressureMmHg) - onVertices(truth.body, reference)).square().mean();
  return scores;
}

void MeanScores::add(const Scores& scores) {
  for (int index = 0; index < metric::Count; ++index) {
    sums_[index] += scores[index].value_or(0);
    counts_[index] += scores[index] ? 1 : 0;
  }
}

Scores MeanScores::means() const {
  Scores means;
  for (int index = 0; index < metric::Count; ++index) {
    if (counts_[index] > 0) means[index] = sums_[index] / static_cast<double>(counts_[index]);
  }
  return means;
}

}  // namespace repose
