#include "jobs/simulate/person_writer.h"

#include <ranges>

#include "body/model_file.h"
#include "datasets/frames.h"
#include "datasets/slp_fits.h"
#include "formats/files.h"
#include "formats/mesh_files.h"
#include "formats/npz.h"
#include "jobs/simulate/bed_crop.h"
#include "jobs/simulate/set_folder.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

template <typename Matrix>
Array vectorOf(const Matrix& values) {
  return Array::of({static_cast<std::size_t>(values.size())}, values.data());
}

/// With one more axis, in front.
Array stacked(const std::vector<Array>& arrays) {
  Shape shape = arrays.front().shape();
  shape.insert(shape.begin(), arrays.size());
  std::string bytes;
  for (const Array& array : arrays) bytes += array.bytes();
  return {arrays.front().dtype().code(), std::move(shape), std::move(bytes)};
}

Array inHalfPrecision(const Array& array) {
  const std::vector<float> values = array.values<float>();
  const auto halves = Eigen::VectorXf::Map(values.data(), std::ssize(values)).cast<Eigen::half>().eval();
  return {"<f2", array.shape(), {reinterpret_cast<const char*>(halves.data()), 2 * values.size()}};
}

/// NaN, or -1 where there is none.
Array blankLike(const Array& array) {
  return {array.dtype().code(), array.shape(), std::string(array.bytes().size(), '\xff')};
}

NamedArrays truthOfPerson(const SimulatedPose& pose) {
  return {{"gender", Array::ofText(sexName(pose.model->sex))},
          {"model_name", Array::ofText(pose.model->name)},
          {"model_fingerprint", Array::ofText(pose.model->fingerprint)},
          {"betas", vectorOf(pose.betas)},
          {"height_m", Array::ofScalar(pose.physique.heightM.value_or(NAN))},
          {"mass_kg", Array::ofScalar(pose.physique.massKg.value_or(NAN))},
          {"bed_centre", vectorOf(pose.bedInWorld)},
          {"mat_projection", Array::ofMatrix(pose.matProjection.matrix())}};
}

NamedArrays truthOfPose(const SimulatedPose& pose) {
  return {{"poses", vectorOf(pose.pose.rotations)},
          {"transl", vectorOf(pose.pose.translation)},
          {"joints", Array::of({kJointCount, 3}, pose.body.joints.data())},
          {"posture", Array::ofScalar(static_cast<std::int8_t>(pose.posture))},
          {"head_raise_deg", Array::ofScalar(pose.headRaiseDeg)},
          {"wedge_deg", Array::ofScalar(pose.wedgeDeg)},
          {"pressure_kpa", Array::ofMatrix(pose.pressureKpa)},
          {"vertex_pressure_kpa", inHalfPrecision(vectorOf(pose.vertexPressureKpa))}};
}

void addRecordings(const SimulatedPose& pose, const SimulationSettings& settings, NamedArrays& ofPerson,
                   NamedArrays& ofPose) {
  const Sample& bare = pose.samples.front();
  const BedCrop crop(*bare.depth, pose.bedInWorld,
                     {settings.bed.widthMm.high / 1000, settings.bed.lengthMm.high / 1000});
  std::vector<Array> depths;
  std::vector<Array> readings;
  std::vector<Array> gains;
  for (const Sample& sample : pose.samples) {
    depths.push_back(Array::ofMatrix(wholeMillimetres(crop.of(sample.depth->zM))));
    readings.push_back(readingsOf(*sample.mat));
    gains.push_back(Array::ofScalar(sample.mat->kpaPerValue.value_or(NAN)));
  }
  ofPerson["depth_projection"] = Array::ofMatrix(crop.projection().matrix());
  ofPerson["mat_saturation"] = Array::ofScalar(saturationOf(*bare.mat));
  ofPose["depth_mm"] = stacked(depths);
  ofPose["mat"] = stacked(readings);
  ofPose["mat_kpa_per_value"] = stacked(gains);
  ofPose["pressure_kpa"] = inHalfPrecision(ofPose["pressure_kpa"]);
}

void writeMeshes(const fs::path& folder, const SimulatedPose& pose) {
  const std::string stem = folder / "meshes" / slpFitName(pose.id).replace_extension();
  const auto write = [&](std::string_view name, const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces) {
    writeFile(std::format("{}_{}.ply", stem, name), encodePly({vertices, vertexNormals(vertices, faces), faces}));
  };
  write("body", pose.body.vertices, pose.model->faces);
  const auto& [person, bedding, sheet, blanket] = pose.scene;
  for (const auto& [name, mesh] :
       {std::pair("clothed", &person), {"mattress", &bedding}, {"sheet", &sheet}, {"blanket", &blanket}}) {
    write(name, mesh->vertices.colwise() + pose.bedInWorld.cast<float>(), mesh->faces);
  }
}

}  // namespace

PersonWriter::PersonWriter(fs::path folder, const SimulateOptions& options, int person)
    : folder_(std::move(folder)),
      options_(options),
      person_(person),
      slp_(folder_, {std::string(slp::kDanaLab), person}) {}

void PersonWriter::add(const SimulatedPose& pose) {
  NamedArrays ofPerson = truthOfPerson(pose);
  NamedArrays ofPose = truthOfPose(pose);
  if (options_.format == SetFormat::Slp) {
    for (const Sample& sample : pose.samples) slp_.add(sample);
  } else {
    addRecordings(pose, options_.settings, ofPerson, ofPose);
  }
  if (options_.meshes) writeMeshes(folder_, pose);
  const std::scoped_lock lock(mutex_);
  physique_ = pose.physique;
  ofPerson_ = std::move(ofPerson);
  ofPoses_[pose.id.number] = std::move(ofPose);
}

void PersonWriter::finish() {
  const bool isSlp = options_.format == SetFormat::Slp;
  if (isSlp) {
    slp_.finish();
    slp_.markSimulated(physique_);
  }
  NamedArrays arrays = std::move(ofPerson_);
  arrays["numbers"] = vectorOf(std::vector<std::int64_t>(std::from_range, std::views::keys(ofPoses_)));
  for (const auto& [name, example] : ofPoses_.begin()->second) {
    std::vector<Array> rows;
    for (const auto& [number, ofPose] : ofPoses_) {
      // The truth of SLP's layout is looked up by number, so a pose that failed leaves a blank row.
      if (isSlp) rows.resize(number - 1, blankLike(example));
      rows.push_back(ofPose.at(name));
    }
    arrays[name] = stacked(rows);
  }
  writeFile(folder_ / personFile(options_.format, person_), encodeNpz(arrays, Deflation::Quick));
}

}  // namespace repose
