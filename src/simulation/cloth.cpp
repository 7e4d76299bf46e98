#include "simulation/cloth.h"

#include <cmath>

// The loops over particles are written so that the compiler vectorises them.
namespace repose {
namespace {

struct Thread {
  float flatSquared;
  float stiffness;
};

/// Joins each particle of one run to the same of another. The pull needs no square root, and is exact to first order
/// about the rest length.
void linkRuns(float* __restrict ax, float* __restrict ay, float* __restrict az, const float* __restrict aRumple,
              float* __restrict bx, float* __restrict by, float* __restrict bz, const float* __restrict bRumple,
              int count, Thread thread) {
  for (int i = 0; i < count; ++i) {
    const float dx = bx[i] - ax[i], dy = by[i] - ay[i], dz = bz[i] - az[i];
    const float rise = bRumple[i] - aRumple[i];
    const float restSquared = thread.flatSquared + rise * rise;
    const float pull = thread.stiffness * (0.5F - restSquared / (dx * dx + dy * dy + dz * dz + restSquared));
    ax[i] += pull * dx, ay[i] += pull * dy, az[i] += pull * dz;
    bx[i] -= pull * dx, by[i] -= pull * dy, bz[i] -= pull * dz;
  }
}

/// Sorts each row into its even columns and then its odd ones.
void unzip(const Image<float>& grid, Image<float>& unzipped) {
  unzipped.resizeLike(grid);
  const Eigen::Index pairs = grid.cols() / 2;
  for (Eigen::Index row = 0; row < grid.rows(); ++row) {
    const float* __restrict const from = &grid(row, 0);
    float* __restrict const to = &unzipped(row, 0);
    for (Eigen::Index i = 0; i < pairs; ++i) to[i] = from[2 * i], to[pairs + 1 + i] = from[2 * i + 1];
    to[pairs] = from[2 * pairs];
  }
}

void zip(const Image<float>& unzipped, Image<float>& grid) {
  const Eigen::Index pairs = grid.cols() / 2;
  for (Eigen::Index row = 0; row < grid.rows(); ++row) {
    const float* __restrict const from = &unzipped(row, 0);
    float* __restrict const to = &grid(row, 0);
    for (Eigen::Index i = 0; i < pairs; ++i) to[2 * i] = from[i], to[2 * i + 1] = from[pairs + 1 + i];
    to[2 * pairs] = from[pairs];
  }
}

/// Pushes particles out along the obstacle's normal. Coulomb friction takes back as much of the step's sliding as that
/// push allows.
void collide(float* __restrict x, float* __restrict y, float* __restrict z, const float* __restrict fromX,
             const float* __restrict fromY, const float* __restrict fromZ, int count, Relief::View obstacle,
             float friction) {
  for (int i = 0; i < count; ++i) {
    const auto [top, slopeX, slopeY] = obstacle.at(x[i], y[i]);
    // The outward normal is (slopeX, slopeY, -1), and the pushes are multiples of it.
    const float steepness = 1 + slopeX * slopeX + slopeY * slopeY;
    const float flatness = 1 / steepness;
    const float inside = z[i] - top;
    const float push = larger(inside, 0) * flatness;
    const float dx = x[i] - fromX[i], dy = y[i] - fromY[i], dz = z[i] - fromZ[i];
    const float outward = (dx * slopeX + dy * slopeY - dz) * flatness;
    const float slideX = dx - outward * slopeX, slideY = dy - outward * slopeY, slideZ = dz + outward;
    const float grip = friction * friction * push * push * steepness;
    const float held = std::sqrt(grip / larger(slideX * slideX + slideY * slideY + slideZ * slideZ + 1e-16F, grip));
    x[i] += push * slopeX - held * slideX;
    y[i] += push * slopeY - held * slideY;
    z[i] -= push + held * slideZ;
  }
}

/// A new row between each two, on the cubic through its four neighbours.
Image<float> withRowsBetween(const Image<float>& coarse) {
  const Eigen::Index last = coarse.rows() - 1;
  Image<float> fine(2 * last + 1, coarse.cols());
  for (Eigen::Index row = 0; row <= last; ++row) {
    fine.row(2 * row) = coarse.row(row);
    if (row == last) break;
    fine.row(2 * row + 1) = (coarse.row(row) + coarse.row(row + 1)) / 2;
    if (row == 0 || row + 1 == last) continue;
    fine.row(2 * row + 1) += (2 * fine.row(2 * row + 1) - coarse.row(row - 1) - coarse.row(row + 2)) / 16;
  }
  return fine;
}

}  // namespace

PointGrid gridNormals(const PointGrid& points) {
  const Eigen::Index rows = points[0].rows();
  const Eigen::Index columns = points[0].cols();
  PointGrid across, along, normals;
  for (int axis = 0; axis < 3; ++axis) {
    const Image<float>& p = points[axis];
    across[axis].resize(rows, columns);
    along[axis].resize(rows, columns);
    across[axis] << p.col(1) - p.col(0), p.rightCols(columns - 2) - p.leftCols(columns - 2),
        p.col(columns - 1) - p.col(columns - 2);
    along[axis] << p.row(1) - p.row(0), p.bottomRows(rows - 2) - p.topRows(rows - 2), p.row(rows - 1) - p.row(rows - 2);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const int next = (axis + 1) % 3, last = (axis + 2) % 3;
    normals[axis] = along[next] * across[last] - along[last] * across[next];
  }
  const Image<float> scale = (normals[0].square() + normals[1].square() + normals[2].square() + 1e-20F).rsqrt();
  for (Image<float>& axis : normals) axis *= scale;
  return normals;
}

Cloth::Cloth(PointGrid points, float spacingM, const Fabric& fabric)
    : points_(std::move(points)),
      previous_(points_),
      rumpleM_(Image<float>::Zero(rows(), columns())),
      unzippedRumpleM_(rumpleM_),
      spacingM_(spacingM),
      fabric_(fabric) {}

void Cloth::step(const Relief& obstacle, float fallM, float drag) {
  for (int axis = 0; axis < 3; ++axis) {
    previous_[axis] = points_[axis] + (1 - drag) * (points_[axis] - previous_[axis]) + (axis == 2 ? fallM : 0);
  }
  std::swap(points_, previous_);
  resistBending(fallM);
  keepLengths();
  auto& [x, y, z] = points_;
  collide(x.data(), y.data(), z.data(), previous_[0].data(), previous_[1].data(), previous_[2].data(),
          static_cast<int>(x.size()), obstacle.view(), fabric_.friction);
}

void Cloth::keepLengths() {
  const int width = columns();
  const int size = rows() * width;
  const auto link = [](PointGrid& grid, const Image<float>& rumpleM, int a, int b, int count, Thread thread) {
    auto& [x, y, z] = grid;
    linkRuns(&x(a), &y(a), &z(a), &rumpleM(a), &x(b), &y(b), &z(b), &rumpleM(b), count, thread);
  };
  const auto linkRows = [&](int from, int to, int count, Thread thread) {
    for (const int first : {0, width}) {
      for (int row = first; row + width < size; row += 2 * width) {
        link(points_, rumpleM_, row + from, row + width + to, count, thread);
      }
    }
  };
  const Thread straight{spacingM_ * spacingM_, 1};
  const Thread bias{2 * straight.flatSquared, fabric_.shearStiffness};
  linkRows(0, 1, width - 1, bias);
  linkRows(1, 0, width - 1, bias);
  linkRows(0, 0, width, straight);

  // Neighbours within a row form two runs once it is unzipped.
  const int pairs = width / 2;
  for (int axis = 0; axis < 3; ++axis) unzip(points_[axis], unzipped_[axis]);
  for (const int even : {0, 1}) {
    for (int row = 0; row < size; row += width)
      link(unzipped_, unzippedRumpleM_, row + even, row + pairs + 1, pairs, straight);
  }
  for (int axis = 0; axis < 3; ++axis) zip(unzipped_[axis], points_[axis]);
}

void Cloth::resistBending(float fallM) {
  constexpr float kMostThatIsStable = 0.06F;
  const float stiffness =
      std::min(fallM * std::pow(fabric_.bendingLengthM / spacingM_, 3.0F) / spacingM_, kMostThatIsStable);
  // A spare row at each end, and zeros on the border, let whole grids be treated as single runs.
  const Eigen::Index width = columns();
  const Eigen::Index size = points_[0].size();
  if (curvature_.size() != size + 2 * width) curvature_.setZero(rows() + 2, width);
  Eigen::Map<Eigen::ArrayXf> bent(curvature_.data(), curvature_.size());
  for (Image<float>& axis : points_) {
    Eigen::Map<Eigen::ArrayXf> p(axis.data(), size);
    for (const Eigen::Index next : {Eigen::Index{1}, width}) {
      const Eigen::Index inner = size - 2 * next;
      bent.segment(width + next, inner) = p.head(inner) + p.tail(inner) - 2 * p.segment(next, inner);
      if (next == 1) {
        curvature_.col(0) = curvature_.col(width - 1) = 0;
      } else {
        curvature_.row(1) = curvature_.row(rows()) = 0;
      }
      p -= stiffness *
           (bent.segment(width - next, size) + bent.segment(width + next, size) - 2 * bent.segment(width, size));
    }
  }
}

void Cloth::refine() {
  const auto halve = [](Image<float>& grid) { grid = withRowsBetween(withRowsBetween(grid.transpose()).transpose()); };
  for (Image<float>& axis : points_) halve(axis);
  halve(rumpleM_);
  unzip(rumpleM_, unzippedRumpleM_);
  previous_ = points_;
  spacingM_ /= 2;
}

void Cloth::rumple(const Image<float>& heightsM) {
  const PointGrid normals = gridNormals(points_);
  for (int axis = 0; axis < 3; ++axis) points_[axis] += normals[axis] * heightsM;
  previous_ = points_;
  rumpleM_ += heightsM;
  unzip(rumpleM_, unzippedRumpleM_);
}

void Cloth::restOn(const Relief& obstacle) {
  auto& [x, y, z] = points_;
  // Along the normal first: straight up is a long way beside a wall.
  for (int pass = 0; pass < 2; ++pass) {
    previous_ = points_;
    collide(x.data(), y.data(), z.data(), previous_[0].data(), previous_[1].data(), previous_[2].data(),
            static_cast<int>(x.size()), obstacle.view(), 0);
  }
  previous_ = points_;
}

}  // namespace repose
