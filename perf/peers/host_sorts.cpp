#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <ips4o.hpp>
#include <memory>
#include <parallel/algorithm>

#include "sorts.hpp"

namespace trommel::perf::host {
namespace {

template <class Key>
struct Pair {
  Key key;
  std::uint32_t value;

  bool operator<(const Pair& other) const { return key < other.key; }
};

/// Makes peers that call `sort(begin, end)` on one array of rows.
template <class Row, class Key>
class RowCopy {
 public:
  RowCopy(int threads, const Key* keys, const SortArrays& arrays)
      : threads_(threads), keys_(keys), arrays_(arrays), rows_(new Row[arrays.size]) {}

  template <class Sort>
  Peer peer(const char* name, Sort sort) const {
    return {name, [*this, sort] { sort(rows_.get(), rows_.get() + arrays_.size); }, [*this] { restore(); }};
  }

 private:
  void restore() const {
#pragma omp parallel for num_threads(threads_) if (arrays_.size > 1 << 14)
    for (std::int64_t i = 0; i < arrays_.size; ++i) {
      if constexpr (std::is_same_v<Row, Key>) {
        rows_[i] = keys_[i];
      } else {
        rows_[i] = {keys_[i], arrays_.values[i]};
      }
    }
  }

  int threads_;
  const Key* keys_;
  SortArrays arrays_;
  std::shared_ptr<Row[]> rows_;
};

template <class Key>
std::vector<Peer> sorts_of(int threads, const Key* keys, const SortArrays& arrays) {
  const auto ips4o = [=](auto* begin, auto* end) { ips4o::parallel::sort(begin, end, std::less<>(), threads); };
  if (arrays.values != nullptr) {
    const RowCopy<Pair<Key>, Key> pairs(threads, keys, arrays);
    const auto stable_sort = [=](auto* begin, auto* end) {
      __gnu_parallel::stable_sort(begin, end, __gnu_parallel::default_parallel_tag(threads));
    };
    return {pairs.peer("IPS4o", ips4o), pairs.peer("stable_sort", stable_sort)};
  }
  const RowCopy<Key, Key> alone(threads, keys, arrays);
  if (threads > 1) return {alone.peer("IPS4o", ips4o)};
  return {alone.peer("vqsort", [](Key* begin, Key* end) { hwy::Sorter()(begin, end - begin, hwy::SortAscending()); })};
}

}  // namespace

std::vector<Peer> sorts(int threads, const SortArrays& arrays) {
  return std::visit([&](const auto* keys) { return sorts_of(threads, keys, arrays); }, arrays.keys);
}

Peer segmented_sort(int threads, const SortArrays& arrays, SegmentOffsets segments) {
  using Row = Pair<std::uint32_t>;
  const RowCopy<Row, std::uint32_t> pairs(threads, std::get<std::uint32_t*>(arrays.keys), arrays);
  const std::int64_t at_once = segments.count / 256 / threads + 1;
  return pairs.peer("loop", [=](Row* rows, Row*) {
#pragma omp parallel for num_threads(threads) schedule(dynamic, at_once)
    for (std::int64_t s = 0; s < segments.count; ++s) {
      std::stable_sort(rows + segments.offsets[s], rows + segments.offsets[s + 1]);
    }
  });
}

Peer lower_bound(int threads, const SearchArrays& arrays) {
  const auto run = [=] {
#pragma omp parallel for num_threads(threads)
    for (std::int64_t i = 0; i < arrays.query_count; ++i) {
      const std::uint32_t* found = std::lower_bound(arrays.sorted, arrays.sorted + arrays.size, arrays.queries[i]);
      arrays.positions[i] = found - arrays.sorted;
    }
  };
  return {"loop", run};
}

}  // namespace trommel::perf::host
