#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "formats/pickle_values.h"

namespace repose {

/// A pickled dict of lists, of any size. One pass notes where the entries lie, and each is read when it is asked for.
/// Safe to use from several threads.
class PickledLists {
 public:
  /// Notes the lists under those of `names` that the dict has. Throws FileError if the file is no such pickle.
  PickledLists(const std::filesystem::path& file, const ArrayNames& names);
  PickledLists(const PickledLists&) = delete;
  PickledLists& operator=(const PickledLists&) = delete;

  /// 0 if there is no such list.
  [[nodiscard]] std::size_t length(std::string_view name) const;
  /// Throws FileError if there is no such entry, or if it is not an array or a number.
  [[nodiscard]] Array at(std::string_view name, std::size_t index) const;

 private:
  struct Entry {
    enum class Place { File, Kept, KeptProblem };
    Place place;
    const ArrayLayout* layout;
    std::size_t offset;
    std::size_t length;
  };
  Entry note(const PickleObject& object, std::string_view stream);

  std::filesystem::path file_;
  std::map<std::string, std::vector<Entry>, std::less<>> lists_;
  std::set<ArrayLayout> layouts_;
  std::string kept_;  ///< The bytes of short entries, and what is wrong with the unreadable ones.
};

}  // namespace repose
