#include "datasets/camera/camera_recording.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "datasets/camera/depth_files.h"
#include "datasets/frames.h"
#include "datasets/slp_layout.h"
#include "formats/files.h"

namespace repose {
namespace fs = std::filesystem;
namespace {

SubjectId sleeper() { return {"camera", 1}; }

bool isDepthFolder(const fs::path& folder) {
  std::error_code ignored;
  return lowerCase(folder.filename().string()) == "depth" && is_directory(folder, ignored);
}

/// Calls `read` for frames from all over a recording until it has succeeded `wanted` times, and passes over those for
/// which it throws. Rethrows the first Error if it never succeeds.
void readSome(std::size_t frameCount, std::size_t wanted, const std::function<void(std::size_t)>& read) {
  constexpr std::size_t kTriesInEachPart = 12;
  const std::size_t parts = std::min<std::size_t>(frameCount, 5);
  std::exception_ptr failure;
  std::size_t succeeded = 0;
  for (std::size_t part = 0; part < parts && succeeded < wanted; ++part) {
    const std::size_t first = part * frameCount / parts;
    const std::size_t length = (part + 1) * frameCount / parts - first;
    const std::size_t tries = std::min(length, kTriesInEachPart);
    for (std::size_t attempt = 0; attempt < tries; ++attempt) {
      try {
        // From the middle of the part on, since a recording often starts with an empty bed or an unsettled camera.
        read(first + (length / 2 + attempt * length / tries) % length);
        ++succeeded;
        break;
      } catch (const Error&) {
        if (!failure) failure = std::current_exception();
      }
    }
  }
  if (succeeded == 0 && failure) std::rethrow_exception(failure);
}

[[noreturn]] void askForIntrinsics(const fs::path& folder, const Eigen::Vector2i& size) {
  throw FileError(folder,
                  "the depth frames have no intrinsics. Write {} with your depth camera's own focal lengths and "
                  "principal point, in pixels, in place of the capitals:\n"
                  R"(  {{"width": {}, "height": {}, "fx": FX, "fy": FY, "cx": CX, "cy": CY, "depth_scale": 0.001}})"
                  "\ndepth_scale is the metres that one value stands for.",
                  (folder / "intrinsics.json").string(), size.x(), size.y());
}

std::vector<double> numbersOf(const Intrinsics& intrinsics) {
  std::vector<double> numbers(std::from_range, intrinsics.pixelFromCamera.reshaped());
  numbers.push_back(intrinsics.metresPerValue.value_or(0.001));
  return numbers;
}

}  // namespace

CameraRecording::CameraRecording(Files files, RecordingMemory memory)
    : files_(std::move(files)), names_(std::move(memory.frames)), bed_(std::move(memory.bed)) {
  const auto isSame = [](double then, double now) { return std::abs(then - now) <= 1e-3 * std::abs(then); };
  if (!memory.intrinsics.empty() && !std::ranges::equal(memory.intrinsics, numbersOf(files_.intrinsics), isSame)) {
    throw FileError(
        files_.intrinsics.file,
        "it has changed since the study was made, whose bed and bodies rest on it. Put it back, or start a new study");
  }
  const std::set<std::string> known(std::from_range, names_);
  const std::set<std::string_view> present(std::from_range, files_.frames);
  std::ranges::copy_if(files_.frames, std::back_inserter(names_),
                       [&](const std::string& name) { return !known.contains(name); });
  for (const auto [index, name] : std::views::enumerate(names_)) {
    if (present.contains(name)) samples_.push_back({{sleeper(), static_cast<int>(index) + 1}, Cover::Uncovered});
  }
}

RecordingMemory CameraRecording::memory() const { return {names_, bed(), numbersOf(files_.intrinsics)}; }

Sample CameraRecording::load(const SampleId& id, Modalities modalities) const {
  Sample sample;
  sample.id = id;
  if (!bed()) {
    sample.nominalBedZ = slp::bedDistance(slp::kDanaLab);  // Views need some distance to lay themselves out by.
    sample.problems.push_back(noBedProblem());
    return sample;
  }
  sample.nominalBedZ = bed_->centre.z();
  sample.bedCentre = bed_->centre.head<2>();
  if (!modalities.depth || !std::ranges::binary_search(samples_, id)) return sample;
  notingProblems(root() / fileOf(id.pose), sample.problems, [&] {
    const auto camera = Projection::perspective(files_.intrinsics.pixelFromCamera * bed_->worldFromCamera.transpose());
    const Image<float> depthM = axisDepthM(id.pose);
    // What is above the camera's horizon has no place in a view from above.
    sample.depth = DepthFrame{depthM * slp::zPerAxisDepth(camera, depthM.rows(), depthM.cols()).max(0), camera};
  });
  return sample;
}

fs::path CameraRecording::fileOf(const PoseId& pose) const {
  if (pose.subject != sleeper() || pose.number < 1 || pose.number > std::ssize(names_)) return {};
  return (files_.folder / names_[pose.number - 1]).lexically_relative(root());
}

Image<float> CameraRecording::axisDepthM(const PoseId& pose) const {
  const camera::StoredDepth stored(root() / fileOf(pose));
  if (stored.size() != files_.imageSize) {
    throw FileError(stored.file, "it is {}×{}, and the other frames are {}×{}", stored.size().x(), stored.size().y(),
                    files_.imageSize.x(), files_.imageSize.y());
  }
  return stored.metres(files_.intrinsics);
}

const std::optional<BedPlace>& CameraRecording::bed() const {
  std::call_once(lookedForBed_, [this] {
    if (!bed_) bed_ = bedFinder().find();
  });
  return bed_;
}

BedFinder CameraRecording::bedFinder() const {
  std::vector<Image<float>> depthsM;
  try {
    readSome(samples_.size(), samples_.size(),
             [&](std::size_t index) { depthsM.push_back(axisDepthM(samples_[index].pose)); });
  } catch (const Error&) {
    depthsM.clear();  // The frames have gone since the recording was opened, and so there is no bed.
  }
  return {depthsM, files_.intrinsics.pixelFromCamera};
}

std::string CameraRecording::noBedProblem() const {
  return FileError(root(),
                   "no bed was found in the depth. Click its corners in the window (File > Correct the bed), or give "
                   "--bed-corners")
      .what();
}

std::shared_ptr<const CameraRecording> findCameraRecording(const fs::path& path) {
  fs::path folder = absolutePath(path);
  if (std::error_code ignored; !is_directory(folder, ignored)) {
    const std::string extension = lowerCase(folder.extension().string());
    if (extension != ".png" && extension != ".npy" && !isNamedForIntrinsics(folder)) return nullptr;
    folder = folder.parent_path();
  }
  for (const fs::directory_entry& entry : listFolder(folder)) {
    if (isDepthFolder(entry.path())) folder = entry.path();
  }
  camera::DepthFiles listed(folder);
  if (listed.frames.empty()) {
    if (listed.previews.empty()) return nullptr;
    throw FileError(folder,
                    "holds no dataset. Its pictures, such as {}, are in 8 bits or in colour, so they are previews and "
                    "not measurements. Save the depth as 16-bit grey PNG or as npy",
                    listed.previews.front());
  }

  std::vector<fs::path> places{folder};
  if (isDepthFolder(folder)) places.push_back(folder.parent_path());
  const std::optional<Intrinsics> intrinsics = findIntrinsics(places);
  Eigen::Vector2i size;
  readSome(listed.frames.size(), 1, [&](std::size_t index) {
    const camera::StoredDepth stored(folder / listed.frames[index]);
    size = stored.size();
    if (!intrinsics) return;
    intrinsics->requireFits(size);
    std::ignore = stored.metres(*intrinsics);
  });
  if (!intrinsics) askForIntrinsics(folder, size);
  return std::make_shared<CameraRecording>(CameraRecording::Files{
      intrinsics->file.parent_path(), folder, *intrinsics, size, std::move(listed.frames), listed.previews.size()});
}

}  // namespace repose
