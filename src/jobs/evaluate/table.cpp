#include <format>
#include <nlohmann/json.hpp>
#include <utility>

#include "datasets/names.h"
#include "jobs/evaluate_job.h"
#include "study/records.h"

namespace repose {
namespace {

struct Column {
  std::string_view title;
  std::string_view unit;
  std::string_view key;
  int decimals;
};
constexpr std::array<Column, metric::Count> kColumns = {{{"MPJPE", "mm", "mpjpe_mm", 2},
                                                         {"Vertices", "mm", "vertex_error_mm", 2},
                                                         {"Pressure", "kPa²", "pressure_mse_kpa2", 3},
                                                         {"v2vP", "kPa²", "v2vp_kpa2", 3},
                                                         {"Height", "mm", "height_error_mm", 2},
                                                         {"Mass", "kg", "mass_error_kg", 2}}};

using Groups = std::vector<std::pair<std::string_view, const MeanScores*>>;

/// Those that have samples.
template <typename Key, std::size_t Count>
Groups groupsOf(const std::array<MeanScores, Count>& scores, std::string_view (*nameOf)(Key)) {
  Groups groups;
  for (std::size_t index = 0; index < Count; ++index) {
    if (scores[index].scored() + scores[index].failed() > 0)
      groups.emplace_back(nameOf(static_cast<Key>(index)), &scores[index]);
  }
  return groups;
}

std::string line(std::string_view name, const auto& scored, const auto& failed, const auto& cellOf) {
  std::string text = std::format("{:<14}{:>8}{:>8}", name, scored, failed);
  for (int index = 0; index < metric::Count; ++index) text += std::format("{:>10}", cellOf(index));
  return text + '\n';
}

std::string lineOfScores(std::string_view name, const auto& scored, const auto& failed, const Scores& scores) {
  return line(name, scored, failed, [&](int index) {
    return scores[index] ? std::format("{:.{}f}", *scores[index], kColumns[index].decimals) : "-";
  });
}

nlohmann::ordered_json jsonOf(const MeanScores& group) {
  nlohmann::ordered_json json = {{"scored", group.scored()}, {"failed", group.failed()}};
  const Scores means = group.means();
  for (int index = 0; index < metric::Count; ++index) {
    json[kColumns[index].key] = means[index] ? nlohmann::ordered_json(*means[index]) : nullptr;
  }
  return json;
}

}  // namespace

std::string tableOf(const Evaluation& evaluation) {
  std::string table = std::format("{} from {}, {}, on {} subject{}\n\n", evaluation.network, keyOf(evaluation.inputs),
                                  evaluation.refined ? "refined" : "not refined", evaluation.subjects,
                                  evaluation.subjects == 1 ? "" : "s");
  table += line("", "Scored", "Failed", [](int index) { return kColumns[index].title; });
  table += line("", "", "", [](int index) { return kColumns[index].unit; });
  for (const Groups& groups : {groupsOf(evaluation.byCover, coverName), groupsOf(evaluation.byPosture, postureName),
                               Groups{{"all", &evaluation.all}}}) {
    for (const auto& [name, group] : groups)
      table += lineOfScores(name, group->scored(), group->failed(), group->means());
  }
  if (evaluation.isPublishedTest) {
    table += "\nThe BodyPressure paper, from depth and not refined:\n";
    table += lineOfScores("BPWnet", "", "", {69.36, std::nullopt, 1.184, 2.849, 39.45, 5.64});
    table += lineOfScores("BPBnet", "", "", {74.54, std::nullopt, 0.838, 2.872, std::nullopt, std::nullopt});
  }
  return table;
}

std::string jsonOf(const Evaluation& evaluation) {
  nlohmann::ordered_json json = {{"network", evaluation.network},
                                 {"inputs", keyOf(evaluation.inputs)},
                                 {"refined", evaluation.refined},
                                 {"subjects", evaluation.subjects},
                                 {"published_test_set", evaluation.isPublishedTest},
                                 {"all", jsonOf(evaluation.all)}};
  for (const auto& [name, group] : groupsOf(evaluation.byCover, coverName)) json["covers"][name] = jsonOf(*group);
  for (const auto& [name, group] : groupsOf(evaluation.byPosture, postureName)) json["postures"][name] = jsonOf(*group);
  json["failures"] = evaluation.failures;
  json["warnings"] = evaluation.warnings;
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace repose
