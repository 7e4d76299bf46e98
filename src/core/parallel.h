#pragma once

#include <cstddef>
#include <functional>

namespace repose {

/// Calls `body` for each index below `count`, in no fixed order. Calls may nest. An exception is rethrown here.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

/// Runs `work` with its parallel loops limited to `threads` threads, or to every core for 0.
void withThreads(int threads, const std::function<void()>& work);

}  // namespace repose
