#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/text.hpp"

namespace trommel::detail {

/// The bytes of a file, which can be read in any order and more than once. A pipe is held in memory for that.
class Source {
 public:
  /// "-" is standard input.
  explicit Source(const std::filesystem::path& path);

  [[nodiscard]] Index size() const { return size_; }

  /// Safe to call from several threads.
  void read(char* to, Index offset, Index size) const;

  /// Up to `size` bytes.
  [[nodiscard]] std::string read(Index offset, Index size) const;

  /// Whether text that stops at `offset` stops with the file, and not after a line feed.
  [[nodiscard]] bool lacks_line_end_at(Index offset) const { return offset == size_ && lacks_final_feed_; }

  /// The line of a byte, as an editor counts. This reads all that precedes it, so it is for messages only.
  [[nodiscard]] Index line_of(Index offset) const;

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw Error(concat("trommel::read_csv: ", name_, parts...));
  }

  template <class... Parts>
  [[noreturn]] void fail_at(Index offset, const Parts&... parts) const {
    fail(", line ", line_of(offset), parts...);
  }

 private:
  [[noreturn]] void fail_from_errno() const;
  void hold_all();
  [[nodiscard]] Index count_line_ends(Index offset, Index size) const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;  // null once the bytes are held
  std::string held_;
  Index size_ = 0;
  bool lacks_final_feed_ = false;
  mutable std::vector<Index> lines_at_steps_{1};  // so that many messages read the file only once
};

}  // namespace trommel::detail
