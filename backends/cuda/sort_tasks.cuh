// How a block goes from one tile to the next.
#pragma once

#include "cuda/sort_agenda.cuh"
#include "cuda/sort_tile.cuh"

namespace trommel::cuda::sorting {

/// When a block takes its next task. Neighbouring tiles of a range write the two parts of a sector, and if they are far
/// apart in time, the first part costs a read of its own. So those are taken as late as can be.
enum class Taking : std::uint8_t { before_writing, after_writing };

/// For a whole block: takes tasks in the order of their numbers until none is left. A task's rows are staged during
/// `prepare`. Then `sort` orders their list, and returns their Destination.
template <class Word, Taking When, class TaskAt, class Prepare, class Sort>
__device__ void work_through(const Agenda& agenda, const int& count, unsigned Tally::* taken, TaskAt task_at,
                             Prepare prepare, Sort sort) {
  constexpr Index none_left = -1;
  using Task = decltype(task_at(0));
  __shared__ Uninitialised<Task> current;
  const auto fetch = [&](int number) {
    if (number < count) {
      current[0] = task_at(number);
    } else {
      current[0].rows.size = none_left;
    }
  };
  const auto take_next = [&](Taking now) {
    if (now != When || thread() != threads - 1) return;
    fetch(count <= blocks() ? count : blocks() + atomicAdd(&(agenda.tally(this_round().number).*taken), 1));
  };
  if (thread() == 0) fetch(block());
  for (__syncthreads(); current[0].rows.size != none_left; __syncthreads()) {
    const Task& task = current[0];
    const Tile<Word> tile(agenda.job, agenda.capacity, agenda.sides[task.rows.side], task.rows.begin,
                          static_cast<int>(task.rows.size));
    prepare(task);
    tile.wait_for_keys();
    __syncthreads();
    const auto destination = sort(task, tile);
    tile.wait_for_values();
    __syncthreads();
    take_next(Taking::before_writing);
    tile.write(destination);
    take_next(Taking::after_writing);
  }
}

}  // namespace trommel::cuda::sorting
