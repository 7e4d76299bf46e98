#include "jobs/info_job.h"

#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "body/beta_net.h"
#include "body/body_library.h"
#include "body/model_file.h"
#include "datasets/body_pressure.h"
#include "datasets/camera/camera_recording.h"
#include "datasets/names.h"
#include "datasets/slp_fits.h"
#include "datasets/slp_subject.h"
#include "datasets/slp_tree.h"
#include "formats/files.h"
#include "jobs/camera_facts.h"
#include "jobs/simulate/set_folder.h"
#include "jobs/study_bodies.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

using Json = nlohmann::ordered_json;
using Lines = std::vector<std::string>;

double tenths(double value) { return std::round(10 * value) / 10; }

/// Gathers who lacks what, so that a gap which many subjects share is told once.
class Gaps {
 public:
  void add(const SubjectId& subject, const std::string& what) {
    lacking_[{subject.lab, what}].push_back(subject.number);
  }

  [[nodiscard]] Lines lines(const std::map<std::string, std::size_t>& subjectsOfLab) const {
    Lines lines;
    for (const auto& [gap, numbers] : lacking_) {
      std::string who = numbers.size() > 1 ? " subjects" : " subject";
      for (const int number : numbers) who += std::format(" {}", number);
      const bool all = numbers.size() > 1 && numbers.size() == subjectsOfLab.at(gap.first);
      lines.push_back(std::format("{}{}: {}", gap.first, all ? ", every subject" : who, gap.second));
    }
    return lines;
  }

 private:
  std::map<std::pair<std::string, std::string>, std::vector<int>> lacking_;
};

constexpr std::array<std::string_view, 4> kModalityNames = {"depth", "pressure", "colour", "infrared"};

std::array<bool, 4> modalitiesOf(const slp::Tree& tree, const SampleId& id) {
  using enum slp::Stream;
  return {tree.has(id, Depth), tree.has(id, Mat), tree.has(id, Colour),
          tree.has(id, Infrared) || tree.has(id, RawInfrared)};
}

/// Every pose is expected under every cover in every modality.
void findGaps(const slp::Tree& tree, const SubjectId& id, const std::set<int>& poses, const slp::Subject& subject,
              Gaps& gaps) {
  constexpr std::array<std::optional<slp::Camera>, 4> kCameras = {slp::Camera::Depth, std::nullopt, slp::Camera::Colour,
                                                                  slp::Camera::Infrared};
  for (std::size_t m = 0; m < kModalityNames.size(); ++m) {
    std::map<Cover, std::size_t> absent;
    std::size_t present = 0;
    for (const Cover cover : kCovers) {
      for (const int pose : poses) ++(modalitiesOf(tree, {{id, pose}, cover})[m] ? present : absent[cover]);
    }
    if (present == 0) {
      gaps.add(id, std::format("no {}", kModalityNames[m]));
      continue;
    }
    for (const auto& [cover, count] : absent) {
      gaps.add(id, std::format("no {} under {} for {} of {} poses", kModalityNames[m], coverName(cover), count,
                               poses.size()));
    }
    if (kCameras[m] && !subject.camera(*kCameras[m])) gaps.add(id, "no " + slp::alignmentFile(*kCameras[m]));
    if (!kCameras[m] && subject.matGains.size() == 0) gaps.add(id, std::format("no {}", slp::kMatGainsFile));
  }
  const auto unmarked = std::ranges::count_if(poses, [&](int pose) { return subject.marksOf(pose) == Keypoints{}; });
  if (unmarked > 0) gaps.add(id, std::format("no keypoints for {} of {} poses", unmarked, poses.size()));
  if (!subject.physique.sex) gaps.add(id, "no sex");
  if (!subject.physique.heightM || !subject.physique.massKg) gaps.add(id, "no height or mass");
}

Json datasetInfo(const slp::Tree& tree) {
  std::map<SubjectId, std::set<int>> poses;
  Json frames = Json::object();
  for (const std::string_view name : kModalityNames) frames[name] = 0;
  for (const SampleId& id : std::views::keys(tree.frames)) {
    poses[id.pose.subject].insert(id.pose.number);
    for (const auto [name, present] : std::views::zip(kModalityNames, modalitiesOf(tree, id))) {
      frames[name] = frames[name].get<int>() + (present ? 1 : 0);
    }
  }
  Gaps gaps;
  std::set<std::string> problems;
  std::map<std::string, std::size_t> subjectsOfLab;
  std::size_t poseCount = 0;
  for (const auto& [id, folder] : tree.subjectFolders) {
    ++subjectsOfLab[id.lab];
    poseCount += poses[id].size();
    const slp::Subject subject = slp::readSubject(id, folder);
    problems.insert_range(subject.problems);
    findGaps(tree, id, poses[id], subject, gaps);
  }
  return {{"kind", "dataset"},
          {"format", "SLP"},
          {"path", tree.root.string()},
          {"subjects", tree.subjectFolders.size()},
          {"labs", subjectsOfLab},
          {"poses", poseCount},
          {"samples", tree.frames.size()},
          {"frames", frames},
          {"missing", gaps.lines(subjectsOfLab)},
          {"problems", problems}};
}

Json bodyPressureInfo(const BodyPressureData& data) {
  std::set<PoseId> poses;
  std::set<SubjectId> subjects;
  std::map<std::string, std::size_t> subjectsOfLab;
  for (const SampleId& id : data.samples()) {
    poses.insert(id.pose);
    if (subjects.insert(id.pose.subject).second) ++subjectsOfLab[id.pose.subject.lab];
  }
  const BodyPressureData::Survey survey = data.survey();
  return {{"kind", "dataset"},
          {"format", survey.format},
          {"path", data.root().string()},
          {"subjects", subjects.size()},
          {"labs", subjectsOfLab},
          {"poses", poses.size()},
          {"samples", data.samples().size()},
          {"frames", {{"depth", survey.depthFrames}, {"pressure", survey.matFrames}, {"colour", 0}, {"infrared", 0}}},
          {"missing", survey.missing},
          {"problems", survey.problems}};
}

Json cameraInfo(const CameraRecording& recording) {
  const std::size_t frames = recording.samples().size();
  Json info = {{"kind", "dataset"},
               {"format", "depth camera"},
               {"path", recording.root().string()},
               {"subjects", 1},
               {"labs", {{recording.samples().front().pose.subject.lab, 1}}},
               {"poses", frames},
               {"samples", frames},
               {"frames", {{"depth", frames}, {"pressure", 0}, {"colour", 0}, {"infrared", 0}}},
               {"previews", recording.files().previewCount}};
  info.update(cameraFacts(recording));
  info["missing"] = Lines{"no keypoints, sex, height or mass"};
  info["problems"] = recording.bed() ? Lines() : Lines{recording.noBedProblem()};
  return info;
}

Json simulatedSetInfo(const fs::path& folder) {
  const SetSurvey set = surveySet(folder);
  Json info = {{"kind", set.format == SetFormat::Slp ? "dataset" : "training set"},
               {"format", set.format == SetFormat::Slp ? "SLP" : "training"},
               {"path", folder.string()},
               {"simulated", {{"seed", set.seed}, {"bodies", set.bodies}}},
               {"subjects", set.people},
               {"poses", set.poses},
               {"postures", set.postures},
               {"missing", set.missing},
               {"problems", set.problems}};
  if (const auto tree = set.format == SetFormat::Slp ? slp::findTree(folder) : std::nullopt) {
    Json recorded = datasetInfo(*tree);
    for (const char* key : {"missing", "problems"}) {
      recorded[key].insert(recorded[key].end(), info[key].begin(), info[key].end());
      info.erase(key);
    }
    info.update(recorded);
  }
  return info;
}

/// What one track of a study holds.
struct Tally {
  std::size_t results = 0;
  std::size_t emptyBeds = 0;  ///< Among the fits, these are failures.
  std::size_t failures = 0;
  std::map<std::string_view, int> verdicts;
  std::map<std::string, int> recipes;
};

Tally tallyOf(const Study& study, Lines& problems) {
  Tally tally;
  for (const Verdict verdict : {Verdict::Unreviewed, Verdict::Accepted, Verdict::Rejected, Verdict::Flagged}) {
    tally.verdicts[keyOf(verdict)] = 0;
  }
  for (const PoseSummary& pose : study.summaries()) {
    const PoseRecord record = study.record(pose.pose);
    if (record.result) {
      ++tally.results;
      ++tally.verdicts[keyOf(pose.verdict)];
      if (record.result->inferred) ++tally.recipes[describe(record.result->inferred->recipe)];
    } else if (study.track().isInference() && pose.failure == FailureCause::EmptyBed) {
      ++tally.emptyBeds;
    } else if (record.failure) {
      ++tally.failures;
      problems.push_back(describe(pose.pose, study.track()) + ": " + describe(*record.failure));
    }
  }
  return tally;
}

Json studyInfo(const fs::path& file) {
  const auto study = Study::open(file, Access::Read);
  Lines missing;
  std::set<PoseId> poses;
  Json camera = Json::object();
  try {
    for (const SampleId& id : study->dataset()->samples()) poses.insert(id.pose);
    if (const auto* recording = dynamic_cast<const CameraRecording*>(study->dataset().get()))
      camera = cameraFacts(*recording);
  } catch (const DatasetNotFound& error) {
    missing.emplace_back(error.what());
  }
  const StudyBodies bodies(study->modelsFolder());
  Lines models;
  for (const ModelStamp& stamp : study->models()) {
    models.push_back(stamp.name);
    try {
      std::ignore = bodies.model(stamp);
    } catch (const Error& error) {
      missing.emplace_back(error.what());
    }
  }
  Lines problems;
  const Tally fits = tallyOf(*study, problems);
  for (const PoseSummary& pose : study->summaries()) poses.insert(pose.pose);
  Json inferences = Json::array();
  std::map<std::string, int> recipes;
  for (const Track track : study->tracks()) {
    if (!track.isInference()) continue;
    const Tally tally = tallyOf(*study->on(track), problems);
    inferences.push_back({{"cover", coverName(*track.inferredUnder)},
                          {"inferred", tally.results},
                          {"empty_beds", tally.emptyBeds},
                          {"failed", tally.failures}});
    inferences.back().update(Json(tally.verdicts));
    for (const auto& [recipe, count] : tally.recipes) recipes[recipe] += count;
  }
  Lines inferredBy;
  for (const auto& [recipe, count] : recipes) inferredBy.push_back(std::format("{}: {}", recipe, count));
  Json info = {{"kind", "study"},
               {"path", absolutePath(file).string()},
               {"dataset", study->datasetPath().string()},
               {"poses", poses.size()},
               {"fitted", fits.results},
               {"failed", fits.failures},
               {"not_fitted", poses.size() - fits.results - fits.failures},
               {"verdicts", fits.verdicts},
               {"inferences", inferences},
               {"inferred_by", inferredBy},
               {"models", models},
               {"missing", missing},
               {"problems", problems}};
  info.update(camera);
  return info;
}

Json modelInfo(const fs::path& file) {
  const BodyModel model = loadBodyModel(file);
  const BodySize size = measureBody(model, Betas::Zero(model.betaCount()));
  return {{"kind", "body model"},
          {"path", absolutePath(file).string()},
          {"name", model.name},
          {"sex", sexName(model.sex)},
          {"vertices", model.vertexCount()},
          {"faces", model.faces.cols()},
          {"betas", model.betaCount()},
          {"mean_height_cm", tenths(100 * size.heightM)},
          {"mean_mass_kg", tenths(size.massKg)},
          {"fingerprint", model.fingerprint}};
}

/// None if no file there is a model.
std::optional<Json> modelFolderInfo(const fs::path& folder, Lines& problems) {
  Json models = Json::array();
  std::set<std::string> missing = {"SMPL female", "SMPL male", "SMPL neutral", "SMIL"};
  for (const fs::path& file : modelFilesBelow(folder)) {
    try {
      const Json model = modelInfo(file);
      missing.erase(model["name"].get<std::string>());
      models.push_back({{"name", model["name"]}, {"file", file.lexically_relative(folder).string()}});
    } catch (const Error& error) {
      problems.emplace_back(error.what());
    }
  }
  if (models.empty()) return std::nullopt;
  return Json{{"kind", "body models"},
              {"path", folder.string()},
              {"models", models},
              {"missing", missing},
              {"problems", problems}};
}

Json fitsInfo(const fs::path& path, const std::vector<SlpFitFile>& files) {
  constexpr int kPosesOfSlp = 45;
  std::map<SubjectId, int> fitsOfSubject;
  Lines problems;
  for (const SlpFitFile& file : files) {
    int& count = fitsOfSubject[file.id.subject];
    try {
      std::ignore = readSlpFit(file.file);
      ++count;
    } catch (const Error& error) {
      if (!fs::is_directory(path)) throw;
      problems.emplace_back(error.what());
    }
  }
  Gaps gaps;
  std::map<std::string, std::size_t> subjectsOfLab;
  for (const auto& [id, count] : fitsOfSubject) {
    ++subjectsOfLab[id.lab];
    if (count < kPosesOfSlp && fs::is_directory(path)) {
      gaps.add(id, std::format("no fit for {} of {} poses", kPosesOfSlp - count, kPosesOfSlp));
    }
  }
  return {{"kind", "fits"},
          {"format", "SLP-3Dfits"},
          {"path", path.string()},
          {"subjects", fitsOfSubject.size()},
          {"labs", subjectsOfLab},
          {"fits", files.size() - problems.size()},
          {"missing", gaps.lines(subjectsOfLab)},
          {"problems", problems}};
}

Json infoOf(const fs::path& path) {
  if (!fs::exists(path)) throw FileError(path, "there is no such file or folder");
  if (Study::isStudy(path) || path.extension() == ".repose") return studyInfo(path);
  if (const auto set = setHolding(path)) return simulatedSetInfo(*set);
  if (const auto tree = slp::findTree(path)) return datasetInfo(*tree);
  if (const auto data = findBodyPressureData(path)) return bodyPressureInfo(*data);
  if (const auto fits = findSlpFits(path); !fits.empty()) return fitsInfo(path, fits);
  if (!fs::is_directory(path) && !modelFilesBelow(path).empty()) return modelInfo(path);
  Lines problems;
  if (auto models = modelFolderInfo(path, problems)) return std::move(*models);
  if (const auto recording = findCameraRecording(path)) return cameraInfo(*recording);
  throw FileError(path, "is not a dataset, a simulated set, a study, a SMPL or SMIL model, or a folder of SLP-3Dfits{}",
                  problems.empty() ? "" : "\n  " + problems.front());
}

std::string plain(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_object()) return value.dump();
  std::string text;
  for (const auto& [key, part] : value.items()) text += (text.empty() ? "" : ", ") + key + " " + plain(part);
  return text;
}

std::string asText(const Json& info) {
  constexpr std::size_t kLinesShown = 20;
  std::string text;
  for (const auto& [key, value] : info.items()) {
    std::string label = key + ':';
    std::ranges::replace(label, '_', ' ');
    if (!value.is_array()) {
      text += std::format("{:16}{}\n", label, plain(value));
      continue;
    }
    if (value.empty()) text += std::format("{:16}none\n", label);
    for (const Json& line : value | std::views::take(kLinesShown)) {
      text += std::format("{:16}{}\n", std::exchange(label, ""), plain(line));
    }
    if (value.size() > kLinesShown)
      text += std::format("{:16}and {} more: see --json\n", "", value.size() - kLinesShown);
  }
  return text;
}

}  // namespace

std::string describePath(const fs::path& path, InfoStyle style) {
  const Json info = infoOf(absolutePath(path));
  return style == InfoStyle::Text ? asText(info) : info.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace repose
