#include "support/stand_in_smpl.h"

#include "body/built_in_arrays.h"

namespace repose::test {

NamedArrays standInSmpl(BuiltInBody body) {
  NamedArrays arrays = builtInArrays(body);
  const Shape shape{arrays["v_template"].shape()[0], 3, PoseFeatures::RowsAtCompileTime};
  std::vector<float> offsets(elementCount(shape));
  for (std::size_t at = 0; at < offsets.size(); at += 1000) offsets[at] = 0.001F;
  arrays["posedirs"] = Array::of(shape, offsets.data());
  return arrays;
}

}  // namespace repose::test
