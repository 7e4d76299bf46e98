#include "body/built_in_arrays.h"

#include <algorithm>

#include "body/model_file.h"
#include "core/error.h"
#include "core/resources.h"
#include "formats/npz.h"

namespace repose {
namespace {

/// The adults share one mesh. Their shape components do not correspond, so this body has the difference between the
/// sexes as its first and the woman's as the rest.
NamedArrays neutralArrays() {
  NamedArrays arrays = builtInArrays(BuiltInBody::Female);
  const NamedArrays male = builtInArrays(BuiltInBody::Male);
  const Shape shape = arrays["shapedirs"].shape();
  const std::vector<float> hers = arrays["v_template"].values<float>();
  const std::vector<float> his = male.at("v_template").values<float>();
  if (arrays["f"] != male.at("f")) throw Error("The built-in adults differ in their meshes");
  std::vector<float> components = arrays["shapedirs"].values<float>();
  for (std::size_t i = 0; i < hers.size(); ++i) {
    float* row = &components[i * shape[2]];
    std::shift_right(row, row + shape[2], 1);
    row[0] = (his[i] - hers[i]) / 2;
  }
  arrays["shapedirs"] = Array::of(shape, components.data());
  for (const char* key : {"v_template", "weights", "J_regressor"}) {
    arrays[key] = Array::ofMatrix((arrays[key].matrix<float>() + male.at(key).matrix<float>()) / 2);
  }
  return arrays;
}

}  // namespace

std::string_view builtInName(BuiltInBody body) {
  return std::array{"female", "male", "neutral", "infant"}[static_cast<int>(body)];
}

NamedArrays builtInArrays(BuiltInBody body) {
  if (body == BuiltInBody::Neutral) return neutralArrays();
  return decodeNpz(resource(std::format("bodies/{}.npz", builtInName(body))), modelArrayNames());
}

BuiltInBody whichBuiltIn(const BodyModel& model) {
  return isInfant(model) ? BuiltInBody::Infant : builtInAdult(model.sex);
}

BuiltInBody builtInAdult(Sex sex) {
  return sex == Sex::Female ? BuiltInBody::Female : sex == Sex::Male ? BuiltInBody::Male : BuiltInBody::Neutral;
}

}  // namespace repose
