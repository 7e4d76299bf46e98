#pragma once

#include <string>

#include "jobs/export/export_item.h"

namespace repose {

/// Both end with a line break.
[[nodiscard]] std::string measuresHeader();
/// One for each of the item's covers.
[[nodiscard]] std::string measuresRows(const ExportItem& item);

}  // namespace repose
