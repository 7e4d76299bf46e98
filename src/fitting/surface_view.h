#pragma once

#include <span>
#include <vector>

#include "body/rasterizer.h"
#include "datasets/sample.h"
#include "fitting/bed_plane.h"
#include "fitting/corrections.h"
#include "fitting/cover.h"
#include "fitting/marked_outline.h"

namespace repose::fitting {

/// A surface that the body cannot pass, part of which is the body's skin. The camera sees one from above. The mat,
/// whose pressure tells how far the mattress is pushed down, sees one from below, and the same terms serve both.
class SurfaceView {
 public:
  /// Looks for the person around `marks`, or else around the mat. `cover` says where they lie under one, and how deep.
  static SurfaceView ofCamera(const Sample& sample, const Keypoints& marks, std::span<const ErasedDisc> erased,
                              BedPlane& bed, const Guide* cover = nullptr);
  /// What presses the mat where `camera` sees a pillow or a wedge is not taken for skin.
  static SurfaceView ofMat(const MatFrame& frame, const Image<float>& sinkM, const BedPlane& bed,
                           const Eigen::Vector3f& shiftM, const std::optional<SurfaceView>& camera);

  /// The pixels' distance from each other on the bed.
  [[nodiscard]] float pitchM() const { return pitchM_; }
  [[nodiscard]] int strideFor(float spacingM) const;
  /// The skin's points in every `stride`-th row and column. Their fourth value is 1.
  [[nodiscard]] std::vector<Eigen::Vector4f> skinPoints(int stride) const;
  /// Up to 1. A point that is away from the marks is more often bedding than a limb whose mark has slipped.
  [[nodiscard]] float trustIn(const Eigen::Vector4f& skinPoint) const;
  /// The error that a cover adds to a point, beyond the sensor's.
  [[nodiscard]] float doubtM(const Eigen::Vector4f& skinPoint) const;

  /// Whether skin at `position` that faces along `normal` is turned to the viewer.
  [[nodiscard]] bool faces(const Eigen::Vector4f& position, const Eigen::Vector4f& normal) const {
    constexpr float kGrazing = 0.15F;
    if (side_ == SeenFrom::Below) return normal.z() > -kGrazing;
    return normal.dot(position) < kGrazing * position.z();
  }
  /// For a camera: the least z within about `radiusM` of the line of sight (x/z, y/z), if any is known.
  [[nodiscard]] std::optional<float> nearestZAround(const Eigen::Vector2f& ray, float radiusM) const;
  /// The shortest way to `position` from the space behind the surface. Nothing if that is `toleranceM` or less.
  [[nodiscard]] std::optional<Eigen::Vector4f> intrusion(const Eigen::Vector4f& position, float toleranceM) const {
    const Eigen::Vector2f pixel = project(position);
    if (!contains(pixel)) return std::nullopt;
    const Eigen::Vector2i index = pixel.cast<int>();
    if (!(depth_(index.y(), index.x()) - away_ * position.z() > toleranceM)) return std::nullopt;
    return searchWayOut(position, index, toleranceM);
  }

 private:
  SurfaceView(const Projection& projection, SeenFrom side, float bedZ);

  /// Pixels here count from the image's corner, so that truncating one gives its index.
  [[nodiscard]] Eigen::Vector2f project(const Eigen::Vector4f& position) const {
    const Eigen::Vector4f pixel = pixelFromWorld_ * position;
    return pixel.head<2>() / pixel.z();
  }
  [[nodiscard]] Eigen::Vector4f unproject(const Eigen::Vector2i& index, float z) const;
  [[nodiscard]] bool contains(const Eigen::Vector2f& pixel) const {
    return pixel.x() >= 0 && pixel.y() >= 0 && pixel.x() < depth_.cols() && pixel.y() < depth_.rows();
  }
  [[nodiscard]] std::optional<Eigen::Vector4f> searchWayOut(const Eigen::Vector4f& position,
                                                            const Eigen::Vector2i& index, float toleranceM) const;
  [[nodiscard]] Image<float> heightsAbove(const BedPlane& bed) const;
  [[nodiscard]] bool seesClutterOver(const Eigen::Vector4f& position) const;
  void place(const Eigen::Matrix3d& pixelFromPlane);

  SeenFrom side_;
  float away_;  ///< The sign of z along the line of sight.
  float pitchM_;
  Eigen::Matrix4f pixelFromWorld_;
  Eigen::Matrix3f planeFromPixel_;
  Image<float> depth_;  ///< z × away_, so that less is nearer the viewer. NaN where it is unknown.
  Image<bool> isSkin_;
  // For a camera.
  Image<bool> isClutter_;
  std::optional<MarkedOutline> outline_;
  std::optional<CoverModel> cover_;
};

}  // namespace repose::fitting
