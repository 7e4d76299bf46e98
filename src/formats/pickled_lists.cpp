#include "formats/pickled_lists.h"

#include <mutex>

#include "formats/file_parts.h"
#include "formats/files.h"

namespace repose {

PickledLists::PickledLists(const std::filesystem::path& file, const ArrayNames& names) : file_(file) {
  constexpr std::size_t kLongestKept = 100;
  // A large file's graph takes over 100 MB while it lasts.
  static std::mutex oneAtATime;
  const std::scoped_lock lock(oneAtATime);
  namingFile(file, [&] {
    MappedFile mapped(file);
    if (mapped.bytes().empty()) throw Error("it is empty");
    const PickleGraph graph(mapped.bytes(), [&](std::string_view stored) {
      mapped.releaseBefore(stored);
      return stored.size() > kLongestKept;
    });
    for (const std::string& name : names) {
      const PickleObject* list = lookUp(graph.root(), name);
      if (list == nullptr) continue;
      if (list->kind != PickleObject::Kind::Sequence) throw Error("'{}' is not a list", name);
      std::vector<Entry>& entries = lists_[name];
      entries.reserve(list->items.size());
      for (const PickleObject* object : list->items) entries.push_back(note(*object, mapped.bytes()));
    }
  });
}

PickledLists::Entry PickledLists::note(const PickleObject& object, std::string_view stream) {
  const auto keep = [&](Entry::Place place, const ArrayLayout& layout, std::string_view bytes) {
    kept_ += bytes;
    return Entry{place, &*layouts_.insert(layout).first, kept_.size() - bytes.size(), bytes.size()};
  };
  try {
    if (const auto array = numpyArray(object); array && !array->data->skipped.empty()) {
      const std::string_view instruction = array->data->skipped;
      return {Entry::Place::File, &*layouts_.insert(array->layout).first,
              static_cast<std::size_t>(instruction.data() - stream.data()), instruction.size()};
    }
    const Array array = arrayOf(object);
    if (array.dtype().isText()) throw Error("it is a text");
    return keep(Entry::Place::Kept, {array.dtype().code(), array.shape(), false, {}}, array.bytes());
  } catch (const Error& error) {
    return keep(Entry::Place::KeptProblem, {}, error.what());
  }
}

std::size_t PickledLists::length(std::string_view name) const {
  const auto found = lists_.find(name);
  return found == lists_.end() ? 0 : found->second.size();
}

Array PickledLists::at(std::string_view name, std::size_t index) const {
  if (index >= length(name)) throw FileError(file_, "it has {} entries under '{}'", length(name), name);
  const auto& [place, layout, offset, size] = lists_.find(name)->second[index];
  try {
    if (place == Entry::Place::KeptProblem) throw Error("{}", kept_.substr(offset, size));
    if (place == Entry::Place::Kept) return layout->holding(kept_.substr(offset, size));
    // The one instruction and a full stop are a pickle of their own.
    return layout->holding(rawBytes(PickleGraph(readFilePart(file_, offset, size) + '.').root()));
  } catch (const FileError&) {
    throw;
  } catch (const Error& error) {
    throw FileError(file_, "'{}'[{}]: {}", name, index, error.what());
  }
}

}  // namespace repose
