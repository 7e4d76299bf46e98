#include "datasets/slp_writer.h"

#include <Eigen/Geometry>
#include <Eigen/LU>
#include <limits>

#include "datasets/frames.h"
#include "datasets/names.h"
#include "formats/files.h"
#include "formats/mat.h"
#include "formats/npy.h"
#include "formats/npz.h"
#include "formats/png.h"

namespace repose {
namespace {

constexpr int kPoseCount = 45;
constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

Image<std::uint8_t> firstChannel(const RgbImage& image) {
  using Channel = Eigen::Map<const Image<std::uint8_t>, 0, Eigen::Stride<Eigen::Dynamic, 3>>;
  return Channel(image.pixels.data(), image.height, image.width, {3 * image.width, 3});
}

Array marksArray(const std::map<int, Keypoints>& poses, const Projection& camera) {
  Image<double> values = Image<double>::Constant(3 * kMarkCount, kPoseCount, kUnknown);
  for (const auto& [number, marks] : poses) {
    for (int m = 0; m < kMarkCount; ++m) {
      if (!marks[m]) continue;
      const Eigen::Vector2d oneBased = camera.project(marks[m]->ray.homogeneous()).array() + 1;
      values(m, number - 1) = oneBased.x();
      values(kMarkCount + m, number - 1) = oneBased.y();
      values(2 * kMarkCount + m, number - 1) = marks[m]->occluded ? 1 : 0;
    }
  }
  return Array::of({3, kMarkCount, kPoseCount}, values.data());
}

Eigen::RowVector3d physiqueColumns(const Physique& person) {
  const double sex = person.sex == Sex::Male ? 1 : person.sex == Sex::Female ? 0 : kUnknown;
  return {sex, 100 * person.heightM.value_or(kUnknown), person.massKg.value_or(kUnknown)};
}

}  // namespace

SlpSubjectWriter::SlpSubjectWriter(const std::filesystem::path& root, const SubjectId& subject)
    : folder_(root / subject.lab / slp::subjectFolderName(subject.number)),
      matGains_(Image<double>::Zero(kCovers.size(), kPoseCount)) {}

void SlpSubjectWriter::add(const Sample& sample) {
  const int pose = sample.id.pose.number;
  if (pose < 1 || pose > kPoseCount) throw Error("SLP numbers its poses from 1 to {}, not {}", kPoseCount, pose);
  const auto file = [&](slp::Stream stream) { return folder_ / slp::frameFile(stream, sample.id.cover, pose); };
  if (sample.depth) {
    const auto& [z, camera] = *sample.depth;
    writeNpy(file(slp::Stream::Depth),
             Array::ofMatrix(wholeMillimetres(z / slp::zPerAxisDepth(camera, z.rows(), z.cols()))));
  }
  if (sample.mat) writeNpy(file(slp::Stream::Mat), readingsOf(*sample.mat));
  if (sample.colour) writePng(file(slp::Stream::Colour), sample.colour->image);
  if (sample.infrared) writePng(file(slp::Stream::Infrared), firstChannel(sample.infrared->image));

  const std::scoped_lock lock(mutex_);
  marks_[pose] = sample.keypoints;
  if (sample.depth) cameras_[slp::Camera::Depth] = sample.depth->projection;
  if (sample.colour) cameras_[slp::Camera::Colour] = sample.colour->projection;
  if (sample.infrared) cameras_[slp::Camera::Infrared] = sample.infrared->projection;
  if (!sample.mat) return;
  matGains_(static_cast<int>(sample.id.cover), pose - 1) = sample.mat->kpaPerValue.value_or(0);
  matFromRay_ = slp::matFromRay(sample.mat->projection, sample.nominalBedZ);
  bedZ_ = sample.nominalBedZ;
  bedCentre_ = sample.bedCentre;
  matSaturation_ = saturationOf(*sample.mat);
}

void SlpSubjectWriter::finish() const {
  // The marks live in the colour camera's pixels, so without its frames the mat's cells stand in for them.
  auto cameras = cameras_;
  cameras.emplace(slp::Camera::Colour, Projection::perspective(matFromRay_));
  for (const auto& [camera, projection] : cameras) {
    const Eigen::Matrix3d matFromPixel = matFromRay_ * projection.matrix().inverse();
    writeNpy(folder_ / slp::alignmentFile(camera), Array::ofMatrix(matFromPixel));
    if (camera == slp::Camera::Depth) continue;
    writeMat(folder_ / slp::marksFile(camera), slp::kMarksVariable, marksArray(marks_, projection));
  }
  if ((matGains_ > 0).any()) writeNpy(folder_ / slp::kMatGainsFile, Array::ofMatrix(matGains_));
}

void SlpSubjectWriter::markSimulated(const Physique& physique) const {
  NamedArrays arrays = {{"mat_projection", Array::ofMatrix(slp::matProjection(matFromRay_, bedZ_).matrix())},
                        {"mat_saturation", Array::ofScalar(matSaturation_)},
                        {"bed_distance_m", Array::ofScalar(bedZ_)},
                        {"physique", Array::of({3}, physiqueColumns(physique).data())}};
  if (bedCentre_) arrays["bed_centre_m"] = Array::of({2}, bedCentre_->data());
  for (const auto& [camera, projection] : cameras_) {
    constexpr std::array kNames = {"depth_projection", "colour_projection", "infrared_projection"};
    arrays[kNames[static_cast<int>(camera)]] = Array::ofMatrix(projection.matrix());
  }
  writeNpz(folder_ / slp::kCalibrationFile, arrays);
}

void writeSlpPhysique(const std::filesystem::path& root, std::string_view lab, std::span<const Physique> people) {
  // The last seven columns are girths, which Repose does not use.
  Image<double> table = Image<double>::Constant(std::ssize(people), 10, kUnknown);
  for (Eigen::Index row = 0; const Physique& person : people) table.row(row++).head<3>() = physiqueColumns(person);
  writeFileAtomically(root / lab / slp::kPhysiqueFile, encodeNpy(Array::ofMatrix(table)));
}

}  // namespace repose
