#include "select/selection.hpp"

#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "core/share_out.hpp"
#include "core/steps.hpp"
#include "cuda/select.hpp"
#include "rows/move.hpp"
#include "simd/rows.hpp"

namespace trommel::detail {
namespace {

template <class Word>
struct IsKept {
  const Word* mask;
  bool keeps_set;

  KOKKOS_FUNCTION bool operator()(Index row) const { return (mask[row] != 0) == keeps_set; }
};

/// Returns how many rows are to move.
KOKKOS_FUNCTION Index fitting(const Tally::Record& record, Index count) {
  if (count <= record.room) return count;
  record.too_short.raise<KokkosAtomics>(count);
  return 0;
}

struct CheckRoom {
  Tally::Record record;
  KOKKOS_FUNCTION void operator()(Index /*only*/) const { *record.count = fitting(record, *record.count); }
};

struct RankKept : Sum<Index> {
  const std::uint64_t* bits;
  Index* ranks;  // and after them, how many rows are to move
  Index words;
  Tally::Record record;

  [[nodiscard]] KOKKOS_FUNCTION Index load(Index word) const { return count_ones(bits[word]); }

  KOKKOS_FUNCTION void store(Index word, Index before, Index through) const {
    ranks[word] = before;
    if (word + 1 < words) return;
    ranks[words] = fitting(record, through);
    if (record.count != nullptr) *record.count = ranks[words];
  }
};

/// A thread lists the kept rows among `Bits`.
template <int Bits>
struct ListKept {
  Compaction compaction;

  KOKKOS_FUNCTION void operator()(Index part) const {
    const Index first = part * Bits;
    std::uint64_t bits = compaction.selection.bits[first / 64] >> first % 64 & low_bits(Bits);
    if (bits == 0 || compaction.kept.size() == 0) return;
    for (Index place = compaction.selection.rank(first); bits != 0; bits &= bits - 1) {
      compaction.note(place++, first + trailing_zeros(bits));
    }
  }
};

/// Only lists the rows, and leaves every column to a gather.
template <class Space>
struct PortableSelect : Steps<Space> {
  static constexpr Index widest_tiled = 0;

  void move(const Compaction& compaction, const ColumnBatch& /*columns*/) const {
    constexpr int bits = is_host<Space> ? 64 : 4;
    for_each(this->exec, "trommel::list_kept", ceil_div(compaction.selection.rows, bits), ListKept<bits>{compaction});
  }
};

template <class Space>
struct CudaSelect : PortableSelect<Space> {
  static constexpr Index widest_tiled = widest_tiled_row;

  void move(const Compaction& compaction, const ColumnBatch& columns) const {
    cuda::move_kept(queue_of(*this), compaction, columns);
  }
};

template <class Space>
struct SimdSelect : PortableSelect<Space> {
  static constexpr Index widest_tiled = widest_tiled_row;

  void move(const Compaction& compaction, const ColumnBatch& columns) const {
    share_out(this->exec, "trommel::move_kept", ceil_div(compaction.selection.rows, simd::kept_tile_rows),
              [&](Index tile) { simd::move_kept(compaction, columns, tile); });
  }
};

}  // namespace

Tally::Tally(Call& call, const std::optional<Output>& count, Index most, Argument output, Index room)
    : call_(call), is_fetched_(!count), record_{nullptr, room, {}} {
  if (count) require_one_index(call, "count", *count);
  record_.count = count ? count->as<Index>() : call.reply();
  if (room < most) record_.too_short = alarm_for_room(call, output, room);
}

void Tally::check_room() const {
  if (record_.too_short.first != nullptr) for_each(call_, "trommel::check_room", 1, CheckRoom{record_});
}

Index Tally::conclude() const {
  call_.conclude();
  if (!is_fetched_) return count_not_fetched;
  call_.wait();
  return *record_.count;
}

Marker marker_of_mask(const Call& call, const Input& mask, bool keeps_set) {
  call.require_accessible("mask", mask.memory);
  if (mask.type != Type::boolean && !is_integer(mask.type)) {
    call.fail("mask must hold bool or integers, not ", name_of(mask.type));
  }
  return [&mask, keeps_set](const Launch& launch, Extent extent, std::uint64_t* bits) {
    with_unsigned_type(mask.width, [&]<class Word>(std::type_identity<Word>) {
      marker_of<Context>(IsKept<Word>{mask.as<Word>(), keeps_set})(launch, extent, bits);
    });
  };
}

Compaction select_rows(Call& call, const Marker& marker, Extent extent, const Tally* tally) {
  const Index words = RowSet::words_for(extent.most);
  auto* bits = call.take<std::uint64_t>(words);
  auto* ranks = call.take<Index>(words + 1);
  const auto frame = call.frame();
  const Tally::Record record = tally != nullptr ? tally->record() : Tally::Record{nullptr, unbounded, {}};
  marker(launch_of(call, "trommel::mark_rows"), extent, bits);
  scan_in_order(launch_of(call, "trommel::rank_rows"), RankKept{{}, bits, ranks, words, record}, {words});
  return {{bits, ranks, extent.most}, {std::min(extent.most, record.room), ranks + words}};
}

Compaction select_counted(Call& call, const Marker& marker, Index rows) {
  const Tally tally(call, {}, rows);
  Compaction compaction = select_rows(call, marker, {rows}, &tally);
  call.wait();
  compaction.kept = {*tally.record().count};
  return compaction;
}

void move_kept(Call& call, Compaction& compaction, std::span<const ColumnPair> columns) {
  with_steps<PortableSelect, CudaSelect, SimdSelect>(call, [&](const auto& steps) {
    const ByWidth by_width(columns, steps.widest_tiled);
    if (!by_width.wide.empty() && compaction.list == nullptr) compaction.list = call.take<Index>(compaction.kept.most);
    for_each_batch(by_width.tiled, [&](const ColumnBatch& batch, bool /*is_first*/) {
      if (batch.count > 0 || compaction.wants_list()) steps.move(compaction, batch);
      compaction.is_listed = compaction.list != nullptr;
    });
    gather_rows(call, {{compaction.list, compaction.is_list_wide, false}, compaction.selection.rows}, compaction.kept,
                by_width.wide);
  });
}

Input list_kept_rows(Call& call, const Input& mask) {
  auto* list = call.take<Index>(mask.size);
  const auto frame = call.frame();
  const Compaction compaction = select_counted(call, marker_of_mask(call, mask), mask.size);
  list_kept(call, compaction, list);
  return {list, compaction.kept.most, sizeof(Index), Type::int64, call.memory()};
}

}  // namespace trommel::detail
