#include <ranges>

#include "formats/files.h"
#include "formats/pickle.h"
#include "formats/pickle_values.h"
#include "formats/utf8.h"

namespace repose {
namespace {

using Kind = PickleObject::Kind;

constexpr int kMaxNesting = 32;

[[noreturn]] void malformed() { throw Error("it is not laid out as NumPy, SciPy or chumpy would write it"); }

const PickleObject& item(const PickleObject* sequence, std::size_t index) {
  if (sequence == nullptr || sequence->kind != Kind::Sequence || index >= sequence->items.size()) malformed();
  return *sequence->items[index];
}

const PickleObject& attribute(const PickleObject& object, std::string_view key) {
  const PickleObject* found = lookUp(object, key);
  if (found == nullptr) malformed();
  return *found;
}

/// "module name" of the function or class that would make `object`; empty if there is none.
std::string_view makerOf(const PickleObject& object) {
  if (object.kind != Kind::Call) return {};
  const std::string_view callee = object.callee->bytes;
  const bool wrapped = callee == "copy_reg _reconstructor" || callee == "copyreg _reconstructor";
  return wrapped ? item(object.arguments, 0).bytes : callee;
}

/// Below protocol 3, Python 3 writes bytes as a call that encodes a text in Latin-1.
const PickleObject* stringIn(const PickleObject& bytes) {
  return isMadeBy(bytes, "_codecs", "encode") ? &item(bytes.arguments, 0) : &bytes;
}

std::string dtypeCode(const PickleObject& dtype) {
  if (!isMadeBy(dtype, "numpy", "dtype")) malformed();
  return item(dtype.state, 1).bytes + item(dtype.arguments, 0).bytes;
}

Array numpyScalar(const PickleObject& object) {
  return {dtypeCode(item(object.arguments, 0)), {}, rawBytes(item(object.arguments, 1))};
}

double number(const PickleObject& object) {
  if (object.kind == Kind::Integer) return static_cast<double>(object.integer);
  if (object.kind == Kind::Real) return object.real;
  if (!isMadeBy(object, "numpy", "scalar")) throw Error("it is a list of something other than numbers");
  return numpyScalar(object).values<double>().front();
}

/// `count`, if not 0, is the number of elements, from which one extent of -1 follows.
Shape shapeOf(const PickleObject& extents, std::size_t count = 0) {
  if (extents.kind != Kind::Sequence || extents.items.size() > kMaxNesting) malformed();
  Shape shape;
  std::optional<std::size_t> open;
  for (const PickleObject* extent : extents.items) {
    const double value = number(*extent);
    const bool isOpen = value == -1 && count > 0;
    if (!isOpen && !(value >= 0 && value <= std::numeric_limits<int>::max())) malformed();
    if (isOpen) open = shape.size();
    shape.push_back(isOpen ? 1 : static_cast<std::size_t>(value));
  }
  if (open && elementCount(shape) > 0) shape[*open] = count / elementCount(shape);
  return shape;
}

Array fromLists(const PickleObject& list) {
  Shape shape;
  std::vector<const PickleObject*> level{&list};
  while (!level.empty() && level.front()->kind == Kind::Sequence) {
    shape.push_back(level.front()->items.size());
    if (elementCount(shape) > kMaxPickleObjects) throw Error("lists of {} are too large", shapeText(shape));
    std::vector<const PickleObject*> next;
    for (const PickleObject* row : level) {
      if (row->items.size() != shape.back()) throw Error("its rows differ in length");
      next.append_range(row->items);
    }
    level = std::move(next);
  }
  std::vector<double> values;
  values.reserve(level.size());
  for (const PickleObject* element : level) values.push_back(number(*element));
  return Array::of(shape, values.data());
}

Array plainArray(const PickleObject& object) {
  if (object.kind == Kind::Integer) return Array::ofScalar(object.integer);
  if (object.kind == Kind::Real) return Array::ofScalar(object.real);
  if (object.kind == Kind::Sequence) return fromLists(object);
  if (object.kind == Kind::Text) return Array::ofText(object.bytes);
  if (object.kind == Kind::Bytes || isMadeBy(object, "_codecs", "encode")) {
    std::string bytes = rawBytes(object) + '\0';
    const std::string code = DType{'S', bytes.size()}.code();
    return {code, {}, std::move(bytes)};
  }
  if (isMadeBy(object, "numpy", "scalar")) return numpyScalar(object);
  if (const auto array = numpyArray(object)) return array->layout.holding(rawBytes(*array->data));
  if (object.kind == Kind::Call) throw Error("it is a '{:.100}', which is not an array", makerOf(object));
  throw Error("it is not an array");
}

Array denseFromSparse(const PickleObject& matrix, bool byColumns) {
  const PickleObject* stated = lookUp(matrix, "_shape");
  const Shape shape = shapeOf(stated != nullptr ? *stated : attribute(matrix, "shape"));
  if (shape.size() != 2) malformed();
  if (elementCount(shape) > 16'000'000) throw Error("a sparse matrix of {} is too large", shapeText(shape));
  const auto values = plainArray(attribute(matrix, "data")).values<double>();
  const auto indices = plainArray(attribute(matrix, "indices")).values<int>();
  const auto starts = plainArray(attribute(matrix, "indptr")).values<int>();
  if (starts.size() != shape[byColumns] + 1 || !std::ranges::is_sorted(starts) || starts.front() < 0 ||
      std::cmp_greater(starts.back(), std::min(values.size(), indices.size()))) {
    malformed();
  }
  std::vector<double> dense(elementCount(shape));
  for (std::size_t outer = 0; outer + 1 < starts.size(); ++outer) {
    for (int at = starts[outer]; at < starts[outer + 1]; ++at) {
      const auto inner = static_cast<std::size_t>(indices[at]);
      if (inner >= shape[!byColumns]) malformed();
      dense[byColumns ? inner * shape[1] + outer : outer * shape[1] + inner] += values[at];
    }
  }
  return Array::of(shape, dense.data());
}

Array selected(const Array& source, const PickleObject& selection) {
  const auto indices = plainArray(attribute(selection, "idxs")).values<int>();
  const std::size_t width = source.dtype().bytes;
  if (source.dtype().isText() || indices.size() * width > kMaxFileBytes) malformed();
  std::string bytes;
  for (const int index : indices) {
    if (static_cast<std::size_t>(index) >= source.size()) malformed();
    bytes.append(source.bytes(), index * width, width);
  }
  const PickleObject* shape = lookUp(selection, "preferred_shape");
  const bool shaped = shape != nullptr && shape->kind != Kind::None;
  return {source.dtype().code(), shaped ? shapeOf(*shape, indices.size()) : Shape{indices.size()}, std::move(bytes)};
}

Array anyArray(const PickleObject& object, int nesting = 0) {
  if (nesting > kMaxNesting) throw Error("it is nested deeper than the limit of {}", kMaxNesting);
  if (isMadeBy(object, "chumpy", "Ch")) return anyArray(attribute(object, "x"), nesting + 1);
  if (isMadeBy(object, "chumpy", "Select")) return selected(anyArray(attribute(object, "a"), nesting + 1), object);
  const auto isSparse = [&](const std::string& layout) {
    return isMadeBy(object, "scipy", layout + "_matrix") || isMadeBy(object, "scipy", layout + "_array");
  };
  if (isSparse("csc") || isSparse("csr")) return denseFromSparse(object, isSparse("csc"));
  return plainArray(object);
}

}  // namespace

const PickleObject* lookUp(const PickleObject& object, std::string_view key) {
  for (const PickleObject* dict : {&object, object.state}) {
    if (dict == nullptr || (dict->kind != Kind::Dict && dict->kind != Kind::Call)) continue;
    // As in Python, the last of equal keys wins.
    for (std::size_t end = dict->items.size(); end >= 2; end -= 2) {
      if (dict->items[end - 2]->bytes == key) return dict->items[end - 1];
    }
  }
  return nullptr;
}

bool isMadeBy(const PickleObject& object, std::string_view package, std::string_view name) {
  const std::string_view maker = makerOf(object);
  return maker.substr(0, maker.find_first_of(". ")) == package && maker.substr(maker.rfind(' ') + 1) == name;
}

std::string rawBytes(const PickleObject& object) {
  if (object.kind == Kind::Bytes) return object.bytes;
  if (object.kind == Kind::Call && makerOf(object).ends_with(" bytes")) return {};
  const PickleObject& text = *stringIn(object);
  if (text.kind != Kind::Text) malformed();
  std::string bytes;
  for (std::string_view rest = text.bytes; !rest.empty();) bytes += static_cast<char>(takeUtf8(rest));
  return bytes;
}

Array ArrayLayout::holding(std::string bytes) const {
  Array stored(code, shape, std::move(bytes), fortranOrder);
  return axes.empty() ? std::move(stored) : stored.transposed(axes);
}

std::optional<PickledArray> numpyArray(const PickleObject& object) {
  const bool fromBuffer = isMadeBy(object, "numpy", "_frombuffer");
  if (!fromBuffer && !isMadeBy(object, "numpy", "_reconstruct")) return std::nullopt;
  const PickleObject* parts = fromBuffer ? object.arguments : object.state;
  PickledArray array{{}, stringIn(item(parts, fromBuffer ? 0 : 4))};
  array.layout.code = dtypeCode(item(parts, fromBuffer ? 1 : 2));
  array.layout.shape = shapeOf(item(parts, fromBuffer ? 2 : 1));
  const PickleObject& order = item(parts, 3);
  array.layout.fortranOrder = fromBuffer ? order.bytes == "F" : order.integer != 0;
  if (fromBuffer && order.bytes == "K") array.layout.axes = shapeOf(item(parts, 4));
  return array;
}

Array arrayOf(const PickleObject& object) { return anyArray(object); }

NamedArrays decodePickle(std::string_view bytes, const ArrayNames& names) {
  const PickleGraph graph(bytes);
  NamedArrays arrays;
  for (const std::string& name : names) {
    const PickleObject* object = &graph.root();
    for (const auto key : std::views::split(name, '/')) {
      if (object != nullptr) object = lookUp(*object, std::string_view(key));
    }
    if (object == nullptr || object->kind == Kind::None) continue;
    try {
      arrays[name] = arrayOf(*object);
    } catch (const Error& error) {
      throw Error("'{}': {}", name, error.what());
    }
  }
  return arrays;
}

NamedArrays readPickle(const std::filesystem::path& file, const ArrayNames& names) {
  return namingFile(file, [&] { return decodePickle(readFile(file), names); });
}

}  // namespace repose
