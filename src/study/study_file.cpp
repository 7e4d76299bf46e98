// Opening a study, and finding the folders that it belongs with.

#include <algorithm>

#include "study/encoding.h"
#include "study/schema.h"
#include "study/study_parts.h"

namespace repose {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLinksKey = "links";
constexpr const char* kSetProperty = "INSERT OR REPLACE INTO properties VALUES(?, CAST(? AS BLOB))";
constexpr const char* kGetProperty = "SELECT value FROM properties WHERE key = ?";

std::string propertyKey(Track track, const std::string& key) {
  return track.isInference() ? std::format("track{}.job.{}", numberOf(track), key) : "job." + key;
}

}  // namespace

Study::Parts::Parts(const fs::path& path, Access access, const std::function<Links(const Parts&)>& linksIfNew)
    : file(fs::absolute(path)) {
  std::error_code ignored;
  if (fs::exists(file, ignored)) {
    // Before anything is locked or rolled back, so that another program's file is left alone.
    if (!fs::is_regular_file(file) || (!fs::is_empty(file) && Database(file).applicationId() != kStudyApplicationId)) {
      throw FileError(file, "this is not a Repose study");
    }
  } else if (linksIfNew) {
    fs::create_directories(file.parent_path(), ignored);
  } else {
    throw FileError(file, "there is no such study");
  }
  becomeWriter(access);
  folder = fs::canonical(file).parent_path();

  database.emplace(file);
  // An older study that cannot be changed is brought up to date in memory.
  if (readOnly && database->integer("PRAGMA user_version") < currentStudyFormat()) database->continueOnCopy();
  // With the default rollback journal a study is one file between commits. EXTRA makes them outlast a power cut.
  if (!readOnly) database->script("PRAGMA synchronous = EXTRA");
  database->transaction([&] {
    const auto format = static_cast<int>(database->integer("PRAGMA user_version"));
    if (format > currentStudyFormat()) {
      throw FileError(file,
                      "this study is from a newer release of Repose (format {}; this one reads up to {}). "
                      "Update Repose to open it",
                      format, currentStudyFormat());
    }
    if (format < 0 || (format == 0 && !linksIfNew)) throw FileError(file, "this is not a Repose study");
    if (format < currentStudyFormat()) migrateStudy(*database, format);
    if (format == 0) storeLinks(linksIfNew(*this));
    load();
  });
  if (readOnly) database->script("PRAGMA query_only = ON");
}

void Study::Parts::becomeWriter(Access access) {
  if (access == Access::Read) {
    readOnly = ReadOnlyReason::Asked;
  } else if (std::error_code ignored; fs::exists(file, ignored) && isWriteProtected(file)) {
    readOnly = ReadOnlyReason::WriteProtected;
  } else {
    lock = WriterLock::tryToTake(file);
    if (!lock) readOnly = ReadOnlyReason::OpenElsewhere;
  }
  if (access == Access::Write) requireWritable();
}

void Study::Parts::requireWritable() const {
  if (readOnly == ReadOnlyReason::OpenElsewhere) {
    throw StudyBusy(file,
                    "another window or command has this study open, so it cannot be changed here. "
                    "Close that one and open the study again");
  }
  if (readOnly == ReadOnlyReason::WriteProtected) {
    throw FileError(file, "the study or its folder is write-protected. To change it, work on a copy");
  }
  if (readOnly) throw FileError(file, "the study was opened for reading only");
}

void Study::Parts::load() {
  Bytes linkBytes;
  database->run(kGetProperty, {kLinksKey}, [&](const Database::Row& row) { linkBytes.assign_range(row.blob(0)); });
  links = decode<Links>(linkBytes, file);
  database->run("SELECT lab, subject, record FROM subjects", {}, [&](const Database::Row& row) {
    subjects[{row.text(0), static_cast<int>(row.integer(1))}] = decode<SubjectRecord>(row.blob(2), file);
  });
  database->run(
      "SELECT lab, subject, pose, row, id, action, record, track FROM versions "
      "WHERE row IN (SELECT max(row) FROM versions GROUP BY lab, subject, pose, track)",
      {}, [&](const Database::Row& row) {
        const PoseId pose{{row.text(0), static_cast<int>(row.integer(1))}, static_cast<int>(row.integer(2))};
        const auto track = static_cast<std::size_t>(row.integer(7));
        if (track >= poses.size()) throw FileError(file, "the study is damaged (there is no track {})", row.integer(7));
        poses[track][pose] = {row.integer(3), row.integer(4), actionFrom(row.integer(5)),
                              decode<PoseRecord>(row.blob(6), file)};
      });
  readStepHeads(undoStep, redoStep);
}

void Study::Parts::storeLinks(const Links& changed) { database->run(kSetProperty, {kLinksKey, encode(changed)}); }

void Study::Parts::changeLinks(const std::function<void(Links&)>& change) {
  const std::scoped_lock disk(diskMutex);
  Links changed = links;
  change(changed);
  if (changed == links) return;
  if (!readOnly) storeLinks(changed);
  const std::scoped_lock memory(memoryMutex);
  links = std::move(changed);
}

Links Study::Parts::currentLinks() const {
  const std::scoped_lock memory(memoryMutex);
  return links;
}

Study::Study(std::shared_ptr<Parts> parts, Track track) : parts_(std::move(parts)), track_(track) {}

std::shared_ptr<Study> Study::on(Track track) { return std::shared_ptr<Study>(new Study(parts_, track)); }
std::shared_ptr<const Study> Study::on(Track track) const { return std::shared_ptr<Study>(new Study(parts_, track)); }

std::shared_ptr<Study> Study::open(const fs::path& file, Access access) {
  return std::shared_ptr<Study>(new Study(std::make_unique<Parts>(file, access)));
}

std::shared_ptr<Study> Study::openOrCreate(const fs::path& file, const std::shared_ptr<const Dataset>& dataset) {
  bool isNew = false;
  auto parts = std::make_unique<Parts>(file, Access::Write, [&](const Parts& made) {
    isNew = true;
    Links links{{}, probeDataset(*dataset), std::nullopt};
    linkDataset(links, *dataset, made.folder);
    return links;
  });
  const auto chosen = asRemembered(dataset, parts->links);
  const auto whole = isNew ? chosen : datasetAfterChoosing(chosen, parts->links, parts->folder);
  if (!whole) {
    throw FileError(file,
                    "this is the study of another dataset, last seen at {}. Choose another name for the study of {}",
                    parts->links.dataset.absolute, dataset->root().string());
  }
  parts->changeLinks([&](Links& links) { linkDataset(links, *whole, parts->folder); });
  parts->dataset = chosen;  // A job works on the part that it was given.
  return std::shared_ptr<Study>(new Study(std::move(parts)));
}

std::shared_ptr<Study> Study::createSibling(const fs::path& file) const {
  if (fs::exists(file)) throw FileError(file, "this file exists already");
  return std::shared_ptr<Study>(new Study(std::make_unique<Parts>(file, Access::Write, [&](const Parts& made) {
    Links links = parts_->currentLinks();
    links.dataset = linkTo(datasetPath(), made.folder);
    if (const auto models = modelsFolder()) links.models = linkTo(*models, made.folder);
    return links;
  })));
}

bool Study::isStudy(const fs::path& file) {
  try {
    return fs::is_regular_file(file) && Database(file).applicationId() == kStudyApplicationId;
  } catch (const std::exception&) {
    return false;
  }
}

const fs::path& Study::file() const { return parts_->file; }
std::optional<ReadOnlyReason> Study::readOnlyReason() const { return parts_->readOnly; }
void Study::requireWritable() const { parts_->requireWritable(); }

std::shared_ptr<const Dataset> Study::dataset() {
  const std::scoped_lock guard(parts_->datasetMutex);
  if (parts_->dataset) return parts_->dataset;
  const Links links = parts_->currentLinks();
  std::string cause = "it is not there";
  for (const fs::path& place : placesOf(links.dataset, parts_->folder)) {
    try {
      auto found = asRemembered(openDataset(place), links);
      if (!matchesProbes(*found, links.probes)) throw FileError(place, "this holds other recordings");
      parts_->dataset = std::move(found);
      // Lets the study be moved again, alone or not. If the disk is full, it can still be viewed.
      parts_->changeLinks([&](Links& changed) {
        linkDataset(changed, *parts_->dataset, parts_->folder);
        changed.dataset = linkTo(place, parts_->folder);
        if (const auto models = modelsFolder(); models && fs::exists(*models)) {
          changed.models = linkTo(*models, parts_->folder);
        }
      });
    } catch (const Error& error) {
      cause = error.what();
    }
    if (parts_->dataset) return parts_->dataset;
  }
  throw DatasetNotFound(file(), "cannot find the study's dataset, last seen at {} ({})", links.dataset.absolute, cause);
}

void Study::relinkDataset(const fs::path& path) {
  const Links known = parts_->currentLinks();
  auto found = datasetAfterChoosing(asRemembered(openDataset(path), known), known, parts_->folder);
  if (!found) {
    throw FileError(path, "these are not the recordings that {} was made from", file().filename().string());
  }
  const std::scoped_lock guard(parts_->datasetMutex);
  parts_->changeLinks([&](Links& links) { linkDataset(links, *found, parts_->folder); });
  parts_->dataset = std::move(found);
}

fs::path Study::datasetPath() const {
  const FolderLink link = parts_->currentLinks().dataset;
  const auto places = placesOf(link, parts_->folder);
  return places.empty() ? fs::path(link.absolute) : places.front();
}

std::optional<fs::path> Study::modelsFolder() const {
  const auto link = parts_->currentLinks().models;
  if (!link) return std::nullopt;
  const auto places = placesOf(*link, parts_->folder);
  return places.empty() ? fs::path(link->absolute) : places.front();
}

void Study::setModelsFolder(const fs::path& folder) {
  parts_->changeLinks([&](Links& links) { links.models = linkTo(folder, parts_->folder); });
}

bool Study::sharesDatasetWith(const Study& other) const {
  const auto ours = parts_->currentLinks().probes;
  const auto theirs = other.parts_->currentLinks().probes;
  // Studies made from different parts of a dataset may have probed no sample in common.
  const auto sameSample = [](const Probe& a, const Probe& b) { return a.sample == b.sample; };
  return std::ranges::find_first_of(ours, theirs) != ours.end() ||
         std::ranges::find_first_of(ours, theirs, sameSample) == ours.end();
}

bool Study::sharesWorldWith(const Study& other) const {
  constexpr double kRoundingRad = 1e-4;
  const auto ours = parts_->currentLinks().recording;
  const auto theirs = other.parts_->currentLinks().recording;
  if (!ours || !theirs) return ours == theirs;
  const auto axesOf = [](const RecordingMemory& memory) { return memory.bed.value_or(BedPlace{}).worldFromCamera; };
  return ours->frames == theirs->frames && (axesOf(*ours) - axesOf(*theirs)).isZero(kRoundingRad);
}

std::optional<std::string> Study::property(const std::string& key) const {
  const std::scoped_lock disk(parts_->diskMutex);
  std::optional<std::string> value;
  parts_->database->run(kGetProperty, {propertyKey(track_, key)},
                        [&](const Database::Row& row) { value = row.text(0); });
  return value;
}

void Study::setProperty(const std::string& key, const std::string& value) {
  parts_->requireWritable();
  const std::scoped_lock disk(parts_->diskMutex);
  parts_->database->run(kSetProperty, {propertyKey(track_, key), value});
}

}  // namespace repose
