// Result buffers that grow while a file is read.
#pragma once

#include "core/call.hpp"

namespace trommel::detail {

struct GrowingBuffer {
  Buffer memory;
  Index capacity = 0;  // in bytes
  Index used = 0;
  Index touched = 0;  // on the host, the pages up to here have been faulted in

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(memory.get());
  }
};

/// Gives buffers new capacities together. An allocation takes a GPU as long as parsing 10 MB, so small buffers share
/// one.
class Reallocation {
 public:
  explicit Reallocation(const Call& call) : call_(call) {}

  /// Plans room for `needed` bytes. A buffer that has to grow does so for the whole file: `outlook` is the size
  /// expected in the end over the size now, and 1 in the end.
  void reserve(GrowingBuffer& buffer, Index needed, double outlook);

  /// Plans to give back what a wrong forecast has left unused, if that is much.
  void trim(const std::vector<GrowingBuffer*>& buffers);

  /// Moves what is used, freeing as it goes. Tells whether anything has moved.
  bool apply();

 private:
  struct Request {
    GrowingBuffer* buffer;
    Index bytes;
  };

  void move_together(std::span<const Request> requests, Index bytes) const;
  void touch_pages();

  const Call& call_;
  std::vector<Request> requests_;
  std::vector<Request> untouched_;
};

}  // namespace trommel::detail
