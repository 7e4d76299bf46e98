#pragma once

#include <filesystem>
#include <map>

#include "formats/array.h"
#include "jobs/simulate_job.h"

// The folder of a simulated set. People are written whole, and each has one npz file that comes last and lists their
// poses: the truth in SLP's layout, or everything in the training format.
namespace repose {

/// Relative to the set's folder. People are counted from 1.
[[nodiscard]] std::filesystem::path personFile(SetFormat format, int person);
/// Says all that the set depends on.
[[nodiscard]] std::filesystem::path setRecordFile(const std::filesystem::path& folder);
/// Those who have a personFile, in order.
[[nodiscard]] std::vector<int> peopleIn(const std::filesystem::path& folder, SetFormat format);

/// The right to add people to a set, for as long as it lives.
class SetFolder {
 public:
  /// Makes `options.out` a set unless it is this one already. Throws FileError, having changed nothing, if it holds
  /// anything else or another run is writing the same people.
  SetFolder(const SimulateOptions& options, std::span<const std::shared_ptr<const BodyModel>> models);
  SetFolder(const SetFolder&) = delete;
  SetFolder& operator=(const SetFolder&) = delete;
  /// Takes back a set that it began and that got no people, so that the folder is free for other settings.
  ~SetFolder();

  /// Their numbers; none if the person's file is missing or damaged.
  [[nodiscard]] std::vector<int> posesOf(int person) const;
  /// An empty, hidden place in which to lay a person's files out as in the set.
  [[nodiscard]] std::filesystem::path draftFor(int person) const;
  void publish(int person) const;
  void discard(int person) const;

 private:
  void lock(bool alone);
  [[nodiscard]] std::filesystem::path draftOf(int person) const;

  std::filesystem::path folder_;
  SetFormat format_;
  int descriptor_ = -1;
  bool isOwn_ = false;  ///< The folder was empty, and no other shard shares it.
};

struct SetSurvey {
  SetFormat format = SetFormat::Slp;
  std::uint64_t seed = 0;
  std::string bodies;
  std::size_t people = 0;
  std::size_t poses = 0;
  std::map<std::string, std::size_t> postures;
  std::vector<std::string> missing;
  std::vector<std::string> problems;
};
/// The set that `path` is, or whose record or personFile it is or holds.
[[nodiscard]] std::optional<std::filesystem::path> setHolding(const std::filesystem::path& path);
[[nodiscard]] SetSurvey surveySet(const std::filesystem::path& folder);

}  // namespace repose
