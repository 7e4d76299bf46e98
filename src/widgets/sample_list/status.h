#pragma once

#include <QIcon>
#include <QString>

#include "study/records.h"

namespace repose {

/// Where a pose stands in the review. The first four are the verdicts, in their order.
enum class Status { Unreviewed, Accepted, Rejected, Flagged, Failed, Unfitted };
inline constexpr int kStatusCount = 6;

[[nodiscard]] Status statusOf(const PoseSummary& summary);
[[nodiscard]] QString displayName(Status status, Track track);
/// Each has a shape of its own as well as a colour.
[[nodiscard]] QIcon statusIcon(Status status);

}  // namespace repose
