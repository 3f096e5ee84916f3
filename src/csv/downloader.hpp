#pragma once

#include <future>
#include <trommel/output_file.hpp>

#include "core/call.hpp"

namespace trommel::detail {

/// Carries text from the space's memory to a file. One half of the staging buffer is written by a thread of its own,
/// while the caller makes more text and fills the other.
class Downloader {
 public:
  Downloader(Call& call, OutputFile& file, Index slice_bytes)
      : call_(call),
        file_(file),
        slice_bytes_(slice_bytes),
        free_(call.staging(2 * slice_bytes)),
        busy_(free_ + slice_bytes) {}

  /// Returns once `text` may be overwritten.
  void write(const char* text, Index bytes) {
    for (Index done = 0; done < bytes; done += slice_bytes_) {
      const std::span slice(free_, std::min(slice_bytes_, bytes - done));
      call_.fetch(text + done, slice);
      finish();
      writing_ = std::async(std::launch::async, &OutputFile::write, &file_, std::string_view(free_, slice.size()));
      std::swap(free_, busy_);
    }
  }

  /// Waits until the file has all the text, and throws if it did not take it.
  void finish() {
    if (writing_.valid()) writing_.get();
  }

 private:
  Call& call_;
  OutputFile& file_;
  Index slice_bytes_;
  char* free_;
  char* busy_;
  std::future<void> writing_;  // its destructor waits
};

}  // namespace trommel::detail
