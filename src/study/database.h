#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace repose {

using Bytes = std::vector<std::uint8_t>;

/// A connection to an SQLite file, for one thread at a time. Failures throw FileError in a user's words.
class Database {
 public:
  using Value = std::variant<std::int64_t, std::string_view, std::span<const std::uint8_t>>;

  /// Valid during the call that it is passed to.
  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] std::string text(int column) const;
    [[nodiscard]] std::span<const std::uint8_t> blob(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  /// `file` must exist. Opening neither reads nor changes it.
  explicit Database(std::filesystem::path file);

  /// From the header as it lies on the disk, which takes no lock and works on a damaged file. 0 if there is none.
  [[nodiscard]] std::uint32_t applicationId() const;
  /// From now on works on a copy in memory, and leaves the file alone.
  void continueOnCopy();
  /// Runs statements that take no values and give no rows.
  void script(const std::string& sql);
  void run(const char* sql, std::initializer_list<Value> values, const std::function<void(const Row&)>& onRow = {});
  /// The first column of the last row, or 0.
  [[nodiscard]] std::int64_t integer(const char* sql, std::initializer_list<Value> values = {});
  /// All of `work` or none of it. Its reads see one state of the file.
  void transaction(const std::function<void()>& work);

 private:
  void check(int status) const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace repose
