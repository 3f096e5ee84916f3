#pragma once

#include <chrono>
#include <iomanip>
#include <iostream>
#include <trommel/types.hpp>

namespace trommel::cli {

/// Reports stages on standard error, if asked to.
class Stopwatch {
 public:
  explicit Stopwatch(bool enabled) : enabled_(enabled) {}

  /// Ends a stage that handled `amount` of `unit`.
  void lap(std::string_view stage, Index amount = 0, std::string_view unit = {}) {
    report(stage, last_, amount, unit);
    last_ = Clock::now();
  }

  void total(Index bytes) const { report("total", start_, bytes, "B"); }

 private:
  using Clock = std::chrono::steady_clock;

  void report(std::string_view stage, Clock::time_point since, Index amount, std::string_view unit) const {
    if (!enabled_) return;
    const double seconds = std::chrono::duration<double>(Clock::now() - since).count();
    std::cerr << "time: " << std::left << std::setw(12) << stage << std::right << std::fixed << std::setprecision(2)
              << std::setw(10) << seconds * 1e3 << " ms";
    const double rate = static_cast<double>(amount) / seconds;
    if (unit == "B") {
      std::cerr << std::setw(11) << rate / 1e9 << " GB/s";
    } else if (!unit.empty()) {
      std::cerr << std::setw(11) << rate / 1e6 << " M " << unit << "/s";
    }
    std::cerr << '\n';
  }

  bool enabled_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
};

}  // namespace trommel::cli
