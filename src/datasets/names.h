#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "datasets/sample.h"

// How samples are named in files and on the command line. The window has its own translated names.
namespace repose {

inline constexpr std::array kCovers = {Cover::Uncovered, Cover::Sheet, Cover::Blanket};

/// SLP's "uncover", "cover1" or "cover2".
[[nodiscard]] std::string_view coverName(Cover cover);
[[nodiscard]] std::optional<Cover> coverFromName(std::string_view name);
/// "supine", "left", "right" or "prone".
[[nodiscard]] std::string_view postureName(Posture posture);

/// Such as "danaLab/00007".
[[nodiscard]] std::string nameOf(const SubjectId& id);
/// Such as "danaLab/00007/02".
[[nodiscard]] std::string nameOf(const PoseId& id);
/// Such as "danaLab/00007/02/cover1".
[[nodiscard]] std::string nameOf(const SampleId& id);

/// The number, from 1 up, in a name made of `prefix`, exactly so many digits and `suffix`.
[[nodiscard]] std::optional<int> numberInName(std::string_view name, std::string_view prefix, std::size_t digits,
                                              std::string_view suffix);

}  // namespace repose
