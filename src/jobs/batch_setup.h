#pragma once

#include <set>
#include <span>
#include <vector>

#include "jobs/shard.h"
#include "jobs/study_bodies.h"

// What the fit and infer jobs both settle before they write any result.
namespace repose {

/// The shard's share of the people with these `numbers` (empty: all) who were recorded under `cover` (absent: any).
/// Sorted. Throws Error if a number has no such samples, or if nobody has.
[[nodiscard]] std::vector<SubjectId> chooseSubjects(const Dataset& dataset, std::span<const int> numbers,
                                                    std::optional<Cover> cover, const Shard& shard);

/// Throws Error if `bodies` cannot share the study, or have none of these sexes: one missing model fails only the
/// people who need it. Then the study remembers `folder`, if given.
void adoptModels(Study& study, const StudyBodies& bodies, const std::set<std::optional<Sex>>& sexes,
                 const std::optional<std::filesystem::path>& folder);

}  // namespace repose
