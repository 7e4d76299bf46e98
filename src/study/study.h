#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>

#include "core/error.h"
#include "datasets/dataset.h"
#include "study/records.h"

namespace repose {

struct BedPlace;

/// Another window or command is writing to the study. It can still be opened with Access::Read.
class StudyBusy : public FileError {
 public:
  using FileError::FileError;
};

/// The study's dataset is no longer where it was. Ask for its folder and call Study::relinkDataset.
class DatasetNotFound : public FileError {
 public:
  using FileError::FileError;
};

enum class Access {
  Read,        ///< Sees the study as it is when opened, even while another program writes to it.
  Write,       ///< Throws StudyBusy if it has a writer, and FileError if it is write-protected.
  WriteOrRead  ///< Falls back to Read in those two cases: see Study::readOnlyReason.
};
enum class ReadOnlyReason { Asked, WriteProtected, OpenElsewhere };

/// What one commit changed.
struct Changed {
  std::vector<PoseId> poses;
  std::vector<SubjectId> subjects;
  Track track{};  ///< That `poses` changed in. After an undo or a redo it may be any.
};

/// The new records of one commit.
struct Changes {
  std::map<PoseId, PoseRecord> poses;
  std::map<SubjectId, SubjectRecord> subjects;
};

/// A `.repose` file: the results, verdicts and histories of one dataset.
///
/// A Study shows one track of its file: the fits when it is opened, and another through on(). Records, summaries,
/// histories and properties are that track's. All else is shared: the people, the links and the undo steps.
///
/// A method that changes it has put the change on the disk when it returns, or else throws FileError and has changed
/// nothing. Every method is safe to call from several threads. The current records are held in memory, so reading them
/// never waits for the disk.
class Study {
 public:
  /// Throws FileError if `file` is missing, is no study, or is from a newer release.
  [[nodiscard]] static std::shared_ptr<Study> open(const std::filesystem::path& file, Access access);
  /// Opens `file` for writing, and makes it first if need be. Throws FileError if it is another dataset's study.
  [[nodiscard]] static std::shared_ptr<Study> openOrCreate(const std::filesystem::path& file,
                                                           const std::shared_ptr<const Dataset>& dataset);
  /// Whether `file` starts as a study does, whatever its name. Never throws.
  [[nodiscard]] static bool isStudy(const std::filesystem::path& file);

  /// The same open file, showing `track`. It is cheap, and the file stays open for as long as any of them lives.
  [[nodiscard]] std::shared_ptr<Study> on(Track track);
  [[nodiscard]] std::shared_ptr<const Study> on(Track track) const;
  [[nodiscard]] Track track() const { return track_; }
  /// Those that hold any record, sorted: the fits first.
  [[nodiscard]] std::vector<Track> tracks() const;

  [[nodiscard]] const std::filesystem::path& file() const;
  [[nodiscard]] std::optional<ReadOnlyReason> readOnlyReason() const;
  [[nodiscard]] bool isReadOnly() const { return readOnlyReason().has_value(); }
  /// Throws what a change would throw if the study is read-only.
  void requireWritable() const;

  /// Opens the dataset on the first call: where it lay relative to the study, or else at its absolute path.
  /// Throws DatasetNotFound if neither place has the same recordings.
  [[nodiscard]] std::shared_ptr<const Dataset> dataset();
  /// Uses the dataset at `path` from now on. Throws Error if it holds other recordings. A read-only study forgets the
  /// new place when it is closed, here and below.
  void relinkDataset(const std::filesystem::path& path);
  /// For a study of a CameraRecording: dataset() has `bed` from now on, and `move` takes every version of every record
  /// into its world. This makes no version and no undo step.
  void replaceBed(const BedPlace& bed, const std::function<void(PoseRecord&)>& move);
  /// Where the dataset was last seen.
  [[nodiscard]] std::filesystem::path datasetPath() const;
  /// The folder of the user's body models, found as the dataset is; none for the built-in bodies. It may be gone.
  [[nodiscard]] std::optional<std::filesystem::path> modelsFolder() const;
  void setModelsFolder(const std::filesystem::path& folder);

  /// An empty record where the track holds nothing, here and below.
  [[nodiscard]] PoseRecord record(const PoseId& pose) const;
  [[nodiscard]] PoseSummary summary(const PoseId& pose) const;
  [[nodiscard]] SubjectRecord subject(const SubjectId& subject) const;
  /// Of every pose that the track holds anything of, sorted.
  [[nodiscard]] std::vector<PoseSummary> summaries() const;
  [[nodiscard]] std::map<SubjectId, SubjectRecord> subjects() const;
  /// The body models that the current results and shapes of every track belong to.
  [[nodiscard]] std::vector<ModelStamp> models() const;
  /// Oldest first; the last is the current one. This reads the disk.
  [[nodiscard]] std::vector<Version> history(const PoseId& pose) const;

  /// Calls `make` while nothing else can change the study, and commits the records that it returns, all or none. `make`
  /// may read the study and must be quick. Each pose whose record differs gets a new version. The commit is one undo
  /// step, unless it is a batch job's (Action::Fit, Infer, Import or Merge).
  Changed commit(Action action, const std::string& author, const std::function<Changes()>& make);

  /// The undo steps are kept in the file. Undoing adds a version too: a history only grows. The tracks
  /// share one list of steps, so undo takes back the last change wherever it was made: see Changed::track.
  [[nodiscard]] std::optional<Action> nextUndo() const;
  [[nodiscard]] std::optional<Action> nextRedo() const;
  Changed undo(const std::string& author);
  Changed redo(const std::string& author);

  /// For merging: the histories of those of `poses` that have one, read in one go.
  [[nodiscard]] std::map<PoseId, std::vector<Version>> histories(std::span<const PoseId> poses) const;
  /// For merging: appends versions as they are. The last of each pose becomes its current one.
  void addHistories(const std::map<PoseId, std::vector<Version>>& histories);
  /// Small facts that jobs keep, such as which shards were fitted.
  [[nodiscard]] std::optional<std::string> property(const std::string& key) const;
  void setProperty(const std::string& key, const std::string& value);
  /// Whether nothing says that `other` is a study of different recordings.
  [[nodiscard]] bool sharesDatasetWith(const Study& other) const;
  /// False for studies of a camera that have different beds, or different numbers for its frames.
  [[nodiscard]] bool sharesWorldWith(const Study& other) const;
  /// Makes an empty study at `file`, which must not exist, with this one's dataset and models folder.
  [[nodiscard]] std::shared_ptr<Study> createSibling(const std::filesystem::path& file) const;

 private:
  struct Parts;
  explicit Study(std::shared_ptr<Parts> parts, Track track = kFits);

  std::shared_ptr<Parts> parts_;
  Track track_;
};

}  // namespace repose
