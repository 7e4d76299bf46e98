#pragma once

#include <optional>
#include <vector>

#include "core/image.h"
#include "core/projection.h"

// A body on a soft surface. As in the world, z points down.
namespace repose {

inline constexpr double kGravityMPerS2 = 9.81;

/// A bed of springs under a taut cover, on a grid of square cells. The cover makes a dent wider than what presses it,
/// bridges hollows, and loads what is sharply curved.
struct SoftSurface {
  /// Level and even, with its middle at `centre`.
  SoftSurface(const Eigen::Vector3d& centre, int rows, int columns, double cellM, double stiffnessKpaPerM,
              double tensionNPerM);

  /// The same surface on every other row and column.
  [[nodiscard]] SoftSurface coarsened() const;

  Projection grid;
  double cellM;
  double tensionNPerM;
  Image<float> zM;  ///< With nothing on it.
  Image<float> stiffnessKpaPerM;
};

/// From the first row and column on.
[[nodiscard]] Image<float> everyOtherCell(const Image<float>& image);

/// The skin that lies lowest over each cell of a grid.
class Underside {
 public:
  Underside(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces, const Projection& grid, int rows,
            int columns);

  /// In each cell, a value that is given for each vertex, or `elsewhere` if no skin lies over the cell.
  [[nodiscard]] Image<float> inCells(const Eigen::Ref<const Eigen::VectorXf, 0, Eigen::InnerStride<>>& ofVertices,
                                     float elsewhere) const;
  /// Shares out each cell's value, such as a force, among the vertices over it. What lies under skin is all kept.
  [[nodiscard]] Eigen::VectorXf ontoVertices(const Image<float>& ofCells) const;

 private:
  struct Cell {
    int index;
    Eigen::Vector3i corners;
    Eigen::Vector3f shares;
  };

  int rows_;
  int columns_;
  Eigen::Index vertexCount_;
  std::vector<Cell> cells_;
};

struct Contact {
  Image<float> pressureKpa;
  Image<float> dentM;  ///< How far the surface is pushed down.
  Eigen::VectorXf vertexForcesN;
  Eigen::VectorXf vertexPressureKpa;  ///< The mean over the cells that each vertex lies on.
  double dropM = 0;                   ///< How far the body moved down to balance its load.
};

struct ContactOptions {
  /// The body moves up or down until the surface bears this. If absent, it stays where it is.
  std::optional<double> loadN{};
  /// A contact of nearly the same body with the same surface, to start from.
  const Contact* previous = nullptr;
  /// The share of the load that the cells together may leave unbalanced.
  double tolerance = 4e-3;
};

/// Presses a mesh into a surface. `yieldMPerKpa` is how far the flesh at each vertex gives way.
[[nodiscard]] Contact pressInto(const SoftSurface& surface, const Eigen::Matrix3Xf& vertices,
                                const Eigen::Matrix3Xi& faces, const Eigen::VectorXf& yieldMPerKpa,
                                const ContactOptions& options = {});

}  // namespace repose
