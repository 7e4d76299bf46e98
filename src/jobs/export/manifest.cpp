#include "jobs/export/manifest.h"

#include <nlohmann/json.hpp>
#include <ranges>

#include "body/model_file.h"
#include "datasets/camera/camera_recording.h"
#include "datasets/names.h"
#include "formats/files.h"
#include "jobs/camera_facts.h"

namespace repose {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kKind = "Repose export";

std::string isoTime(Time time) { return std::format("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(time)); }

std::string_view licenceOf(ModelFamily family) {
  switch (family) {
    case ModelFamily::BuiltIn:
      return "CC0 1.0. Derived from MakeHuman's assets. It is not SMPL.";
    case ModelFamily::Smpl:
      return "The SMPL licence under which it was downloaded from the Max Planck Society, usually for non-commercial "
             "research only. The model is not included.";
    case ModelFamily::Smil:
      return "The SMIL licence under which it was downloaded, usually for non-commercial research only. The model is "
             "not included.";
  }
  std::unreachable();
}

Json reviewed(const PoseId& id, const Review& review) {
  Json entry = {{"pose", nameOf(id)}, {"verdict", keyOf(review.verdict)}};
  if (!review.reviewer.empty()) entry["reviewer"] = review.reviewer;
  if (review.time != Time()) entry["time"] = isoTime(review.time);
  if (!review.note.empty()) entry["note"] = review.note;
  return entry;
}

double rounded(double value, double partsOfOne) { return std::round(partsOfOne * value) / partsOfOne; }

Json inferenceOf(const Inferred& inferred, const Assessment& assessment) {
  const InferenceRecipe& recipe = inferred.recipe;
  Json entry = {{"network", recipe.network},
                {"weights", recipe.weights},
                {"inputs", keyOf(recipe.inputs)},
                {"refined", recipe.refined},
                {"height_cm", rounded(100 * inferred.size.heightM, 10)},
                {"height_known", recipe.known.heightM.has_value()},
                {"mass_kg", rounded(inferred.size.massKg, 10)},
                {"mass_known", recipe.known.massKg.has_value()},
                {"pressure", inferred.pressure.source == PressureSource::Inferred ? "inferred" : "simulated"}};
  if (assessment.limbConfidence) {
    constexpr std::array<const char*, kLimbCount> kLimbKeys = {"trunk",     "head",     "left_arm",
                                                               "right_arm", "left_leg", "right_leg"};
    for (const auto [key, chance] : std::views::zip(kLimbKeys, *assessment.limbConfidence)) {
      entry["limb_confidence"][key] = rounded(chance, 1000);
    }
  }
  return entry;
}

}  // namespace

std::string Manifest::json() const {
  std::map<std::string, Json> models;
  std::map<std::string_view, int> verdicts;
  Json exported = Json::array();
  for (const ExportItem& item : items) {
    const BodyModel& model = *item.model;
    if (!models.contains(model.fingerprint)) {
      models[model.fingerprint] = {{"name", model.name},
                                   {"sex", sexName(model.sex)},
                                   {"fingerprint", model.fingerprint},
                                   {"licence", licenceOf(model.family)}};
    }
    ++verdicts[keyOf(item.record.review.verdict)];
    Json& entry = exported.emplace_back(reviewed(item.id, item.record.review));
    if (recording != nullptr) entry["file"] = item.frameFile;
    entry["origin"] = keyOf(item.result().origin);
    entry["model"] = model.name;
    entry["quality"] = rounded(item.result().assessment.quality, 1000);
    if (const auto& inferred = item.result().inferred)
      entry["inference"] = inferenceOf(*inferred, item.result().assessment);
  }
  Json omitted = Json::array();
  for (const auto& [id, omission] : leftOut) {
    const PoseRecord record = study.record(id);
    Json& entry = omitted.emplace_back(reviewed(id, record.review));
    if (recording != nullptr) entry["file"] = recording->fileOf(id).generic_string();
    entry["reason"] = describe(omission);
    if (record.failure) entry["cause"] = describe(*record.failure);
  }
  Json modelList = Json::array();
  for (auto& [fingerprint, model] : models) modelList.push_back(std::move(model));
  Json manifest = {
      {"kind", kKind},
      {"version", REPOSE_VERSION},
      {"created", isoTime(timeNow())},
      {"format", kExportFormatNames[static_cast<int>(options.format)]},
      {"frame", frame},
      // Names only: an export is passed on, and whole paths tell of their owner.
      {"study", study.file().filename().string()},
      {"dataset", study.datasetPath().filename().string()},
      {"source", study.track().isInference() ? "inference" : "fit"},
      {"status", options.acceptedOnly ? "accepted" : "all"},
      {"cover", options.cover ? coverName(*options.cover) : "all"},
      {"simulated_pressure", options.simulatePressure},
      {"models", std::move(modelList)},
      {"licence",
       "The dataset's own terms apply to what is derived from it. Repose's fitter uses a pose prior learned from "
       "SLP-3Dfits, which carries the non-commercial notices of SMPL and SLP."},
      {"notes", summary.notes},
      {"problems", summary.problems},
      {"exported_count", items.size()},
      {"left_out_count", leftOut.size()},
      {"verdicts", verdicts},
      {"exported", std::move(exported)},
      {"left_out", std::move(omitted)},
      {"files", files}};
  if (recording != nullptr) manifest["camera"] = cameraFacts(*recording);
  return manifest.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::optional<std::set<std::string>> filesOfExport(const std::filesystem::path& manifest) {
  if (!std::filesystem::is_regular_file(manifest)) return std::nullopt;
  try {
    const Json json = Json::parse(readFile(manifest));
    if (json.at("kind") != kKind) return std::nullopt;
    return json.at("files").get<std::set<std::string>>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::string_view describe(Omission omission) {
  return std::array{"not reviewed",
                    "rejected",
                    "flagged",
                    "not fitted",
                    "could not be fitted",
                    "not recorded under that cover",
                    "without a colour image",
                    "unreadable",
                    "not inferred",
                    "could not be inferred",
                    "of an empty bed"}[static_cast<int>(omission)];
}

}  // namespace repose
