#include "networks/published/bodies.h"

#include <numbers>
#include <vector>

#include "networks/published/layout.h"

namespace repose::networks::published {
namespace {

constexpr int kJoints = 24;
constexpr std::array<int, kJoints> kParents = {-1, 0, 0, 0,  1,  2,  3,  4,  5,  6,  7,  8,
                                               9,  9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21};

/// The lowest and highest x, then y, then z of an axis-angle vector.
using Limits = std::array<double, 6>;

constexpr Limits within(double x, double y, double z) { return {-x, x, -y, y, -z, z}; }
constexpr Limits onTheRight(const Limits& left) { return {left[0], left[1], -left[3], -left[2], -left[5], -left[4]}; }
constexpr Limits share(double part, Limits limits) {
  for (double& limit : limits) limit *= part;
  return limits;
}

constexpr std::array<Limits, kJoints> publishedLimits() {
  constexpr double kPi = std::numbers::pi;
  constexpr Limits kRoot = within(0.5933865286, 2 * kPi, 1.2157622004);
  constexpr Limits kHip = {-1.5793940868, 0.3097956806, -0.5881754611, 0.5689768556, -0.5323249722, 0.6736965222};
  constexpr Limits kSpine = within(kPi / 3, kPi / 36, kPi / 36);
  constexpr Limits kKnee = {-0.02268926111, 2.441713561, -0.01, 0.01, -0.01, 0.01};
  constexpr Limits kWristOrAnkle = within(kPi / 6, kPi / 6, kPi / 6);
  constexpr Limits kRigid = within(0.01, 0.01, 0.01);
  constexpr Limits kArm = {-1.551596394, 2.206094311, -2.455676183, 0.7627082389, -1.570795, 2.188641033};
  constexpr Limits kCollar = share(1.0 / 3, kArm);
  constexpr Limits kShoulder = share(2.0 / 3, kArm);
  constexpr Limits kElbow = {-0.01, 0.01, -2.570867817, 0.04799651389, -0.01, 0.01};
  // clang-format off
  return {kRoot, kHip, onTheRight(kHip), kSpine, kKnee, kKnee, kSpine, kWristOrAnkle, kWristOrAnkle, kSpine, kRigid,
          kRigid, kSpine, kCollar, onTheRight(kCollar), kSpine, kShoulder, onTheRight(kShoulder), kElbow,
          onTheRight(kElbow), kWristOrAnkle, kWristOrAnkle, kRigid, kRigid};
  // clang-format on
}

/// Rodrigues' formula, from …×3 to …×3×3.
Tensor rotationsOf(const Tensor& axisAngles) {
  const Tensor angle = (axisAngles.square().sum(-1, true) + 1e-16).sqrt();
  const Tensor identity = at::eye(3, axisAngles.options());
  const Tensor axis = (axisAngles / angle).unsqueeze(-2);
  const Tensor cross = at::linalg_cross(identity.view({1, 1, 3, 3}), axis);
  return identity + angle.sin().unsqueeze(-1) * cross + (1 - angle.cos()).unsqueeze(-1) * cross.matmul(cross);
}

Tensor truncated(const Tensor& values) { return values.detach().trunc() + (values - values.detach()); }

/// The least `height` in each cell, blurred as the authors do it.
Tensor lowestInEachCell(const Tensor& x, const Tensor& y, const Tensor& height) {
  constexpr double kCellM = 0.0286;
  constexpr int kCells = kMapRows * kMapColumns;
  constexpr double kEmptyLevel = 20'000;
  const Tensor column = (x.detach() / kCellM * 1.04).trunc();
  const Tensor row = kMapRows - 1 - (y.detach() / kCellM).trunc();
  const Tensor inside = (column >= 0) & (column < kMapColumns) & (row >= 0) & (row < kMapRows);
  // Vertices off the grid go to one more cell, which is dropped.
  const Tensor cell = at::where(inside, row * kMapColumns + column, kCells).to(at::kLong);
  Tensor levels = at::full({x.size(0), kCells + 1}, kEmptyLevel, x.options())
                      .scatter_reduce(1, cell, truncated(height / kCellM * 1000), "amin")
                      .narrow(1, 0, kCells);
  const Tensor corner = at::arange(kCells, cell.options()) == kCells - kMapColumns;
  levels = levels.masked_fill((levels >= kEmptyLevel) | (corner & (levels > 0)), 0);
  const Tensor map = (levels * kCellM).reshape({-1, 1, kMapRows, kMapColumns});

  const Tensor sunk = at::constant_pad_nd(map.clamp_max(0), {1, 1, 1, 1});
  Tensor around = at::zeros_like(map);
  for (const int neighbour : {0, 1, 2, 3, 5, 6, 7, 8}) {
    around = around + sunk.narrow(2, neighbour / 3, kMapRows).narrow(3, neighbour % 3, kMapColumns);
  }
  return truncated(at::where(around != 0, around / 8, map));
}

}  // namespace

Tensors parametersOf(const Tensor& values) {
  constexpr double kLargestBeta = 3;
  std::array limits = publishedLimits();
  const Tensor doubled = 2 * at::from_blob(limits.data(), {kJoints, 3, 2}, at::kDouble).to(values.options());
  const Tensor middle = doubled.mean(2);
  const Tensor reach = doubled.select(2, 1) - middle;
  const Tensor root = at::atan2(values.narrow(1, value::Sines, 3), values.narrow(1, value::Cosines, 3));
  const Tensor angles = at::cat({root, values.slice(1, value::Angles, value::BedShiftMm)}, 1).view({-1, kJoints, 3});
  return {{"values", values},
          {"betas", kLargestBeta * (values.narrow(1, value::Betas, kBetaCount) / kLargestBeta).tanh()},
          {"pelvis", values.narrow(1, value::Pelvis, 3)},
          {"angles", middle + reach * ((angles - middle) / reach).tanh()},
          {"bed_shift", values.select(1, value::BedShiftMm)}};
}

Tensors under(std::string_view prefix, const Tensors& tensors) {
  Tensors found;
  for (const auto& [name, tensor] : tensors) {
    if (name.starts_with(prefix)) found[name.substr(prefix.size())] = tensor;
  }
  return found;
}

Bodies::Bodies(const Tensors& constants) {
  for (std::size_t index = 0; index < bodies_.size(); ++index) bodies_[index] = under(kBodyPrefixes[index], constants);
}

Bodies::Posed Bodies::operator()(const Tensor& which, const Tensors& parameters, bool withVertices) const {
  const Tensor& betas = parameters.at("betas");
  const std::int64_t count = betas.size(0);
  std::vector<std::pair<const Tensors*, Tensor>> groups;
  Tensor rest = at::zeros({count, kJoints, 3}, betas.options());
  for (int index = 0; index < std::ssize(bodies_); ++index) {
    const Tensor rows = (which.flatten() == index).nonzero().flatten();
    if (rows.numel() == 0) continue;
    const Tensors& body = bodies_[index];
    groups.emplace_back(&body, rows);
    const Tensor offsets = betas.index_select(0, rows).matmul(body.at("joint_offsets"));
    rest = rest.index_copy(0, rows, body.at("mean_joints") + offsets.view({-1, kJoints, 3}));
  }

  const Tensor local = rotationsOf(parameters.at("angles"));
  const std::vector<Tensor> bends = local.unbind(1);
  const std::vector<Tensor> restPlaces = rest.unsqueeze(3).unbind(1);
  std::vector<Tensor> turns{bends[0]};
  std::vector<Tensor> places{parameters.at("pelvis").unsqueeze(2)};
  for (int joint = 1; joint < kJoints; ++joint) {
    const int parent = kParents[joint];
    places.push_back(places[parent] + turns[parent].bmm(restPlaces[joint] - restPlaces[parent]));
    turns.push_back(turns[parent].bmm(bends[joint]));
  }
  const Tensor joints = at::stack(places, 1);
  if (!withVertices) return {joints.squeeze(3), {}};

  const Tensor turn = at::stack(turns, 1);
  const Tensor bedFromRest = at::cat({turn, joints - turn.matmul(rest.unsqueeze(3))}, 3).flatten(2);
  const Tensor poseFeatures = (local.narrow(1, 1, kJoints - 1) - at::eye(3, local.options())).flatten(1);
  Tensor vertices = at::zeros({count, groups.front().first->at("mean_vertices").size(0), 3}, betas.options());
  for (const auto& [body, rows] : groups) {
    Tensor offsets = betas.index_select(0, rows).matmul(body->at("shape_offsets"));
    if (body->contains("pose_offsets")) {
      offsets = offsets + at::linear(poseFeatures.index_select(0, rows), body->at("pose_offsets"));
    }
    const Tensor shaped = body->at("mean_vertices") + offsets.unflatten(1, {-1, 3});
    const Tensor blend = body->at("skin_weights").matmul(bedFromRest.index_select(0, rows)).unflatten(2, {3, 4});
    vertices = vertices.index_copy(0, rows, (blend.narrow(3, 0, 3) * shaped.unsqueeze(2)).sum(3) + blend.select(3, 3));
  }
  return {joints.squeeze(3), vertices};
}

Tensor depthMap(const Tensor& vertices) {
  constexpr double kPlaneBelowBedM = 0.4064;
  return lowestInEachCell(vertices.select(2, 0), vertices.select(2, 1), -(vertices.select(2, 2) + kPlaneBelowBedM));
}

Tensor sinkingMap(const Tensor& vertices, const Tensor& bedShiftMm) {
  return lowestInEachCell(vertices.select(2, 0) + 0.012, vertices.select(2, 1) + 0.035,
                          vertices.select(2, 2) - bedShiftMm.unsqueeze(1) / 1000);
}

}  // namespace repose::networks::published
