#include "body/beta_net.h"

#include <Eigen/Geometry>
#include <vector>

namespace repose {
namespace {

/// A vertex as a linear function of the betas with a 1 appended.
Eigen::Matrix3Xd vertexBasis(const BodyModel& model, int vertex) {
  Eigen::Matrix3Xd basis(3, model.betaCount() + 1);
  basis << model.shapeOffsets.middleRows<3>(3 * vertex).cast<double>(), model.meanVertices.col(vertex).cast<double>();
  return basis;
}

/// The heights, times `sign`, of the vertices that some plausible shape makes the most extreme.
Eigen::MatrixXd extremeHeights(const BodyModel& model, double sign) {
  constexpr double kLargestBetaNorm = 12;
  const int betas = model.betaCount();
  Eigen::MatrixXd heights(model.vertexCount(), betas + 1);
  for (int v = 0; v < model.vertexCount(); ++v) heights.row(v) = sign * vertexBasis(model, v).row(1);
  Eigen::Index extreme = 0;
  heights.col(betas).maxCoeff(&extreme);
  std::vector<int> candidates;
  for (int v = 0; v < model.vertexCount(); ++v) {
    const Eigen::RowVectorXd lead = heights.row(v) - heights.row(extreme);
    if (lead[betas] + kLargestBetaNorm * lead.head(betas).norm() >= 0) candidates.push_back(v);
  }
  return heights(candidates, Eigen::placeholders::all);
}

/// T such that the volume is the sum of T(i + n j, k) x_i x_j x_k, symmetric in all three indices.
Eigen::MatrixXd volumeTensor(const BodyModel& model) {
  const int n = model.betaCount() + 1;
  const Eigen::Index faces = model.faces.cols();
  // A determinant is the sum over the corners' orders of sign × x × y × z, so one product of matrices gives them all.
  Eigen::MatrixXd areas(n * n, 3 * faces);
  Eigen::MatrixXd depths(n, 3 * faces);
  for (Eigen::Index f = 0; f < faces; ++f) {
    const std::array corners = {vertexBasis(model, model.faces(0, f)), vertexBasis(model, model.faces(1, f)),
                                vertexBasis(model, model.faces(2, f))};
    for (int c = 0; c < 3; ++c) {
      const Eigen::Matrix3Xd& a = corners[(c + 1) % 3];
      const Eigen::Matrix3Xd& b = corners[(c + 2) % 3];
      auto area = Eigen::MatrixXd::Map(areas.col(3 * f + c).data(), n, n);
      for (int j = 0; j < n; ++j) area.col(j) = (a.row(0) * b(1, j) - b.row(0) * a(1, j)).transpose();
      depths.col(3 * f + c) = corners[c].row(2).transpose();
    }
  }
  const Eigen::MatrixXd sum = areas * depths.transpose() / 6;
  const auto at = [&](int i, int j, int k) { return sum(i + n * j, k); };
  Eigen::MatrixXd tensor(n * n, n);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      for (int k = 0; k < n; ++k) {
        tensor(i + n * j, k) = (at(i, j, k) + at(i, k, j) + at(j, i, k) + at(j, k, i) + at(k, i, j) + at(k, j, i)) / 6;
      }
    }
  }
  return tensor;
}

}  // namespace

BodySize measureBody(const BodyModel& model, const Betas& betas) {
  const Eigen::Matrix3Xd vertices = model.restVertices(betas).cast<double>();
  double volume = 0;
  for (const auto& face : model.faces.colwise()) {
    volume += vertices.col(face[0]).cross(vertices.col(face[1])).dot(vertices.col(face[2])) / 6;
  }
  return {vertices.row(1).maxCoeff() - vertices.row(1).minCoeff(), volume * kBodyDensityKgPerM3};
}

BetaNet::BetaNet(const BodyModel& model)
    : crownHeights_(extremeHeights(model, 1)),
      soleHeights_(extremeHeights(model, -1)),
      volumeTensor_(volumeTensor(model)) {}

BodySize BetaNet::operator()(const Betas& betas, Eigen::Matrix2Xd* jacobian) const {
  const Eigen::VectorXd input = betas.homogeneous();
  Eigen::Index crown = 0;
  Eigen::Index sole = 0;
  const double height = (crownHeights_ * input).maxCoeff(&crown) + (soleHeights_ * input).maxCoeff(&sole);
  const Eigen::VectorXd quadratic = volumeTensor_ * input;
  const Eigen::VectorXd linear = Eigen::MatrixXd::Map(quadratic.data(), input.size(), input.size()) * input;
  if (jacobian != nullptr) {
    jacobian->resize(2, betas.size());
    jacobian->row(0) = (crownHeights_.row(crown) + soleHeights_.row(sole)).head(betas.size());
    jacobian->row(1) = 3 * kBodyDensityKgPerM3 * linear.head(betas.size());
  }
  return {height, kBodyDensityKgPerM3 * linear.dot(input)};
}

}  // namespace repose
