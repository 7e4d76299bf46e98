#include "jobs/render_job.h"

#include <algorithm>
#include <ranges>

#include "core/parallel.h"
#include "datasets/names.h"
#include "formats/files.h"
#include "formats/png.h"
#include "jobs/pressure_of_result.h"
#include "jobs/study_scene.h"
#include "viz/image_picture.h"
#include "viz/scene_renderer.h"

namespace repose {
namespace {

bool isOfScene(RenderView view) { return view <= RenderView::Skin; }

/// `options` with a source, a cover and views.
RenderOptions completed(RenderOptions options, const Study& study) {
  using enum RenderView;
  const std::vector<Track> tracks = exportableTracks(study);
  if (!options.source)
    options.source = !tracks.empty() && tracks.front().isInference() ? Source::Inference : Source::Fit;
  if (options.source == Source::Fit) {
    if (options.views.empty()) options.views = {Top, Side, Colour, Depth, Mat};
    if (std::ranges::contains(options.views, InferredMat)) throw Error("Only an inference has an inferred mat to draw");
    options.cover = options.cover.value_or(Cover::Uncovered);
    return options;
  }
  const auto inferred = std::ranges::find_if(tracks, &Track::isInference);
  if (inferred == tracks.end()) throw FileError(options.study, "it holds no inferences");
  if (options.views.empty()) options.views = {Top, Depth, Mat, InferredMat, Difference, Skin};
  if (!options.cover) options.cover = inferred->inferredUnder;
  return options;
}

/// An inference's own, or for a fit the recorded one if there is any.
ImageKind pressureForSkin(const Scene& scene) {
  if (scene.inferredMat) return ImageKind::InferredMat;
  return hasImage(scene, ImageKind::Mat) ? ImageKind::MatInKpa : ImageKind::SimulatedMat;
}

bool needsSimulation(const Scene& scene, RenderView view) {
  return view == RenderView::SimulatedMat || (view == RenderView::Difference && !scene.inferredMat) ||
         (view == RenderView::Skin && pressureForSkin(scene) == ImageKind::SimulatedMat);
}

std::vector<SampleId> chosenSamples(const Dataset& dataset, const RenderOptions& options) {
  const auto among = [](const std::vector<int>& numbers, int number) {
    return numbers.empty() || std::ranges::contains(numbers, number);
  };
  std::vector<SampleId> chosen;
  std::ranges::copy_if(dataset.samples(), std::back_inserter(chosen), [&](const SampleId& id) {
    return id.cover == options.cover && among(options.subjects, id.pose.subject.number) &&
           among(options.poses, id.pose.number);
  });
  if (chosen.empty()) throw FileError(options.study, "it has no sample of the chosen subjects, poses and cover");
  return chosen;
}

Modalities modalitiesOf(const RenderOptions& options) {
  return {.colour = std::ranges::contains(options.views, RenderView::Colour),
          .infrared = std::ranges::contains(options.views, RenderView::Infrared)};
}

std::filesystem::path pictureFile(const RenderOptions& options, const SampleId& id) {
  std::string name = nameOf(id) + (options.source == Source::Inference ? "_inferred.png" : ".png");
  std::ranges::replace(name, '/', '_');
  return options.out / name;
}

Canvas panelOf(const Scene& scene, RenderView which, ImageKind recordedMat, const Frame& frame, const Theme& theme,
               std::optional<SceneRenderer>& renderer) {
  if (isOfScene(which)) {
    constexpr std::array kOrbits = {kTopOrbit, kSideOrbit, kUndersideOrbit, kUndersideOrbit};
    constexpr std::array kTitles = {"Top", "Side", "Underside", "Underside"};
    const auto index = static_cast<std::size_t>(which);
    Layers layers{.points = which != RenderView::Skin, .skeleton = which != RenderView::Skin};
    if (which == RenderView::Skin || scene.inferredMat) layers.skin = pressureForSkin(scene);
    return renderer->panel(scene, parallelView(wholeScene(scene), frame, kOrbits[index]), layers, theme,
                           kTitles[index]);
  }
  const std::array kinds = {ImageKind::Colour,       ImageKind::Infrared,    ImageKind::Depth,     recordedMat,
                            ImageKind::SimulatedMat, ImageKind::InferredMat, ImageKind::Difference};
  const ImageKind kind = kinds[static_cast<int>(which) - static_cast<int>(RenderView::Colour)];
  return ImageRenderer().panel(scene, kind, imageView(kind, wholeBed(scene), frame), {}, theme);
}

RgbImage pictureOf(const Scene& scene, const RenderOptions& options, std::optional<SceneRenderer>& renderer) {
  constexpr double kHeightAtScaleOne = 600;
  const Theme& theme = options.dark ? kDarkTheme : kLightTheme;
  const double scale = options.heightPx / kHeightAtScaleOne;
  const int gap = options.heightPx / 100;
  const Frame frame = pictureFrame({options.heightPx * 43 / 100, options.heightPx, scale});
  Canvas sheet(static_cast<int>(options.views.size()) * (frame.width + gap) + gap, options.heightPx, scale,
               theme.background);
  const ImageKind recordedMat =
      std::ranges::contains(options.views, RenderView::Difference) ? ImageKind::MatInKpa : ImageKind::Mat;
  int left = gap;
  for (const RenderView view : options.views) {
    sheet.paste(panelOf(scene, view, recordedMat, frame, theme, renderer), left, 0);
    left += frame.width + gap;
  }
  return lettered(std::move(sheet));
}

/// A picture that exists is taken for done, so it must never exist in part.
void writeWhole(const std::filesystem::path& file, const RgbImage& image) {
  const std::filesystem::path partial = file.string() + ".partial";
  writePng(partial, image);
  std::filesystem::rename(partial, file);
}

}  // namespace

RenderSummary renderStudy(const RenderOptions& asked, const Progress& progress) {
  if (asked.heightPx < kLeastPictureHeightPx || asked.heightPx > kMostPictureHeightPx) {
    throw Error("A picture's height must be from {} to {} pixels", kLeastPictureHeightPx, kMostPictureHeightPx);
  }
  std::shared_ptr<Study> study = Study::open(asked.study, Access::Read);
  const RenderOptions options = completed(asked, *study);
  if (options.source == Source::Inference) study = study->on(inferencesUnder(*options.cover));
  if (options.dataset) study->relinkDataset(*options.dataset);
  const std::shared_ptr<const Dataset> dataset = study->dataset();
  if (liesIn(options.out, dataset->root()))
    throw FileError(options.out, "lies inside the dataset, which Repose never writes to");
  const StudyBodies bodies(options.models ? options.models : study->modelsFolder());
  for (const ModelStamp& stamp : study->models()) std::ignore = bodies.model(stamp);

  RenderSummary summary;
  std::vector<SampleId> wanted;
  for (const SampleId& id : chosenSamples(*dataset, options)) {
    if (!study->summary(id.pose).origin) {
      ++summary.unfitted;
    } else if (!options.overwrite && std::filesystem::exists(pictureFile(options, id))) {
      ++summary.kept;
    } else {
      wanted.push_back(id);
    }
  }
  if (wanted.empty()) return summary;
  std::optional<SceneRenderer> renderer;
  if (std::ranges::any_of(options.views, isOfScene)) renderer.emplace();
  std::error_code refusal;
  std::filesystem::create_directories(options.out, refusal);
  if (refusal) throw FileError(options.out, "this cannot be a folder for the pictures: {}", refusal.message());

  // OpenGL belongs to this thread, so a batch is read on all cores, drawn here, and compressed on all cores.
  constexpr int kBatch = 8;
  std::size_t done = 0;
  for (const auto batch : wanted | std::views::chunk(kBatch)) {
    if (progress.cancelled()) break;
    std::array<Scene, kBatch> scenes;
    std::array<RgbImage, kBatch> pictures;
    std::array<std::string, kBatch> problems;
    const auto attempt = [&](std::size_t i, const auto& step) {
      try {
        if (problems[i].empty()) step();
      } catch (const std::exception& error) {
        problems[i] = std::format("{}: {}", describe(batch[i].pose), error.what());
      }
    };
    parallelFor(batch.size(), [&](std::size_t i) {
      attempt(i, [&] {
        const PoseRecord record = study->record(batch[i].pose);
        Scene& scene = scenes[i];
        scene = sceneOf(std::make_shared<Sample>(dataset->load(batch[i], modalitiesOf(options))), record, bodies);
        const SubjectId& subject = batch[i].pose.subject;
        scene.massKg = massKgOf(overridden(dataset->physique(subject), study->subject(subject).overrides),
                                *record.result, *scene.figure->model);
        if (std::ranges::none_of(options.views, [&](RenderView view) { return needsSimulation(scene, view); })) return;
        scene.simulatedMat = std::make_shared<MatFrame>(pressureOfResult(
            *study, *dataset, *scene.sample, *scene.figure->model, record.result->betas, record.result->pose));
      });
    });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      attempt(i, [&] { pictures[i] = pictureOf(scenes[i], options, renderer); });
    }
    parallelFor(batch.size(),
                [&](std::size_t i) { attempt(i, [&] { writeWhole(pictureFile(options, batch[i]), pictures[i]); }); });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (problems[i].empty()) {
        ++summary.written;
        summary.problems.append_range(scenes[i].sample->problems);
      } else {
        summary.problems.push_back(problems[i]);
      }
    }
    progress.advance(done += batch.size(), wanted.size());
  }
  return summary;
}

}  // namespace repose
