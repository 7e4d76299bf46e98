#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "study/study.h"

namespace repose {

/// Every `count`-th subject, starting with the `index`-th. Counted from 1.
struct Shard {
  int index = 1;
  int count = 1;

  auto operator<=>(const Shard&) const = default;
};
/// Reads "K/N". Throws Error unless 1 ≤ K ≤ N.
[[nodiscard]] Shard parseShard(std::string_view text);
/// Throws Error for a shard that parseShard would refuse.
void requireValid(const Shard& shard);

/// The shards whose job ran to its end in this track of `study`, or of those that it was merged from.
[[nodiscard]] std::vector<Shard> finishedShards(const Study& study);
void addFinishedShards(Study& study, std::span<const Shard> shards);

}  // namespace repose
