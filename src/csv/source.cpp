#include "csv/source.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace trommel::detail {
namespace {

constexpr Index step_bytes = Index{64} << 10;

int leave_open(std::FILE* /*file*/) { return 0; }
int close_file(std::FILE* file) { return std::fclose(file); }

}  // namespace

Source::Source(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : printable(path.native(), std::string::npos)),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"), path == "-" ? leave_open : close_file) {
  struct stat status{};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) fail_from_errno();
  size_ = status.st_size;
  // Files that the kernel makes up claim to be empty.
  if (path == "-" || !S_ISREG(status.st_mode) || size_ == 0) hold_all();
  lacks_final_feed_ = size_ > 0 && read(size_ - 1, 1) != "\n";
}

void Source::hold_all() {
  std::string piece(step_bytes, '\0');
  while (std::feof(file_.get()) == 0) {
    held_.append(piece, 0, std::fread(piece.data(), 1, piece.size(), file_.get()));
    if (std::ferror(file_.get()) != 0) fail_from_errno();
  }
  file_.reset();
  size_ = std::ssize(held_);
}

void Source::read(char* to, Index offset, Index size) const {
  if (!file_) {
    held_.copy(to, size, offset);
    return;
  }
  for (Index done = 0; done < size;) {
    const ssize_t count = pread(fileno(file_.get()), to + done, size - done, offset + done);
    if (count == 0) fail(": the file shrank while it was being read");
    if (count < 0 && errno != EINTR) fail_from_errno();
    done += std::max<Index>(count, 0);
  }
}

std::string Source::read(Index offset, Index size) const {
  std::string bytes(std::min(size, size_ - offset), '\0');
  read(bytes.data(), offset, std::ssize(bytes));
  return bytes;
}

Index Source::line_of(Index offset) const {
  const Index step = offset / step_bytes;
  for (Index known = std::ssize(lines_at_steps_) - 1; known < step; ++known) {
    lines_at_steps_.push_back(lines_at_steps_.back() + count_line_ends(known * step_bytes, step_bytes));
  }
  return lines_at_steps_[step] + count_line_ends(step * step_bytes, offset % step_bytes);
}

Index Source::count_line_ends(Index offset, Index size) const {
  const std::string text = read(offset, size + 1);  // the extra byte tells a CR from a CR LF
  const char* bytes = text.c_str();
  int ends = 0;
  // Without branches, so that the loop is vectorised.
  for (Index i = 0; i < size; ++i) ends += int{bytes[i] == '\n'} + (int{bytes[i] == '\r'} & int{bytes[i + 1] != '\n'});
  return ends;
}

void Source::fail_from_errno() const { fail(": ", std::generic_category().message(errno)); }

}  // namespace trommel::detail
