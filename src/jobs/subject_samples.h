#pragma once

#include <span>
#include <vector>

#include "jobs/guided_sample.h"
#include "study/study.h"

// What fitting, inferring, importing and reviewing all do with a person's samples.
namespace repose {

/// The dataset's, with the study's overrides.
[[nodiscard]] Physique physiqueOf(const Study& study, const Dataset& dataset, const SubjectId& subject);
/// The person's samples under `cover`, in order.
[[nodiscard]] std::vector<SampleId> samplesOf(const Dataset& dataset, const SubjectId& subject, Cover cover);
/// Those of samplesOf() that the person's shape is solved from: all, or some from all over a long recording.
[[nodiscard]] std::vector<SampleId> shapeSamplesOf(const Dataset& dataset, const SubjectId& subject, Cover cover);
/// The sample that the record's result was fitted to, or else the least covered. Throws Error if there is none.
[[nodiscard]] SampleId fittedSample(const Dataset& dataset, const PoseId& pose, const PoseRecord& record);

/// What the record of `pose` in the study's track is worked out from.
[[nodiscard]] GuidedSample loadForRecord(const Study& study, const Dataset& dataset, const PoseId& pose);
/// Reads what the fitter uses, on all cores.
[[nodiscard]] std::vector<GuidedSample> loadForFitting(const Dataset& dataset, std::span<const SampleId> ids);
/// Solves a person's shape from `samples` with the study's corrections of them.
[[nodiscard]] SubjectShape solveShape(const Study& study, const Fitter& fitter, const Physique& physique,
                                      std::span<const GuidedSample> samples, const std::stop_token& stop = {});
/// Fits from nothing, and puts the result or the failure into `record`.
void fitInto(PoseRecord& record, const Fitter& fitter, const Calibration& person, const GuidedSample& guided);
/// Whether every number in it is finite.
[[nodiscard]] bool isFinite(const Fit& fit);

/// Shapes may be given with fewer components than the model has; the others are then zero.
[[nodiscard]] Betas betasOn(const BodyModel& model, const Betas& given);
/// Throws Error for a height or mass that no person has, which is usually a wrong unit.
void requirePlausible(const Physique& physique);

}  // namespace repose
