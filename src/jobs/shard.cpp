#include "jobs/shard.h"

#include <charconv>
#include <ranges>
#include <set>

namespace repose {
namespace {

constexpr const char* kShardsProperty = "shards";
constexpr int kMaxShardCount = 100'000;

bool isValid(const Shard& shard) {
  return shard.index >= 1 && shard.index <= shard.count && shard.count <= kMaxShardCount;
}

}  // namespace

Shard parseShard(std::string_view text) {
  const auto number = [](std::string_view digits) {
    int value = 0;
    return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : 0;
  };
  const std::size_t slash = text.find('/');
  const Shard shard{number(text.substr(0, slash)),
                    slash == std::string_view::npos ? 0 : number(text.substr(slash + 1))};
  if (!isValid(shard)) {
    throw Error("\"{}\" is not a shard: write K/N, with K from 1 to N and N at most {}.", text, kMaxShardCount);
  }
  return shard;
}

void requireValid(const Shard& shard) {
  if (!isValid(shard)) throw Error("There is no shard {}/{}.", shard.index, shard.count);
}

std::vector<Shard> finishedShards(const Study& study) {
  const std::string list = study.property(kShardsProperty).value_or("");
  std::vector<Shard> shards;
  for (const auto word : std::views::split(list, ' ')) shards.push_back(parseShard(std::string_view(word)));
  return shards;
}

void addFinishedShards(Study& study, std::span<const Shard> shards) {
  if (shards.empty()) return;
  std::set<Shard> all(std::from_range, finishedShards(study));
  all.insert_range(shards);
  std::string list;
  for (const Shard& shard : all) list += std::format("{}{}/{}", list.empty() ? "" : " ", shard.index, shard.count);
  study.setProperty(kShardsProperty, list);
}

}  // namespace repose
