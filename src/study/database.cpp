#include "study/database.h"

#include <sqlite3.h>

#include <array>
#include <system_error>

#include "core/error.h"

namespace repose {
namespace {

constexpr int kBusyTimeoutMs = 30'000;
constexpr int kApplicationIdOffset = 68;

int bind(sqlite3_stmt* statement, int index, std::int64_t value) { return sqlite3_bind_int64(statement, index, value); }

int bind(sqlite3_stmt* statement, int index, std::string_view text) {
  // A null pointer would bind NULL.
  return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(), SQLITE_STATIC,
                             SQLITE_UTF8);
}

int bind(sqlite3_stmt* statement, int index, std::span<const std::uint8_t> bytes) {
  return sqlite3_bind_blob64(statement, index, bytes.data(), bytes.size(), SQLITE_STATIC);
}

}  // namespace

std::int64_t Database::Row::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string Database::Row::text(int column) const {
  const auto bytes = blob(column);
  return {bytes.begin(), bytes.end()};
}

std::span<const std::uint8_t> Database::Row::blob(int column) const {
  const auto* data = static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Database::Database(std::filesystem::path file) : file_(std::move(file)), connection_(nullptr, sqlite3_close) {
  // Even a reader asks to write, so that it can roll back what a killed writer left half done. SQLite opens a
  // write-protected file for reading. An absolute path is never taken for a URI.
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(std::filesystem::absolute(file_).c_str(), &connection,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_EXRESCODE, nullptr);
  connection_.reset(connection);
  check(status);
  sqlite3_busy_timeout(connection, kBusyTimeoutMs);
}

std::uint32_t Database::applicationId() const {
  // Through SQLite's own descriptor, since closing any other would drop this process's locks on the file.
  sqlite3_file* file = nullptr;
  check(sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)));
  std::array<std::uint8_t, 4> bytes{};
  if (file->pMethods->xRead(file, bytes.data(), bytes.size(), kApplicationIdOffset) != SQLITE_OK) return 0;
  std::uint32_t id = 0;
  for (const std::uint8_t byte : bytes) id = id << 8U | byte;
  return id;
}

void Database::continueOnCopy() {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(":memory:", &opened);
  decltype(connection_) copy(opened, sqlite3_close);
  check(status);
  sqlite3_backup* backup = sqlite3_backup_init(copy.get(), "main", connection_.get(), "main");
  if (backup == nullptr) throw std::bad_alloc();
  const int copied = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  if (copied != SQLITE_DONE) check(copied);
  connection_ = std::move(copy);
}

void Database::script(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::run(const char* sql, std::initializer_list<Value> values, const std::function<void(const Row&)>& onRow) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
  for (int index = 1; const Value& value : values) {
    check(std::visit([&](const auto& held) { return bind(statement, index++, held); }, value));
  }
  int status = SQLITE_OK;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
    if (onRow) onRow(Row(statement));
  }
  if (status != SQLITE_DONE) check(status);
}

std::int64_t Database::integer(const char* sql, std::initializer_list<Value> values) {
  std::int64_t result = 0;
  run(sql, values, [&](const Row& row) { result = row.integer(0); });
  return result;
}

void Database::transaction(const std::function<void()>& work) {
  script("BEGIN");
  try {
    work();
    script("COMMIT");
  } catch (...) {
    // This fails harmlessly where SQLite has already rolled back.
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::check(int status) const {
  constexpr int kPrimaryCodeMask = 0xff;
  if (status == SQLITE_READONLY_DBMOVED) {
    throw FileError(file_, "the study was moved or deleted while it was open, so this change was not saved");
  }
  switch (status & kPrimaryCodeMask) {
    case SQLITE_OK:
      return;
    case SQLITE_FULL:
      throw FileError(file_,
                      "the disk is full, so this change was not saved. Everything before it is safe: free some space "
                      "and try again");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      throw FileError(file_, "the disk refused to read or write the study ({}). Everything saved before is safe",
                      std::generic_category().message(sqlite3_system_errno(connection_.get())));
    case SQLITE_READONLY:
      throw FileError(file_,
                      "the study is write-protected. Copy it, with any file of the same name ending in "
                      "\"-journal\", to a folder that you can write to");
    case SQLITE_BUSY:
      throw FileError(file_, "another program is keeping the study locked");
    default:
      throw FileError(file_, "the study is damaged ({})", sqlite3_errmsg(connection_.get()));
  }
}

}  // namespace repose
