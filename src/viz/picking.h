#pragma once

#include <optional>

#include "viz/view.h"

namespace repose {

/// The joints that are drawn as handles. The collars and the lower spine would crowd the trunk.
[[nodiscard]] bool isHandle(int jointIndex);

/// The nearest handle within a pointer's reach of `pixel`.
[[nodiscard]] std::optional<int> jointAt(const Scene& scene, const View& view, const Eigen::Vector2d& pixel);
[[nodiscard]] std::optional<int> markAt(const Scene& scene, const View& view, const Eigen::Vector2d& pixel);

/// The body's skin under `pixel`.
[[nodiscard]] std::optional<Eigen::Vector3d> skinAt(const Scene& scene, const View& view, const Eigen::Vector2d& pixel);
/// The mattress's plane under `pixel`, unless the view only grazes it.
[[nodiscard]] std::optional<Eigen::Vector3d> bedAt(const Scene& scene, const View& view, const Eigen::Vector2d& pixel);
/// What the depth camera measured under `pixel` of a cameraView().
[[nodiscard]] std::optional<Eigen::Vector3d> surfaceAt(const Scene& scene, const View& view,
                                                       const Eigen::Vector2d& pixel);

}  // namespace repose
