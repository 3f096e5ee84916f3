// A write that covers part of a sector, and misses the cache, makes the memory read that sector first. So where most of
// the output is written, each of its rows is given the number of its last source, and is then gathered.
#include <trommel/rows.hpp>

#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "core/steps.hpp"
#include "rows/digit_pass.hpp"
#include "rows/move.hpp"

namespace trommel {

using namespace detail;

namespace {

/// Gives each target the greatest number of a row that has it.
template <class Number>
struct Claim {
  RowIndices targets;
  const Number* rows;  // of the targets; null if they are in their order
  Extent extent;
  Number* winners;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index target = i < extent.size() ? targets.at<KokkosAtomics>(i) : no_row;
    if (target != no_row) Kokkos::atomic_max(winners + target, rows != nullptr ? rows[i] : static_cast<Number>(i));
  }
};

/// These two spare a scatter of a few rows into many all work on the others.
template <class Number>
struct ClearClaim : Claim<Number> {
  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index target = i < this->extent.size() ? this->targets.template at<KokkosAtomics>(i) : no_row;
    if (target != no_row) KokkosAtomics::store(this->winners + target, Number{no_row});
  }
};

template <class Number>
struct DropLoser : Claim<Number> {
  Number* winning_targets;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index target = i < this->extent.size() ? this->targets.template at<KokkosAtomics>(i) : no_row;
    winning_targets[i] = static_cast<Number>(target != no_row && this->winners[target] == i ? target : no_row);
  }
};

/// Counts the sampled rows whose target is soon followed by a neighbour, so that the cache joins their writes.
struct CountLocal {
  static constexpr Index samples = 64;
  static constexpr Index reach = 1024;

  Integers targets;
  Extent extent;
  Index* count;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index sample = extent.size() / samples * (i / reach);
    const Index other = sample + 1 + i % reach;
    if (other < extent.size() && targets[other] - targets[sample] + 1 <= 2) Kokkos::atomic_inc(count);
  }
};

class Scatter {
 public:
  Scatter(Call& call, const RowIndices& targets, Extent extent, std::span<const ColumnPair> columns, bool may_wait)
      : call_(call), targets_(targets), extent_(extent), columns_(columns), may_wait_(may_wait) {
    for (const ColumnPair& column : columns) row_bytes_ += column.width;
  }

  void run(bool is_unique) {
    const bool is_dense = targets_.rows <= 2 * extent_.most;
    const bool is_far = is_dense && misses_gpu_cache();
    if (is_unique && (!is_far || row_bytes_ >= Index{512} * std::ssize(columns_)))
      return scatter_rows(call_, targets_, extent_, columns_);
    if (is_unique && row_bytes_ <= Index{sizeof(Index)}) return scatter_grouped();
    with_row_number(std::max(targets_.rows, extent_.most), [&]<class Number>(Number) {
      is_dense ? gather_winners<Number>(is_far) : scatter_winners<Number>();
    });
  }

 private:
  /// What an H100's L2 cache takes of random writes.
  static constexpr Index cached_bytes = 32 << 20;
  static constexpr std::uint32_t most_windows = 128;

  [[nodiscard]] bool misses_gpu_cache() const {
    if (call_.memory() == Memory::host || targets_.rows * row_bytes_ <= 2 * cached_bytes) return false;
    if (!may_wait_) return true;
    auto* count = call_.take_filled<Index>(1, 0);
    for_each(call_, "trommel::sample_targets", CountLocal::samples * CountLocal::reach,
             CountLocal{targets_.values, extent_, count});
    return call_.fetch(count) < CountLocal::samples / 2;
  }

  /// Groups the targets, and with them the columns, by the window of the output that they fall in.
  void group_by_window(std::vector<ColumnPair> columns) {
    const Index width = targets_.values.is_wide ? 8 : 4;
    char* grouped = call_.take<char>(extent_.most * width);
    columns.push_back({static_cast<const char*>(targets_.values.data), grouped, width});
    const int shift = std::bit_width(static_cast<std::uint64_t>(targets_.rows - 1) / most_windows);
    Digits digits =
        digits_below(targets_.rows, targets_.values.data, width, targets_.values.is_signed, targets_.out_of_range);
    digits.shift = shift;
    digits.count = ((targets_.rows - 1) >> shift) + 1;
    const DigitPass pass = count_digits(call_, digits, extent_, extent_.most);
    move_by_digit(call_, pass, columns);
    targets_.values.data = grouped;
    extent_ = moved_by(pass);
  }

  void scatter_grouped() {
    std::vector<ColumnPair> to_spare;
    std::vector<ColumnPair> from_spare;
    for (const auto& [from, to, width] : columns_) {
      char* spare = call_.take<char>(extent_.most * width);
      to_spare.push_back({from, spare, width});
      from_spare.push_back({spare, to, width});
    }
    group_by_window(to_spare);
    scatter_rows(call_, targets_, extent_, from_spare);
  }

  template <class Number>
  void gather_winners(bool is_far) {
    auto* winners = call_.take_filled<Number>(round_up(targets_.rows, 2), 0xff);
    Number* rows = nullptr;
    if (is_far && targets_.rows * Index{sizeof(Number)} > cached_bytes) {
      rows = call_.take<Number>(extent_.most);
      group_by_window({pair_of(row_numbers<Number>(call_, extent_.most), rows)});
    }
    for_each(call_, "trommel::claim_targets", extent_.most, Claim<Number>{targets_, rows, extent_, winners});
    move_rows(call_, {indices_into(extent_.most, winners), {{}, targets_.rows}, {targets_.rows}, true}, columns_);
  }

  template <class Number>
  void scatter_winners() {
    const Claim<Number> claim{targets_, nullptr, extent_, call_.take<Number>(targets_.rows)};
    auto* winning_targets = call_.take<Number>(extent_.most);
    for_each(call_, "trommel::clear_claims", extent_.most, ClearClaim<Number>{claim});
    for_each(call_, "trommel::claim_targets", extent_.most, claim);
    for_each(call_, "trommel::drop_losers", extent_.most, DropLoser<Number>{claim, winning_targets});
    scatter_rows(call_, indices_into(targets_.rows, winning_targets), extent_, columns_);
  }

  Call& call_;
  RowIndices targets_;
  Extent extent_;
  std::span<const ColumnPair> columns_;
  bool may_wait_;
  Index row_bytes_ = 0;
};

}  // namespace

void scatter(const ContextRef& context, Input targets, const std::vector<Input>& from, const std::vector<Output>& to,
             const ScatterOptions& options) {
  Call call(context, "trommel::scatter", options.check);
  call.require_indices("targets", targets);
  Arguments arguments(call);
  arguments.read({"targets"}, targets);
  arguments.move(from, to);
  arguments.require_rows_of("targets", targets);
  const Columns columns = arguments.finish();

  const Extent extent = extent_of(call, options.size, targets.size);
  const Alarm out_of_range =
      call.alarm_for_range("targets", targets, [shortest = columns.shortest, rows = columns.to_rows] {
        return concat(shortest, " has ", counted(rows, "row"));
      });
  if (!columns.pairs.empty()) {
    Scatter(call, {as_integers(targets), columns.to_rows, out_of_range}, extent, columns.pairs,
            options.check == Check::now)
        .run(options.unique);
  }
  call.conclude();
}

}  // namespace trommel
