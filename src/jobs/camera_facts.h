#pragma once

#include <nlohmann/json_fwd.hpp>

namespace repose {

class CameraRecording;

/// The camera and its bed, as `repose info` and an export's manifest state them.
[[nodiscard]] nlohmann::ordered_json cameraFacts(const CameraRecording& recording);

}  // namespace repose
