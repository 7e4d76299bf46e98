#pragma once

#include "body/contact.h"
#include "simulation/painted_mesh.h"
#include "simulation/settings.h"

namespace repose {

/// The curve of a bed whose head end is raised. Contact is worked out on the bed laid flat.
struct Bend {
  double angle = 0;
  double hingeY = 0;

  [[nodiscard]] Eigen::Matrix3Xf flattened(Eigen::Matrix3Xf points) const;
  [[nodiscard]] Eigen::Matrix3Xf bent(Eigen::Matrix3Xf flatPoints) const;
  /// The direction into the mattress, at a place on the flat bed.
  [[nodiscard]] Eigen::Vector3f inward(float flatY) const;
};

/// A mattress and what is put on it before the person is.
class Bed {
 public:
  Bed(const SimulationSettings::Bed& bed, const SimulationSettings::Mattress& mattress, Random random);

  /// Places are on the flat bed.
  void addPillow(const Eigen::Vector2d& centre, const Eigen::Vector2d& sizeM, double thicknessM, double firmnessKpa);
  /// Its thin edge runs along the bed at `edgeX`, from `fromY` to `toY`. It rises toward +x if `slope` is positive.
  void addWedge(double edgeX, double slope, double widthM, double fromY, double toY);

  [[nodiscard]] const SoftSurface& surface() const { return surface_; }
  [[nodiscard]] Eigen::Vector2d sizeM() const;
  [[nodiscard]] bool holds(const Eigen::Vector3d& point) const;
  [[nodiscard]] float floorZ() const { return floorZ_; }
  /// What reaches the mattress of a pressure on the surface: pillows and wedges spread their load.
  [[nodiscard]] Image<float> onMattress(const Image<float>& pressureKpa) const;
  /// `coarseDentM` is on every other cell of the surface.
  [[nodiscard]] PaintedMesh mesh(const Image<float>& coarseDentM) const;

  Bend bend;

 private:
  struct Cushion {
    Image<float> thicknessM;
    float spreadM;  ///< How far sideways it carries a load.
  };

  void addCushion(const Image<float>& thicknessM, double firmnessKpa, float spreadM);
  /// Of each column and of each row.
  [[nodiscard]] std::pair<Eigen::RowVectorXf, Eigen::VectorXf> cellPlaces() const;

  SoftSurface surface_;
  std::vector<Cushion> cushions_;
  Image<float> cushionM_;  ///< All together.
  float floorZ_;
  Eigen::Vector3f sheetColour_;
  Eigen::Vector3f cushionColour_;
};

}  // namespace repose
