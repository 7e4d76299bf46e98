#include "fitting/clutter.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace repose::fitting {
namespace {

using Marks = std::array<std::optional<Eigen::Vector2f>, kMarkCount>;

constexpr float kCellM = 0.017F;
constexpr float kNothing = std::numeric_limits<float>::quiet_NaN();

struct Capsule {
  Eigen::Vector2f from;
  Eigen::Vector2f to;
  float radius;

  [[nodiscard]] bool contains(const Eigen::Vector2f& point) const {
    const Eigen::Vector2f along = to - from;
    const float share = std::clamp((point - from).dot(along) / (along.squaredNorm() + 1e-6F), 0.0F, 1.0F);
    return (point - from - share * along).squaredNorm() < radius * radius;
  }
};

/// The trunk, the thighs and the side of the head, which can be as flat as a pillow. Nothing if the marks do not show
/// the trunk.
std::vector<Capsule> broadParts(const Marks& marks, float pitchM) {
  const auto middle = [&](int left) -> std::optional<Eigen::Vector2f> {
    const auto& right = marks[kMarkMirror[left]];
    if (!marks[left] || !right) return marks[left] ? marks[left] : right;
    return (*marks[left] + *right) / 2;
  };
  const auto hips = middle(mark::LeftHip);
  const auto shoulders = middle(mark::LeftShoulder);
  if (!hips || !shoulders) return {};
  std::vector<Capsule> parts{{*hips, *hips + 0.8F * (*shoulders - *hips), 0.2F / pitchM}};
  for (const int knee : {mark::LeftKnee, mark::RightKnee}) {
    if (marks[knee]) parts.push_back({*hips, *marks[knee], 0.13F / pitchM});
  }
  if (marks[mark::HeadTop]) {
    const Eigen::Vector2f toCrown = *marks[mark::HeadTop] - marks[mark::Neck].value_or(*shoulders);
    parts.push_back({*marks[mark::HeadTop] - 0.7F * toCrown, *marks[mark::HeadTop] - 0.4F * toCrown, 0.09F / pitchM});
  }
  return parts;
}

/// The mean over each square of `size` pixels, or NaN where most of it is not raised.
Image<float> averaged(const Image<float>& heightM, const Image<bool>& isRaised, int size) {
  Image<float> cells = Image<float>::Constant(heightM.rows() / size, heightM.cols() / size, kNothing);
  for (int row = 0; row < cells.rows(); ++row) {
    for (int column = 0; column < cells.cols(); ++column) {
      if (!isRaised(row * size + size / 2, column * size + size / 2)) continue;
      const auto raised = isRaised.block(row * size, column * size, size, size);
      cells(row, column) =
          raised.select(heightM.block(row * size, column * size, size, size), 0).sum() / raised.count();
    }
  }
  return cells;
}

bool isFlat(const Image<float>& cells, int row, int column, float cellM) {
  constexpr float kTightestCurvature = 9;
  constexpr float kSteepestSlope = 0.7F;
  constexpr float kHighestM = 0.18F;
  if (!(cells(row, column) < kHighestM)) return false;
  return std::ranges::all_of(std::array<Eigen::Vector2i, 4>{{{2, 0}, {0, 2}, {2, 2}, {2, -2}}}, [&](const auto& step) {
    const float before = cells(row - step.y(), column - step.x());
    const float after = cells(row + step.y(), column + step.x());
    const float stepM = cellM * step.template cast<float>().norm();
    return std::abs(before + after - 2 * cells(row, column)) < kTightestCurvature * stepM * stepM &&
           std::abs(after - before) < kSteepestSlope * 2 * stepM;
  });
}

}  // namespace

Image<bool> findClutter(const Image<float>& heightM, const Image<bool>& isRaised, float pitchM, const Marks& marks) {
  constexpr float kRimM = 0.14F;
  constexpr float kLargestRiseM = 0.005F;
  constexpr float kLargestFallM = 0.035F;
  Image<bool> clutter = Image<bool>::Constant(heightM.rows(), heightM.cols(), false);
  const std::vector<Capsule> person = broadParts(marks, pitchM);
  if (person.empty()) return clutter;
  const int size = std::max(1, static_cast<int>(std::lround(kCellM / pitchM)));
  const Image<float> cells = averaged(heightM, isRaised, size);
  const auto isFree = [&](int row, int column) {
    const Eigen::Vector2f pixel = size * Eigen::Vector2f(column + 0.5F, row + 0.5F);
    return std::ranges::none_of(person, [&](const Capsule& part) { return part.contains(pixel); });
  };

  Image<bool> flat = Image<bool>::Constant(cells.rows(), cells.cols(), false);
  for (int row = 2; row < cells.rows() - 2; ++row) {
    for (int column = 2; column < cells.cols() - 2; ++column) {
      flat(row, column) = isFlat(cells, row, column, size * pitchM) && isFree(row, column);
    }
  }
  struct Cell {
    int row;
    int column;
    float fromFlatM;
  };
  std::vector<Cell> found;
  const auto take = [&](const Cell& cell) {
    clutter.block(cell.row * size, cell.column * size, size, size) = true;
    found.push_back(cell);
  };
  for (int row = 0; row < cells.rows() - 1; ++row) {
    for (int column = 0; column < cells.cols() - 1; ++column) {
      if (flat(row, column) && flat.block<2, 2>(row, column).all()) take({row, column, 0});
    }
  }
  // Spreading level and downhill takes in the rim, and stops where a head or a limb rises out of the pillow.
  for (std::size_t next = 0; next < found.size() && found[next].fromFlatM < kRimM; ++next) {
    const Cell from = found[next];
    for (int row = std::max(from.row - 1, 0); row <= std::min<int>(from.row + 1, cells.rows() - 1); ++row) {
      for (int column = std::max(from.column - 1, 0); column <= std::min<int>(from.column + 1, cells.cols() - 1);
           ++column) {
        const float rise = cells(row, column) - cells(from.row, from.column);
        if (rise < kLargestRiseM && rise > -kLargestFallM && !clutter(row * size, column * size) &&
            isFree(row, column)) {
          take({row, column, from.fromFlatM + size * pitchM});
        }
      }
    }
  }
  return clutter;
}

}  // namespace repose::fitting
