#include "datasets/slp_subject.h"

#include <Eigen/Geometry>

#include "datasets/frames.h"
#include "formats/files.h"
#include "formats/mat.h"
#include "formats/npy.h"
#include "formats/npz.h"

namespace repose::slp {
namespace fs = std::filesystem;
namespace {

/// From the first three columns of a row of kPhysiqueFile.
Physique physiqueOf(double sex, double heightCm, double massKg, const std::string& source) {
  const auto isUnknownOrWithin = [](double value, double low, double high) {
    return value == 0 || std::isnan(value) || (value >= low && value <= high);
  };
  if (!isUnknownOrWithin(sex, 1, 1) || !isUnknownOrWithin(heightCm, 30, 260) || !isUnknownOrWithin(massKg, 1.5, 400)) {
    throw Error("{} starts {}, {}, {}, which is not a sex (0 or 1), a height in cm and a mass in kg", source, sex,
                heightCm, massKg);
  }
  Physique physique;
  if (!std::isnan(sex)) physique.sex = sex == 1 ? Sex::Male : Sex::Female;
  if (heightCm > 0) physique.heightM = heightCm / 100;
  if (massKg > 0) physique.massKg = massKg;
  return physique;
}

Physique readPhysique(const fs::path& file, int subject) {
  const Image<double> table = readNpy(file).matrix<double>();
  if (table.cols() < 3) throw Error("it lacks the columns for sex, height and mass");
  if (subject > table.rows() || (table.row(subject - 1) == 0).all()) return {};
  const auto row = table.row(subject - 1);
  return physiqueOf(row(0), row(1), row(2), std::format("row {}", subject));
}

Eigen::Matrix3d homographyOf(const Array& array) {
  if (array.shape() != Shape{3, 3}) throw Error("it is {}, not 3×3", shapeText(array.shape()));
  const Eigen::Matrix3d matrix = array.matrix<double>();
  if (!matrix.allFinite() || !(std::abs(matrix.normalized().determinant()) > 1e-15)) {
    throw Error("it is not a homography that can be inverted");
  }
  return matrix;
}

void readCalibration(const fs::path& file, Subject& subject) {
  const NamedArrays arrays =
      readNpz(file, {"mat_projection", "bed_distance_m", "bed_centre_m", "mat_saturation", "physique"});
  const auto positive = [&](std::string_view name) {
    const auto values = requiredArray(arrays, name).values<double>();
    if (values.size() != 1 || !std::isfinite(values[0]) || values[0] <= 0) throw Error("'{}' is not above 0", name);
    return values[0];
  };
  const Projection mat = Projection::orthographic(homographyOf(requiredArray(arrays, "mat_projection")));
  const auto physique = requiredArray(arrays, "physique").values<double>();
  if (physique.size() != 3) throw Error("'physique' is not a sex, a height and a mass");
  subject.physique = physiqueOf(physique[0], physique[1], physique[2], "'physique'");
  subject.matSaturation = static_cast<float>(positive("mat_saturation"));
  subject.bedZ = positive("bed_distance_m");
  subject.matFromRay = matFromRay(mat, subject.bedZ);
  if (const auto found = arrays.find("bed_centre_m"); found != arrays.end()) {
    const auto centre = found->second.values<double>();
    if (centre.size() != 2 || !std::isfinite(centre[0] + centre[1])) throw Error("'bed_centre_m' is not an x and a y");
    subject.statedBedCentre.emplace(centre[0], centre[1]);
  }
}

std::vector<Keypoints> readMarks(const fs::path& file, const Projection& camera) {
  const Array array = readMat(file, kMarksVariable);
  Shape shape = array.shape();
  if (shape.size() == 2) shape.push_back(1);  // MATLAB drops a last extent of 1.
  if (shape.size() != 3 || shape[0] < 2 || shape[0] > 3 || shape[1] != kMarkCount) {
    throw Error("its marks are {}, not 3×14×poses", shapeText(array.shape()));
  }
  const std::vector<double> values = array.values<double>();
  std::vector<Keypoints> marks(shape[2]);
  for (std::size_t pose = 0; pose < marks.size(); ++pose) {
    for (int m = 0; m < kMarkCount; ++m) {
      const auto value = [&](std::size_t row) { return values[(row * kMarkCount + m) * marks.size() + pose]; };
      // Pixels are counted from 1, so a pair of zeros is no mark.
      const Eigen::Vector2d ray = camera.unproject({value(0) - 1, value(1) - 1}, 1).head<2>();
      if (!ray.allFinite() || (value(0) == 0 && value(1) == 0)) continue;
      marks[pose][m] = Keypoint{ray, shape[0] == 3 && value(2) == 1};
    }
  }
  return marks;
}

}  // namespace

std::optional<Eigen::Vector2d> Subject::bedCentre() const {
  // A simulated mat may have any size and place.
  return simulated ? statedBedCentre : matCentre(matFromRay, bedZ);
}

Subject readSubject(const SubjectId& id, const fs::path& folder) {
  Subject subject;
  const auto ifPresent = [&](const fs::path& file, const std::function<void(const fs::path&)>& read) {
    std::error_code ignored;
    if (fs::exists(file, ignored)) notingProblems(file, subject.problems, [&] { read(file); });
  };
  subject.bedZ = bedDistance(id.lab);
  ifPresent(folder / kCalibrationFile, [&](const fs::path& file) {
    subject.simulated = true;
    readCalibration(file, subject);
  });
  // SLP's conventions would put such a subject's frames in the wrong place.
  if (!subject.problems.empty()) return subject;
  if (!subject.simulated) {
    ifPresent(folder.parent_path() / kPhysiqueFile,
              [&](const fs::path& file) { subject.physique = readPhysique(file, id.number); });
  }
  // Depth comes first, since it sets the frame.
  for (const Camera camera : {Camera::Depth, Camera::Colour, Camera::Infrared}) {
    ifPresent(folder / alignmentFile(camera), [&](const fs::path& file) {
      const Eigen::Matrix3d matFromPixel = homographyOf(readNpy(file));
      if (camera == Camera::Depth && !subject.simulated) subject.matFromRay = matFromRay(id.lab, matFromPixel);
      subject.cameras[static_cast<int>(camera)] = cameraProjection(subject.matFromRay, matFromPixel);
    });
  }
  for (const Camera camera : {Camera::Colour, Camera::Infrared}) {
    if (!subject.marks.empty()) break;
    ifPresent(folder / marksFile(camera), [&](const fs::path& file) {
      if (!subject.camera(camera)) throw Error("its marks cannot be placed without {}", alignmentFile(camera));
      subject.marks = readMarks(file, *subject.camera(camera));
    });
  }
  ifPresent(folder / kMatGainsFile, [&](const fs::path& file) { subject.matGains = readNpy(file).matrix<float>(); });
  return subject;
}

}  // namespace repose::slp
