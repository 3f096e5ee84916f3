#pragma once

#include <sched.h>

#include <memory>
#include <trommel/detail/cuda/queue.hpp>

namespace trommel::cuda {

/// Threads that read a file into a small ring of pinned memory and send each piece on at once, on a stream of their
/// own. Reading, copying and the caller's kernels thus overlap, and little memory has to be pinned, which is slow.
class Uploader {
 public:
  /// Fills `to` with `size` bytes from `offset` on, or throws. Several threads call it at once.
  using Read = std::function<void(char* to, Index offset, Index size)>;
  struct Job;

  static Index staging_bytes(const cpu_set_t& cpus);

  /// The threads run on `cpus`. `staging` is pinned, and of the size given above.
  Uploader(int device, const cpu_set_t& cpus, std::shared_ptr<void> staging);
  Uploader(const Uploader&) = delete;
  Uploader& operator=(const Uploader&) = delete;
  ~Uploader();

  /// Starts to fill device memory, which nothing may be using. Jobs are served in order.
  std::shared_ptr<Job> start(Read read, char* to, Index offset, Index size);

  /// Blocks until the job has been read, and makes `stream` wait for its copies. Throws what reading threw.
  void await(Job& job, CUstream_st* stream);

  /// Abandons the jobs that are left, and blocks until none touches its file or its memory.
  void cancel() noexcept;

 private:
  class Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace trommel::cuda
