#pragma once

#include <QTemporaryDir>
#include <filesystem>

namespace repose::test {

/// An empty folder that is removed with this object.
class ScratchFolder {
 public:
  [[nodiscard]] std::filesystem::path path() const;
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const { return path() / name; }

 private:
  QTemporaryDir folder_;
};

}  // namespace repose::test
