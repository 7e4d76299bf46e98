#include "jobs/simulate/set_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <charconv>
#include <nlohmann/json.hpp>
#include <ranges>

#include "body/built_in_arrays.h"
#include "core/parallel.h"
#include "datasets/frames.h"
#include "formats/files.h"
#include "formats/npz.h"
#include "jobs/export/pose_files.h"
#include "simulation/settings_file.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

using Json = nlohmann::ordered_json;
using Models = std::span<const std::shared_ptr<const BodyModel>>;

constexpr std::string_view kRecordFile = "simulated.json";
constexpr std::string_view kSettingsFile = "settings.toml";
constexpr std::string_view kBodiesFolder = "bodies";

std::string describe(std::span<const Pose> examples) {
  if (examples.empty()) return "built in";
  std::string bytes;
  for (const Pose& pose : examples) bytes += Array::ofMatrix(pose.rotations).bytes();
  return std::format("{} fits, hash {:016x}", examples.size(), std::hash<std::string>()(bytes));
}

/// All that decides the set's bytes, which neither the count nor the shard does.
Json recordOf(const SimulateOptions& options, Models models) {
  Json record = {{"repose", REPOSE_VERSION}, {"format", kSetFormatNames[static_cast<int>(options.format)]},
                 {"seed", options.seed},     {"colour", options.colour && options.format == SetFormat::Slp},
                 {"meshes", options.meshes}, {"poses", describe(options.examples)},
                 {"bodies", Json::object()}};
  for (const auto& model : models) record["bodies"][model->name] = model->fingerprint;
  SimulationSettings settings = options.settings;
  for (const SettingDescription& setting : settingDescriptions()) {
    const auto [low, high] = setting.in(settings);
    record[std::format("{}.{}", setting.section, setting.key)] = low == high ? Json(low) : Json::array({low, high});
  }
  return record;
}

Json readRecord(const fs::path& folder) {
  Json record = Json::parse(readFile(setRecordFile(folder)), nullptr, false);
  if (!record.is_object() || !record["seed"].is_number_unsigned() || !record["bodies"].is_object() ||
      (record["format"] != kSetFormatNames[0] && record["format"] != kSetFormatNames[1])) {
    throw FileError(setRecordFile(folder), "it is damaged, or is not the record of a simulated set");
  }
  return record;
}

void requireSameSet(const fs::path& folder, const Json& wanted) {
  Json found = readRecord(folder);
  for (const auto& [key, value] : wanted.items()) {
    if (found[key] != value) {
      throw FileError(folder,
                      "it holds a set made with {} {}, not {}; repeat that run's options, or choose a new folder", key,
                      found[key].dump(), value.dump());
    }
  }
}

void writeUnlessPresent(const fs::path& file, const std::function<std::string()>& contents) {
  if (!exists(file)) writeFileAtomically(file, contents());
}

/// Such as "2-4, 9".
std::string gapsIn(std::span<const int> numbers) {
  std::string text;
  for (int next = 1; const int number : numbers) {
    if (number > next) text += std::format("{}{}", text.empty() ? "" : ", ", next);
    if (number > next + 1) text += std::format("-{}", number - 1);
    next = number + 1;
  }
  return text;
}

}  // namespace

fs::path setRecordFile(const fs::path& folder) { return folder / kRecordFile; }

fs::path personFile(SetFormat format, int person) {
  return format == SetFormat::Slp ? std::format("truth/p{:03}.npz", person) : std::format("people/p{:06}.npz", person);
}

std::vector<int> peopleIn(const fs::path& folder, SetFormat format) {
  std::vector<int> people;
  for (const fs::path& file : listFolder(folder / personFile(format, 1).parent_path())) {
    const std::string name = file.filename();
    int person = 0;
    std::from_chars(name.data() + 1, name.data() + name.size(), person);
    if (person > 0 && personFile(format, person).filename() == name) people.push_back(person);
  }
  std::ranges::sort(people);
  return people;
}

SetFolder::SetFolder(const SimulateOptions& options, Models models) : folder_(options.out), format_(options.format) {
  if (exists(folder_) && !is_directory(folder_)) throw FileError(folder_, "it is a file, and a set needs a folder");
  const Json record = recordOf(options, models);
  // The record comes before all else, so a shard that starts at the same moment is never taken for other things.
  if (listFolder(folder_).empty()) {
    writeFileAtomically(folder_ / kRecordFile, record.dump(2) + '\n');
    isOwn_ = options.shard.count == 1;
  } else if (!exists(folder_ / kRecordFile)) {
    throw FileError(folder_, "it holds other things; choose a new or empty folder");
  }
  requireSameSet(folder_, record);
  writeUnlessPresent(folder_ / kSettingsFile, [&] { return encodeSettings(options.settings); });
  parallelFor(models.size(), [&](std::size_t index) {
    const BodyModel& model = *models[index];
    if (model.family != ModelFamily::BuiltIn) return;
    writeUnlessPresent(folder_ / kBodiesFolder / std::format("{}.npz", builtInName(whichBuiltIn(model))),
                       [&] { return builtInBodyFile(model); });
  });
  lock(options.shard.count == 1);
}

SetFolder::~SetFolder() {
  const auto cameFirst = [](const fs::path& entry) {
    return std::ranges::contains(std::array{kRecordFile, kSettingsFile, kBodiesFolder}, entry.filename().native());
  };
  if (const auto entries = listFolder(folder_); isOwn_ && std::ranges::all_of(entries, cameFirst)) {
    std::error_code ignored;
    for (const fs::path& entry : entries) remove_all(entry, ignored);
  }
  close(descriptor_);
}

void SetFolder::lock(bool alone) {
  descriptor_ = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
  // A file system that has no locks is no reason to refuse.
  if (flock(descriptor_, (alone ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(descriptor_);
  throw FileError(folder_, "another run is writing to it");
}

std::vector<int> SetFolder::posesOf(int person) const {
  try {
    return requiredArray(readNpz(folder_ / personFile(format_, person), {"numbers"}), "numbers").values<int>();
  } catch (const Error&) {
    return {};
  }
}

fs::path SetFolder::draftOf(int person) const { return folder_ / std::format(".person{}.partial", person); }

fs::path SetFolder::draftFor(int person) const {
  discard(person);
  return draftOf(person);
}

void SetFolder::publish(int person) const {
  const fs::path draft = draftOf(person);
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(draft)) {
    if (entry.is_regular_file()) files.push_back(entry.path().lexically_relative(draft));
  }
  std::ranges::partition(files, [last = personFile(format_, person)](const fs::path& file) { return file != last; });
  for (const fs::path& file : files) {
    create_directories((folder_ / file).parent_path());
    fs::rename(draft / file, folder_ / file);
  }
  discard(person);
}

void SetFolder::discard(int person) const { remove_all(draftOf(person)); }

std::optional<fs::path> setHolding(const fs::path& path) {
  fs::path folder = path.extension() == ".npz" || path.filename() == kRecordFile ? path.parent_path() : path;
  for (const SetFormat format : {SetFormat::Slp, SetFormat::Training}) {
    const fs::path above = folder.parent_path();
    if (folder.filename() == personFile(format, 1).parent_path() && exists(above / kRecordFile)) folder = above;
  }
  return exists(setRecordFile(folder)) ? std::optional(folder) : std::nullopt;
}

SetSurvey surveySet(const fs::path& folder) {
  const Json record = readRecord(folder);
  SetSurvey set;
  set.format = record["format"] == kSetFormatNames[0] ? SetFormat::Slp : SetFormat::Training;
  set.seed = record["seed"];
  for (const auto& body : record["bodies"].items()) set.bodies += (set.bodies.empty() ? "" : " and ") + body.key();
  const std::vector<int> people = peopleIn(folder, set.format);
  int posesEach = 0;
  notingProblems(folder / kSettingsFile, set.problems,
                 [&] { posesEach = static_cast<int>(readSettings(folder / kSettingsFile).people.posesEach.low); });
  std::string incomplete;
  for (const int person : people) {
    const fs::path file = folder / personFile(set.format, person);
    notingProblems(file, set.problems, [&] {
      const NamedArrays arrays = readNpz(file, {"numbers", "posture"});
      const std::vector<int> numbers = requiredArray(arrays, "numbers").values<int>();
      // The count may end within the last person.
      const int wanted = person == people.back() && !numbers.empty() ? numbers.back() : posesEach;
      if (std::ssize(numbers) < wanted) incomplete += std::format("{}{}", incomplete.empty() ? "" : ", ", person);
      for (const int posture : requiredArray(arrays, "posture").values<int>()) {
        if (posture < 0 || posture > static_cast<int>(Posture::Prone)) continue;
        ++set.postures[std::string(postureName(static_cast<Posture>(posture)))];
        ++set.poses;
      }
      ++set.people;
    });
  }
  if (const std::string gaps = gapsIn(people); !gaps.empty()) {
    set.missing.push_back(std::format("not yet simulated, or in another shard: subjects {:.200}", gaps));
  }
  if (!incomplete.empty())
    set.missing.push_back(std::format("poses that could not be made, of subjects {:.200}", incomplete));
  return set;
}

}  // namespace repose
