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

bool isOfScene(RenderView view) { return view <= RenderView::Underside; }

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
  std::string name = nameOf(id) + ".png";
  std::ranges::replace(name, '/', '_');
  return options.out / name;
}

Canvas panelOf(const Scene& scene, RenderView which, const Frame& frame, const Theme& theme,
               std::optional<SceneRenderer>& renderer) {
  if (isOfScene(which)) {
    constexpr std::array kOrbits = {kTopOrbit, kSideOrbit, kUndersideOrbit};
    constexpr std::array kTitles = {"Top", "Side", "Underside"};
    const auto index = static_cast<std::size_t>(which);
    return renderer->panel(scene, parallelView(wholeScene(scene), frame, kOrbits[index]), {}, theme, kTitles[index]);
  }
  constexpr std::array kKinds = {ImageKind::Colour, ImageKind::Infrared, ImageKind::Depth, ImageKind::Mat,
                                 ImageKind::SimulatedMat};
  const ImageKind kind = kKinds[static_cast<int>(which) - static_cast<int>(RenderView::Colour)];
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
  int left = gap;
  for (const RenderView view : options.views) {
    sheet.paste(panelOf(scene, view, frame, theme, renderer), left, 0);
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

RenderSummary renderStudy(const RenderOptions& options, const Progress& progress) {
  if (options.views.empty()) throw Error("Choose at least one view");
  if (options.heightPx < kLeastPictureHeightPx || options.heightPx > kMostPictureHeightPx) {
    throw Error("A picture's height must be from {} to {} pixels", kLeastPictureHeightPx, kMostPictureHeightPx);
  }
  const std::shared_ptr<Study> study = Study::open(options.study, Access::Read);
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
        if (!std::ranges::contains(options.views, RenderView::SimulatedMat)) return;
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
