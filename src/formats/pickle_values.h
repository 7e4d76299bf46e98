#pragma once

#include <optional>

#include "formats/array.h"
#include "formats/pickle_graph.h"

// What the objects of a pickle stand for. These throw Error for one that is not as its library would write it.
namespace repose {

/// Of a dict, or of an object that acts as one or has attributes. Null if there is none.
[[nodiscard]] const PickleObject* lookUp(const PickleObject& object, std::string_view key);
/// Ignores the submodule, which libraries rename between releases.
[[nodiscard]] bool isMadeBy(const PickleObject& object, std::string_view package, std::string_view name);
[[nodiscard]] std::string rawBytes(const PickleObject& object);
/// Takes whatever decodePickle does.
[[nodiscard]] Array arrayOf(const PickleObject& object);

struct ArrayLayout {
  std::string code;
  Shape shape;
  bool fortranOrder = false;
  Shape axes;  ///< If not empty, what is stored must be transposed by them.

  [[nodiscard]] Array holding(std::string bytes) const;
  auto operator<=>(const ArrayLayout&) const = default;
};

struct PickledArray {
  ArrayLayout layout;
  const PickleObject* data;
};
/// None if it is something other than a NumPy array.
[[nodiscard]] std::optional<PickledArray> numpyArray(const PickleObject& object);

}  // namespace repose
