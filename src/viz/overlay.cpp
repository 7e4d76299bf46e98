#include "viz/overlay.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "body/rasterizer.h"
#include "viz/picking.h"

namespace repose {
namespace {

enum class Hidden { Dropped, Kept };

/// Rasterizes the faces with a vertex that `keep` accepts.
MeshRaster rasterizeSome(const View& view, const Eigen::Matrix3Xf& verticesInView, const Eigen::Matrix3Xi& faces,
                         const auto& keep) {
  Eigen::Matrix3Xi kept(3, faces.cols());
  int count = 0;
  for (const auto& face : faces.colwise()) {
    if (keep(face[0]) || keep(face[1]) || keep(face[2])) kept.col(count++) = face;
  }
  return rasterize(verticesInView, kept.leftCols(count), view.projection, view.frame.height, view.frame.width);
}

/// The curves along which the skin turns away from the viewer, for each limb. They cross the faces where the
/// interpolated normal is square to the line of sight, which keeps them smooth on a coarse mesh.
std::array<std::vector<Segment>, kLimbCount> contours(const View& view, const Figure& figure, Hidden hidden) {
  const Eigen::Matrix3Xf vertices = view.inView(figure.body.vertices);
  const Eigen::Matrix3Xi& faces = figure.model->faces;
  const Eigen::RowVectorXf facing =
      view.projection.isPerspective()
          ? figure.normals.cwiseProduct(vertices).colwise().sum().eval()
          : view.viewFromWorld.linear().row(2).cast<float>().lazyProduct(figure.normals).eval();
  // One depth for each point is enough to tell what is hidden, however fine the screen.
  const double coarseness = std::max(1.0, view.frame.scale);
  Image<float> z;
  if (hidden == Hidden::Dropped)
    z = rasterizeSome(view.shrunk(coarseness), vertices, faces, [&](int v) { return facing[v] < 0; }).z;
  const auto shows = [&](const Eigen::Vector2d& pixel, float depth, Limb limb) {
    // Skin falls away steeply at its edge, so the edge shows if any pixel beside it is not clearly nearer.
    constexpr float kToleranceM = 0.012F;
    // A face or a belly has many small folds. There, an edge must stand clear of what lies behind it.
    constexpr float kClearanceM = 0.045F;
    const float behind = sideOf(limb) == Side::Middle ? depth + kClearanceM : depth - kToleranceM;
    if (!(pixel.array() >= 1 && pixel.array() < Eigen::Array2d(z.cols() - 2, z.rows() - 2)).all()) return false;
    const Eigen::Vector2i corner = pixel.array().round().cast<int>() - 1;
    return !(z.block<3, 3>(corner.y(), corner.x()) < behind).all();
  };

  std::array<std::vector<Segment>, kLimbCount> result;
  for (const auto& face : faces.colwise()) {
    std::array<Eigen::Vector3f, 2> ends;
    int count = 0;
    for (int corner = 0; corner < 3; ++corner) {
      const int a = face[corner];
      const int b = face[(corner + 1) % 3];
      if ((facing[a] > 0) == (facing[b] > 0)) continue;
      ends[count++] = vertices.col(a) + (vertices.col(b) - vertices.col(a)) * (facing[a] / (facing[a] - facing[b]));
    }
    if (count == 0) continue;
    const Segment segment{view.projection.project(ends[0].cast<double>()),
                          view.projection.project(ends[1].cast<double>())};
    const Limb limb = figure.limbs[face[0]];
    if (hidden == Hidden::Kept ||
        shows((segment.from + segment.to) / (2 * coarseness), (ends[0].z() + ends[1].z()) / 2, limb)) {
      result[static_cast<int>(limb)].push_back(segment);
    }
  }
  return result;
}

std::vector<Segment> joined(const std::array<std::vector<Segment>, kLimbCount>& parts) {
  return parts | std::views::join | std::ranges::to<std::vector>();
}

void edgedStroke(Canvas& canvas, std::span<const Segment> segments, double width, Colour colour) {
  canvas.stroke(segments, width + 1.6, kInkColour, 0.6F);
  canvas.stroke(segments, width, colour);
}

Segment bone(const View& view, const JointVectors& joints, int j) {
  return {view.project(joints.col(kJointParent[j])), view.project(joints.col(j))};
}

/// A map pin whose point is at `tip`.
void drawPin(Canvas& canvas, const Eigen::Vector2d& tip, Colour colour) {
  const Eigen::Vector2d head = tip + Eigen::Vector2d(6, -11) * canvas.scale();
  edgedStroke(canvas, {{{tip, head}}}, 1.4, kMiddleColour);
  canvas.disc(head, 5.4, kInkColour);
  canvas.disc(head, 4.6, kMiddleColour);
  canvas.disc(head, 3.2, colour == kMiddleColour ? kInkColour : colour);
}

}  // namespace

void drawOutline(Canvas& canvas, const View& view, const Figure& figure, double width) {
  const auto limbs = contours(view, figure, Hidden::Dropped);
  canvas.stroke(joined(limbs), width + 1.2, kInkColour, 0.35F);
  for (int limb = 0; limb < kLimbCount; ++limb) {
    canvas.stroke(limbs[limb], width, sideColour(sideOf(static_cast<Limb>(limb))));
  }
}

void drawEdges(Canvas& canvas, const View& view, const Figure& figure) {
  canvas.stroke(joined(contours(view, figure, Hidden::Dropped)), 1, mixed(kInkColour, kMiddleColour, 0.3F), 0.75F);
}

void drawDoubt(Canvas& canvas, const View& view, const Scene& scene, double width) {
  if (!scene.figure || !scene.doubtfulLimb) return;
  const Figure& figure = *scene.figure;
  // The glow stays off the limb itself, whose colours and image the reviewer has to judge.
  const auto inLimb = [&](int v) { return figure.limbs[v] == *scene.doubtfulLimb; };
  const Image<bool> limb =
      rasterizeSome(view, view.inView(figure.body.vertices), figure.model->faces, inLimb).face >= 0;
  const auto edges = contours(view, figure, Hidden::Kept)[static_cast<int>(*scene.doubtfulLimb)];
  canvas.stroke(edges, 2 * width, kDoubtColour, 0.75F, limb);
}

void drawGhost(Canvas& canvas, const View& view, const Scene& scene) {
  if (scene.ghost) canvas.stroke(joined(contours(view, *scene.ghost, Hidden::Dropped)), 1.8, kGhostColour);
}

void drawSkeleton(Canvas& canvas, const View& view, const Scene& scene) {
  if (!scene.figure) return;
  const JointVectors& joints = scene.figure->body.joints;
  std::array<int, kJointCount> farthestFirst{};
  std::ranges::iota(farthestFirst, 0);
  std::ranges::sort(farthestFirst, std::greater(),
                    [&](int j) { return (view.viewFromWorld * joints.col(j).eval()).z(); });
  for (const int j : farthestFirst) {
    if (j != joint::Pelvis) edgedStroke(canvas, {{bone(view, joints, j)}}, 1.3, sideColour(sideOf(j)));
  }
  for (const int j : farthestFirst) {
    if (!isHandle(j)) continue;
    canvas.disc(view.project(joints.col(j)), 3.5, kInkColour);
    canvas.disc(view.project(joints.col(j)), 2.7, sideColour(sideOf(j)));
  }
  for (const Pin& pin : scene.corrections.pins) {
    // Along its free direction a pin is wherever the fitter put the joint.
    const Eigen::Vector3d slide = pin.freeDirection * pin.freeDirection.dot(joints.col(pin.joint) - pin.position);
    drawPin(canvas, view.project(pin.position + slide), sideColour(sideOf(pin.joint)));
  }
}

void drawMarks(Canvas& canvas, const View& view, const Scene& scene, bool large) {
  const double arm = (large ? 4.5 : 2.6) * canvas.scale();
  for (int index = 0; index < kMarkCount; ++index) {
    const std::optional<Eigen::Vector3d> point = scene.markPoint(index);
    if (!point) continue;
    const Eigen::Vector2d at = view.project(*point);
    const Colour colour = sideColour(sideOf(kMarkJoint[index]));
    if (scene.figure && index != mark::HeadTop) {
      canvas.stroke({{{at, view.project(scene.figure->body.joints.col(kMarkJoint[index]))}}}, 1, colour, 0.6F);
    }
    const Eigen::Vector2d falling(arm, arm);
    const Eigen::Vector2d rising(arm, -arm);
    const Eigen::Vector2d across(1.5 * arm, 0);
    const Eigen::Vector2d down(0, 1.5 * arm);
    const std::vector<Segment> cross = {{at - falling, at + falling}, {at - rising, at + rising}};
    const std::vector<Segment> diamond = {
        {at - across, at - down}, {at - down, at + across}, {at + across, at + down}, {at + down, at - across}};
    edgedStroke(canvas, scene.marks()[index]->occluded ? diamond : cross, large ? 2.4 : 1.2, colour);
  }
}

}  // namespace repose
