#include "core/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace repose {

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
  // Isolation keeps a waiting thread from starting another outer task, which would pile up their memory.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, body, tbb::simple_partitioner()); });
}

void withThreads(int threads, const std::function<void()>& work) {
  tbb::task_arena(threads > 0 ? threads : tbb::task_arena::automatic).execute(work);
}

}  // namespace repose
