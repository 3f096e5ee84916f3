// Binary searches in two steps. The first places every 32nd query, a guide. The second places the others, and looks
// only between two guides for those that belong there, which takes few probes if the queries are in order.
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
};

/// A thread makes `Batch` searches in step, so that their cache misses overlap.
template <class Word, int Batch>
struct Search : Searches {
  bool places_guides;

  [[nodiscard]] Index threads() const { return ceil_div(ceil_div(count, stride()), Batch); }

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index first = thread * Batch * stride();
    std::uint64_t codes[Batch];
    for (int k = 0; k < Batch; ++k) codes[k] = code_of(min_of(first + k * stride(), count - 1));
    Range range{0, extent.size()};
    if (!places_guides) narrow(range, first - first % guide_spacing, codes);

    Index found[Batch];
    order.with_coder<Word>([&](const auto& coder) { search(coder, range, codes, found); });
    for (int k = 0; k < Batch; ++k) {
      const Index query = first + k * stride();
      if (query >= count || (!places_guides && query % guide_spacing == 0)) continue;
      store_integer(positions, is_wide, query, queries == nullptr && query == bins.count ? extent.size() : found[k]);
    }
  }

 private:
  struct Range {
    Index begin;
    Index length;
  };

  [[nodiscard]] KOKKOS_FUNCTION Index stride() const { return places_guides ? guide_spacing : 1; }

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
  KOKKOS_FUNCTION static Index step_in(Index length) { return (length + 1) / 2 - length / 64; }

  template <class Coder>
  KOKKOS_FUNCTION void search(const Coder& coder, Range range, const std::uint64_t (&codes)[Batch],
                              Index (&found)[Batch]) const {
    const auto* words = static_cast<const Word*>(keys);
    for (Index& position : found) position = range.begin;
    for (Index length = range.length; length > 0;) {
      const Index step = step_in(length);
      length -= step;
      for (int k = 0; k < Batch; ++k) {
        const std::uint64_t code = coder(words[found[k] + step - 1]);
        found[k] += step & -Index{passes_equal_keys ? code <= codes[k] : code < codes[k]};
        KOKKOS_IF_ON_HOST((__builtin_prefetch(words + found[k] + max_of<Index>(step_in(length) - 1, 0));))
      }
    }
  }
};

void run(const Call& call, const Searches& searches) {
  const auto on_space = [&]<class Space>(const Space& exec) {
    with_unsigned_type(searches.order.width, [&]<class Word>(std::type_identity<Word>) {
      for (const bool places_guides : {true, false}) {
        const Search<Word, is_host<Space> ? guide_spacing : 1> search{searches, places_guides};
        for_each(exec, "trommel::search", search.threads(), search);
      }
    });
  };
  std::visit(on_space, call.space());
}

void find_bounds(const Call& call, const Input& sorted, const Input& queries, const Output& positions,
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
             positions.width == 8});
}

}  // namespace

void detail::find_offsets(const Call& call, const KeyOrder& order, const void* keys, Extent extent, const Bins& bins,
                          const Output& offsets) {
  run(call, {order, keys, extent, bins.count + 1, nullptr, bins, false, offsets.data, offsets.width == 8});
}

void lower_bound(const ContextRef& context, Input sorted, Input queries, Output positions,
                 const SearchOptions& options) {
  find_bounds(Call(context, "trommel::lower_bound"), sorted, queries, positions, options, false);
}

void upper_bound(const ContextRef& context, Input sorted, Input queries, Output positions,
                 const SearchOptions& options) {
  find_bounds(Call(context, "trommel::upper_bound"), sorted, queries, positions, options, true);
}

}  // namespace trommel
