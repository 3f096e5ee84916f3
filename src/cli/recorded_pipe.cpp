#include "recorded_pipe.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <future>
#include <random>

namespace trommel::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t block_bytes = 64 << 10;  // what a pipe holds

[[noreturn]] void throw_from_errno() { throw std::system_error(errno, std::generic_category()); }

/// Calls `end` on leaving a scope.
template <class End>
class AtExit {
 public:
  explicit AtExit(End end) : end_(end) {}
  AtExit(const AtExit&) = delete;
  AtExit& operator=(const AtExit&) = delete;
  ~AtExit() { end_(); }

 private:
  End end_;
};

/// False once nobody reads.
bool write_all(int reader, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(reader, bytes.data(), bytes.size());
    if (count < 0 && errno == EPIPE) return false;
    if (count < 0 && errno != EINTR) throw_from_errno();
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return true;
}

/// A reader knows an archive by its extension, which only a link can give to a descriptor.
void read_descriptor(int descriptor, const std::string& extension,
                     const std::function<void(const std::string&)>& read) {
  const std::string path = "/dev/fd/" + std::to_string(descriptor);
  if (extension.empty()) return read(path);
  const fs::path link = fs::temp_directory_path() / ("trommel-" + std::to_string(std::random_device()()) + extension);
  fs::create_symlink(path, link);
  const AtExit removal([&] { unlink(link.c_str()); });
  read(link);
}

}  // namespace

bool RecordedPipe::is_pipe(const std::string& file) {
  std::error_code left_to_the_reader;
  return file == "-" || fs::is_other(file, left_to_the_reader);
}

RecordedPipe::RecordedPipe(const std::string& file)
    : extension_(fs::path(file).extension()),
      source_(file == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(file.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (source_ < 0) throw_from_errno();
}

RecordedPipe::~RecordedPipe() { close(source_); }

void RecordedPipe::replay(const std::function<void(const std::string&)>& read) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw_from_errno();
  std::future<void> feeding = std::async(std::launch::async, &RecordedPipe::feed, this, ends[1]);
  try {
    const AtExit closing([&] { close(ends[0]); });  // which stops the feeding
    read_descriptor(ends[0], extension_, read);
  } catch (...) {
    feeding.get();  // if it failed, that is why the text was cut short
    throw;
  }
  feeding.get();
}

void RecordedPipe::feed(int reader) {
  const AtExit closing([&] { close(reader); });
  // A reader that has had enough must not end the process.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  for (std::size_t next = 0; next < blocks_.size() || record_more(reader); ++next) {
    if (!write_all(reader, blocks_[next])) return;
  }
}

/// False at the source's end, or if the reader leaves while the source is silent.
bool RecordedPipe::record_more(int reader) {
  std::array<char, block_bytes> block;
  while (!has_ended_) {
    std::array<pollfd, 2> watched{{{source_, POLLIN, 0}, {reader, 0, 0}}};
    const bool is_ready = poll(watched.data(), watched.size(), -1) > 0;
    if (is_ready && watched[1].revents != 0) break;
    const ssize_t count = is_ready ? read(source_, block.data(), block.size()) : -1;
    if (count > 0) {
      blocks_.emplace_back(block.data(), count);
      return true;
    }
    if (count < 0 && errno != EINTR) throw_from_errno();
    has_ended_ = count == 0;
  }
  return false;
}

}  // namespace trommel::cli
