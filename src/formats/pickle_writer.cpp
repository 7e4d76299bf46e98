#include "formats/pickle.h"

namespace repose {
namespace {

std::string fourBytes(char code, std::size_t value) {
  return std::string(1, code).append(reinterpret_cast<const char*>(&value), 4);
}
std::string text(const std::string& value) { return fourBytes('X', value.size()) + value; }

/// What NumPy's own __reduce__ gives.
std::string ndarray(const Array& array) {
  using namespace std::string_literals;
  const DType type = array.dtype();
  const std::string code = type.code();
  const std::string none = fourBytes('J', -1);
  const std::string sizes = type.kind == 'U'   ? fourBytes('J', type.bytes) + "K\4K\10"
                            : type.kind == 'S' ? fourBytes('J', type.bytes) + "K\1K\0"s
                                               : none + none + "K\0"s;
  std::string stream = "cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\0\x85"s + "C\1b\x87R(K\1(";
  for (const std::size_t extent : array.shape()) stream += fourBytes('J', extent);
  stream += "tcnumpy\ndtype\n" + text(code.substr(1)) + "\x89\x88\x87R(K\3" + text(code.substr(0, 1)) + "NNN" + sizes;
  return stream + "tb\x89" + fourBytes('B', array.bytes().size()) + array.bytes() + "tb";
}

}  // namespace

std::string encodePickle(const NamedArrays& arrays) {
  std::string stream = "\x80\3}(";
  for (const auto& [name, array] : arrays) {
    stream += text(name) + (array.dtype().isText() && array.shape().empty() ? text(array.text()) : ndarray(array));
  }
  return stream + "u.";
}

}  // namespace repose
