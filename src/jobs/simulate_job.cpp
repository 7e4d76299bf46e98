#include "jobs/simulate_job.h"

#include <mutex>
#include <ranges>
#include <thread>

#include "core/parallel.h"
#include "datasets/slp_subject.h"
#include "jobs/simulate/person_writer.h"
#include "jobs/simulate/set_folder.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::steady_clock;

/// With their meshes, so many stay within the folders that openDataset searches.
constexpr std::size_t kMostSlpPeople = 9'000;
/// So many failures with no success mean that the settings allow nothing.
constexpr std::size_t kHopelessFailures = 100;

std::size_t posesEach(const SimulateOptions& options) {
  return static_cast<std::size_t>(options.settings.people.posesEach.low);
}

std::size_t peopleCount(const SimulateOptions& options) { return (options.count - 1) / posesEach(options) + 1; }

void check(const SimulateOptions& options) {
  checkSettings(options.settings);
  const auto [index, count] = options.shard;
  if (index < 1 || index > count) throw Error("There is no shard {}/{}.", index, count);
  if (options.out.empty() || options.count == 0) throw Error("A set needs a folder and at least one pose.");
  if (options.format == SetFormat::Slp && peopleCount(options) > kMostSlpPeople) {
    throw Error(
        "A set in SLP's layout holds at most {} people, and this one would have {}. Choose the training format, "
        "or raise people.poses_each.",
        kMostSlpPeople, peopleCount(options));
  }
}

std::vector<std::shared_ptr<const BodyModel>> modelsNeeded(const BodyLibrary& bodies,
                                                           const SimulationSettings& settings) {
  std::vector<std::shared_ptr<const BodyModel>> models;
  if (settings.people.femaleShare.high > 0) models.push_back(bodies.adult(Sex::Female));
  if (settings.people.femaleShare.low < 1) models.push_back(bodies.adult(Sex::Male));
  return models;
}

void add(Redraws& sum, const Redraws& more) {
  sum.unsuitable += more.unsuitable;
  sum.selfColliding += more.selfColliding;
  sum.hovering += more.hovering;
  sum.insideTrunk += more.insideTrunk;
  sum.offBedOrTurned += more.offBedOrTurned;
  sum.coverThroughBody += more.coverThroughBody;
}

/// From the subjects' own files, so that it covers every shard in the folder.
void writePhysiqueTable(const fs::path& folder) {
  const std::string lab(slp::kDanaLab);
  // Another shard may add people, and write its table, while this one is being made.
  for (std::vector<int> known, people; (people = peopleIn(folder, SetFormat::Slp)) != known; known = people) {
    std::vector<Physique> table(people.empty() ? 0 : people.back());
    for (const int person : people) {
      table[person - 1] = slp::readSubject({lab, person}, folder / lab / slp::subjectFolderName(person)).physique;
    }
    writeSlpPhysique(folder, lab, table);
  }
}

/// Hands poses to the threads in order, so that only a few people are open at a time. Whichever thread ends a person's
/// last pose publishes them.
class SimulateJob {
 public:
  SimulateJob(const SimulateOptions& options, const BodyLibrary& bodies, const Progress& progress)
      : options_(options),
        progress_(progress),
        simulator_(options.settings, bodies, options.seed, options.examples),
        folder_(options, modelsNeeded(bodies, options.settings)) {
    const bool pictures = options.colour && options.format == SetFormat::Slp;
    request_.modalities = {.colour = pictures, .infrared = pictures};
  }

  SimulateSummary run() {
    plan();
    progress_.advance(done_, total_);
    const Clock::time_point start = Clock::now();
    parallelFor(options_.threads > 0 ? options_.threads : std::max(1U, std::thread::hardware_concurrency()),
                [&](std::size_t) { work(); });
    summary_.elapsed = Clock::now() - start;
    summary_.cancelled = done_ < total_;
    for (const int person : std::views::keys(open_)) folder_.discard(person);
    if (failure_) std::rethrow_exception(failure_);
    if (options_.format == SetFormat::Slp) writePhysiqueTable(options_.out);
    summary_.problems.append_range(std::views::values(problems_));
    return summary_;
  }

 private:
  struct Wanted {
    int person;
    int poses;
    int kept;  ///< Of those. They are made again, to the same bytes, since a person's files hold all their poses.
  };
  struct OpenPerson {
    OpenPerson(fs::path draft, const SimulateOptions& options, const Wanted& what)
        : wanted(what), writer(std::move(draft), options, what.person) {}

    Wanted wanted;
    PersonWriter writer;
    int ended = 0;
    int made = 0;
    Redraws redraws;
  };

  void plan() {
    const std::vector<int> present = peopleIn(options_.out, options_.format);
    for (std::size_t at = options_.shard.index - 1; at < peopleCount(options_); at += options_.shard.count) {
      const int person = static_cast<int>(at + 1);
      const int poses = static_cast<int>(std::min(posesEach(options_), options_.count - at * posesEach(options_)));
      const auto numbers = std::ranges::binary_search(present, person) ? folder_.posesOf(person) : std::vector<int>{};
      const int kept = static_cast<int>(std::ranges::count_if(numbers, [&](int number) { return number <= poses; }));
      summary_.kept += kept;
      if (kept >= poses) {
        folder_.discard(person);
        done_ += poses;
        total_ += poses;
      } else {
        // An earlier run with a larger count may have made later poses.
        const int last = std::clamp(numbers.empty() ? 0 : numbers.back(), poses, static_cast<int>(posesEach(options_)));
        wanted_.push_back({person, last, static_cast<int>(numbers.size())});
        total_ += last;
      }
    }
  }

  void work() {
    std::unique_lock lock(mutex_);
    try {
      while (nextPerson_ < wanted_.size() && !failure_ && !progress_.cancelled()) {
        const Wanted& wanted = wanted_[nextPerson_];
        if (nextPose_ == 0) open_.try_emplace(wanted.person, folder_.draftFor(wanted.person), options_, wanted);
        const int pose = nextPose_++;
        if (nextPose_ == wanted.poses) {
          ++nextPerson_;
          nextPose_ = 0;
        }
        OpenPerson& person = open_.at(wanted.person);
        lock.unlock();
        make(person, (wanted.person - 1) * posesEach(options_) + pose);
        lock.lock();
      }
    } catch (const std::exception&) {
      if (!lock) lock.lock();
      failure_ = std::current_exception();
    }
  }

  void make(OpenPerson& person, std::size_t index) {
    const std::optional<SimulatedPose> pose = simulate(index);
    if (pose) person.writer.add(*pose);
    {
      const std::scoped_lock lock(mutex_);
      if (pose) {
        ++person.made;
        add(person.redraws, pose->redraws);
        if (options_.onPose) options_.onPose(*pose);
      }
      progress_.advance(++done_, total_);
      if (++person.ended < person.wanted.poses) return;
    }
    if (person.made > 0) {
      person.writer.finish();
      folder_.publish(person.wanted.person);
    }
    const std::scoped_lock lock(mutex_);
    summary_.written += std::max(0, person.made - person.wanted.kept);
    add(summary_.redraws, person.redraws);
    open_.erase(int{person.wanted.person});
  }

  std::optional<SimulatedPose> simulate(std::size_t index) {
    try {
      return simulator_.simulate(index, request_);
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      const std::size_t each = posesEach(options_);
      problems_[index] = std::format("Subject {}, pose {}: {}", index / each + 1, index % each + 1, error.what());
      if (problems_.size() >= kHopelessFailures && summary_.written + summary_.kept == 0) {
        throw Error("None of the first {} poses could be made. {}", problems_.size(), problems_.begin()->second);
      }
      return std::nullopt;
    }
  }

  const SimulateOptions& options_;
  const Progress& progress_;
  const Simulator simulator_;
  const SetFolder folder_;
  SimulationRequest request_;
  std::vector<Wanted> wanted_;
  std::size_t total_ = 0;

  std::mutex mutex_;  ///< For all below, and for the counts of each open person.
  std::size_t nextPerson_ = 0;
  int nextPose_ = 0;
  std::map<int, OpenPerson> open_;
  std::size_t done_ = 0;
  std::map<std::size_t, std::string> problems_;
  std::exception_ptr failure_;
  SimulateSummary summary_;
};

}  // namespace

std::vector<Pose> acceptedPoses(const Study& study) {
  std::vector<Pose> poses;
  for (const PoseSummary& summary : study.summaries()) {
    if (summary.origin && summary.verdict == Verdict::Accepted)
      poses.push_back(study.record(summary.pose).result->pose);
  }
  if (poses.empty()) throw FileError(study.file(), "it has no accepted fits to draw poses around");
  return poses;
}

SimulateSummary runSimulate(const SimulateOptions& options, const Progress& progress) {
  check(options);
  SimulateSummary summary;
  try {
    const BodyLibrary bodies = options.models ? BodyLibrary(*options.models) : BodyLibrary();
    withThreads(options.threads, [&] { summary = SimulateJob(options, bodies, progress).run(); });
  } catch (const fs::filesystem_error& error) {
    throw FileError(error.path1().empty() ? options.out : error.path1(), "{}", error.code().message());
  }
  return summary;
}

}  // namespace repose
