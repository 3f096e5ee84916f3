#pragma once

#include <functional>
#include <string>
#include <vector>

namespace trommel::cli {

/// Lets a pipe be read from its start again. It is drawn on only as a reader asks, so it need not have an end.
/// Failures of the pipe itself throw std::system_error.
class RecordedPipe {
 public:
  /// Whether `file`, which may be "-", gives its bytes only once.
  static bool is_pipe(const std::string& file);

  explicit RecordedPipe(const std::string& file);
  RecordedPipe(const RecordedPipe&) = delete;
  RecordedPipe& operator=(const RecordedPipe&) = delete;
  ~RecordedPipe();

  /// Calls `read` with the path of a new pipe, which gives the same bytes and has the same extension.
  void replay(const std::function<void(const std::string& path)>& read);

 private:
  void feed(int reader);
  bool record_more(int reader);

  std::string extension_;
  int source_;
  bool has_ended_ = false;
  std::vector<std::string> blocks_;
};

}  // namespace trommel::cli
