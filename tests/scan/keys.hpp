#pragma once

#include "support/support.hpp"

namespace trommel::test {

/// Keys below 3 in runs of about `mean_length`, so that equal keys also occur apart.
inline std::vector<Index> random_runs(std::mt19937_64& random, Index size, Index mean_length) {
  std::vector<Index> keys(size);
  for (Index row = 1; row < size; ++row) keys[row] = (keys[row - 1] + (random() % mean_length == 0 ? 1 : 0)) % 3;
  return keys;
}

/// From a run for every row to runs over many tiles.
constexpr std::array<Index, 3> run_scales{1, 7, 20'000};

/// Each run's first row, and the row after its last.
inline std::vector<std::pair<Index, Index>> runs_of(const std::vector<Index>& keys) {
  std::vector<std::pair<Index, Index>> runs;
  for (Index row = 0; row < std::ssize(keys); ++row) {
    if (row == 0 || keys[row] != keys[row - 1]) runs.emplace_back(row, row);
    ++runs.back().second;
  }
  return runs;
}

inline std::vector<Index> unique_of(std::vector<Index> keys) {
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return keys;
}

}  // namespace trommel::test
