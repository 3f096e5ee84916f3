// Two ways to bring part of a file into a space's memory. Each has `start`, which returns a ticket, `await`, which
// orders the instance after that load, and `cancel`; `lookahead` says how many loads are worth starting early.
#pragma once

#include <mutex>

#include "core/share_out.hpp"
#include "core/steps.hpp"
#include "csv/source.hpp"
#include "cuda/uploader.hpp"

namespace trommel::detail {

/// Reads in parallel on the host, and then copies to a device if need be.
template <class Space>
class PortableLoader {
 public:
  static constexpr int lookahead = 0;
  struct Ticket {};

  PortableLoader(const Steps<Space>& steps, const Source& source) : steps_(steps), source_(source) {}

  Ticket start(char* to, Index offset, Index size) {
    if constexpr (is_host<Space>) {
      read_pieces(steps_.exec, to, offset, size);
    } else {
      for (Index done = 0; done < size; done += most_staged_bytes) {
        const Index bytes = std::min(most_staged_bytes, size - done);
        char* staging = steps_.call.staging(bytes);
        read_pieces(Kokkos::DefaultHostExecutionSpace(), staging, offset + done, bytes);
        copy_from_host(steps_.call.space(), to + done, staging, bytes);
        steps_.call.wait();
      }
    }
    return {};
  }

  void await(Ticket /*ticket*/) {}
  void cancel() {}

 private:
  static constexpr Index piece_bytes = Index{128} << 10;
  static constexpr Index most_staged_bytes = Index{32} << 20;

  template <class HostSpace>
  void read_pieces(const HostSpace& host, char* to, Index offset, Index size) const {
    // No exception may leave a parallel region.
    std::exception_ptr failure;
    std::once_flag first_failure;
    share_out(host, "trommel::read_file", ceil_div(size, piece_bytes), [&](Index piece) {
      const Index begin = piece * piece_bytes;
      try {
        source_.read(to + begin, offset + begin, min_of(piece_bytes, size - begin));
      } catch (...) {
        std::call_once(first_failure, [&] { failure = std::current_exception(); });
      }
    });
    host.fence("trommel::read_file");
    if (failure) std::rethrow_exception(failure);
  }

  Steps<Space> steps_;
  const Source& source_;
};

/// The processors of Kokkos' host threads. OMP_PROC_BIND narrows the calling thread to one, and new threads inherit
/// that.
cpu_set_t host_processors();

/// Reads and copies in the background, while earlier chunks are parsed.
template <class Space>
class CudaLoader {
 public:
  static constexpr int lookahead = 2;
  using Ticket = std::shared_ptr<cuda::Uploader::Job>;

  CudaLoader(const Steps<Space>& steps, const Source& source)
      : exec_(steps.exec), source_(source), uploader_(steps.call.template helper<cuda::Uploader>([&] {
          const cpu_set_t cpus = host_processors();
          return std::make_shared<cuda::Uploader>(
              exec_.cuda_device(), cpus,
              allocate(steps.call.space(), "trommel::staging", cuda::Uploader::staging_bytes(cpus), Place::staging));
        })) {}
  CudaLoader(const CudaLoader&) = delete;
  CudaLoader& operator=(const CudaLoader&) = delete;
  ~CudaLoader() { cancel(); }

  Ticket start(char* to, Index offset, Index size) {
    const auto read = [&source = source_](char* piece, Index at, Index bytes) { source.read(piece, at, bytes); };
    return uploader_.start(read, to, offset, size);
  }

  void await(const Ticket& ticket) { uploader_.await(*ticket, exec_.cuda_stream()); }
  void cancel() { uploader_.cancel(); }

 private:
  const Space& exec_;
  const Source& source_;
  cuda::Uploader& uploader_;
};

}  // namespace trommel::detail
