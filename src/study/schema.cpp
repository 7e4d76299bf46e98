#include "study/schema.h"

#include <array>
#include <format>

namespace repose {
namespace {

// Entry N takes a study from format N to N + 1. Add to the end; never change one that was released.
constexpr std::array kMigrations = {R"(
  CREATE TABLE properties(key TEXT PRIMARY KEY, value BLOB NOT NULL) STRICT;
  CREATE TABLE subjects(
    lab TEXT NOT NULL, subject INTEGER NOT NULL, record BLOB NOT NULL, PRIMARY KEY(lab, subject)) STRICT;
  CREATE TABLE versions(
    row INTEGER PRIMARY KEY, lab TEXT NOT NULL, subject INTEGER NOT NULL, pose INTEGER NOT NULL, id INTEGER NOT NULL,
    action INTEGER NOT NULL, author TEXT NOT NULL, time_ms INTEGER NOT NULL, record BLOB NOT NULL) STRICT;
  CREATE INDEX versions_of_pose ON versions(lab, subject, pose);
  CREATE TABLE steps(
    row INTEGER PRIMARY KEY, action INTEGER NOT NULL, undone INTEGER NOT NULL, changes BLOB NOT NULL) STRICT;
  CREATE INDEX steps_by_state ON steps(undone);
)",
                                    R"(
  ALTER TABLE versions ADD COLUMN track INTEGER NOT NULL DEFAULT 0;
  DROP INDEX versions_of_pose;
  CREATE INDEX versions_of_pose ON versions(lab, subject, pose, track);
)"};

}  // namespace

int currentStudyFormat() { return kMigrations.size(); }

void migrateStudy(Database& database, int format) {
  for (const char* migration : std::span(kMigrations).subspan(format)) database.script(migration);
  database.script(
      std::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kStudyApplicationId, currentStudyFormat()));
}

}  // namespace repose
