#include "widgets/sample_cache.h"

#include <algorithm>
#include <ranges>

namespace repose {
namespace {

constexpr std::size_t kCapacity = 12;
constexpr std::size_t kReadAheadCount = 3;

}  // namespace

SampleCache::SampleCache(const Dataset& dataset) : dataset_(dataset) { reader_.setMaxThreadCount(1); }

SampleCache::~SampleCache() { reader_.clear(); }

std::shared_ptr<SampleCache::Entry> SampleCache::entryFor(const SampleId& id) {
  if (const auto found = std::ranges::find(entries_, id, &Entry::id); found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
  } else {
    entries_.emplace_front(std::make_shared<Entry>())->id = id;
    if (entries_.size() > kCapacity) entries_.pop_back();
  }
  return entries_.front();
}

void SampleCache::read(Entry& entry) const {
  std::call_once(entry.read, [&] {
    try {
      entry.sample = dataset_.load(entry.id, {});
    } catch (const std::exception& error) {
      entry.sample.id = entry.id;
      entry.sample.problems = {error.what()};
    }
  });
}

std::shared_ptr<const Sample> SampleCache::get(const SampleId& id) {
  const auto entry = entryFor(id);
  read(*entry);
  // Its files may be back when it is next shown.
  if (!entry->sample.problems.empty()) entries_.pop_front();
  return {entry, &entry->sample};
}

void SampleCache::readAhead(std::span<const SampleId> upcoming) {
  reader_.clear();
  for (const SampleId& id : upcoming | std::views::take(kReadAheadCount)) {
    reader_.start([this, entry = entryFor(id)] { read(*entry); });
  }
}

}  // namespace repose
