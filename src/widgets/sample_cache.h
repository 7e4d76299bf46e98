#pragma once

#include <QThreadPool>
#include <list>
#include <memory>
#include <mutex>
#include <span>

#include "datasets/dataset.h"

namespace repose {

/// The last few samples that were shown, and the next few, read ahead on a thread of its own. Call it from one thread.
class SampleCache {
 public:
  explicit SampleCache(const Dataset& dataset);
  ~SampleCache();

  /// Reads it now, or waits for the read in progress, unless it is at hand.
  [[nodiscard]] std::shared_ptr<const Sample> get(const SampleId& id);
  /// Replaces whatever was still to be read ahead.
  void readAhead(std::span<const SampleId> upcoming);

 private:
  struct Entry {
    SampleId id;
    std::once_flag read;
    Sample sample;
  };

  std::shared_ptr<Entry> entryFor(const SampleId& id);
  void read(Entry& entry) const;

  const Dataset& dataset_;
  std::list<std::shared_ptr<Entry>> entries_;  ///< The most recently wanted first.
  QThreadPool reader_;
};

}  // namespace repose
