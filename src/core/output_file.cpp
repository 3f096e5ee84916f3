#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <system_error>
#include <trommel/output_file.hpp>
#include <utility>

#include "core/text.hpp"

namespace trommel {
namespace {

bool is_standard_output(const struct stat& file) {
  struct stat output{};
  return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev && output.st_ino == file.st_ino;
}

/// Where a chain of links ends, whether or not a file is there yet.
std::filesystem::path through_links(std::filesystem::path path) {
  std::error_code not_a_link;
  for (;;) {
    const auto target = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / target;
  }
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  struct stat existing{};
  const bool exists = stat(path_.c_str(), &existing) == 0;
  if (path_ == "-" || (exists && is_standard_output(existing))) {
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (exists ? access(path_.c_str(), W_OK) == 0 : errno == ENOENT) {
    path_ = through_links(path_);
    temporary_ = path_.parent_path() / detail::concat(".trommel-", getpid(), '-', std::random_device()());
    // A replacement is never more widely readable than the file that it replaces.
    const mode_t mode = exists ? existing.st_mode & 0777 : 0666;
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (exists && descriptor_ >= 0) fchmod(descriptor_, mode);  // whatever the umask
  }
  if (descriptor_ < 0) fail_from_errno();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_from_errno();
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

void OutputFile::commit() {
  // A network file system may report a full disk only now.
  if (close(std::exchange(descriptor_, -1)) != 0) fail_from_errno();
  if (!temporary_.empty() && rename(temporary_.c_str(), path_.c_str()) != 0) fail_from_errno();
  temporary_.clear();
}

void OutputFile::fail_from_errno() const {
  const std::string reason = std::generic_category().message(errno);
  const std::string name = path_ == "-" ? "standard output" : printable(path_.native(), std::string::npos);
  throw Error(detail::concat("trommel::OutputFile: ", name, ": ", reason));
}

}  // namespace trommel
