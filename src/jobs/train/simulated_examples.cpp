#include "jobs/train/simulated_examples.h"

#include "body/body_library.h"
#include "datasets/names.h"
#include "datasets/slp_layout.h"
#include "formats/files.h"
#include "formats/npz.h"
#include "jobs/simulate/set_folder.h"

namespace repose {
namespace {

namespace fs = std::filesystem;

/// One person's npz file.
class PersonFile {
 public:
  explicit PersonFile(const fs::path& file)
      : arrays_(readNpz(file, {"numbers", "model_name", "model_fingerprint", "betas", "height_m", "mass_kg",
                               "bed_centre", "poses", "transl", "pressure_kpa", "mat_projection", "depth_mm",
                               "depth_projection", "mat", "mat_kpa_per_value", "mat_saturation"})) {}

  [[nodiscard]] const Array& operator[](std::string_view key) const { return requiredArray(arrays_, key); }

  /// The `index`-th of the stretches of `count` values that the array is made of.
  [[nodiscard]] Array stretch(std::string_view key, std::size_t index, Shape shape) const {
    const Array& array = (*this)[key];
    const std::size_t size = elementCount(shape) * array.dtype().bytes;
    if ((index + 1) * size > array.bytes().size()) throw Error("{} is too small", key);
    return {array.dtype().code(), std::move(shape), array.bytes().substr(index * size, size)};
  }
  [[nodiscard]] Eigen::MatrixXd matrix(std::string_view key, std::size_t index, std::size_t rows,
                                       std::size_t columns) const {
    return stretch(key, index, {rows, columns}).matrix<double>();
  }
  [[nodiscard]] double number(std::string_view key, std::size_t index = 0) const { return matrix(key, index, 1, 1)(0); }
  [[nodiscard]] Image<float> image(std::string_view key, std::size_t index) const {
    const Shape& shape = (*this)[key].shape();
    if (shape.size() < 3) throw Error("{} holds no images", key);
    return stretch(key, index, {shape.end() - 2, shape.end()}).matrix<float>();
  }

 private:
  NamedArrays arrays_;
};

Sample storedSample(const PersonFile& person, const SampleId& id, std::size_t row) {
  const std::size_t index = row * kCovers.size() + static_cast<std::size_t>(id.cover);
  Sample sample;
  sample.id = id;
  sample.depth = {person.image("depth_mm", index) / 1000,
                  Projection::perspective(person.matrix("depth_projection", 0, 3, 3))};
  sample.mat = {person.image("mat", index), static_cast<float>(person.number("mat_kpa_per_value", index)),
                static_cast<float>(person.number("mat_saturation")),
                Projection::orthographic(person.matrix("mat_projection", 0, 3, 3)), PressureSource::Simulated};
  return sample;
}

/// `recordings` is null for the training format, whose files hold them.
std::vector<Example> examplesOf(const PersonFile& person, const SubjectId& subject, const BodyLibrary& bodies,
                                const Dataset* recordings) {
  const auto model = bodies.withFingerprint(person["model_fingerprint"].text());
  if (!model) throw Error("it was made with {}: give that model's folder with --models", person["model_name"].text());
  const Eigen::Vector3d bedCentre = person.matrix("bed_centre", 0, 3, 1);
  std::vector<Example> examples;
  for (const int number : person["numbers"].values<int>()) {
    const std::size_t row = recordings != nullptr ? number - 1 : examples.size();
    Example& example = examples.emplace_back(Example{
        .samples = {},
        .model = model,
        .betas = person.matrix("betas", 0, model->betaCount(), 1),
        .pose = {person.matrix("poses", row, kJointCount, 3).transpose(), person.matrix("transl", row, 3, 1)},
        .heightM = person.number("height_m"),
        .massKg = person.number("mass_kg"),
        .pressure =
            MatFrame{person.image("pressure_kpa", row), 1, std::nullopt,
                     Projection::orthographic(person.matrix("mat_projection", 0, 3, 3)), PressureSource::Simulated}});
    for (const Cover cover : kCovers) {
      const SampleId id{{subject, number}, cover};
      Sample& sample = example.samples.emplace_back(recordings != nullptr ? recordings->load(id, kFittedModalities)
                                                                          : storedSample(person, id, row));
      sample.nominalBedZ = bedCentre.z();
      sample.bedCentre = bedCentre.head<2>();
    }
  }
  return examples;
}

}  // namespace

std::vector<ExampleReader> simulatedExamples(const fs::path& set, const std::optional<fs::path>& models) {
  const BodyLibrary bodies(models.value_or(fs::path()));
  std::vector<ExampleReader> readers;
  for (const SetFormat format : {SetFormat::Training, SetFormat::Slp}) {
    const std::vector<int> people = peopleIn(set, format);
    const auto recordings = format == SetFormat::Slp && !people.empty() ? openDataset(set) : nullptr;
    for (const int number : people) {
      readers.emplace_back([=, file = set / personFile(format, number)] {
        return namingFile(file, [&] {
          return examplesOf(PersonFile(file), {std::string(slp::kDanaLab), number}, bodies, recordings.get());
        });
      });
    }
  }
  return readers;
}

}  // namespace repose
