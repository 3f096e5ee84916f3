#include "strings/groups.hpp"

#include "core/atomics.hpp"
#include "core/look_ahead.hpp"
#include "core/reduce.hpp"
#include "cuda/groups.hpp"

namespace trommel::detail {
namespace {

// A direct table is then at most half the size of a hash table.
constexpr Index widest_span_per_row = 4;
// A hash table of fewer rows stays in the cache, and is done before the range would be known.
constexpr Index least_rows_to_survey = Index{1} << 14;

template <class Table, class Row, bool Inserts>
struct ConsultRow {
  static constexpr int hops = Table::hops;

  Consult<Table, Row, Inserts> step;

  [[nodiscard]] KOKKOS_FUNCTION Digest begin(Index row) const { return step.keys.digest(row); }
  void prefetch(int hop, Digest digest) const { step.table.template prefetch<KokkosAtomics>(hop, digest.word); }
  KOKKOS_FUNCTION void finish(Index row, Digest digest) const {
    step.answers[row] = step.template answer<KokkosAtomics>(row, digest);
  }
};

template <class Space>
struct PortableGroups : Steps<Space> {
  template <class Table, class Row, bool Inserts>
  void consult(const Consult<Table, Row, Inserts>& step, Index rows) const {
    using Step = ConsultRow<Table, Row, Inserts>;
    for_each(this->exec, "trommel::consult_table", rows, WithoutLookingAhead<Step>{{step}});
  }
};

template <class Space>
struct HostGroups : PortableGroups<Space> {
  template <class Table, class Row, bool Inserts>
  void consult(const Consult<Table, Row, Inserts>& step, Index rows) const {
    look_ahead(this->exec, "trommel::consult_table", rows, ConsultRow<Table, Row, Inserts>{step});
  }
};

template <class Space>
struct CudaGroups : PortableGroups<Space> {
  template <class Step>
  void consult(const Step& step, Index rows) const {
    cuda::consult(queue_of(*this), step, rows);
  }
};

template <class Step>
void consult(Call& call, const Step& step, Index rows) {
  with_steps<PortableGroups, CudaGroups, HostGroups>(call, [&](const auto& steps) { steps.consult(step, rows); });
}

struct FindBounds {
  using Reducer = Kokkos::MinMax<Index>;
  NumberKeys keys;

  KOKKOS_FUNCTION void operator()(Index row, Reducer::value_type& bounds) const {
    const Digest digest = keys.digest(row);
    if (!digest.can_match) return;
    bounds.min_val = min_of(bounds.min_val, static_cast<Index>(digest.word));
    bounds.max_val = max_of(bounds.max_val, static_cast<Index>(digest.word));
  }
};

/// As yet without slots, if the keys are dense enough.
template <class Row>
std::optional<DirectTable<Row>> direct_table_for(const Call& call, const NumberKeys& keys) {
  const Index rows = keys.column.rows;
  if (rows < least_rows_to_survey) return std::nullopt;
  FindBounds::Reducer::value_type bounds{};
  reduce(call, "trommel::find_bounds", rows, FindBounds{keys}, FindBounds::Reducer(bounds));
  const auto least = static_cast<std::uint64_t>(bounds.min_val);
  const std::uint64_t span = bounds.max_val - least;
  const std::uint64_t widest = std::min<Index>(widest_span_per_row * rows, std::numeric_limits<Row>::max() - 1);
  if (span >= widest) return std::nullopt;
  return DirectTable<Row>{keys, nullptr, static_cast<Index>(span) + 1, least};
}

HashedKeys hashed(Call& call, const Side& side) { return {call.upload(side), static_cast<int>(side.size())}; }

/// The keys of a side, and where their groups go.
template <class Row>
struct Grouped {
  const Side& side;
  Row* groups;  // null, if the side is not to be looked up

  [[nodiscard]] Index rows() const { return side.front().column.rows; }
};

/// Puts one side in a table, and looks up the other.
template <class Row>
class Grouper {
 public:
  Grouper(Call& call, Grouped<Row> own, Grouped<Row> other) : call_(call), own_(own), other_(other) {}

  /// Returns the number of groups if they are not the leading rows, which it may do unless it `needs_leaders`.
  std::optional<Index> run(bool needs_leaders) {
    const auto frame = call_.frame();
    const NumberKeys& first = own_.side.front();
    if (own_.side.size() > 1 || first.column.is_text()) {
      through_hash_table(hashed(call_, own_.side), hashed(call_, other_.side));
    } else if (auto direct = direct_table_for<Row>(call_, first); !direct) {
      through_hash_table(first, other_.side.front());
    } else {
      Row* slots = take_slots<Row>(needs_leaders ? direct->size : 0);
      if (needs_leaders) direct->slots = slots;
      through(*direct, other_.side.front());
      if (!needs_leaders) return direct->size;
    }
    return std::nullopt;
  }

  /// Waits.
  [[nodiscard]] bool has_repeats() const {
    call_.wait();
    return *repeats_.reply != 0;
  }

 private:
  /// Vacant, and with the flag for repeats behind them, so that one launch sets all.
  template <class Slot>
  Slot* take_slots(Index count) {
    const Index words = ceil_div(count * Index{sizeof(Slot)}, sizeof(Index));
    auto* memory = call_.take_filled<Index>(words + 1, 0xff);
    repeats_ = {memory + words, call_.reply()};
    *repeats_.reply = 0;
    return reinterpret_cast<Slot*>(memory);
  }

  template <class Keys>
  void through_hash_table(const Keys& keys, const Keys& other_keys) {
    using Table = HashTable<Keys>;
    const Index size = Table::size_for(own_.rows());
    through(Table{keys, take_slots<typename Table::Slot>(size), size}, other_keys);
  }

  template <class Table, class Keys>
  void through(const Table& table, const Keys& other_keys) {
    consult(call_, Consult<Table, Row, true>{table, table.keys, own_.groups, repeats_}, own_.rows());
    if (other_.groups == nullptr) return;
    consult(call_, Consult<Table, Row, false>{table, other_keys, other_.groups}, other_.rows());
  }

  Call& call_;
  Grouped<Row> own_;
  Grouped<Row> other_;
  Repeats repeats_{};
};

}  // namespace

template <class Row>
void find_leaders(Call& call, const KeyColumn& keys, Row* leaders) {
  const Side side{{keys}};
  Grouper<Row>(call, {side, leaders}, {side, nullptr}).run(true);
  call.wait();  // for the reply, which the next step may use
}

template <class Row>
Groups<Row> find_groups(Call& call, const Side& left_side, const Side& right_side) {
  const Grouped<Row> left{left_side, call.take<Row>(left_side.front().column.rows)};
  const Grouped<Row> right{right_side, call.take<Row>(right_side.front().column.rows)};
  const bool holds_right = right.rows() <= left.rows();
  Grouper<Row> grouper(call, holds_right ? right : left, holds_right ? left : right);
  // A long right side is sorted in any case, and its keys serve for that as they are.
  const std::optional<Index> count = grouper.run(holds_right);
  const bool has_repeats = grouper.has_repeats();
  if (count) return {left.groups, right.groups, *count, Leaders::none, true};
  return {left.groups, right.groups, std::min(left.rows(), right.rows()), holds_right ? Leaders::right : Leaders::left,
          has_repeats};
}

template void find_leaders(Call&, const KeyColumn&, std::int32_t*);
template void find_leaders(Call&, const KeyColumn&, Index*);
template Groups<std::int32_t> find_groups(Call&, const Side&, const Side&);
template Groups<Index> find_groups(Call&, const Side&, const Side&);

}  // namespace trommel::detail
