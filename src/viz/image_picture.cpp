#include "viz/image_picture.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "body/rasterizer.h"
#include "fitting/depth_cloud.h"
#include "viz/overlay.h"
#include "viz/pressure_map.h"
#include "viz/quantile.h"
#include "viz/resampling.h"

namespace repose {
namespace {

constexpr float kLowestHeightM = -0.05F;

RgbImage coloured(const Image<float>& shares, ColourMap map) {
  std::array<Colour, 256> table;
  for (int level = 0; level < 256; ++level) table[level] = mapped(map, static_cast<float>(level) / 255);
  RgbImage image{static_cast<int>(shares.cols()), static_cast<int>(shares.rows()),
                 std::vector<std::uint8_t>(3 * shares.size())};
  std::uint8_t* pixel = image.pixels.data();
  for (const float share : std::span(shares.data(), shares.size())) {
    const Colour colour = table[share > 0 ? static_cast<int>(std::min(share, 1.F) * 255) : 0];
    *pixel++ = colour.red;
    *pixel++ = colour.green;
    *pixel++ = colour.blue;
  }
  return image;
}

/// The top of the height scale. It is the same for most people who lie flat, and rises in steps for a raised head end
/// or a thick cover.
float highestHeightM(const Sample& sample) {
  constexpr std::array kStepsM = {0.35F, 0.5F, 0.75F, 1.F};
  constexpr int kStride = 6;
  constexpr double kShareShown = 0.98;
  const DepthFrame& depth = *sample.depth;
  const Eigen::AlignedBox2d bed = bedArea(sample);
  std::vector<float> heightsM = {0};
  for (int row = 0; row < depth.zM.rows(); row += kStride) {
    for (int column = 0; column < depth.zM.cols(); column += kStride) {
      const float z = depth.zM(row, column);
      if (z > 0 && bed.contains(depth.projection.unproject(Eigen::Vector2d(column, row), z).head<2>())) {
        heightsM.push_back(static_cast<float>(sample.nominalBedZ) - z);
      }
    }
  }
  return *std::ranges::lower_bound(kStepsM, std::min(quantile(heightsM, kShareShown), kStepsM.back()));
}

Canvas depthPicture(const Scene& scene, const View& view, Colour outside) {
  const DepthFrame& depth = *scene.sample->depth;
  const float lowestZ = static_cast<float>(scene.sample->nominalBedZ) - kLowestHeightM;
  const Image<float> shares =
      (depth.zM > 0).select((lowestZ - depth.zM) / (highestHeightM(*scene.sample) - kLowestHeightM), 0);
  Canvas image(coloured(shares, ColourMap::Height), 1);
  // Dabs of one size are drawn together, so that a stroke is tinted evenly.
  for (const auto dabs : scene.corrections.erased |
                             std::views::chunk_by([](const auto& a, const auto& b) { return a.radius == b.radius; })) {
    std::vector<Segment> centres;
    for (const ErasedDisc& dab : dabs) centres.push_back({dab.centre, dab.centre});
    image.stroke(centres, 2 * dabs.front().radius, kErasedColour, 0.55F);
  }
  return resampled(image.image(), depth.projection, view, outside);
}

Canvas recordedPicture(const Scene& scene, ImageKind kind, const View& view, const Theme& theme) {
  const Sample& sample = *scene.sample;
  if (!hasImage(scene, kind))
    return {view.frame.width, view.frame.height, view.frame.scale, mixed(theme.background, theme.bed, 0.4F)};
  // The images end in different places. On the colour of the floor, their panels still look alike.
  const Colour outside = mapped(ColourMap::Height, 0);
  if (kind == ImageKind::Depth) return depthPicture(scene, view, outside);
  if (isMat(kind)) {
    const PressureMap map = pressureMap(scene, kind, {});
    const auto shareOf = [&](float value) { return map.shareOf(value * map.mat.kpaPerValue.value_or(1)); };
    return resampled(coloured(map.mat.values.unaryExpr(shareOf), map.scale.map), map.mat.projection, view, outside);
  }
  const ColourFrame& frame = kind == ImageKind::Colour ? *sample.colour : *sample.infrared;
  return resampled(frame.image, frame.projection, view, outside);
}

bool hasSimulatedRecording(const Scene& scene) {
  return scene.sample->mat && scene.sample->mat->source == PressureSource::Simulated;
}

std::string whyAbsent(const Scene& scene, ImageKind kind, const Wording& wording) {
  if (kind == ImageKind::SimulatedMat) return scene.figure ? std::string() : wording.notFitted;
  if (kind == ImageKind::InferredMat) return wording.notInferred;
  if (kind == ImageKind::Difference) return wording.nothingToCompare;
  return scene.sample->problems.empty() ? wording.notRecorded : wording.notRead;
}

Caption captionOf(const Scene& scene, ImageKind kind, const Layers& layers, const Wording& wording) {
  const std::array titles = {wording.colour, wording.infrared, wording.depth};
  Caption caption{isMat(kind) ? pressureTitle(scene, kind, wording) : titles[static_cast<int>(kind)], {}};
  if (!hasImage(scene, kind)) return caption;
  if (kind == ImageKind::Depth) {
    caption.key = ColourScale{ColourMap::Height, 100 * kLowestHeightM, 100 * highestHeightM(*scene.sample), false,
                              wording.height};
  } else if (isMat(kind)) {
    caption.key = pressureMap(scene, kind, wording).scale;
  } else if (layers.skeleton || layers.outline || layers.largeMarks) {
    caption.key = std::vector<Swatch>{{kLeftColour, wording.left}, {kRightColour, wording.right}};
  }
  return caption;
}

/// Pale in each side's colour, and turning to the distance scale's colour where it is far from the depth points.
void drawShadedBody(Canvas& canvas, const View& view, const Scene& scene) {
  const Figure& figure = *scene.figure;
  const Eigen::Matrix3Xi& faces = figure.model->faces;
  // An inference may lie well under its cover, and be right.
  const Eigen::VectorXf distancesM = scene.inferredMat ? Eigen::VectorXf::Zero(figure.body.vertices.cols()).eval()
                                                       : distancesToDepth(*scene.sample, figure.body.vertices, faces);
  const auto colourOf = [&](int v) {
    const Colour pale = mixed(kMiddleColour, sideColour(sideOf(figure.limbs[v])), 0.6F);
    const float share = distancesM[v] > 0 ? std::min(distancesM[v] / kFarthestDistanceM, 1.F) : 0;
    return mixed(kInkColour, mixed(pale, mapped(ColourMap::Distance, 1), share), brightness(figure.normals.col(v)));
  };
  const Image<int> seen = rasterize(figure.body.vertices, faces, view.projection, canvas.height(), canvas.width()).face;
  for (int row = 0; row < canvas.height(); ++row) {
    for (int column = 0; column < canvas.width(); ++column) {
      if (seen(row, column) < 0) continue;
      const auto face = faces.col(seen(row, column));
      canvas.blend(column, row, mixed(mixed(colourOf(face[0]), colourOf(face[1]), 0.5F), colourOf(face[2]), 1.F / 3));
    }
  }
}

}  // namespace

View imageView(ImageKind kind, const Viewport& viewport, const Frame& frame) {
  if (!isMat(kind)) return cameraView(viewport, frame);
  // The mat's own projection starts from the world's x and y, so this one does too.
  const View above = parallelView(viewport, frame);
  const Eigen::Affine2d centred(Eigen::Translation2d(-viewport.centre.head<2>()));
  return {.frame = frame, .projection = Projection::orthographic(above.projection.matrix() * centred.matrix())};
}

Canvas ImageRenderer::panel(const Scene& scene, ImageKind kind, const View& view, const Layers& layers,
                            const Theme& theme, const Wording& wording) {
  Inputs inputs{scene.sample,
                isMat(kind) ? scene.simulatedMat : nullptr,
                isMat(kind) ? scene.inferredMat : nullptr,
                isMat(kind) ? scene.massKg : std::nullopt,
                scene.corrections.erased,
                kind,
                view.frame,
                view.projection.matrix(),
                theme};
  if (inputs != inputs_) {
    recorded_ = recordedPicture(scene, kind, view, theme);
    inputs_ = std::move(inputs);
  }
  Canvas canvas = recorded_;
  if (hasImage(scene, kind)) {
    if (layers.outline && !layers.showsOnlyPressure()) drawDoubt(canvas, view, scene, 4);
    drawGhost(canvas, view, scene);
    if (scene.figure && layers.outline) drawOutline(canvas, view, *scene.figure, 1);
    if (layers.skeleton && !layers.largeMarks && !isMat(kind)) drawMarks(canvas, view, scene, false);
    if (layers.skeleton) drawSkeleton(canvas, view, scene);
    if (layers.largeMarks) drawMarks(canvas, view, scene, true);
  } else {
    canvas.write(
        {whyAbsent(scene, kind, wording), {canvas.width() / 2.0, canvas.height() / 2.0}, Align::Centre, theme.text});
  }
  return captioned(canvas, captionOf(scene, kind, layers, wording), theme);
}

Canvas thumbnail(const Scene& scene, const Frame& frame, const Theme& theme) {
  constexpr std::array kPreferred = {ImageKind::Depth, ImageKind::Colour, ImageKind::Infrared, ImageKind::Mat};
  const auto found = std::ranges::find_if(kPreferred, [&](ImageKind kind) {
    // A thumbnail has no title to say that a mat is simulated.
    return hasImage(scene, kind) && !(isMat(kind) && hasSimulatedRecording(scene));
  });
  const ImageKind kind = found == kPreferred.end() ? ImageKind::Depth : *found;
  // Lines keep their share of the picture, or they would swamp a small one.
  constexpr double kWidthAtScaleOne = 150;
  const View view = imageView(kind, wholeBed(scene), {frame.width, frame.height, frame.width / kWidthAtScaleOne});
  Canvas canvas = recordedPicture(scene, kind, view, theme);
  if (scene.figure) {
    drawDoubt(canvas, view, scene, 4);
    drawShadedBody(canvas, view, scene);
    drawEdges(canvas, view, *scene.figure);
  }
  return canvas;
}

}  // namespace repose
