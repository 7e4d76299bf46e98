#include "fitting/surface_view.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <limits>

#include "fitting/clutter.h"

namespace repose::fitting {
namespace {

constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();

/// The part of the depth image that can hold the person.
Eigen::AlignedBox2i searchBox(const Sample& sample, const Keypoints& marks) {
  constexpr double kMarginM = 0.35;
  constexpr int kMarksThatOutline = 10;
  Eigen::AlignedBox2d onBed;
  for (const auto& mark : marks) {
    if (mark) onBed.extend(mark->ray * sample.nominalBedZ);
  }
  const Image<float>& z = sample.depth->zM;
  const Eigen::AlignedBox2d image(Eigen::Vector2d::Zero(), Eigen::Vector2d(z.cols() - 1, z.rows() - 1));
  if (std::ranges::count_if(marks, [](const auto& mark) { return mark.has_value(); }) < kMarksThatOutline) {
    if (!sample.mat) return image.cast<int>();
    onBed.extend(sample.mat->projection.unproject({0, 0}, 0).head<2>());
    onBed.extend(sample.mat->projection.unproject({sample.mat->values.cols(), sample.mat->values.rows()}, 0).head<2>());
  }
  onBed = {onBed.min().array() - kMarginM, onBed.max().array() + kMarginM};
  Eigen::AlignedBox2d pixels;
  for (int i = 0; i < 4; ++i) {
    const Eigen::Vector2d corner = onBed.corner(static_cast<Eigen::AlignedBox2d::CornerType>(i));
    pixels.extend(sample.depth->projection.project({corner.x(), corner.y(), sample.nominalBedZ}));
  }
  pixels.clamp(image);
  return (pixels.isEmpty() ? image : pixels).cast<int>();
}

void erase(Image<float>& z, const Eigen::Array2d& centre, double radius) {
  const Eigen::Array2d size(z.cols(), z.rows());
  const Eigen::Array2i low = (centre - radius).ceil().max(0).min(size).cast<int>();
  const Eigen::Array2i high = (centre + radius).floor().max(-1).min(size - 1).cast<int>();
  for (int row = low.y(); row <= high.y(); ++row) {
    for (int column = low.x(); column <= high.x(); ++column) {
      if (std::hypot(column - centre.x(), row - centre.y()) <= radius) z(row, column) = kUnknown;
    }
  }
}

/// A time-of-flight camera puts some pixels of an edge in the air between its two sides.
Image<bool> liesOnSurface(const Image<float>& z) {
  constexpr float kLargestStepM = 0.025F;
  Image<bool> result = Image<bool>::Constant(z.rows(), z.cols(), false);
  for (Eigen::Index row = 1; row < z.rows() - 1; ++row) {
    const float* here = &z(row, 0);
    const Eigen::Index width = z.cols();
    bool* out = &result(row, 0);
    for (Eigen::Index column = 1; column < width - 1; ++column) {
      const auto near = [&](Eigen::Index step) { return std::abs(here[column + step] - here[column]) < kLargestStepM; };
      out[column] = near(-1) + near(1) + near(-width) + near(width) >= 3;
    }
  }
  return result;
}

}  // namespace

SurfaceView::SurfaceView(const Projection& projection, SeenFrom side, float bedZ)
    : side_(side), away_(side == SeenFrom::Above ? 1 : -1) {
  const Eigen::Vector2d centre = projection.project({0, 0, bedZ});
  const auto step = [&](const Eigen::Vector2d& by) { return projection.unproject(centre + by, bedZ).head<2>().norm(); };
  pitchM_ = static_cast<float>(std::sqrt(step({1, 0}) * step({0, 1})));
}

void SurfaceView::place(const Eigen::Matrix3d& pixelFromPlane) {
  const Eigen::Matrix3d fromCorner = Eigen::Affine2d(Eigen::Translation2d(0.5, 0.5)).matrix() * pixelFromPlane;
  pixelFromWorld_.setZero();
  pixelFromWorld_.topLeftCorner<3, 2>() = fromCorner.leftCols<2>().cast<float>();
  pixelFromWorld_.col(side_ == SeenFrom::Above ? 2 : 3).head<3>() = fromCorner.col(2).cast<float>();
  planeFromPixel_ = pixelFromPlane.inverse().cast<float>();
}

SurfaceView SurfaceView::ofCamera(const Sample& sample, const Keypoints& marks, std::span<const ErasedDisc> erased,
                                  BedPlane& bed, const Guide* cover) {
  constexpr float kLeastHeightM = 0.012F;
  constexpr float kBedSpacingM = 0.04F;
  constexpr float kGreatestHeightM = 1.0F;
  const DepthFrame& frame = *sample.depth;
  const Eigen::AlignedBox2i box = searchBox(sample, marks);
  SurfaceView view(frame.projection, SeenFrom::Above, static_cast<float>(sample.nominalBedZ));
  view.place(Eigen::Affine2d(Eigen::Translation2d(-box.min().cast<double>())).matrix() * frame.projection.matrix());
  const auto readings = frame.zM.block(box.min().y(), box.min().x(), box.sizes().y() + 1, box.sizes().x() + 1);
  view.depth_ = (readings > 0).select(readings, kUnknown);
  for (const ErasedDisc& disc : erased) erase(view.depth_, disc.centre - box.min().cast<double>(), disc.radius);

  view.isSkin_ = liesOnSurface(view.depth_);
  const std::vector<Eigen::Vector4f> all = view.skinPoints(view.strideFor(kBedSpacingM));
  bed = findBedPlane(Eigen::Matrix4Xf::Map(reinterpret_cast<const float*>(all.data()), 4, std::ssize(all)).topRows<3>(),
                     kBedSpacingM, static_cast<float>(sample.nominalBedZ));

  if (cover != nullptr) {
    // The level that a covered bed shows is the cover's.
    bed.coefficients = {0, 0, static_cast<float>(sample.nominalBedZ)};
    view.cover_.emplace(*cover, view.skinPoints(view.strideFor(0.012F)), bed);
    view.isClutter_.setConstant(view.depth_.rows(), view.depth_.cols(), false);
    return view;
  }
  const Image<float> heightM = view.heightsAbove(bed);
  view.isSkin_ = view.isSkin_ && heightM > kLeastHeightM && heightM < kGreatestHeightM;
  MarkPixels markPixels;
  for (int m = 0; m < kMarkCount; ++m) {
    if (marks[m]) markPixels[m] = view.project(Eigen::Vector4f(marks[m]->ray.x(), marks[m]->ray.y(), 1, 1));
  }
  view.isClutter_ = findClutter(heightM, view.isSkin_, view.pitchM_, view.outline_.emplace(markPixels, view.pitchM_));
  view.isSkin_ = view.isSkin_ && !view.isClutter_;
  return view;
}

Image<float> SurfaceView::heightsAbove(const BedPlane& bed) const {
  const int columns = static_cast<int>(depth_.cols());
  const Eigen::Array<float, 1, Eigen::Dynamic> along = Eigen::ArrayXf::LinSpaced(columns, 0, 1);
  Image<float> heights(depth_.rows(), columns);
  for (int row = 0; row < depth_.rows(); ++row) {
    // The rays change too little along a row for the homography's bend to matter.
    const Eigen::Vector4f first = unproject({0, row}, 1);
    const Eigen::Vector4f change = unproject({columns - 1, row}, 1) - first;
    const auto z = depth_.row(row);
    const auto x = z * (first.x() + change.x() * along);
    const auto y = z * (first.y() + change.y() * along);
    heights.row(row) = bed.coefficients.x() * x + bed.coefficients.y() * y + bed.coefficients.z() - z -
                       bed.raisedSlope * (bed.hingeY - y).max(0);
  }
  return heights;
}

SurfaceView SurfaceView::ofMat(const MatFrame& frame, const Image<float>& sinkM, const BedPlane& bed,
                               const Eigen::Vector3f& shiftM, const std::optional<SurfaceView>& camera) {
  constexpr float kLeastSinkM = 0.006F;
  constexpr float kBendM = 0.1F;
  SurfaceView view(frame.projection, SeenFrom::Below, 0);
  view.place(frame.projection.matrix() *
             Eigen::Affine2d(Eigen::Translation2d(-shiftM.head<2>().cast<double>())).matrix());
  const auto bedZ = [&](int column, int row) {
    const Eigen::Vector4f cell = view.unproject({column, row}, 0);
    return bed.zAt(cell.x(), cell.y()) + shiftM.z();
  };
  view.depth_ = -sinkM;
  const int columns = static_cast<int>(sinkM.cols());
  for (int row = 0; row < sinkM.rows(); ++row) {
    view.depth_.row(row) -= Eigen::ArrayXf::LinSpaced(columns, bedZ(0, row), bedZ(columns - 1, row)).transpose();
  }
  view.isSkin_ = sinkM > kLeastSinkM;
  for (int row = 0; row < sinkM.rows(); ++row) {
    // A mat that goes up a raised head end is not where its projection says.
    if (bed.raisedSlope > 0 && view.unproject({columns / 2, row}, 0).y() < bed.hingeY + kBendM) {
      view.depth_.row(row) = kUnknown;
      view.isSkin_.row(row) = false;
    }
    for (int column = 0; camera && column < columns; ++column) {
      bool& isSkin = view.isSkin_(row, column);
      isSkin = isSkin && !camera->seesClutterOver(view.unproject({column, row}, -view.depth_(row, column)));
    }
  }
  if (frame.saturation) {
    view.isSkin_ = view.isSkin_ && frame.values < *frame.saturation;
    view.depth_ = (frame.values < *frame.saturation).select(view.depth_, kUnknown);
  }
  return view;
}

bool SurfaceView::seesClutterOver(const Eigen::Vector4f& position) const {
  const Eigen::Vector2f pixel = project(position);
  return contains(pixel) && isClutter_(static_cast<int>(pixel.y()), static_cast<int>(pixel.x()));
}

float SurfaceView::trustIn(const Eigen::Vector4f& skinPoint) const {
  constexpr float kAwayFromMarks = 0.3F;
  if (cover_) return cover_->under(skinPoint).bodyChance;
  return outline_ && outline_->showsTrunk() && !outline_->mayBeOnPerson(project(skinPoint)) ? kAwayFromMarks : 1;
}

float SurfaceView::doubtM(const Eigen::Vector4f& skinPoint) const {
  return cover_ ? cover_->under(skinPoint).spreadM : 0;
}

int SurfaceView::strideFor(float spacingM) const {
  return std::max(1, static_cast<int>(std::lround(spacingM / pitchM_)));
}

Eigen::Vector4f SurfaceView::unproject(const Eigen::Vector2i& index, float z) const {
  const Eigen::Vector3f onPlane = planeFromPixel_ * Eigen::Vector3f(index.x(), index.y(), 1);
  const float scale = (side_ == SeenFrom::Above ? z : 1) / onPlane.z();
  return {onPlane.x() * scale, onPlane.y() * scale, z, 1};
}

std::vector<Eigen::Vector4f> SurfaceView::skinPoints(int stride) const {
  std::vector<Eigen::Vector4f> points;
  // Each row starts at another column, so that a straight limb cannot hide between two columns.
  for (int row = stride / 2, first = 0; row < depth_.rows();
       row += stride, first = (first + (2 * stride + 2) / 5) % stride) {
    for (int column = first; column < depth_.cols(); column += stride) {
      if (!isSkin_(row, column)) continue;
      Eigen::Vector4f point = unproject({column, row}, away_ * depth_(row, column));
      if (cover_) {
        const Underneath below = cover_->under(point);
        if (below.bodyChance < CoverModel::kLeastChance) continue;
        point.z() += below.gapM;
      }
      points.push_back(point);
    }
  }
  return points;
}

std::optional<float> SurfaceView::nearestZAround(const Eigen::Vector2f& ray, float radiusM) const {
  const Eigen::Vector2f centre = project({ray.x(), ray.y(), 1, 1});
  float nearest = kUnknown;
  for (int row = -2; row <= 2; ++row) {
    for (int column = -2; column <= 2; ++column) {
      const Eigen::Vector2f pixel = centre + radiusM / pitchM_ / 2 * Eigen::Vector2f(column, row);
      if (std::abs(row * column) == 4 || !contains(pixel)) continue;
      nearest = std::fmin(nearest, depth_(static_cast<int>(pixel.y()), static_cast<int>(pixel.x())));
    }
  }
  return std::isnan(nearest) ? std::nullopt : std::optional(nearest);
}

std::optional<Eigen::Vector4f> SurfaceView::searchWayOut(const Eigen::Vector4f& position, const Eigen::Vector2i& index,
                                                         float toleranceM) const {
  // Rings of eight pixels, ever farther apart, until a ring is farther than the best way so far.
  static constexpr std::array<std::array<int, 2>, 7> kRings = {
      {{1, 1}, {2, 2}, {4, 3}, {6, 4}, {10, 7}, {16, 11}, {26, 18}}};
  const int width = static_cast<int>(depth_.cols());
  const int room =
      std::min({index.x(), index.y(), width - 1 - index.x(), static_cast<int>(depth_.rows()) - 1 - index.y()});
  const float* centre = &depth_(index.y(), index.x());
  const float depth = away_ * position.z();
  Eigen::Vector2i step = Eigen::Vector2i::Zero();
  float stepDepth = *centre;
  float least = (stepDepth - depth) * (stepDepth - depth);
  for (const auto& [straight, diagonal] : kRings) {
    const float sideways = straight * straight * pitchM_ * pitchM_;
    if (sideways >= least || straight > room) break;
    const std::array<int, 8> columns = {straight, -straight, 0, 0, diagonal, -diagonal, diagonal, -diagonal};
    const std::array<int, 8> rows = {0, 0, straight, -straight, diagonal, diagonal, -diagonal, -diagonal};
    // A NaN never wins: a pixel with no reading is no place to hide a limb.
    float nearest = *centre;
    int which = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const float probe = centre[rows[i] * width + columns[i]];
      which += (probe < nearest) * (i - which);
      nearest = std::min(nearest, probe);
    }
    const float gap = std::max(nearest - depth, 0.0F);
    if (sideways + gap * gap >= least) continue;
    least = sideways + gap * gap;
    step = {columns[which], rows[which]};
    stepDepth = nearest;
  }
  // The nearest point of that pixel's line of sight that is at or behind the surface.
  const Eigen::Vector4f surface = unproject(index + step, away_ * stepDepth);
  const Eigen::Vector4f sight =
      side_ == SeenFrom::Above ? Eigen::Vector4f(surface - Eigen::Vector4f::UnitW()) : -Eigen::Vector4f::UnitZ();
  Eigen::Vector4f way = position - surface;
  way -= std::max(way.dot(sight), 0.0F) / sight.squaredNorm() * sight;
  return way.squaredNorm() > toleranceM * toleranceM ? std::optional(way) : std::nullopt;
}

}  // namespace repose::fitting
