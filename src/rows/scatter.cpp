// A write that covers part of a sector, and misses the cache, makes the memory read that sector first. So where most of
// the output is written, each of its rows is given the number of its last source, and is then gathered.
#include "rows/scatter.hpp"

#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "core/steps.hpp"
#include "cuda/rows.hpp"
#include "rows/digit_pass.hpp"
#include "rows/move.hpp"

namespace trommel {

using namespace detail;

namespace {

/// What an H100's L2 cache takes of random writes.
constexpr Index cached_bytes = 32 << 20;

template <class Number>
struct Claim : Claims<Number> {
  [[nodiscard]] KOKKOS_FUNCTION Index target_of(Index i) const {
    return i < this->extent.size() ? this->targets.template at<KokkosAtomics>(i) : no_row;
  }

  KOKKOS_FUNCTION void operator()(Index i) const {
    if (const Index target = target_of(i); target != no_row) {
      Kokkos::atomic_max(this->winners + target, static_cast<Number>(i));
    }
  }
};

/// These two spare a scatter of a few rows into many all work on the others.
template <class Number>
struct ClearClaim : Claim<Number> {
  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index target = this->target_of(i);
    if (target != no_row) KokkosAtomics::store(this->winners + target, Number{no_row});
  }
};

template <class Number>
struct DropLoser : Claim<Number> {
  Number* winning_targets;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index target = this->target_of(i);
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

template <class Space>
struct PortableScatter : Steps<Space> {
  /// Whether it pays to group far-flung targets before writing to them.
  static constexpr bool groups_targets = false;

  template <class Number>
  void claim(const Claims<Number>& claims, bool /*is_far_flung*/) const {
    for_each(this->exec, "trommel::claim_targets", claims.extent.most, Claim<Number>{claims});
  }
};

template <class Space>
struct CudaScatter : PortableScatter<Space> {
  static constexpr bool groups_targets = true;

  template <class Number>
  void claim(const Claims<Number>& claims, bool is_far_flung) const {
    if (!is_far_flung || claims.targets.rows * Index{sizeof(Number)} <= cached_bytes) {
      return PortableScatter<Space>::claim(claims, false);
    }
    const auto frame = this->call.frame();
    cuda::claim_by_windows(queue_of(*this), claims);
  }
};

/// Only its moves are tuned.
template <class Space>
struct HostScatter : PortableScatter<Space> {};

template <class Steps>
class Scatter {
 public:
  Scatter(const Steps& steps, const RowIndices& targets, Extent extent, std::span<const ColumnPair> columns)
      : steps_(steps), call_(steps.call), targets_(targets), extent_(extent), columns_(columns) {
    for (const ColumnPair& column : columns) row_bytes_ += column.width;
  }

  void run(const ScatterOptions& options) {
    const bool is_dense = targets_.rows <= 2 * extent_.most;
    const bool is_far_flung = is_dense && misses_gpu_cache(options.check == Check::now);
    if (options.unique && !is_far_flung) return scatter_rows(call_, targets_, extent_, columns_);
    if (options.unique && steps_.groups_targets && row_bytes_ <= Index{sizeof(Index)}) return scatter_by_windows();
    with_row_number(std::max(targets_.rows, extent_.most), [&]<class Number>(Number) {
      is_dense ? gather_winners<Number>(is_far_flung) : scatter_winners<Number>();
    });
  }

 private:
  [[nodiscard]] bool misses_gpu_cache(bool may_wait) const {
    if (call_.memory() == Memory::host || targets_.rows * row_bytes_ <= 2 * cached_bytes) return false;
    if (!may_wait) return true;
    auto* count = call_.take_filled<Index>(1, 0);
    for_each(steps_.exec, "trommel::sample_targets", CountLocal::samples * CountLocal::reach,
             CountLocal{targets_.values, extent_, count});
    return call_.fetch(count) < CountLocal::samples / 2;
  }

  /// Rows no wider than their numbers are themselves grouped, by the window of the output that they fall in.
  void scatter_by_windows() {
    constexpr std::uint32_t most_windows = 256;
    const Integers targets = targets_.values;
    const Index width = targets.is_wide ? 8 : 4;
    char* grouped_targets = call_.take<char>(extent_.most * width);
    std::vector<ColumnPair> to_spare{{static_cast<const char*>(targets.data), grouped_targets, width}};
    std::vector<ColumnPair> from_spare;
    for (const ColumnPair& column : columns_) {
      char* spare = call_.take<char>(extent_.most * column.width);
      to_spare.push_back({column.from, spare, column.width});
      from_spare.push_back({spare, column.to, column.width});
    }
    Digits windows = digits_below(targets_.rows, targets.data, width, targets.is_signed, targets_.out_of_range);
    windows.shift = std::bit_width(static_cast<std::uint64_t>(targets_.rows - 1) / most_windows);
    windows.count = ((targets_.rows - 1) >> windows.shift) + 1;
    const DigitPass pass = count_digits(call_, windows, extent_, extent_.most);
    move_by_digit(call_, pass, to_spare);
    scatter_rows(call_, {{grouped_targets, targets.is_wide, false}, targets_.rows}, moved_by(pass), from_spare);
  }

  template <class Number>
  void gather_winners(bool is_far_flung) {
    auto* winners = call_.take_filled<Number>(round_up(targets_.rows, 2), 0xff);
    steps_.claim(Claims<Number>{targets_, extent_, winners}, is_far_flung);
    move_rows(call_, {indices_into(extent_.most, winners), {{}, targets_.rows}, {targets_.rows}, true}, columns_);
  }

  template <class Number>
  void scatter_winners() {
    const Claim<Number> claim{{targets_, extent_, call_.take<Number>(targets_.rows)}};
    auto* winning_targets = call_.take<Number>(extent_.most);
    for_each(steps_.exec, "trommel::clear_claims", extent_.most, ClearClaim<Number>{claim});
    steps_.claim(claim, false);
    for_each(steps_.exec, "trommel::drop_losers", extent_.most, DropLoser<Number>{claim, winning_targets});
    scatter_rows(call_, indices_into(targets_.rows, winning_targets), extent_, columns_);
  }

  const Steps& steps_;
  Call& call_;
  RowIndices targets_;
  Extent extent_;
  std::span<const ColumnPair> columns_;
  Index row_bytes_ = 0;
};

}  // namespace

void detail::scatter_columns(Call& call, const RowIndices& targets, Extent extent, std::span<const ColumnPair> columns,
                             const ScatterOptions& options) {
  if (columns.empty()) return;
  with_steps<PortableScatter, CudaScatter, HostScatter>(
      call, [&](const auto& steps) { Scatter(steps, targets, extent, columns).run(options); });
}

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
  scatter_columns(call, {as_integers(targets), columns.to_rows, out_of_range}, extent, columns.pairs, options);
  call.conclude();
}

}  // namespace trommel
