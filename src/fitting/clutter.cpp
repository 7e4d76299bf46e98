#include "fitting/clutter.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace repose::fitting {
namespace {

constexpr float kCellM = 0.017F;
constexpr float kNothing = std::numeric_limits<float>::quiet_NaN();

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

/// The heights on a coarser grid, and what is known of each cell.
struct Cells {
  struct Cell {
    int row;
    int column;
    int steps = 0;  ///< From where a spreading began.
  };

  /// Adds to `found` all the neighbours, and theirs, that `takes` accepts. It must accept none twice.
  void spread(std::vector<Cell>& found, const auto& takes) const {
    for (std::size_t next = 0; next < found.size(); ++next) {
      const Cell from = found[next];
      for (int row = std::max(from.row - 1, 0); row <= std::min<int>(from.row + 1, heightM.rows() - 1); ++row) {
        for (int column = std::max(from.column - 1, 0); column <= std::min<int>(from.column + 1, heightM.cols() - 1);
             ++column) {
          const Cell to{row, column, from.steps + 1};
          if (takes(to, heightM(row, column) - heightM(from.row, from.column))) found.push_back(to);
        }
      }
    }
  }

  [[nodiscard]] bool isFlat(int row, int column) const;
  void findCushions();
  void findFurniture();

  float cellM;
  Image<float> heightM;
  Image<bool> isBroadPart;
  Image<bool> mayBePerson;
  Image<bool> isClutter;
};

bool Cells::isFlat(int row, int column) const {
  constexpr float kTightestCurvature = 9;
  // Near a limb's marks only what is low and level can be told from the person.
  const float steepestSlope = mayBePerson(row, column) ? 0.7F : 3;
  const float highestM = mayBePerson(row, column) ? 0.18F : 1;
  if (!(heightM(row, column) < highestM) || isBroadPart(row, column)) return false;
  return std::ranges::all_of(std::array<Eigen::Vector2i, 4>{{{2, 0}, {0, 2}, {2, 2}, {2, -2}}}, [&](const auto& step) {
    const float before = heightM(row - step.y(), column - step.x());
    const float after = heightM(row + step.y(), column + step.x());
    const float stepM = cellM * step.template cast<float>().norm();
    return std::abs(before + after - 2 * heightM(row, column)) < kTightestCurvature * stepM * stepM &&
           std::abs(after - before) < steepestSlope * 2 * stepM;
  });
}

void Cells::findCushions() {
  constexpr float kRimM = 0.14F;
  constexpr float kLargestRiseM = 0.005F;
  constexpr float kLargestFallM = 0.035F;
  Image<bool> flat = Image<bool>::Constant(heightM.rows(), heightM.cols(), false);
  for (int row = 2; row < flat.rows() - 2; ++row) {
    for (int column = 2; column < flat.cols() - 2; ++column) flat(row, column) = isFlat(row, column);
  }
  std::vector<Cell> found;
  for (int row = 0; row < flat.rows() - 1; ++row) {
    for (int column = 0; column < flat.cols() - 1; ++column) {
      isClutter(row, column) = flat(row, column) && flat.block<2, 2>(row, column).all();
      if (isClutter(row, column)) found.push_back({row, column});
    }
  }
  // Spreading level and downhill takes in the rim, and stops where a head or a limb rises out of the pillow.
  spread(found, [&](const Cell& to, float riseM) {
    const bool isRim = riseM < kLargestRiseM && riseM > -kLargestFallM && (to.steps - 1) * cellM < kRimM;
    return isRim && !isBroadPart(to.row, to.column) && !std::exchange(isClutter(to.row, to.column), true);
  });
}

void Cells::findFurniture() {
  constexpr float kLargestStepM = 0.04F;
  constexpr double kLeastShareOnPerson = 0.4;
  Image<bool> isTaken = isClutter || heightM.isNaN();
  std::vector<Cell> piece;
  for (int row = 0; row < heightM.rows(); ++row) {
    for (int column = 0; column < heightM.cols(); ++column) {
      if (std::exchange(isTaken(row, column), true)) continue;
      piece = {{row, column}};
      spread(piece, [&](const Cell& to, float riseM) {
        return std::abs(riseM) < kLargestStepM && !std::exchange(isTaken(to.row, to.column), true);
      });
      const auto countIn = [&](const Image<bool>& mask) {
        return std::ranges::count_if(piece, [&](const Cell& cell) { return mask(cell.row, cell.column); });
      };
      if (countIn(isBroadPart) > 0 || countIn(mayBePerson) > kLeastShareOnPerson * std::ssize(piece)) continue;
      for (const Cell& cell : piece) isClutter(cell.row, cell.column) = true;
    }
  }
  // What is too thin to fill a cell.
  isClutter = isClutter || (heightM.isNaN() && !mayBePerson);
}

}  // namespace

Image<bool> findClutter(const Image<float>& heightM, const Image<bool>& isRaised, float pitchM,
                        const MarkedOutline& outline) {
  Image<bool> clutter = Image<bool>::Constant(heightM.rows(), heightM.cols(), false);
  if (clutter.rows() * pitchM < 4 * kCellM || clutter.cols() * pitchM < 4 * kCellM) return clutter;
  if (!outline.showsTrunk()) return clutter;
  const int size = std::max(1, static_cast<int>(std::lround(kCellM / pitchM)));
  const Image<bool> none = Image<bool>::Constant(heightM.rows() / size, heightM.cols() / size, false);
  Cells cells{size * pitchM, averaged(heightM, isRaised, size), none, none, none};
  for (int row = 0; row < none.rows(); ++row) {
    for (int column = 0; column < none.cols(); ++column) {
      if (!isRaised.block(row * size, column * size, size, size).any()) continue;
      const Eigen::Vector2f pixel = size * Eigen::Vector2f(column + 0.5F, row + 0.5F);
      cells.isBroadPart(row, column) = outline.isOnBroadPart(pixel);
      cells.mayBePerson(row, column) = cells.isBroadPart(row, column) || outline.mayBeOnPerson(pixel);
    }
  }
  cells.findCushions();
  cells.findFurniture();
  for (int row = 0; row < clutter.rows(); ++row) {
    for (int column = 0; column < clutter.cols(); ++column) {
      clutter(row, column) =
          cells.isClutter(std::min<int>(row / size, none.rows() - 1), std::min<int>(column / size, none.cols() - 1));
    }
  }
  return isRaised && clutter;
}

}  // namespace repose::fitting
