#include "jobs/batch_setup.h"

#include <algorithm>
#include <ranges>

namespace repose {

std::vector<SubjectId> chooseSubjects(const Dataset& dataset, std::span<const int> numbers, std::optional<Cover> cover,
                                      const Shard& shard) {
  std::vector<SubjectId> subjects;
  for (const SampleId& id : dataset.samples()) {
    const SubjectId& subject = id.pose.subject;
    const bool wanted = numbers.empty() || std::ranges::contains(numbers, subject.number);
    if (wanted && id.cover == cover.value_or(id.cover) && (subjects.empty() || subjects.back() != subject)) {
      subjects.push_back(subject);
    }
  }
  const std::string_view where = cover ? " under this cover" : "";
  for (const int number : numbers) {
    if (!std::ranges::contains(subjects, number, &SubjectId::number)) {
      throw FileError(dataset.root(), "there are no samples of subject {}{}", number, where);
    }
  }
  if (subjects.empty()) throw FileError(dataset.root(), "there are no samples{}", where);
  return subjects | std::views::drop(shard.index - 1) | std::views::stride(shard.count) |
         std::ranges::to<std::vector>();
}

void adoptModels(Study& study, const StudyBodies& bodies, const std::set<std::optional<Sex>>& sexes,
                 const std::optional<std::filesystem::path>& folder) {
  std::vector<ModelStamp> found;
  std::exception_ptr missing;
  for (const std::optional<Sex> sex : sexes) {
    try {
      found.push_back(stampOf(*bodies.modelFor(sex)));
    } catch (const Error&) {
      if (sex) missing = std::current_exception();
    }
  }
  if (found.empty() && missing) std::rethrow_exception(missing);
  for (const ModelStamp& model : found) requireSameModels(study, model);
  if (folder && (!found.empty() || study.models().empty())) study.setModelsFolder(*folder);
}

}  // namespace repose
