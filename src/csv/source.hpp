#pragma once

#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>

#include "core/text.hpp"
#include "csv/streams.hpp"

namespace trommel::detail {

/// A position in a text, with its line.
struct Location {
  Index offset;
  Index line;
};

/// UTF-8 text that can be read in any order and more than once. What comes as a stream is held in memory for that.
class Source {
 public:
  using Read = std::function<void(char* to, Index offset, Index size)>;

  /// Text that is in memory already.
  struct Resident {
    const char* data;
    Memory memory;
  };

  /// "-" is standard input. `call` starts every message.
  Source(std::string_view call, const std::filesystem::path& path, const std::string& encoding);
  Source(std::string_view call, Resident text, Index size, Read read, const std::string& encoding);

  /// The call and the file, as messages start.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// `offset`, or the text's size if that is less. All before it can then be read.
  [[nodiscard]] Index reach(Index offset) const;
  [[nodiscard]] bool ends_at(Index offset) const { return reach(offset + 1) <= offset; }

  /// Unknown until a stream has been reached to its end.
  [[nodiscard]] std::optional<Index> size() const { return stream_ ? std::nullopt : std::optional(size_); }
  [[nodiscard]] std::optional<Resident> resident() const;

  /// Lets a stream's text go, up to a location that will not be read again.
  void forget_before(Location location);

  /// Safe to call from several threads, and beside `reach`.
  void read(char* to, Index offset, Index size) const;

  /// Up to `size` bytes.
  [[nodiscard]] std::string read(Index offset, Index size) const;

  /// The line of a byte, as an editor counts. This reads on from the nearest location that is known.
  [[nodiscard]] Index line_of(Index offset) const;
  void remember(Location location) const { lines_[location.offset] = location.line; }

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw Error(concat(name_, parts...));
  }

  template <class... Parts>
  [[noreturn]] void fail_at(Index offset, const Parts&... parts) const {
    fail(", line ", line_of(offset), parts...);
  }

 private:
  void open(const std::filesystem::path& path);
  void read_file(char* to, Index offset, Index size) const;
  void decode(const std::string& encoding);
  void hold_more() const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, nullptr};
  std::optional<Resident> resident_;
  Read read_;               // null if the text is held
  mutable Index size_ = 0;  // so far

  mutable Stream stream_;  // null once it has ended
  mutable std::shared_mutex held_mutex_;
  mutable std::unique_ptr<char, void (*)(void*)> held_{nullptr, std::free};  // by realloc, which need not copy
  mutable Index held_capacity_ = 0;
  Index held_from_ = 0;

  mutable std::map<Index, Index> lines_{{0, 1}};
};

}  // namespace trommel::detail
