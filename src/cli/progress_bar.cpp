#include "progress_bar.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace trommel::cli {
namespace {

constexpr std::chrono::milliseconds patience(300);
constexpr std::chrono::milliseconds between_drawings(100);

std::string line_for(Index done, Index total) {
  const auto megabytes = [](Index bytes) { return std::to_string(bytes / 1'000'000) + " MB"; };
  if (total <= 0) return "reading " + megabytes(done);
  constexpr Index width = 30;
  const Index percent = std::min<Index>(100, 100 * done / total);
  std::string bar(percent * width / 100, '#');
  bar.resize(width, '.');
  return "reading [" + bar + "] " + std::to_string(percent) + "% of " + megabytes(total);
}

/// A line that wraps could not be drawn over.
std::size_t longest_line() {
  winsize window{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col - 1 : std::string::npos;
}

}  // namespace

ProgressBar::ProgressBar()
    : next_drawing_(isatty(STDERR_FILENO) ? Clock::now() + patience : Clock::time_point::max()) {}

ProgressBar::~ProgressBar() {
  if (!blanks_.empty()) std::cerr << '\r' << blanks_ << '\r';
}

void ProgressBar::operator()(Index done, Index total) {
  if (Clock::now() < next_drawing_) return;
  next_drawing_ = Clock::now() + between_drawings;
  std::string line = line_for(done, total);
  line.resize(std::min(std::max(line.size(), blanks_.size()), longest_line()), ' ');
  blanks_.resize(line.size(), ' ');
  std::cerr << '\r' + line;
}

}  // namespace trommel::cli
