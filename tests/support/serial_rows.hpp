// Where each call that moves rows must put them, by plain loops, and random arguments for those calls.
#pragma once

#include "support/cargo.hpp"

namespace trommel::test {

inline std::vector<Index> random_mask(std::mt19937_64& random, Index size, int percent_set) {
  std::vector<Index> mask(size);
  for (Index& flag : mask) flag = static_cast<int>(random() % 100) < percent_set;
  return mask;
}

inline std::vector<Index> random_order(std::mt19937_64& random, Index size) {
  std::vector<Index> order = ascending(size);
  std::shuffle(order.begin(), order.end(), random);
  return order;
}

inline Sources serial_scatter(const std::vector<Index>& targets, Index to_rows) {
  Sources sources(to_rows, untouched);
  for (Index row = 0; row < std::ssize(targets); ++row) {
    if (targets[row] != -1) sources[targets[row]] = row;
  }
  return sources;
}

inline Sources serial_compact(const std::vector<Index>& mask) {
  Sources sources = ascending(std::ssize(mask));
  std::erase_if(sources, [&](Index row) { return mask[row] == 0; });
  return sources;
}

inline Sources serial_remove(const std::vector<Index>& mask, bool stable) {
  Sources sources = ascending(std::ssize(mask));
  if (stable) {
    std::erase_if(sources, [&](Index row) { return mask[row] != 0; });
    sources.resize(mask.size(), unspecified);
    return sources;
  }
  const Index left = std::ranges::count(mask, 0);
  Index filler = left;
  for (Index gap = 0; gap < left; ++gap) {
    if (mask[gap] == 0) continue;
    while (mask[filler] != 0) ++filler;
    sources[gap] = filler++;
  }
  return sources;
}

struct Groups {
  Sources sources;
  std::vector<Index> offsets;
};

inline Groups serial_partition(const std::vector<Index>& destinations, Index ways) {
  std::vector<Sources> members(ways);
  for (Index row = 0; row < std::ssize(destinations); ++row) {
    if (destinations[row] != -1) members[destinations[row]].push_back(row);
  }
  Groups groups{{}, {0}};
  for (const Sources& rows : members) {
    groups.sources.insert(groups.sources.end(), rows.begin(), rows.end());
    groups.offsets.push_back(std::ssize(groups.sources));
  }
  return groups;
}

}  // namespace trommel::test
