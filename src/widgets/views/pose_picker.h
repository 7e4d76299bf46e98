#pragma once

#include <optional>
#include <vector>

#include "datasets/sample.h"

class QDialog;
class QWidget;

namespace repose {

class ReviewController;
class ThumbnailProvider;

// Each opens a window-modal dialog of thumbnails and returns at once. The dialog applies the reviewer's choice through
// the controller and deletes itself. With a limb, only that limb changes.

/// Offers fits of the current sample that differ clearly from its present one.
QDialog* pickAlternative(ReviewController* controller, std::optional<Limb> limb, QWidget* parent);

/// Restarts the current sample from the pose of one of `candidates`.
QDialog* pickSourcePose(ReviewController* controller, ThumbnailProvider* thumbnails, std::vector<PoseId> candidates,
                        std::optional<Limb> limb, QWidget* parent);

}  // namespace repose
