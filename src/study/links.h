#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "datasets/camera/camera_recording.h"

namespace repose {

/// Where a folder lies, kept two ways so that it is found whether it moved with the study or the study moved alone.
struct FolderLink {
  std::string relative;  ///< To the study's folder.
  std::string absolute;

  bool operator==(const FolderLink&) const = default;
};
[[nodiscard]] FolderLink linkTo(const std::filesystem::path& folder, const std::filesystem::path& studyFolder);
/// Those of the two places that exist, the relative one first.
[[nodiscard]] std::vector<std::filesystem::path> placesOf(const FolderLink& link,
                                                          const std::filesystem::path& studyFolder);

/// A coarse copy of one depth image. Datasets share their samples' names, so only content tells them apart.
struct Probe {
  SampleId sample;
  Eigen::VectorXd meanDepthsM;

  bool operator==(const Probe& other) const;
};
/// Of a few samples spread over the dataset.
[[nodiscard]] std::vector<Probe> probeDataset(const Dataset& dataset);
/// Whether `dataset` has any of the probed images, so that one which has grown or lost files is still known.
[[nodiscard]] bool matchesProbes(const Dataset& dataset, const std::vector<Probe>& probes);

/// What a study knows of the files around it.
struct Links {
  FolderLink dataset;
  std::vector<Probe> probes;
  std::optional<FolderLink> models;
  std::optional<RecordingMemory> recording{};  ///< Present if the dataset is a CameraRecording.

  bool operator==(const Links&) const = default;
};
/// Notes where `dataset` lies, and of a camera's recording its frames and its bed.
void linkDataset(Links& links, const Dataset& dataset, const std::filesystem::path& studyFolder);
/// A camera's recording with the study's own bed and numbers for its frames. Any other dataset as it is.
[[nodiscard]] std::shared_ptr<const Dataset> asRemembered(const std::shared_ptr<const Dataset>& dataset,
                                                          const Links& links);
/// The dataset that a study has once it is pointed at `chosen`; null if those are other recordings. Choosing a part,
/// such as one subject's folder, never narrows a study, and choosing the subject or lab next to its own widens it.
[[nodiscard]] std::shared_ptr<const Dataset> datasetAfterChoosing(const std::shared_ptr<const Dataset>& chosen,
                                                                  const Links& links,
                                                                  const std::filesystem::path& studyFolder);

}  // namespace repose
