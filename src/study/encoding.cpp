#include "study/encoding.h"

#include <bit>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "study/links.h"
#include "study/undo_step.h"

namespace repose {
namespace {

using Json = nlohmann::json;

constexpr int kMaxNesting = 16;

// The members of each stored type, once for both directions. These keys are the file format.
// clang-format off
void members(auto&& visit, SubjectId& v) { visit("lab", v.lab); visit("number", v.number); }
void members(auto&& visit, PoseId& v) { visit("subject", v.subject); visit("number", v.number); }
void members(auto&& visit, SampleId& v) { visit("pose", v.pose); visit("cover", v.cover); }
void members(auto&& visit, Physique& v) { visit("sex", v.sex); visit("heightM", v.heightM); visit("massKg", v.massKg); }
void members(auto&& visit, Pose& v) { visit("rotations", v.rotations); visit("translation", v.translation); }
void members(auto&& visit, PerTerm& v) { for (int i = 0; i < kTermCount; ++i) visit(kTermNames[i], v.values[i]); }
void members(auto&& visit, Keypoint& v) { visit("ray", v.ray); visit("occluded", v.occluded); }
void members(auto&& visit, ErasedDisc& v) { visit("centre", v.centre); visit("radius", v.radius); }
void members(auto&& visit, Calibration& v) { visit("betas", v.betas); visit("setup", v.setup); }
void members(auto&& visit, Failure& v) { visit("cause", v.cause); visit("detail", v.detail); }
void members(auto&& visit, SubjectShape& v) { visit("model", v.model); visit("calibration", v.calibration); }
void members(auto&& visit, FolderLink& v) { visit("relative", v.relative); visit("absolute", v.absolute); }
void members(auto&& visit, Probe& v) { visit("sample", v.sample); visit("meanDepthsM", v.meanDepthsM); }
void members(auto&& visit, UndoStep& v) { visit("track", v.track); visit("poses", v.poses); visit("subjects", v.subjects); }
void members(auto&& visit, Track& v) { visit("inferredUnder", v.inferredUnder); }
void members(auto&& visit, BodySize& v) { visit("heightM", v.heightM); visit("massKg", v.massKg); }
void members(auto&& visit, Pin& v) {
  visit("joint", v.joint); visit("position", v.position); visit("freeDirection", v.freeDirection);
  if (v.joint < 0 || v.joint >= kJointCount) throw Error("there is no joint {}", v.joint);
}
void members(auto&& visit, Corrections& v) {
  visit("keypoints", v.keypoints); visit("pins", v.pins); visit("erased", v.erased); visit("weights", v.weights);
}
void members(auto&& visit, Assessment& v) {
  visit("quality", v.quality); visit("doubtfulLimb", v.doubtfulLimb); visit("markErrorMm", v.markErrorMm);
  visit("depthErrorMm", v.depthErrorMm); visit("costs", v.costs); visit("limbConfidence", v.limbConfidence);
}
void members(auto&& visit, ModelStamp& v) {
  visit("fingerprint", v.fingerprint); visit("name", v.name); visit("family", v.family); visit("sex", v.sex);
}
void members(auto&& visit, PackedPressure& v) {
  visit("rows", v.rows); visit("columns", v.columns); visit("pixelFromPlane", v.pixelFromPlane);
  visit("peakKpa", v.peakKpa); visit("source", v.source); visit("cells", v.cells);
}
void members(auto&& visit, InferenceRecipe& v) {
  visit("inputs", v.inputs); visit("refined", v.refined); visit("network", v.network); visit("weights", v.weights);
  visit("known", v.known); visit("onEarlierBed", v.onEarlierBed);
}
void members(auto&& visit, Inferred& v) {
  visit("recipe", v.recipe); visit("setup", v.setup); visit("size", v.size); visit("pressure", v.pressure);
}
void members(auto&& visit, Result& v) {
  visit("model", v.model); visit("origin", v.origin); visit("cover", v.cover); visit("betas", v.betas);
  visit("pose", v.pose); visit("assessment", v.assessment); visit("inferred", v.inferred);
}
void members(auto&& visit, Review& v) {
  visit("verdict", v.verdict); visit("note", v.note); visit("reviewer", v.reviewer); visit("time", v.time);
}
void members(auto&& visit, PoseRecord& v) {
  visit("result", v.result); visit("failure", v.failure); visit("corrections", v.corrections); visit("review", v.review);
}
void members(auto&& visit, SubjectRecord& v) {
  visit("overrides", v.overrides); visit("shape", v.shape); visit("edited", v.edited);
}
void members(auto&& visit, UndoStep::PoseChange& v) {
  visit("pose", v.pose); visit("rowBefore", v.rowBefore); visit("rowAfter", v.rowAfter);
}
void members(auto&& visit, UndoStep::SubjectChange& v) {
  visit("subject", v.subject); visit("before", v.before); visit("after", v.after);
}
void members(auto&& visit, BedPlace& v) {
  visit("worldFromCamera", v.worldFromCamera); visit("centre", v.centre); visit("sizeM", v.sizeM);
  visit("corrected", v.corrected);
}
void members(auto&& visit, RecordingMemory& v) {
  visit("frames", v.frames); visit("bed", v.bed); visit("intrinsics", v.intrinsics);
}
void members(auto&& visit, Links& v) {
  visit("dataset", v.dataset); visit("probes", v.probes); visit("models", v.models); visit("recording", v.recording);
}

constexpr auto lastOf(Cover) { return Cover::Blanket; }
constexpr auto lastOf(Sex) { return Sex::Neutral; }
constexpr auto lastOf(Limb) { return Limb::RightLeg; }
constexpr auto lastOf(ModelFamily) { return ModelFamily::Smil; }
constexpr auto lastOf(Origin) { return Origin::Inference; }
constexpr auto lastOf(FailureCause) { return FailureCause::UnlikeABed; }
constexpr auto lastOf(Inputs) { return Inputs::DepthAndMat; }
constexpr auto lastOf(PressureSource) { return PressureSource::Inferred; }
constexpr auto lastOf(Verdict) { return Verdict::Flagged; }
// clang-format on

template <typename T>
concept Plain = std::is_arithmetic_v<T> || std::same_as<T, std::string>;
template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <typename T>
concept Matrix = std::derived_from<T, Eigen::MatrixBase<T>>;

// A matrix is its doubles, column after column, which keeps every bit and reads quickly.
static_assert(std::endian::native == std::endian::little);

template <typename T>
Json write(T& value) {
  if constexpr (Plain<T> || std::is_enum_v<T>) {
    return value;
  } else if constexpr (std::same_as<T, Time>) {
    return value.time_since_epoch().count();
  } else if constexpr (std::same_as<T, Bytes>) {
    return Json::binary(value);
  } else if constexpr (Optional<T>) {
    return value ? write(*value) : Json();
  } else if constexpr (Matrix<T>) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(value.data());
    return Json::binary(Bytes(first, first + value.size() * sizeof(double)));
  } else if constexpr (std::ranges::range<T>) {
    Json items = Json::array();
    for (auto& item : value) items.push_back(write(item));
    return items;
  } else {
    // Absent members are left out.
    Json object = Json::object();
    members(
        [&](std::string_view key, auto& member) {
          if (Json written = write(member); !written.is_null()) object[key] = std::move(written);
        },
        value);
    return object;
  }
}

template <typename T>
void read(const Json& json, T& value) {
  if constexpr (Plain<T>) {
    json.get_to(value);
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(json.get<int>());
    if (value < T{} || value > lastOf(value)) throw Error("a value is out of range");
  } else if constexpr (std::same_as<T, Time>) {
    value = Time(std::chrono::milliseconds(json.get<std::int64_t>()));
  } else if constexpr (std::same_as<T, Bytes>) {
    value = json.get_binary();
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) read(json, value.emplace());
  } else if constexpr (Matrix<T>) {
    const Bytes& bytes = json.get_binary();
    if constexpr (T::SizeAtCompileTime == Eigen::Dynamic) value.resize(bytes.size() / sizeof(double));
    if (bytes.size() != value.size() * sizeof(double)) throw Error("an array has the wrong size");
    std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(value.data()));
  } else if constexpr (std::ranges::range<T>) {
    if constexpr (requires { value.resize(0); }) value.resize(json.size());
    for (std::size_t index = 0; index < value.size(); ++index) read(json.at(index), value[index]);
  } else {
    // A missing key leaves the default, so a member can be added without rewriting old records.
    const auto& object = json.get_ref<const Json::object_t&>();
    members(
        [&](std::string_view key, auto& member) {
          if (const auto found = object.find(key); found != object.end()) read(found->second, member);
        },
        value);
  }
}

// The parser recurses, so damaged bytes could otherwise exhaust the stack.
Json parseShallow(std::span<const std::uint8_t> bytes) {
  using Builder = nlohmann::detail::json_sax_dom_parser<Json, decltype(nlohmann::detail::input_adapter(bytes))>;
  // NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)
  struct ShallowBuilder : Builder {
    using Builder::Builder;
    bool start_object(std::size_t size) { return ++depth <= kMaxNesting && Builder::start_object(size); }
    bool start_array(std::size_t size) { return ++depth <= kMaxNesting && Builder::start_array(size); }
    bool end_object() { return --depth >= 0 && Builder::end_object(); }
    bool end_array() { return --depth >= 0 && Builder::end_array(); }
    int depth = 0;
  };
  // NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)
  Json json;
  ShallowBuilder builder(json);
  if (!Json::sax_parse(bytes, &builder, Json::input_format_t::cbor)) throw Error("a record is nested too deeply");
  return json;
}

}  // namespace

template <typename Record>
Bytes encode(const Record& record) {
  Record copy = record;
  return Json::to_cbor(write(copy));
}

template <typename Record>
Record decode(std::span<const std::uint8_t> bytes, const std::filesystem::path& study) {
  try {
    Record record;
    read(parseShallow(bytes), record);
    return record;
  } catch (const std::exception& error) {
    throw FileError(study, "the study is damaged ({})", error.what());
  }
}

template Bytes encode(const PoseRecord&);
template Bytes encode(const SubjectRecord&);
template Bytes encode(const UndoStep&);
template Bytes encode(const Links&);
template PoseRecord decode(std::span<const std::uint8_t>, const std::filesystem::path&);
template SubjectRecord decode(std::span<const std::uint8_t>, const std::filesystem::path&);
template UndoStep decode(std::span<const std::uint8_t>, const std::filesystem::path&);
template Links decode(std::span<const std::uint8_t>, const std::filesystem::path&);

}  // namespace repose
