#include "csv/forecast.hpp"

#include <algorithm>
#include <cmath>

namespace trommel::detail {
namespace {

constexpr Index probe_bytes = Index{4} << 10;

/// The mean and its variance.
std::pair<double, double> separators_per_probe(const Source& source, char delimiter, Index begin, Index end,
                                               Index probes) {
  double sum = 0;
  double squares = 0;
  for (Index probe = 0; probe < probes; ++probe) {
    const std::string text =
        source.read(begin + (end - probe_bytes - begin) * (2 * probe + 1) / (2 * probes), probe_bytes);
    const auto count = static_cast<double>(1 + csv::count_line_ends(text.c_str(), std::ssize(text)) +
                                           std::ranges::count(text, delimiter));
    sum += count;
    squares += count * count;
  }
  const auto size = static_cast<double>(probes);
  return {sum / size, std::max(squares / size - sum * sum / size / size, 0.0) / size};
}

}  // namespace

double relative_density(const Source& source, const csv::Dialect& dialect, Index begin, Index middle, Index end) {
  constexpr Index least_bytes = 64 * probe_bytes;
  if (middle - begin < least_bytes || end - middle < least_bytes) return 1;
  const char delimiter = dialect.whitespace ? csv::absent : dialect.delimiter;  // padding says nothing
  const auto [before, before_variance] = separators_per_probe(source, delimiter, begin, middle, 8);
  const auto [after, after_variance] = separators_per_probe(source, delimiter, middle, end, 24);
  const double doubt = 2 * std::sqrt(before_variance + after_variance);
  // Too much is a little memory; too little is a copy of every column.
  if (after + doubt < before) return (after + doubt) / before;
  return after - doubt > before ? std::min(after / before, 2.0) : 1;
}

}  // namespace trommel::detail
