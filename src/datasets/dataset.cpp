#include "datasets/dataset.h"

#include "core/error.h"
#include "datasets/body_pressure.h"
#include "datasets/camera/camera_recording.h"
#include "datasets/slp_dataset.h"

namespace repose {

std::shared_ptr<const Dataset> openDataset(const std::filesystem::path& path) {
  std::error_code error;
  if (!exists(path, error)) throw FileError(path, "there is no such file or folder");
  if (auto tree = slp::findTree(path)) return openSlp(std::move(*tree));
  if (auto data = findBodyPressureData(path)) return data;
  if (auto recording = findCameraRecording(path)) return recording;
  throw FileError(path,
                  "holds no dataset. Repose opens SLP's layout, with frames such as "
                  "danaLab/00001/depthRaw/uncover/000001.npy, BodyPressureSD, slp_real_cleaned, and a folder of "
                  "16-bit depth PNG or npy files with their intrinsics");
}

}  // namespace repose
