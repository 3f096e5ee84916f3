// Included once for each instruction set, which Highway tells apart by toggling a macro.
#if defined(TROMMEL_SIMD_OUTLET) == defined(HWY_TARGET_TOGGLE)
#ifdef TROMMEL_SIMD_OUTLET
#undef TROMMEL_SIMD_OUTLET
#else
#define TROMMEL_SIMD_OUTLET
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstring>

#include "common/pieces.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr Index line_bytes = 64;

/// Writes adjacent bytes. An output too large for the caches goes past them in whole lines, which spares reading each
/// line before it is overwritten.
class Outlet {
 public:
  static constexpr Index most_at_once = 1024;

  /// `output_bytes` is what all threads write.
  explicit Outlet(Index output_bytes) : streams_(output_bytes > Index{32} << 20) {}
  Outlet(const Outlet&) = delete;
  Outlet& operator=(const Outlet&) = delete;
  ~Outlet() {
    if (streams_) hwy::FlushStream();
  }

  void open(char* to) {
    next_ = to;
    foreign_ = held_ = static_cast<Index>(reinterpret_cast<std::uintptr_t>(to) % line_bytes);
  }

  /// Where the next bytes are to be put, up to most_at_once.
  [[nodiscard]] char* room() { return streams_ ? buffer_ + held_ : next_; }

  void advance(Index bytes) {
    next_ += bytes;
    held_ += bytes;
    if (!streams_ || held_ < line_bytes) return;
    Index done = 0;
    if (foreign_ > 0) {
      std::memcpy(next_ - (held_ - foreign_), buffer_ + foreign_, line_bytes - foreign_);
      foreign_ = 0;
      done = line_bytes;
    }
    for (char* to = next_ - (held_ - done); done + line_bytes <= held_; done += line_bytes, to += line_bytes) {
      stream_line(to, buffer_ + done);
    }
    std::memcpy(buffer_, buffer_ + done, line_bytes);
    held_ -= done;
  }

  void append(const char* bytes, Index size) {
    for (Index done = 0; done < size; done += most_at_once) {
      const Index part = min_of(most_at_once, size - done);
      std::memcpy(room(), bytes + done, part);
      advance(part);
    }
  }

  void close() {
    if (streams_) std::memcpy(next_ - (held_ - foreign_), buffer_ + foreign_, held_ - foreign_);
  }

 private:
  static void stream_line(char* to, const char* from) {
    const hn::CappedTag<std::uint32_t, line_bytes / 4> tag;
    for (Index at = 0; at < line_bytes; at += 4 * hn::Lanes(tag)) {
      hn::Stream(hn::Load(tag, reinterpret_cast<const std::uint32_t*>(from + at)), tag,
                 reinterpret_cast<std::uint32_t*>(to + at));
    }
  }

  alignas(line_bytes) char buffer_[most_at_once + 2 * line_bytes];
  char* next_ = nullptr;
  Index held_ = 0;     // in the buffer, which starts at a line of the output
  Index foreign_ = 0;  // of those, in a first line that is partly another's
  bool streams_;
};

}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
