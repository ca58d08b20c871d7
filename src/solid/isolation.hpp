#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace kerf::solid {

/// When a task throws, TBB makes the parallel loops within its siblings skip their work, and what follows such a loop
/// would read indices that were never written. Work that runs here is out of reach of that.
template <class Work>
auto run_in_isolation(const Work& work) {
  decltype(work()) result;
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        0, 1, [&](int /*only*/) { result = work(); }, context);
  });
  return result;
}

}  // namespace kerf::solid
