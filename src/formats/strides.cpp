#include "formats/strides.h"

#include <cstring>

namespace repose {

std::string toCOrder(std::string_view bytes, const Shape& shape, const Shape& stride, std::size_t width) {
  std::string result(elementCount(shape) * width, 0);
  // The last axes are copied as one run for as long as they are in order already.
  std::size_t axes = shape.size();
  std::size_t run = width;
  while (axes > 0 && (stride[axes - 1] == run || shape[axes - 1] == 1)) run *= shape[--axes];
  Shape index(axes, 0);
  std::size_t from = 0;
  for (std::size_t to = 0; to < result.size(); to += run) {
    std::memcpy(&result[to], &bytes[from], run);
    for (std::size_t axis = axes; axis-- > 0;) {
      from += stride[axis];
      if (++index[axis] < shape[axis]) break;
      from -= stride[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return result;
}

}  // namespace repose
