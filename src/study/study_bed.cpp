// Moving a camera's study into the world of another bed.

#include <ranges>

#include "study/encoding.h"
#include "study/study_parts.h"

namespace repose {

void Study::replaceBed(const BedPlace& bed, const std::function<void(PoseRecord&)>& move) {
  requireWritable();
  const auto before = std::dynamic_pointer_cast<const CameraRecording>(dataset());
  Parts& parts = *parts_;
  const std::scoped_lock guard(parts.datasetMutex);
  const std::scoped_lock disk(parts.diskMutex);
  Links links = parts.links;
  links.recording.value().bed = bed;
  auto poses = parts.poses;
  for (Parts::Current& current : poses | std::views::join | std::views::values) move(current.record);

  Database& database = *parts.database;
  database.transaction([&] {
    std::vector<std::int64_t> rows;
    database.run("SELECT row FROM versions", {}, [&](const Database::Row& row) { rows.push_back(row.integer(0)); });
    for (const std::int64_t row : rows) {
      PoseRecord record;
      database.run("SELECT record FROM versions WHERE row = ?", {row},
                   [&](const Database::Row& found) { record = decode<PoseRecord>(found.blob(0), file()); });
      move(record);
      database.run("UPDATE versions SET record = ? WHERE row = ?", {encode(record), row});
    }
    parts.storeLinks(links);
  });

  parts.dataset = asRemembered(before, links);
  const std::scoped_lock memory(parts.memoryMutex);
  parts.poses = std::move(poses);
  parts.links = std::move(links);
}

}  // namespace repose
