// The tuned sort for the host. A short segment is sorted by one thread, in its cache. A long one is distributed by all
// threads into buckets, which are then segments in their turn. So a row usually crosses memory twice.
#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "common/hash.hpp"
#include "core/steps.hpp"
#include "sort/in_caches_plan.hpp"
#include "sort/sort_rows.hpp"

namespace trommel::detail {
namespace in_caches {
namespace {

template <class Space>
class Sort {
 public:
  Sort(Call& call, const Space& exec, const SortJob& job)
      : call_(call), exec_(exec), job_(job), threads_(threads_for(job.extent.size())) {}

  void run() {
    const Index whole[] = {0, job_.extent.size()};
    take_scratch();
    if (whole[1] == 0) return;
    if (threads_ == 1 && !job_.segments.are_given() && simd::try_vqsort(job_, job_.source, {0, whole[1]})) return;
    sort_segments(job_.source, job_.segments.are_given() ? job_.segments : segments_at(whole, 1));
  }

 private:
  [[nodiscard]] Index threads_for(Index rows) const { return rows > most_unshared_rows ? exec_.concurrency() : 1; }

  /// By the bound on the size, so that a warm context stays warm.
  void take_scratch() {
    const Index rows = job_.extent.most;
    own_bytes_ = simd::own_bytes_for(rows);
    own_memory_ = call_.take<char>(threads_for(rows) * own_bytes_);
    if (rows <= most_unshared_rows) return;
    spare_ = {call_.take<char>(rows * job_.order.width), call_.take<char>(rows * job_.value_width)};
    bucket_of_row_ = call_.take<Bucket>(rows);
  }

  /// Calls `body(item, memory)` for each item, with the memory of the thread that takes it.
  template <class Body>
  void share(const char* label, Index items, const Body& body) const {
    std::atomic<Index> next = 0;
    const auto work = [&](Index thread) {
      for (Index item = next++; item < items; item = next++) body(item, own_memory_ + thread * own_bytes_);
    };
    if (threads_ == 1 || items == 1) return work(0);
    for_each(exec_, label, threads_, work);
    exec_.fence(label);
  }

  /// `has_one_code` is for each segment, if that is known.
  void sort_segments(KeyedRows from, const Segments& segments, const bool* has_one_code = nullptr) {
    const RowRange all = rows_of(segments, 0, segments.count);
    const Index longest_short =
        std::clamp(all.size() / threads_, most_unshared_rows, simd::most_cached_rows - tile_rows);
    // Items are small, since the time that a segment takes is hard to foresee.
    const Index items = threads_ > 1 && segments.count > 1 ? std::min(segments.count, 64 * threads_) : 1;
    share("trommel::sort_short_segments", items, [&](Index item, char* memory) {
      const RowRange starts = part_of(all, item, items);
      for (Index first = segments.first_from(starts.begin); segments.start(first) < starts.end;) {
        const Index next = segments.first_from(std::min(segments.start(first) + tile_rows, starts.end));
        const Index last = rows_of(segments, next - 1, next).size() > longest_short ? next - 1 : next;
        sort_short(from, segments, std::exchange(first, next), last, memory);
      }
    });
    // A long segment cannot lie between two of these rows.
    for (Index row = all.begin; row < all.end;) {
      const Index segment = segments.first_from(row + 1) - 1;
      const RowRange rows = rows_of(segments, segment, segment + 1);
      if (rows.size() > longest_short) sort_long(from, rows, has_one_code != nullptr && has_one_code[segment]);
      row = std::max(rows.end, row + longest_short);
    }
  }

  void sort_short(KeyedRows from, const Segments& segments, Index first, Index last, char* memory) const {
    // In the cache, vqsort is the faster on narrow keys only.
    if (job_.order.width <= 4 && rows_of(segments, first, last).size() >= least_vqsort_rows * (last - first)) {
      while (first < last && simd::try_vqsort(job_, from, rows_of(segments, first, first + 1))) ++first;
    }
    if (rows_of(segments, first, last).size() > 0) simd::sort_in_cache(job_, from, segments, first, last, memory);
  }

  void sort_long(KeyedRows from, RowRange rows, bool has_one_code) {
    if (has_one_code || are_in_order(from, rows)) return copy_to_result(from, rows);
    const auto frame = call_.frame();
    const Partition partition = plan_partition(from.keys, rows);
    const KeyedRows to = from.keys == spare_.keys ? job_.result : spare_;
    if (tells_keys(partition)) return sort_by_counts(from, to, partition);
    distribute(from, to, partition);
    sort_segments(to, partition.segments(), partition.has_one_code);
  }

  /// With few distinct keys, a row's bucket says what its key is.
  [[nodiscard]] bool tells_keys(const Partition& partition) const {
    for (Index bucket = 0; bucket < partition.buckets; ++bucket) {
      if (!partition.has_one_code[bucket] && partition.rows_in(bucket).size() > 0) return false;
    }
    return job_.order.tells_all_keys_apart();
  }

  /// Moves only the values, and writes the keys anew.
  void sort_by_counts(KeyedRows from, KeyedRows to, const Partition& partition) {
    const Index width = job_.order.width;
    char* keys = call_.take<char>(partition.buckets * width);
    for (Index bucket = 0; bucket < partition.buckets; ++bucket) {
      if (partition.rows_in(bucket).size() == 0) continue;
      const Index row = partition.first_row_of(bucket, bucket_of_row_);
      std::memcpy(keys + bucket * width, static_cast<const char*>(from.keys) + row * width, width);
    }
    if (job_.value_width > 0) distribute(from, {nullptr, to.values}, partition);
    share("trommel::write_counted_keys", partition.stripes, [&](Index stripe, char*) {
      const RowRange own = partition.rows_of_stripe(stripe);
      for (Index bucket = 0; bucket < partition.buckets; ++bucket) {
        const RowRange equal = partition.rows_in(bucket);
        const RowRange both{std::max(own.begin, equal.begin), std::min(own.end, equal.end)};
        if (both.size() > 0) simd::copy_to_result(job_, to, both, keys + bucket * width);
      }
    });
  }

  [[nodiscard]] bool are_in_order(KeyedRows from, RowRange rows) const {
    // Most input fails at once, before a thread is woken.
    if (!simd::are_in_order(job_.order, from.keys, {rows.begin, rows.begin + 256})) return false;
    const Index stripes = stripes_of(rows, threads_);
    std::atomic<bool> holds = true;
    share("trommel::check_order", stripes, [&](Index stripe, char*) {
      const RowRange own = part_of({rows.begin, rows.end - 1}, stripe, stripes);
      if (holds && !simd::are_in_order(job_.order, from.keys, {own.begin, own.end + 1})) holds = false;
    });
    return holds;
  }

  void copy_to_result(KeyedRows from, RowRange rows) const {
    const Index stripes = stripes_of(rows, threads_);
    share("trommel::copy_sorted", stripes,
          [&](Index stripe, char*) { simd::copy_to_result(job_, from, part_of(rows, stripe, stripes), nullptr); });
  }

  BucketMap map_buckets(const void* keys, RowRange rows, Index buckets, bool* has_one_code) {
    const Index samples = BucketMap::samples_for(buckets);
    auto* sample = call_.take<std::uint64_t>(samples);
    constexpr Index samples_at_once = 1024;
    share("trommel::sample_keys", ceil_div(samples, samples_at_once), [&](Index item, char* memory) {
      const Index first = item * samples_at_once;
      const Index count = std::min(samples_at_once, samples - first);
      with_unsigned_type(job_.order.width, [&]<class Key>(std::type_identity<Key>) {
        const Key* among = static_cast<const Key*>(keys) + rows.begin;
        auto* drawn = reinterpret_cast<Key*>(memory);
        for (Index i = 0; i < count; ++i) drawn[i] = among[multiply_high(hash(rows.end + first + i), rows.size())];
      });
      simd::encode(job_.order, memory, {0, count}, sample + first);
    });
    const Index nodes = BucketMap::nodes_for(buckets);
    BucketMap map{buckets, call_.take<simd::BucketNode>(nodes), call_.take<Bucket>(nodes), has_one_code};
    map.fit({sample, static_cast<std::size_t>(samples)});
    return map;
  }

  Partition plan_partition(const void* keys, RowRange rows) {
    const Partition partition(call_, rows, stripes_of(rows, threads_), buckets_for(rows.size(), threads_));
    const auto frame = call_.frame();
    const BucketMap map = map_buckets(keys, rows, partition.buckets, partition.has_one_code);
    share("trommel::classify_keys", partition.stripes, [&](Index stripe, char*) {
      simd::classify(job_.order, keys, partition.rows_of_stripe(stripe), map, bucket_of_row_,
                     partition.places_of(stripe).data());
    });
    partition.turn_counts_into_places();
    return partition;
  }

  void distribute(KeyedRows from, KeyedRows to, const Partition& partition) const {
    share("trommel::distribute_rows", partition.stripes, [&](Index stripe, char* memory) {
      simd::distribute(job_, from, to, partition.rows_of_stripe(stripe), bucket_of_row_, partition.places_of(stripe),
                       memory);
    });
  }

  Call& call_;
  const Space& exec_;
  const SortJob& job_;
  Index threads_;
  Index own_bytes_ = 0;
  char* own_memory_ = nullptr;
  KeyedRows spare_{};
  Bucket* bucket_of_row_ = nullptr;
};

}  // namespace
}  // namespace in_caches

void sort_in_caches(Call& call, const SortJob& job) {
  std::visit(
      [&]<class Space>(const Space& exec) {
        if constexpr (is_host<Space> && simd::is_built) {
          call.wait();
          in_caches::Sort<Space>(call, exec, job).run();
        }
      },
      call.space());
}

}  // namespace trommel::detail
