#include "jobs/evaluate_job.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/published_pressure.h"
#include "core/parallel.h"
#include "datasets/slp_layout.h"
#include "formats/files.h"
#include "inference/infer.h"
#include "jobs/evaluate/truth.h"
#include "jobs/guided_sample.h"
#include "jobs/stored_fit.h"
#include "jobs/study_bodies.h"

namespace repose {
namespace {

constexpr int kFirstTestSubject = 81;
constexpr int kLastTestSubject = 102;
constexpr std::size_t kPublishedTestSamples = 2970;
constexpr std::size_t kSamplesAtOnce = 64;

bool isPublishedTest(const SubjectId& subject) {
  return subject.lab == slp::kDanaLab && subject.number >= kFirstTestSubject && subject.number <= kLastTestSubject;
}

std::vector<SampleId> chosenSamples(const Dataset& dataset, const EvaluateOptions& options, const Truth& truth) {
  const auto isChosen = [&](const SampleId& id) {
    const SubjectId& subject = id.pose.subject;
    if (options.cover && id.cover != options.cover) return false;
    if (options.subjects.empty()) return truth.isSimulated() || isPublishedTest(subject);
    return truth.knows(subject.lab) && std::ranges::contains(options.subjects, subject.number);
  };
  auto chosen = dataset.samples() | std::views::filter(isChosen) | std::ranges::to<std::vector>();
  if (!chosen.empty()) return chosen;
  if (options.subjects.empty() && !truth.isSimulated()) {
    throw FileError(dataset.root(),
                    "it has none of the published test set, danaLab's subjects {} to {}. Choose others with --subjects",
                    kFirstTestSubject, kLastTestSubject);
  }
  throw FileError(dataset.root(), "it has no samples of the chosen subjects and cover");
}

struct Case {
  SampleId id;
  std::optional<TruePose> truth{};
  std::optional<Scores> scores{};
  std::string problem{};
};

struct Scorer {
  const EvaluateOptions& options;
  const Dataset& dataset;
  const StudyBodies& bodies;
  const Predictor& predictor;

  void operator()(Case& scored) const {
    const TruePose& truth = *scored.truth;
    const auto model = bodies.modelFor(truth.body.sex);
    const Physique physique = dataset.physique(scored.id.pose.subject);
    const Betas betas = namingFile(truth.file, [&] { return shapeOn(*model, truth.body); });
    ScoredBody answer{model->posed(betas, truth.body.pose), {}, physique.heightM, physique.massKg};

    const Sample sample = dataset.load(scored.id, kFittedModalities);
    const auto inference = withOnly(options.inputs, sample).and_then([&](const Sample& shown) {
      return infer(predictor, bodies.fitter(model), {truth.body.sex, {}, {}}, shown, {}, Refinement{options.refine});
    });
    if (!inference) {
      throw Error("{}{}", describe(Failure{causeOf(inference.error()), {}}),
                  sample.problems.empty() ? "" : std::format(" ({})", sample.problems.front()));
    }

    const PublishedFrame frame(sample);
    try {
      answer.pressureMmHg = referencePressure(truth, sample, frame, physique);
    } catch (const Error& error) {
      scored.problem = std::format("its pressure is not scored: {}", error.what());
    }
    const ScoredBody inferred{model->posed(inference->body.person.betas, inference->body.fit.pose),
                              publishedImage(inference->pressure, frame), inference->size.heightM,
                              inference->size.massKg};
    scored.scores = scoresOf(inferred, answer, model->faces, frame);
  }

  static Image<float> referencePressure(const TruePose& truth, const Sample& sample, const PublishedFrame& frame,
                                        const Physique& physique) {
    if (truth.pressureKpa) {
      return publishedImage({*truth.pressureKpa, 1, std::nullopt, truth.matProjection.value_or(frame.matGrid())},
                            frame);
    }
    if (!sample.mat) throw Error("it has no mat image");
    return publishedImage(*sample.mat, frame, physique.massKg);
  }
};

void tally(Evaluation& evaluation, const Case& scored) {
  std::vector groups{&evaluation.all, &evaluation.byCover[std::to_underlying(scored.id.cover)]};
  if (scored.truth) groups.push_back(&evaluation.byPosture[std::to_underlying(postureOf(scored.truth->body.pose))]);
  for (MeanScores* group : groups) scored.scores ? group->add(*scored.scores) : group->addFailure();
  if (scored.problem.empty()) return;
  (scored.scores ? evaluation.warnings : evaluation.failures).push_back(describe(scored.id) + ": " + scored.problem);
}

template <typename Work>
void notingProblem(Case& scored, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    scored.problem = error.what();
  }
}

}  // namespace

Evaluation runEvaluate(const EvaluateOptions& options, const Progress& progress) {
  const auto dataset = openDataset(options.dataset);
  Truth truth(options.truth, *dataset);
  const std::vector<SampleId> samples = chosenSamples(*dataset, options, truth);
  const StudyBodies bodies(options.models);
  bodies.requireFolder();
  const auto predictor = options.weights ? openPredictor(*options.weights) : shippedPredictor();
  if (!predictor->takes(options.inputs)) throw Error("{} does not take these inputs.", predictor->name());

  Evaluation evaluation;
  evaluation.network = predictor->name();
  evaluation.inputs = options.inputs;
  evaluation.refined = options.refine;
  const auto subjectOf = [](const SampleId& id) { return id.pose.subject; };
  evaluation.subjects = std::ranges::to<std::set>(samples | std::views::transform(subjectOf)).size();
  evaluation.isPublishedTest = !truth.isSimulated() && samples.size() == kPublishedTestSamples &&
                               std::ranges::all_of(samples, isPublishedTest, subjectOf);

  const Scorer score{options, *dataset, bodies, *predictor};
  std::size_t done = 0;
  progress.advance(done, samples.size());
  for (const auto some : std::views::chunk(samples, kSamplesAtOnce)) {
    std::vector<Case> cases;
    for (const SampleId& id : some) {
      Case& next = cases.emplace_back(id);
      notingProblem(next, [&] { next.truth = truth.of(id.pose); });
    }
    withThreads(options.threads, [&] {
      parallelFor(cases.size(), [&](std::size_t i) {
        if (cases[i].truth && !progress.cancelled()) notingProblem(cases[i], [&] { score(cases[i]); });
      });
    });
    evaluation.cancelled = progress.cancelled();
    if (evaluation.cancelled) return evaluation;
    for (const Case& scored : cases) tally(evaluation, scored);
    progress.advance(done += cases.size(), samples.size());
  }
  if (evaluation.all.scored() == 0) throw Error("No sample could be scored. {}", evaluation.failures.front());
  return evaluation;
}

}  // namespace repose
