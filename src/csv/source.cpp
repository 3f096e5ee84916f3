#include "csv/source.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <system_error>
#include <utility>

#include "common/csv_blocks.hpp"

namespace trommel::detail {
namespace {

constexpr Index step_bytes = Index{256} << 10;

int leave_open(std::FILE* /*file*/) { return 0; }
int close_file(std::FILE* file) { return std::fclose(file); }

}  // namespace

Source::Source(std::string_view call, const std::filesystem::path& path, const std::string& encoding)
    : name_(concat(call, ": ", path == "-" ? "standard input" : printable(path.native(), std::string::npos))) {
  try {
    open(path);
  } catch (const StreamError& error) {
    fail(": ", error.what());
  }
  decode(encoding);
}

Source::Source(std::string_view call, Resident text, Index size, Read read, const std::string& encoding)
    : name_(concat(call, ": the text")), resident_(text), read_(std::move(read)), size_(size) {
  decode(encoding);
}

void Source::open(const std::filesystem::path& path) {
  file_ = {path == "-" ? stdin : std::fopen(path.c_str(), "rbe"), path == "-" ? leave_open : close_file};
  struct stat status{};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) throw_from_errno();

  const auto has_extension = [extension = path.extension().native()](std::string_view lower) {
    return std::ranges::equal(extension, lower, {}, lower_case);
  };
  if (has_extension(".gz")) {
    stream_ = gzip_stream(fileno(file_.get()));
  } else if (has_extension(".zst")) {
    stream_ = zstd_stream(fileno(file_.get()));
  } else if (path == "-" || !S_ISREG(status.st_mode) || status.st_size == 0) {
    stream_ = plain_stream(fileno(file_.get()));  // files that the kernel makes up claim to be empty
  } else {
    size_ = status.st_size;
    read_ = [this](char* to, Index offset, Index size) { read_file(to, offset, size); };
  }
}

void Source::read_file(char* to, Index offset, Index size) const {
  for (Index done = 0; done < size;) {
    const ssize_t count = pread(fileno(file_.get()), to + done, size - done, offset + done);
    if (count == 0) fail(": the file shrank while it was being read");
    if (count < 0 && errno != EINTR) fail(": ", std::generic_category().message(errno));
    done += std::max<Index>(count, 0);
  }
}

void Source::decode(const std::string& encoding) {
  if (encoding.empty()) return;
  if (read_) {
    stream_ = [read = std::exchange(read_, nullptr), end = std::exchange(size_, 0), at = Index{0}](char* to,
                                                                                                   Index size) mutable {
      size = std::min(size, end - at);
      read(to, std::exchange(at, at + size), size);
      return size;
    };
  }
  stream_ = converted_to_utf8(std::move(stream_), encoding);
  resident_.reset();
}

void Source::hold_more() const {
  const std::scoped_lock lock(held_mutex_);
  const Index held = size_ - held_from_;
  if (held + step_bytes > held_capacity_) {
    const Index capacity = held + held / 4 + step_bytes;
    char* old = held_.release();
    char* larger = static_cast<char*>(std::realloc(old, capacity));
    held_.reset(larger != nullptr ? larger : old);
    if (larger == nullptr) fail(": its text does not fit in memory; read it in batches");
    held_capacity_ = capacity;
  }
  const Index count = stream_(held_.get() + held, step_bytes);
  size_ += count;
  if (count == 0) stream_ = nullptr;
}

Index Source::reach(Index offset) const {
  try {
    while (stream_ && size_ < offset) hold_more();
  } catch (const StreamError& error) {
    // The line is counted with the stream set aside. It is put back so that a retry fails again, and does not end
    // quietly.
    stream_ = nullptr;
    const std::string where = size_ > 0 ? concat(", line ", line_of(size_)) : "";
    stream_ = [error](char* /*to*/, Index /*size*/) -> Index { throw error; };
    fail(where, ": ", error.what());
  }
  return std::min(offset, size_);
}

std::optional<Source::Resident> Source::resident() const {
  if (!read_ && !stream_ && held_from_ == 0) return Resident{held_.get(), Memory::host};
  return resident_;
}

void Source::forget_before(Location location) {
  lines_ = {{location.offset, location.line}};
  if (!stream_) return;
  std::memmove(held_.get(), held_.get() + (location.offset - held_from_), size_ - location.offset);
  held_from_ = location.offset;
}

void Source::read(char* to, Index offset, Index size) const {
  if (size == 0) return;
  if (read_) return read_(to, offset, size);
  const std::shared_lock lock(held_mutex_);
  std::memcpy(to, held_.get() + (offset - held_from_), size);
}

std::string Source::read(Index offset, Index size) const {
  std::string bytes(std::max<Index>(reach(offset + size) - offset, 0), '\0');
  read(bytes.data(), offset, std::ssize(bytes));
  return bytes;
}

Index Source::line_of(Index offset) const {
  const auto known = std::prev(lines_.upper_bound(offset));
  Index line = known->second;
  for (Index at = known->first; at < offset; at += step_bytes) {
    const Index size = std::min(step_bytes, offset - at);
    const std::string text = read(at, size + 1);
    line += csv::count_line_ends(text.c_str(), std::min(size, std::ssize(text)));
  }
  remember({offset, line});
  return line;
}

}  // namespace trommel::detail
