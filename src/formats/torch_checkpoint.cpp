#include "formats/torch_checkpoint.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <ranges>
#include <utility>
#include <vector>

#include "formats/files.h"
#include "formats/pickle_values.h"
#include "formats/strides.h"
#include "formats/zip_archive.h"

namespace repose {
namespace {

using Kind = PickleObject::Kind;

[[noreturn]] void malformed() { throw Error("it is damaged: a tensor is not laid out as PyTorch would write it"); }

const PickleObject& item(const PickleObject& sequence, std::size_t index) {
  if (index >= sequence.items.size()) malformed();
  return *sequence.items[index];
}

const PickleObject& argument(const PickleObject& call, std::size_t index) {
  if (call.arguments == nullptr) malformed();
  return item(*call.arguments, index);
}

std::size_t countIn(const PickleObject& object) {
  if (object.kind != Kind::Integer || object.integer < 0) malformed();
  if (object.integer > std::numeric_limits<int>::max())
    throw Error("it is damaged: it states a size of {}", object.integer);
  return static_cast<std::size_t>(object.integer);
}

Shape countsIn(const PickleObject& sequence) {
  Shape counts;
  for (const PickleObject* count : sequence.items) counts.push_back(countIn(*count));
  return counts;
}

/// NumPy has no such type. It is the upper half of a float.
constexpr DType kBfloat16{'B', 2};

/// What a persistent id says of the memory that tensors are views of.
struct Storage {
  std::string key;
  DType type;
};

Storage storageOf(const PickleObject& persistent) {
  static const std::map<std::string_view, DType> kTypes = {{"FloatStorage", {'f', 4}}, {"DoubleStorage", {'f', 8}},
                                                           {"HalfStorage", {'f', 2}},  {"BFloat16Storage", kBfloat16},
                                                           {"LongStorage", {'i', 8}},  {"IntStorage", {'i', 4}},
                                                           {"ShortStorage", {'i', 2}}, {"CharStorage", {'i', 1}},
                                                           {"ByteStorage", {'u', 1}},  {"BoolStorage", {'b', 1}}};
  if (persistent.kind != Kind::Persistent) malformed();
  const PickleObject& id = item(persistent, 0);
  const std::string_view maker = item(id, 1).bytes;
  const auto type = kTypes.find(maker.substr(maker.rfind(' ') + 1));
  if (type == kTypes.end()) throw Error("it holds a tensor of '{}', which is not of real numbers", maker);
  return {item(id, 2).bytes, type->second};
}

std::string floatsFromBfloat16(std::string_view bytes) {
  std::string floats(2 * bytes.size(), 0);
  for (std::size_t at = 0; at < bytes.size(); at += 2) std::memcpy(&floats[2 * at + 2], &bytes[at], 2);
  return floats;
}

using Entries = std::vector<std::pair<const PickleObject*, const PickleObject*>>;

bool isModule(const PickleObject& object) { return object.state != nullptr && lookUp(object, "_modules") != nullptr; }

/// Of a dict, however it was pickled, or a module's attributes. Empty for anything else.
Entries entriesOf(const PickleObject& object) {
  // LibTorch wraps a dict in a call that names its type.
  const bool tagged = isMadeBy(object, "torch", "restore_type_tag");
  const PickleObject& dict = tagged ? argument(object, 0) : isModule(object) ? *object.state : object;
  const bool ordered = isMadeBy(dict, "collections", "OrderedDict");
  Entries entries;
  if (dict.kind != Kind::Dict && !ordered) return entries;
  // Python 2 gives an OrderedDict its entries as an argument.
  if (ordered && dict.arguments != nullptr && !dict.arguments->items.empty()) {
    for (const PickleObject* pair : argument(dict, 0).items) entries.emplace_back(&item(*pair, 0), &item(*pair, 1));
  }
  for (std::size_t at = 0; at + 1 < dict.items.size(); at += 2)
    entries.emplace_back(dict.items[at], dict.items[at + 1]);
  return entries;
}

/// Null if `object` is no tensor.
const PickleObject* tensorIn(const PickleObject& object) {
  const bool parameter =
      isMadeBy(object, "torch", "_rebuild_parameter") || isMadeBy(object, "torch", "_rebuild_parameter_with_state");
  const PickleObject& data = parameter ? argument(object, 0) : object;
  return isMadeBy(data, "torch", "_rebuild_tensor_v2") || isMadeBy(data, "torch", "_rebuild_tensor") ? &data : nullptr;
}

/// A training's checkpoint keeps the weights under one of a few usual keys, beside the optimiser's state.
const PickleObject* weightsIn(const PickleObject& root) {
  if (isModule(root)) return &root;
  constexpr std::array<std::string_view, 4> kUsualKeys = {"state_dict", "model_state_dict", "model", "net"};
  for (const auto& [key, value] : entriesOf(root)) {
    if (std::ranges::contains(kUsualKeys, key->bytes) && !entriesOf(*value).empty()) return &*value;
  }
  return &root;
}

/// Finds the tensors in a pickle, and cuts each out of its storage.
class Collector {
 public:
  using StorageBytes = std::function<std::string_view(const std::string& key)>;

  Collector(StorageBytes storageBytes, std::size_t fileBytes)
      : storageBytes_(std::move(storageBytes)), bytesLeft_(mostBytesFrom(fileBytes)) {}

  /// Tensors may share or repeat their values, but no network's do so many times over.
  static std::size_t mostBytesFrom(std::size_t fileBytes) {
    return std::min(kMaxFileBytes, 8 * fileBytes + (64 << 20));
  }

  NamedArrays collect(const PickleObject& root) && {
    visit(*weightsIn(root), "", 0);
    if (arrays_.empty()) throw Error("it holds neither a PyTorch module nor a dict of tensors");
    // DataParallel puts the network under this name.
    constexpr std::string_view kWrapper = "module.";
    if (!std::ranges::all_of(arrays_, [&](const auto& entry) { return entry.first.starts_with(kWrapper); })) {
      return std::move(arrays_);
    }
    NamedArrays unwrapped;
    for (auto& [name, array] : arrays_) unwrapped[name.substr(kWrapper.size())] = std::move(array);
    return unwrapped;
  }

 private:
  void visit(const PickleObject& object, const std::string& prefix, int nesting) {
    constexpr int kMostNesting = 64;
    constexpr std::size_t kLongestName = 1000;
    const Entries entries = entriesOf(object);
    entriesLeft_ -= std::ssize(entries);
    if (nesting > kMostNesting || entriesLeft_ < 0)
      throw Error("it is damaged: its parts contain each other without end");
    const bool module = isModule(object);
    for (const auto& [key, value] : entries) {
      if (prefix.size() + key->bytes.size() > kLongestName) continue;
      const std::string name = prefix + (key->kind == Kind::Integer ? std::to_string(key->integer) : key->bytes);
      if (const PickleObject* tensor = tensorIn(*value)) {
        try {
          arrays_[name] = arrayOfTensor(*tensor);
        } catch (const Error& error) {
          throw Error("'{:.100}': {}", name, error.what());
        }
      } else if (!module) {
        visit(*value, name + '.', nesting + 1);
      } else if (key->bytes == "_parameters" || key->bytes == "_buffers" || key->bytes == "_modules") {
        visit(*value, prefix, nesting + 1);
      }
    }
  }

  Array arrayOfTensor(const PickleObject& tensor) {
    const Storage storage = storageOf(argument(tensor, 0));
    const std::size_t width = storage.type.bytes;
    const std::size_t first = countIn(argument(tensor, 1));
    Shape shape = countsIn(argument(tensor, 2));
    Shape stride = countsIn(argument(tensor, 3));
    if (stride.size() != shape.size()) malformed();
    const std::size_t size = elementCount(shape) * width;
    if (size > bytesLeft_) throw Error("it is damaged: its tensors are far larger than the file");
    bytesLeft_ -= size;

    std::string bytes;
    if (size > 0) {
      std::size_t last = first;
      for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        last += (shape[axis] - 1) * stride[axis];
        stride[axis] *= width;
      }
      const std::string_view stored = storageBytes_(storage.key);
      if (last >= stored.size() / width) throw Error("it is damaged: a tensor reaches beyond its values");
      bytes = toCOrder(stored.substr(first * width), shape, stride, width);
    }
    if (storage.type == kBfloat16) return {"<f4", std::move(shape), floatsFromBfloat16(bytes)};
    return {storage.type.code(), std::move(shape), std::move(bytes)};
  }

  StorageBytes storageBytes_;
  std::size_t bytesLeft_;
  std::ptrdiff_t entriesLeft_ = 1'000'000;
  NamedArrays arrays_;
};

[[noreturn]] void lacksValues() { throw Error("it is damaged: the values of a tensor are missing"); }

NamedArrays decodeZip(std::string_view bytes) {
  const ZipSource source = zipSourceOf(bytes);
  const ZipArchive archive = openZip(source, ZIP_RDONLY, "a PyTorch checkpoint");
  const zip_int64_t index = zip_name_locate(archive.get(), "data.pkl", ZIP_FL_NODIR);
  if (index < 0) throw Error("it is a zip archive, but not a PyTorch checkpoint; if it holds some, unpack it");
  const std::string pickleName = zip_get_name(archive.get(), index, 0);
  const std::string folder = pickleName.substr(0, pickleName.rfind('/') + 1);
  if (readZipMember(archive, folder + "byteorder") == "big") throw Error("it was saved on a big-endian machine");
  const std::string pickle = readZipMember(archive, pickleName).value_or("");

  std::map<std::string, std::string> storages;
  std::size_t unpacked = 0;
  const auto storageBytes = [&](const std::string& key) -> std::string_view {
    const auto [storage, isNew] = storages.try_emplace(key);
    if (isNew) {
      auto member = readZipMember(archive, folder + "data/" + key);
      if (!member) lacksValues();
      unpacked += member->size();
      if (unpacked > Collector::mostBytesFrom(bytes.size())) throw Error("it is damaged: it unpacks to far too much");
      storage->second = std::move(*member);
    }
    return storage->second;
  };
  return Collector(storageBytes, bytes.size()).collect(PickleGraph(pickle).root());
}

/// Three pickles about the format, one of the object, one of the storages' keys, and then each storage's values.
NamedArrays decodeLegacy(std::string_view bytes) {
  std::string_view rest = bytes;
  for (int preamble = 0; preamble < 3; ++preamble) rest = PickleGraph(rest).rest();
  const PickleGraph graph(rest);
  const PickleGraph keys(graph.rest());
  rest = keys.rest();

  // A storage's length is in elements, whose size only its id tells.
  std::map<std::string, std::size_t> widths;
  for (const PickleObject& object : graph.objects()) {
    if (object.kind != Kind::Persistent || item(item(object, 0), 0).bytes != "storage") continue;
    const Storage storage = storageOf(object);
    widths[storage.key] = storage.type.bytes;
  }
  std::map<std::string, std::string_view> storages;
  for (const PickleObject* key : keys.root().items) {
    const auto width = widths.find(key->bytes);
    if (width == widths.end()) malformed();
    std::uint64_t count = 0;
    if (rest.size() < sizeof count) throw Error("it is cut short");
    std::memcpy(&count, rest.data(), sizeof count);
    rest.remove_prefix(sizeof count);
    if (count > rest.size() / width->second) throw Error("it is cut short");
    storages[key->bytes] = rest.substr(0, count * width->second);
    rest.remove_prefix(count * width->second);
  }
  const auto storageBytes = [&](const std::string& key) {
    if (!storages.contains(key)) lacksValues();
    return storages.at(key);
  };
  return Collector(storageBytes, bytes.size()).collect(graph.root());
}

}  // namespace

NamedArrays decodeTorchCheckpoint(std::string_view bytes) {
  // The number with which a legacy file starts, after up to 13 bytes that depend on the pickle's protocol.
  constexpr std::string_view kLegacyMagic = "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
  if (bytes.empty()) throw Error("it is empty");
  if (bytes.starts_with("PK")) return decodeZip(bytes);
  if (bytes.substr(0, 13 + kLegacyMagic.size()).contains(kLegacyMagic)) return decodeLegacy(bytes);
  throw Error("it is not a PyTorch checkpoint");
}

}  // namespace repose
