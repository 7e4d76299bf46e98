#include "viz/scene_renderer.h"

#include <vtkActor.h>
#include <vtkAutoInit.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkEGLRenderWindow.h>
#include <vtkFloatArray.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkUnsignedCharArray.h>

#include <cmath>
#include <cstdlib>
#include <deque>
#include <tuple>

#include "analysis/vertex_pressure.h"
#include "core/error.h"
#include "fitting/depth_cloud.h"
#include "viz/overlay.h"
#include "viz/pressure_map.h"

VTK_MODULE_INIT(vtkRenderingOpenGL2)

namespace repose {
namespace {

// The environment's EGL looks for drivers only in the system's folders, and so misses the Mesa that lies beside it.
// This runs before main(), while there is one thread.
[[maybe_unused]] const int kVendorsSet =
    setenv("__EGL_VENDOR_LIBRARY_DIRS", "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d:" REPOSE_EGL_VENDORS, 0);

constexpr Colour kUnseenColour{196, 202, 212};
constexpr double kCameraDistanceM = 10;

Eigen::Vector3d unitColour(Colour colour) { return Eigen::Vector3d(colour.red, colour.green, colour.blue) / 255; }

/// Points or triangles with a colour at each vertex. Light is part of that colour: software OpenGL would spend most
/// of a frame lighting each pixel.
class Mesh {
 public:
  explicit Mesh(vtkRenderer& renderer) {
    coordinates_->SetNumberOfComponents(3);
    colours_->SetNumberOfComponents(3);
    vtkNew<vtkPoints> points;
    points->SetData(coordinates_);
    data_->SetPoints(points);
    data_->GetPointData()->SetScalars(colours_);
    vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputData(data_);
    actor->SetMapper(mapper);
    actor->GetProperty()->LightingOff();
    actor->GetProperty()->BackfaceCullingOn();
    renderer.AddActor(actor);
  }

  void setVertices(const Eigen::Matrix3Xf& vertices, const auto& colourOf) {
    coordinates_->SetNumberOfTuples(vertices.cols());
    colours_->SetNumberOfTuples(vertices.cols());
    std::copy_n(vertices.data(), vertices.size(), coordinates_->GetPointer(0));
    for (int v = 0; v < vertices.cols(); ++v) {
      const Colour colour = colourOf(v);
      std::ranges::copy(std::array{colour.red, colour.green, colour.blue}, colours_->GetPointer(3 * v));
    }
    coordinates_->Modified();
    colours_->Modified();
    data_->GetPoints()->Modified();
  }

  /// A cell to a column: one vertex for a point, three for a triangle.
  void setCells(const Eigen::MatrixXi& cells) {
    if (cells.size() == cells_.size() && cells == cells_) return;
    cells_ = cells;
    vtkNew<vtkCellArray> array;
    for (const auto& cell : cells.colwise()) {
      array->InsertNextCell(static_cast<int>(cell.size()));
      for (const int vertex : cell) array->InsertCellPoint(vertex);
    }
    cells.rows() == 1 ? data_->SetVerts(array) : data_->SetPolys(array);
  }

  vtkNew<vtkActor> actor;

 private:
  vtkNew<vtkFloatArray> coordinates_;
  vtkNew<vtkUnsignedCharArray> colours_;
  vtkNew<vtkPolyData> data_;
  Eigen::MatrixXi cells_;
};

void setFigure(Mesh& mesh, const Figure& figure, const View& view, const auto& skinOf) {
  const Eigen::Matrix3f turn = view.viewFromWorld.linear().cast<float>();
  mesh.setVertices(figure.body.vertices,
                   [&](int v) { return mixed(kInkColour, skinOf(v), brightness(turn * figure.normals.col(v))); });
  mesh.setCells(figure.model->faces);
}

void setSurface(Mesh& mesh, const PaintedMesh& surface, const View& view) {
  const Eigen::Matrix3Xf normals =
      view.viewFromWorld.linear().cast<float>() * vertexNormals(surface.vertices, surface.faces);
  mesh.setVertices(surface.vertices, [&](int v) {
    const Eigen::Vector3<std::uint8_t> paint = surface.colours.col(v).cwiseMax(0).cwiseMin(255).cast<std::uint8_t>();
    return mixed(kInkColour, {paint.x(), paint.y(), paint.z()}, brightness(normals.col(v)));
  });
  mesh.setCells(surface.faces);
  mesh.actor->GetProperty()->BackfaceCullingOff();
}

/// A slab with round corners: a ring of vertices for its top, two for its side and one for its bottom.
void setBed(Mesh& mesh, const Sample& sample, const View& view, const Theme& theme) {
  constexpr int kPerCorner = 8;
  constexpr int kRing = 4 * kPerCorner;
  constexpr double kRadiusM = 0.06;
  constexpr double kThicknessM = 0.1;
  const Eigen::AlignedBox2d area = bedArea(sample);
  // A body sinks into a mattress. Moved along the line of sight, the bed looks the same and hides nothing.
  const Eigen::Vector3d behind = view.lineOfSight(Eigen::Vector3d::Zero()) * kCameraDistanceM / 2;
  Eigen::Matrix3Xf vertices(3, 4 * kRing);
  Eigen::Matrix3Xi faces(3, 4 * kRing);
  for (int i = 0; i < kRing; ++i) {
    const int corner = i / kPerCorner;
    const Eigen::Rotation2Dd quarter(std::numbers::pi / 2 * corner);
    const Eigen::Rotation2Dd within(std::numbers::pi / 2 * (i % kPerCorner) / (kPerCorner - 1));
    const Eigen::Array2d inner = (quarter * Eigen::Vector2d::Ones()).array() * (area.sizes().array() / 2 - kRadiusM);
    const Eigen::Vector2d rim = area.center() + inner.matrix() + quarter * within * Eigen::Vector2d(kRadiusM, 0);
    for (int ring = 0; ring < 4; ++ring) {
      const double z = sample.nominalBedZ + (ring < 2 ? 0 : kThicknessM);
      vertices.col(ring * kRing + i) = (Eigen::Vector3d(rim.x(), rim.y(), z) + behind).cast<float>();
    }
    const int next = (i + 1) % kRing;
    faces.col(4 * i) << 0, next, i;
    faces.col(4 * i + 1) << kRing + i, kRing + next, 2 * kRing + i;
    faces.col(4 * i + 2) << kRing + next, 2 * kRing + next, 2 * kRing + i;
    faces.col(4 * i + 3) << 3 * kRing, 3 * kRing + i, 3 * kRing + next;
  }
  mesh.setVertices(vertices, [&](int v) {
    const int ring = v / kRing;
    return ring == 1 || ring == 2 ? mixed(theme.bed, theme.text, 0.14F) : theme.bed;
  });
  mesh.setCells(faces);
}

void aim(vtkCamera& camera, const View& view) {
  const Eigen::Isometry3d worldFromView = view.viewFromWorld.inverse();
  camera.ParallelProjectionOn();
  camera.SetPosition((worldFromView * Eigen::Vector3d(0, 0, -kCameraDistanceM)).data());
  camera.SetFocalPoint(worldFromView.translation().data());
  camera.SetViewUp((worldFromView.linear() * -Eigen::Vector3d::UnitY()).eval().data());
  camera.SetParallelScale(view.frame.height / view.projection.matrix()(1, 1) / 2);
  camera.SetClippingRange(1, 2 * kCameraDistanceM);
}

}  // namespace

struct SceneRenderer::Parts {
  vtkNew<vtkEGLRenderWindow> window;
  vtkNew<vtkRenderer> renderer;
  Mesh bed{*renderer};
  Mesh points{*renderer};
  Mesh body{*renderer};
  Mesh ghost{*renderer};
  std::deque<Mesh> surfaces;
  vtkNew<vtkUnsignedCharArray> pixels;

  // What the costly parts were last worked out for.
  Scene drawn;
  std::optional<ImageKind> drawnSkin;
  std::vector<Colour> skin;
  std::optional<ColourScale> skinScale;
  Eigen::Matrix3Xf cloud;

  void measure(const Scene& scene, std::optional<ImageKind> pressure, const Wording& wording);
  void paintDistances(const Scene& scene, const Wording& wording);
  void paintPressure(const Figure& figure, const PressureMap& map);
  void hideAll();
  Canvas render(const View& view, const Theme& theme);
};

void SceneRenderer::Parts::measure(const Scene& scene, std::optional<ImageKind> pressure, const Wording& wording) {
  constexpr int kPointStride = 3;
  const bool newSample = scene.sample != drawn.sample;
  if (newSample || scene.corrections.erased != drawn.corrections.erased) {
    cloud = personPoints(*scene.sample, scene.corrections.erased, kPointStride);
  }
  const auto skinInputs = [](const Scene& of) {
    return std::tie(of.figure, of.simulatedMat, of.inferredMat, of.massKg);
  };
  if (newSample || pressure != drawnSkin || skinInputs(scene) != skinInputs(drawn)) {
    skin.assign(scene.figure ? scene.figure->model->vertexCount() : 0, kUnseenColour);
    skinScale.reset();
    if (scene.figure && !pressure) paintDistances(scene, wording);
    if (scene.figure && pressure && hasImage(scene, *pressure)) {
      paintPressure(*scene.figure, pressureMap(scene, *pressure, wording));
    }
  }
  drawn = scene;
  drawnSkin = pressure;
}

void SceneRenderer::Parts::paintDistances(const Scene& scene, const Wording& wording) {
  if (!scene.sample->depth) return;
  const Figure& figure = *scene.figure;
  const Eigen::VectorXf distancesM = distancesToDepth(*scene.sample, figure.body.vertices, figure.model->faces);
  for (int v = 0; v < distancesM.size(); ++v) {
    if (!std::isnan(distancesM[v])) skin[v] = mapped(ColourMap::Distance, distancesM[v] / kFarthestDistanceM);
  }
  skinScale = ColourScale{ColourMap::Distance, 0, 1000 * kFarthestDistanceM, true, wording.distance};
}

void SceneRenderer::Parts::paintPressure(const Figure& figure, const PressureMap& map) {
  // The faintest load fades into the grey, so that a patch has a soft edge where the mesh is coarse.
  constexpr float kFaintShare = 0.06F;
  const Eigen::VectorXf pressures = pressureOnSkin(figure.body.vertices, figure.model->faces, map.mat).ofVertices;
  for (int v = 0; v < pressures.size(); ++v) {
    const float share = map.shareOf(pressures[v]);
    skin[v] = mixed(kUnseenColour, mapped(map.scale.map, share), std::min(share / kFaintShare, 1.F));
  }
  skinScale = map.scale;
  skinScale->openEnded |= pressures.maxCoeff() > map.scale.high;
  skinScale->name = map.nameOnSkin;
}

void SceneRenderer::Parts::hideAll() {
  for (Mesh* mesh : {&bed, &points, &body, &ghost}) mesh->actor->VisibilityOff();
  for (Mesh& mesh : surfaces) mesh.actor->VisibilityOff();
}

Canvas SceneRenderer::Parts::render(const View& view, const Theme& theme) {
  const Frame& frame = view.frame;
  renderer->SetBackground(unitColour(theme.background).data());
  aim(*renderer->GetActiveCamera(), view);
  window->SetSize(frame.width, frame.height);
  window->Render();
  window->GetPixelData(0, 0, frame.width - 1, frame.height - 1, 0, pixels, 0);
  const std::size_t rowBytes = 3UZ * frame.width;
  RgbImage image{frame.width, frame.height, std::vector<std::uint8_t>(rowBytes * frame.height)};
  for (int row = 0; row < frame.height; ++row) {
    std::copy_n(pixels->GetPointer(0) + rowBytes * (frame.height - 1 - row), rowBytes, &image.pixels[rowBytes * row]);
  }
  return {std::move(image), frame.scale};
}

Viewport wholeScene(const Scene& scene) {
  constexpr double kBodyMiddleM = 0.12;
  constexpr double kRoomToTurn = 1.06;
  Viewport viewport = wholeBed(scene);
  viewport.centre.z() -= kBodyMiddleM;
  viewport.sizeM *= kRoomToTurn;
  return viewport;
}

SceneRenderer::SceneRenderer() : parts_(std::make_unique<Parts>()) {
  vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_ERROR);
  vtkEGLRenderWindow& window = *parts_->window;
  window.SetOffScreenRendering(1);
  window.SetMultiSamples(0);
  window.SwapBuffersOff();
  window.Initialize();
  if (!window.GetInitialized()) throw Error("3D views need OpenGL 3.2 through EGL, and no driver here offers it");
  // With back faces culled, plain blending is good enough for a see-through body, and much faster.
  parts_->renderer->SetUseOIT(false);
  parts_->ghost.actor->GetProperty()->SetOpacity(0.5);
  window.AddRenderer(parts_->renderer);
}

SceneRenderer::~SceneRenderer() = default;

Canvas SceneRenderer::panel(const Scene& scene, const View& view, const Layers& layers, const Theme& theme,
                            const std::string& title, const Wording& wording) {
  Parts& parts = *parts_;
  parts.measure(scene, layers.skin, wording);
  parts.hideAll();

  parts.bed.actor->SetVisibility(layers.bed);
  setBed(parts.bed, *scene.sample, view, theme);

  const int pointCount = static_cast<int>(parts.cloud.cols());
  parts.points.actor->SetVisibility(layers.points && pointCount > 0);
  parts.points.actor->GetProperty()->SetPointSize(static_cast<float>(1.5 * view.frame.scale));
  parts.points.setVertices(parts.cloud, [&](int) { return theme.points; });
  parts.points.setCells(Eigen::RowVectorXi::LinSpaced(pointCount, 0, pointCount - 1));

  parts.body.actor->SetVisibility(scene.figure != nullptr);
  parts.body.actor->GetProperty()->SetOpacity(layers.seeThrough ? 0.35 : 1);
  if (scene.figure) setFigure(parts.body, *scene.figure, view, [&](int v) { return parts.skin[v]; });
  parts.ghost.actor->SetVisibility(scene.ghost != nullptr);
  if (scene.ghost) {
    setFigure(parts.ghost, *scene.ghost, view, [](int) { return kGhostColour; });
    // Just behind the body, the ghost shows only where the two differ.
    constexpr double kBehindM = 0.03;
    Eigen::Vector3d behind = view.lineOfSight(Eigen::Vector3d::Zero()) * kBehindM;
    parts.ghost.actor->SetPosition(behind.data());
  }

  Canvas canvas = parts.render(view, theme);

  if (!layers.showsOnlyPressure()) drawDoubt(canvas, view, scene, 4.5);
  drawGhost(canvas, view, scene);
  if (scene.figure) drawEdges(canvas, view, *scene.figure);
  // From below, left and right change places, and with no skeleton nothing else tells them apart.
  if (scene.figure && layers.showsOnlyPressure() && layers.outline) drawOutline(canvas, view, *scene.figure, 1);
  if (layers.skeleton) drawSkeleton(canvas, view, scene);
  Caption caption{title, {}};
  if (parts.skinScale) caption.key = *parts.skinScale;
  return captioned(canvas, caption, theme);
}

Canvas SceneRenderer::picture(std::span<const PaintedMesh* const> surfaces, const View& view, const Theme& theme) {
  Parts& parts = *parts_;
  while (parts.surfaces.size() < surfaces.size()) parts.surfaces.emplace_back(*parts.renderer);
  parts.hideAll();
  for (std::size_t i = 0; i < surfaces.size(); ++i) {
    if (surfaces[i]->faces.size() == 0) continue;
    parts.surfaces[i].actor->VisibilityOn();
    setSurface(parts.surfaces[i], *surfaces[i], view);
  }
  return parts.render(view, theme);
}

}  // namespace repose
