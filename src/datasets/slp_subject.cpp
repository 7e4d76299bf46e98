#include "datasets/slp_subject.h"

#include <Eigen/Geometry>

#include "formats/files.h"
#include "formats/mat.h"
#include "formats/npy.h"

namespace repose::slp {
namespace fs = std::filesystem;
namespace {

Physique readPhysique(const fs::path& file, int subject) {
  const Image<double> table = readNpy(file).matrix<double>();
  if (table.cols() < 3) throw Error("it lacks the columns for sex, height and mass");
  if (subject > table.rows() || (table.row(subject - 1) == 0).all()) return {};
  const double sex = table(subject - 1, 0);
  const double heightCm = table(subject - 1, 1);
  const double massKg = table(subject - 1, 2);
  const auto isUnknownOrWithin = [](double value, double low, double high) {
    return value == 0 || std::isnan(value) || (value >= low && value <= high);
  };
  if (!isUnknownOrWithin(sex, 1, 1) || !isUnknownOrWithin(heightCm, 30, 260) || !isUnknownOrWithin(massKg, 1.5, 400)) {
    throw Error("row {} starts {}, {}, {}, which is not a sex (0 or 1), a height in cm and a mass in kg", subject, sex,
                heightCm, massKg);
  }
  Physique physique;
  if (!std::isnan(sex)) physique.sex = sex == 1 ? Sex::Male : Sex::Female;
  if (heightCm > 0) physique.heightM = heightCm / 100;
  if (massKg > 0) physique.massKg = massKg;
  return physique;
}

Eigen::Matrix3d readHomography(const fs::path& file) {
  const Array array = readNpy(file);
  if (array.shape() != Shape{3, 3}) throw Error("it is {}, not 3×3", shapeText(array.shape()));
  const Eigen::Matrix3d matrix = array.matrix<double>();
  if (!matrix.allFinite() || !(std::abs(matrix.normalized().determinant()) > 1e-15)) {
    throw Error("it is not a homography that can be inverted");
  }
  return matrix;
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

Subject readSubject(const SubjectId& id, const fs::path& folder) {
  Subject subject;
  const auto ifPresent = [&](const fs::path& file, const std::function<void(const fs::path&)>& read) {
    std::error_code ignored;
    try {
      if (fs::exists(file, ignored)) namingFile(file, [&] { read(file); });
    } catch (const Error& error) {
      subject.problems.emplace_back(error.what());
    }
  };
  subject.bedZ = bedDistance(id.lab);
  ifPresent(folder.parent_path() / kPhysiqueFile,
            [&](const fs::path& file) { subject.physique = readPhysique(file, id.number); });
  // Depth comes first, since it sets the frame.
  for (const Camera camera : {Camera::Depth, Camera::Colour, Camera::Infrared}) {
    ifPresent(folder / alignmentFile(camera), [&](const fs::path& file) {
      const Eigen::Matrix3d matFromPixel = readHomography(file);
      if (camera == Camera::Depth) subject.matFromRay = matFromRay(id.lab, matFromPixel);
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
