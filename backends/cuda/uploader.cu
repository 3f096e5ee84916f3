#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "cuda/runtime.cuh"
#include "cuda/uploader.hpp"

namespace trommel::cuda {
namespace {

// Half of this is bound by the calls into CUDA. Twice gains little, and takes twice as long to pin.
constexpr Index piece_bytes = Index{1} << 20;
// A thread reads into one piece while the other is copied.
constexpr int pieces_per_thread = 2;
// Enough to fill the bus from the page cache.
constexpr int most_threads = 12;

int thread_count(const cpu_set_t& cpus) { return std::clamp(CPU_COUNT(&cpus), 1, most_threads); }

using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;
using Stream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  return {event, cudaEventDestroy};
}

Stream make_stream(int device) {
  cudaStream_t stream = nullptr;
  check(cudaSetDevice(device));
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return {stream, cudaStreamDestroy};
}

}  // namespace

struct Uploader::Job {
  Read read;
  char* to;
  Index offset;
  Index size;
  Event copied;
  Index assigned = 0;  // bytes that threads have taken on
  Index sent = 0;      // bytes that they are done with
  std::exception_ptr failure = nullptr;
};

class Uploader::Pool {
 public:
  Pool(int device, const cpu_set_t& cpus, std::shared_ptr<void> staging)
      : device_(device), staging_(std::move(staging)), stream_(make_stream(device)) {
    for (Index i = 0; i < Index{thread_count(cpus)} * pieces_per_thread; ++i) {
      slots_.push_back({static_cast<char*>(staging_.get()) + i * piece_bytes, make_event()});
    }
    for (std::size_t first = 0; first < slots_.size(); first += pieces_per_thread) {
      threads_.emplace_back([this, first, cpus](const std::stop_token& stop) {
        sched_setaffinity(0, sizeof cpus, &cpus);  // if refused, the thread only runs where its creator does
        serve(&slots_[first], stop);
      });
    }
  }

  std::shared_ptr<Job> start(Read read, char* to, Index offset, Index size) {
    check(cudaSetDevice(device_));
    auto job = std::make_shared<Job>(Job{std::move(read), to, offset, size, make_event()});
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(job);
    work_arrived_.notify_all();
    return job;
  }

  void await(Job& job, cudaStream_t stream) {
    std::unique_lock lock(mutex_);
    work_ended_.wait(lock, [&] { return job.sent == job.size; });
    lock.unlock();
    if (job.failure) std::rethrow_exception(job.failure);
    check(cudaStreamWaitEvent(stream, job.copied.get()));
  }

  void cancel() noexcept {
    std::unique_lock lock(mutex_);
    jobs_.clear();
    work_ended_.wait(lock, [&] { return busy_threads_ == 0; });
    cudaStreamSynchronize(stream_.get());
  }

 private:
  struct Slot {
    char* memory;
    Event copied;
  };

  void serve(Slot* slots, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    for (Index turn = 0; work_arrived_.wait(lock, stop, [&] { return !jobs_.empty(); }); ++turn) {
      const std::shared_ptr<Job> job = jobs_.front();
      const Index begin = job->assigned;
      const Index size = std::min(piece_bytes, job->size - begin);
      job->assigned += size;
      if (job->assigned == job->size) jobs_.pop_front();
      ++busy_threads_;

      lock.unlock();
      const std::exception_ptr failure = send_piece(*job, begin, size, slots[turn % pieces_per_thread]);
      lock.lock();

      --busy_threads_;
      if (failure) job->failure = failure;
      job->sent += size;
      // A failure here is one of the device, which the caller's next wait reports.
      if (job->sent == job->size) cudaEventRecord(job->copied.get(), stream_.get());
      if (job->sent == job->size || busy_threads_ == 0) work_ended_.notify_all();
    }
  }

  std::exception_ptr send_piece(const Job& job, Index begin, Index size, const Slot& slot) try {
    check(cudaSetDevice(device_));
    check(cudaEventSynchronize(slot.copied.get()));
    job.read(slot.memory, job.offset + begin, size);
    check(cudaMemcpyAsync(job.to + begin, slot.memory, size, cudaMemcpyHostToDevice, stream_.get()));
    check(cudaEventRecord(slot.copied.get(), stream_.get()));
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }

  int device_;
  std::shared_ptr<void> staging_;
  Stream stream_;
  std::vector<Slot> slots_;
  std::mutex mutex_;
  std::condition_variable_any work_arrived_;
  std::condition_variable work_ended_;
  std::deque<std::shared_ptr<Job>> jobs_;  // those with bytes that no thread has taken on
  int busy_threads_ = 0;
  std::vector<std::jthread> threads_;  // last, so that they stop first
};

Index Uploader::staging_bytes(const cpu_set_t& cpus) { return piece_bytes * pieces_per_thread * thread_count(cpus); }

Uploader::Uploader(int device, const cpu_set_t& cpus, std::shared_ptr<void> staging)
    : pool_(std::make_unique<Pool>(device, cpus, std::move(staging))) {}

Uploader::~Uploader() = default;

std::shared_ptr<Uploader::Job> Uploader::start(Read read, char* to, Index offset, Index size) {
  return pool_->start(std::move(read), to, offset, size);
}

void Uploader::await(Job& job, CUstream_st* stream) { pool_->await(job, stream); }

void Uploader::cancel() noexcept { pool_->cancel(); }

}  // namespace trommel::cuda
