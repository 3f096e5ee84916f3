#pragma once

#include <chrono>
#include <string>
#include <trommel/types.hpp>

namespace trommel::cli {

/// A line on standard error, if that is a terminal. It appears once work has lasted a moment, and goes with the object.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// In bytes. `total` is 0 while it is unknown.
  void operator()(Index done, Index total);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point next_drawing_;
  std::string blanks_;  // as many as cover what has been drawn
};

}  // namespace trommel::cli
