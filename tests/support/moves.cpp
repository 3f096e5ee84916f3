#include "support/moves.hpp"

#include "support/serial_rows.hpp"

namespace trommel::test {
namespace {

/// Holds the arguments of one call other than its columns, until the call has run.
class Arguments {
 public:
  Arguments(Context& context, const Load& load) : context_(context), load_(load), random_(load.rows) {
    if (load.size) size_ = counter(context, *load.size);
  }
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;
  ~Arguments() { context_.fence(); }

  /// Those that take part. A size out of range is for the call to refuse.
  [[nodiscard]] Index rows() const { return std::clamp<Index>(load_.size.value_or(load_.rows), 0, load_.rows); }

  std::vector<Index> indices_below(Index limit) { return random_integers<Index>(random_, rows(), -1, limit - 1); }
  std::vector<Index> order() { return random_order(random_, rows()); }
  std::vector<Index> mask() { return random_mask(random_, rows(), 60); }

  Input place(std::vector<Index> values) {
    constexpr Index garbage = 0x7654'3210;
    values.resize(load_.rows, garbage);
    return placed_.emplace(context_, Type::int32, values);
  }

  template <class Options>
  [[nodiscard]] Options options(Options options) const {
    if (size_) options.size = *size_;
    options.check = load_.check;
    return options;
  }

 private:
  Context& context_;
  const Load& load_;
  std::mt19937_64 random_;
  std::optional<Numbers> size_;
  std::optional<Numbers> placed_;
};

Sources run_gather(Context& context, const Load& load) {
  Arguments arguments(context, load);
  Sources indices = arguments.indices_below(arguments.rows());
  gather(context, arguments.place(indices), load.from, load.to, arguments.options(RowOptions{}));
  return indices;
}

template <bool Unique>
Sources run_scatter(Context& context, const Load& load) {
  Arguments arguments(context, load);
  const auto targets = Unique ? arguments.order() : arguments.indices_below(load.rows);
  scatter(context, arguments.place(targets), load.from, load.to, arguments.options(ScatterOptions{.unique = Unique}));
  return serial_scatter(targets, load.rows);
}

Sources run_permute(Context& context, const Load& load) {
  Arguments arguments(context, load);
  Sources order = arguments.order();
  permute(context, arguments.place(order), load.to, arguments.options(RowOptions{}));
  return order;
}

Sources run_compact(Context& context, const Load& load) {
  Arguments arguments(context, load);
  const auto mask = arguments.mask();
  compact(context, arguments.place(mask), load.from, load.to, arguments.options(SelectOptions{}));
  return serial_compact(mask);
}

template <bool Stable>
Sources run_remove_if(Context& context, const Load& load) {
  Arguments arguments(context, load);
  const auto mask = arguments.mask();
  remove_if(context, arguments.place(mask), load.to, arguments.options(RemoveOptions{.stable = Stable}));
  return serial_remove(mask, Stable);
}

template <Index Ways>
Sources run_partition_by(Context& context, const Load& load) {
  Arguments arguments(context, load);
  const auto destinations = arguments.indices_below(Ways);
  partition_by(context, arguments.place(destinations), Ways, load.from, load.to, arguments.options(RowOptions{}));
  return serial_partition(destinations, Ways).sources;
}

}  // namespace

std::vector<Move> moves() {
  return {{"gather", "", false, run_gather},
          {"scatter", "last wins", false, run_scatter<false>},
          {"scatter", "unique", false, run_scatter<true>},
          {"permute", "", true, run_permute},
          {"compact", "", false, run_compact},
          {"remove_if", "stable", true, run_remove_if<true>},
          {"remove_if", "unordered", true, run_remove_if<false>},
          {"partition_by", "in one pass", false, run_partition_by<7>},
          {"partition_by", "in two passes", false, run_partition_by<1500>}};
}

Verdict moves_rightly(Context& context, const Move& move, const std::vector<Shape>& shapes, Index rows,
                      std::optional<Index> size) {
  const Cargo cargo(context, shapes, move.is_in_place ? 0 : rows, rows);
  const Sources sources = move.run(context, {cargo.from(), cargo.to(), rows, size});
  Verdict verdict = move.is_in_place ? cargo.was_rearranged(sources) : cargo.was_copied(sources);
  if (!verdict) verdict.fault = move.call + ' ' + move.variant + ", " + verdict.fault;
  return verdict;
}

}  // namespace trommel::test
