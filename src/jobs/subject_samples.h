#pragma once

#include <span>
#include <vector>

#include "fitting/fitter.h"
#include "study/study.h"

// What fitting, importing and reviewing all do with a person's samples.
namespace repose {

/// The person's samples under `cover`, in order.
[[nodiscard]] std::vector<SampleId> samplesOf(const Dataset& dataset, const SubjectId& subject, Cover cover);
/// The sample that the record's result was fitted to, or else the least covered. Throws Error if there is none.
[[nodiscard]] SampleId fittedSample(const Dataset& dataset, const PoseId& pose, const PoseRecord& record);

/// Reads what the fitter uses, on all cores.
[[nodiscard]] std::vector<Sample> loadForFitting(const Dataset& dataset, std::span<const SampleId> ids);
/// Solves a person's shape from `samples` with the study's corrections of them.
[[nodiscard]] SubjectShape solveShape(const Study& study, const Fitter& fitter, const Physique& physique,
                                      std::span<const Sample> samples, const std::stop_token& stop = {});
/// Fits from nothing, and puts the result or the failure into `record`.
void fitInto(PoseRecord& record, const Fitter& fitter, const Calibration& person, const Sample& sample);
/// Whether every number in it is finite.
[[nodiscard]] bool isFinite(const Fit& fit);

/// Throws Error for a height or mass that no person has, which is usually a wrong unit.
void requirePlausible(const Physique& physique);

}  // namespace repose
