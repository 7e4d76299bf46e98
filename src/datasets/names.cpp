#include "datasets/names.h"

#include <format>

namespace repose {

std::string_view coverName(Cover cover) { return std::array{"uncover", "cover1", "cover2"}[static_cast<int>(cover)]; }

std::optional<Cover> coverFromName(std::string_view name) {
  for (const Cover cover : kCovers) {
    if (name == coverName(cover)) return cover;
  }
  return std::nullopt;
}

std::string_view postureName(Posture posture) {
  return std::array{"supine", "left", "right", "prone"}[static_cast<int>(posture)];
}

std::string nameOf(const SubjectId& id) { return std::format("{}/{:05}", id.lab, id.number); }

std::string nameOf(const PoseId& id) { return std::format("{}/{:02}", nameOf(id.subject), id.number); }

std::string nameOf(const SampleId& id) { return std::format("{}/{}", nameOf(id.pose), coverName(id.cover)); }

std::optional<int> numberInName(std::string_view name, std::string_view prefix, std::size_t digits,
                                std::string_view suffix) {
  if (name.size() != prefix.size() + digits + suffix.size() || !name.starts_with(prefix) || !name.ends_with(suffix)) {
    return std::nullopt;
  }
  int number = 0;
  for (const char digit : name.substr(prefix.size(), digits)) {
    if (digit < '0' || digit > '9') return std::nullopt;
    number = 10 * number + (digit - '0');
  }
  return number > 0 ? std::optional(number) : std::nullopt;
}

}  // namespace repose
