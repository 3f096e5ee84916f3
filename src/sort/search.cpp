// Many binary searches take two steps. The first places every 32nd query, a guide. The second places the others, and
// looks only between two guides for those that belong there, which takes few probes if the queries are in order.
// Queries in no order would miss the cache on their last few probes, so they first search a copy of one key of each
// line.
#include "sort/search.hpp"

#include <trommel/sort.hpp>

#include "core/extent.hpp"
#include "core/steps.hpp"
#include "rows/columns.hpp"
#include "sort/keys.hpp"

namespace trommel {

using namespace detail;

namespace {

constexpr int guide_spacing = 32;

/// With fewer keys or queries, guides cost more than they spare.
constexpr Index least_guided = Index{1} << 14;

enum class Queries : std::uint8_t { all, guides, between_guides };

struct Searches {
  KeyOrder order;
  const void* keys;
  Extent extent;
  Index count;
  const void* queries;  // without them, the starts of the bins
  Bins bins;
  bool passes_equal_keys;
  void* positions;
  bool is_wide;
  const void* line_ends = nullptr;
};

template <class Word>
constexpr Index keys_per_line = 64 / sizeof(Word);

template <class Word>
struct CopyLineEnd {
  const Word* keys;
  Word* line_ends;

  KOKKOS_FUNCTION void operator()(Index line) const { line_ends[line] = keys[(line + 1) * keys_per_line<Word> - 1]; }
};

/// A thread makes `Batch` searches in step, so that their cache misses overlap.
template <class Word, int Batch>
struct Search : Searches {
  Queries which;

  [[nodiscard]] Index threads() const { return ceil_div(ceil_div(count, stride()), Batch); }

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index first = thread * Batch * stride();
    std::uint64_t codes[Batch];
    for (int k = 0; k < Batch; ++k) codes[k] = code_of(min_of(first + k * stride(), count - 1));
    Range range{0, extent.size()};
    if (which == Queries::between_guides) narrow(range, first - first % guide_spacing, codes);

    Index found[Batch];
    order.with_coder<Word>([&](const auto& coder) { search(coder, range, codes, found); });
    for (int k = 0; k < Batch; ++k) {
      const Index query = first + k * stride();
      if (query >= count || (which == Queries::between_guides && query % guide_spacing == 0)) continue;
      store_integer(positions, is_wide, query, queries == nullptr && query == bins.count ? extent.size() : found[k]);
    }
  }

 private:
  struct Range {
    Index begin;
    Index length;
  };

  [[nodiscard]] KOKKOS_FUNCTION Index stride() const { return which == Queries::guides ? guide_spacing : 1; }

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t code_of(Index query) const {
    if (queries == nullptr) return bins.first_code + (static_cast<std::uint64_t>(query) << bins.shift);
    return order.code(static_cast<const Word*>(queries)[query]);
  }

  KOKKOS_FUNCTION void narrow(Range& range, Index guide, const std::uint64_t (&codes)[Batch]) const {
    const Index next = guide + guide_spacing;
    if (next >= count) return;
    const Integers placed{positions, is_wide, false};
    const Range between{static_cast<Index>(placed[guide]), static_cast<Index>(placed[next] - placed[guide])};
    // In a wide range, a search would miss the first probes that all others share, and find in the cache.
    if (between.length < 0 || between.length > range.length / 256) return;
    const std::uint64_t least = code_of(guide);
    const std::uint64_t greatest = code_of(next);
    for (const std::uint64_t code : codes) {
      if (code < least || code > greatest) return;
    }
    range = between;
  }

  /// A little under half, or the probes of a power of two would all fall in one set of a cache.
  KOKKOS_FUNCTION static Index step_in(Index length) { return ((length + 1) >> 1) - (length >> 6); }

  /// Moves each pointer past the keys, among the `length` from it, whose codes are at most its limit.
  template <class Coder>
  KOKKOS_FORCEINLINE_FUNCTION static void pass(const Coder& coder, Index length, const Word (&limits)[Batch],
                                               const Word* (&next)[Batch]) {
    while (length > 0) {
      const Index step = step_in(length);
      length -= step;
      for (int k = 0; k < Batch; ++k) {
        next[k] += step & -Index{coder(next[k][step - 1]) <= limits[k]};
        KOKKOS_IF_ON_HOST((__builtin_prefetch(next[k] + max_of<Index>(step_in(length) - 1, 0));))
      }
    }
  }

  template <class Coder>
  KOKKOS_FUNCTION void search(const Coder& coder, Range range, const std::uint64_t (&codes)[Batch],
                              Index (&found)[Batch]) const {
    const auto* words = static_cast<const Word*>(keys);
    // Either bound passes the keys whose codes are at most some limit, unless it passes none.
    Word limits[Batch];
    const Word* next[Batch];
    for (int k = 0; k < Batch; ++k) {
      limits[k] = static_cast<Word>(min_of<std::uint64_t>(codes[k] - (passes_equal_keys ? 0 : 1), Word(~Word{0})));
      next[k] = words + range.begin;
    }
    if (line_ends != nullptr && range.length == extent.most) {
      const auto* ends = static_cast<const Word*>(line_ends);
      for (const Word*& end : next) end = ends;
      pass(coder, extent.most / keys_per_line<Word>, limits, next);
      range.length = keys_per_line<Word> - 1;
      for (const Word*& key : next) {
        key = words + min_of((key - ends) * keys_per_line<Word>, extent.most - range.length);
      }
    }
    pass(coder, range.length, limits, next);
    for (int k = 0; k < Batch; ++k) found[k] = codes[k] == 0 && !passes_equal_keys ? 0 : next[k] - words;
  }
};

void run(const Call& call, const Searches& searches) {
  const auto on_space = [&]<class Space>(const Space& exec) {
    with_unsigned_type(searches.order.width, [&]<class Word>(std::type_identity<Word>) {
      const auto place = [&](Queries which) {
        const Search<Word, is_host<Space> ? guide_spacing : 4> search{searches, which};
        for_each(exec, "trommel::search", search.threads(), search);
      };
      if (std::min(searches.count, searches.extent.most) < least_guided) return place(Queries::all);
      place(Queries::guides);
      place(Queries::between_guides);
    });
  };
  std::visit(on_space, call.space());
}

/// Only for keys that exceed a core's cache, and enough queries to repay a pass over them.
const void* copy_line_ends(Call& call, const Input& sorted, Index queries) {
  constexpr Index least_bytes = Index{4} << 20;
  return with_unsigned_type(sorted.width, [&]<class Word>(std::type_identity<Word>) -> const void* {
    const Index lines = sorted.size / keys_per_line<Word>;
    if (sorted.size * sorted.width < least_bytes || queries < lines) return nullptr;
    Word* ends = call.take<Word>(lines);
    for_each(call, "trommel::copy_line_ends", lines, CopyLineEnd<Word>{sorted.as<Word>(), ends});
    return ends;
  });
}

void find_bounds(Call& call, const Input& sorted, const Input& queries, const Output& positions,
                 const SearchOptions& options, bool passes_equal_keys) {
  const KeyOrder order = order_of(call, "sorted", sorted.type, options.descending);
  if (stored_as(queries.type) != stored_as(sorted.type)) {
    call.fail("queries holds ", name_of(queries.type), ", but sorted holds ", name_of(sorted.type));
  }
  call.require_indices("positions", positions);
  call.require_to_hold("positions", positions, sorted.size);
  require_room(call, {"positions"}, positions.size, queries.size);
  Arguments arguments(call);
  arguments.read({"sorted"}, sorted);
  arguments.read({"queries"}, queries);
  arguments.write({"positions"}, positions);
  arguments.finish();
  run(call, {order,
             sorted.data,
             {sorted.size},
             queries.size,
             queries.data,
             {},
             passes_equal_keys,
             positions.data,
             positions.width == 8,
             copy_line_ends(call, sorted, queries.size)});
}

}  // namespace

void detail::find_offsets(const Call& call, const KeyOrder& order, const void* keys, Extent extent, const Bins& bins,
                          const Output& offsets) {
  run(call, {order, keys, extent, bins.count + 1, nullptr, bins, false, offsets.data, offsets.width == 8});
}

void lower_bound(const ContextRef& context, Input sorted, Input queries, Output positions,
                 const SearchOptions& options) {
  Call call(context, "trommel::lower_bound");
  find_bounds(call, sorted, queries, positions, options, false);
}

void upper_bound(const ContextRef& context, Input sorted, Input queries, Output positions,
                 const SearchOptions& options) {
  Call call(context, "trommel::upper_bound");
  find_bounds(call, sorted, queries, positions, options, true);
}

}  // namespace trommel
