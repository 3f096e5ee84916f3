// The only loops of the sort that know the type of a key. The compiler vectorises them around the shared rule.
// Highway compiles this file once for each instruction set.
#include <algorithm>
#include <array>
#include <bit>

#include "simd/sort.hpp"
#include "simd/sort_columns.hpp"
#include "simd/wide_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/sort_codes.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "simd/outlet.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {
namespace {

/// Few enough that prefetches and arithmetic overlap.
constexpr Index batch_rows = 128;

template <class Key, class Coder>
void encode_keys(Coder coder, const Key* HWY_RESTRICT keys, Index count, std::uint64_t* HWY_RESTRICT codes) {
  for (Index i = 0; i < count; ++i) codes[i] = coder(keys[i]);
}

void encode(const KeyOrder& order, const void* keys, RowRange rows, std::uint64_t* codes) {
  with_word(order.width, [&]<class Key>(Key) {
    order.with_coder<Key>(
        [&](auto coder) { encode_keys(coder, static_cast<const Key*>(keys) + rows.begin, rows.size(), codes); });
  });
}

/// Encodes a batch, and asks for a later one: the processor's own prefetching stops at the end of each page.
void encode_batch(const KeyOrder& order, const void* keys, RowRange batch, Index end, std::uint64_t* codes) {
  constexpr Index lead = 4 * batch_rows;
  for (Index at = (batch.begin + lead) * order.width; at < min_of(batch.end + lead, end) * order.width;
       at += line_bytes) {
    prefetch_line(static_cast<const char*>(keys) + at);
  }
  HWY_NAMESPACE::encode(order, keys, batch, codes);
}

bool are_in_order(const KeyOrder& order, const void* keys, RowRange rows) {
  alignas(line_bytes) std::uint64_t codes[batch_rows + 1];
  for (Index begin = rows.begin; begin + 1 < rows.end; begin += batch_rows) {
    const RowRange batch{begin, min_of(begin + batch_rows + 1, rows.end)};
    encode_batch(order, keys, batch, rows.end, codes);
    std::uint64_t descents = 0;
    for (Index i = 1; i < batch.size(); ++i) descents += codes[i] < codes[i - 1];
    if (descents > 0) return false;
  }
  return true;
}

/// BucketNode::child at every level for a whole batch, with a node as two words.
void find_leaves(const BucketMap& map, const std::uint64_t* codes, std::uint64_t* nodes) {
  static_assert(sizeof(BucketNode) == 16 && std::endian::native == std::endian::little);
  const hn::CappedTag<std::uint64_t, line_bytes / 8> tag;
  const auto descend = [&](Index at, auto low, auto rest) HWY_ATTR {
    const auto first_child = hn::And(rest, hn::Set(tag, 0xffff'ffff));
    const auto last_offset = hn::And(hn::ShiftRight<32>(rest), hn::Set(tag, 0xffff));
    const auto offset = hn::Shr(hn::Sub(hn::Max(hn::Load(tag, codes + at), low), low), hn::ShiftRight<48>(rest));
    hn::Store(hn::Add(first_child, hn::Min(offset, last_offset)), tag, nodes + at);
  };
  const auto root = std::bit_cast<std::array<std::uint64_t, 2>>(map.nodes[0]);
  for (Index at = 0; at < batch_rows; at += hn::Lanes(tag)) descend(at, hn::Set(tag, root[0]), hn::Set(tag, root[1]));
  const auto* words = reinterpret_cast<const std::uint64_t*>(map.nodes);
  for (int level = 1; level < map.levels; ++level) {
    for (Index at = 0; at < batch_rows; at += hn::Lanes(tag)) {
      const auto node = hn::BitCast(hn::RebindToSigned<decltype(tag)>(), hn::ShiftLeft<1>(hn::Load(tag, nodes + at)));
      descend(at, hn::GatherIndex(tag, words, node), hn::GatherIndex(tag, words + 1, node));
    }
  }
}

/// Neighbours have different tallies, or those of one bucket would wait for each other.
constexpr Index tallies_per_bucket = 4;
using Tally = std::uint16_t;
constexpr Index most_tallied_rows = tallies_per_bucket << 15;

void tally(const KeyOrder& order, const void* keys, RowRange rows, const BucketMap& map, Bucket* bucket_of_row,
           Tally (*tallies)[tallies_per_bucket]) {
  alignas(line_bytes) std::uint64_t codes[batch_rows] = {};
  alignas(line_bytes) std::uint64_t leaves[batch_rows];
  const Bucket* bucket_of_leaf = map.bucket_of_leaf;
  for (Index begin = rows.begin; begin < rows.end; begin += batch_rows) {
    const Index size = min_of(batch_rows, rows.end - begin);
    encode_batch(order, keys, {begin, begin + size}, rows.end, codes);
    find_leaves(map, codes, leaves);
    const auto note = [&](Index i, Index turn) {
      ++tallies[bucket_of_row[begin + i] = bucket_of_leaf[leaves[i]]][turn];
    };
    Index i = 0;
    for (; i + tallies_per_bucket <= size; i += tallies_per_bucket) {
      for (Index turn = 0; turn < tallies_per_bucket; ++turn) note(i + turn, turn);
    }
    for (; i < size; ++i) note(i, 0);
  }
}

void classify(const KeyOrder& order, const void* keys, RowRange rows, const BucketMap& map, Bucket* bucket_of_row,
              Index* counts) {
  Tally tallies[BucketMap::most_buckets][tallies_per_bucket];
  const Index buckets = map.buckets;
  std::fill_n(counts, buckets, 0);
  for (Index begin = rows.begin; begin < rows.end; begin += most_tallied_rows) {
    std::memset(tallies, 0, buckets * sizeof tallies[0]);
    tally(order, keys, {begin, min_of(begin + most_tallied_rows, rows.end)}, map, bucket_of_row, tallies);
    for (Index bucket = 0; bucket < buckets; ++bucket) {
      for (const Tally count : tallies[bucket]) counts[bucket] += count;
    }
  }
}

}  // namespace
}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trommel::simd {

HWY_EXPORT(encode);
HWY_EXPORT(are_in_order);
HWY_EXPORT(classify);

void encode(const KeyOrder& order, const void* keys, RowRange rows, std::uint64_t* codes) {
  HWY_DYNAMIC_DISPATCH(encode)(order, keys, rows, codes);
}

bool are_in_order(const KeyOrder& order, const void* keys, RowRange rows) {
  return HWY_DYNAMIC_DISPATCH(are_in_order)(order, keys, rows);
}

void classify(const KeyOrder& order, const void* keys, RowRange rows, const BucketMap& map, Bucket* bucket_of_row,
              Index* counts) {
  HWY_DYNAMIC_DISPATCH(classify)(order, keys, rows, map, bucket_of_row, counts);
}

}  // namespace trommel::simd
#endif
