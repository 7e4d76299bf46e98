#pragma once

#include <QIcon>

namespace repose {

enum class Symbol { Play, Folder, File, Person, Bed, Sliders };

/// In a blue that shows on light and dark themes alike.
[[nodiscard]] QIcon symbolIcon(Symbol symbol);

}  // namespace repose
