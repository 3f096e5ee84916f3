#include "strings/groups.hpp"

#include "core/atomics.hpp"
#include "core/look_ahead.hpp"
#include "cuda/groups.hpp"

namespace trommel::detail {
namespace {

// A direct table is then at most half the size of a hash table.
constexpr Index widest_span_per_row = 4;
// A hash table of fewer rows stays in the cache, and is done before the range would be known.
constexpr Index least_rows_to_survey = Index{1} << 14;

struct RelaxedAtomics : KokkosAtomics {
  template <class T>
  KOKKOS_FUNCTION static T load_nearby(T* address) {
    return load(address);
  }
};

template <class Table, class Row, bool Inserts>
struct ConsultRow {
  static constexpr int hops = Table::hops;

  Consult<Table, Row, Inserts> step;

  [[nodiscard]] KOKKOS_FUNCTION Digest begin(Index row) const { return step.keys.digest(row); }
  void prefetch(int hop, Digest digest) const { step.table.template prefetch<KokkosAtomics>(hop, digest.word); }
  KOKKOS_FUNCTION void finish(Index row, Digest digest) const {
    step.answers[row] = step.template answer<RelaxedAtomics>(row, digest);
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
  std::visit(
      [&](const auto& exec) {
        Kokkos::parallel_reduce("trommel::find_bounds", range(exec, rows), FindBounds{keys},
                                FindBounds::Reducer(bounds));
      },
      call.space());
  const auto least = static_cast<std::uint64_t>(bounds.min_val);
  const std::uint64_t span = bounds.max_val - least;
  const std::uint64_t widest = std::min<Index>(widest_span_per_row * rows, std::numeric_limits<Row>::max() - 1);
  if (span >= widest) return std::nullopt;
  return DirectTable<Row>{keys, nullptr, static_cast<Index>(span) + 1, least};
}

template <class Keys>
HashTable<Keys> hash_table_for(Call& call, const Keys& keys, Index rows) {
  using Table = HashTable<Keys>;
  const Index size = Table::size_for(rows);
  return {keys, call.take_filled<typename Table::Slot>(size, 0xff), size};
}

HashedKeys hashed(Call& call, const Side& side) { return {call.upload(side), static_cast<int>(side.size())}; }

struct Outcome {
  Index count;
  bool has_repeats;
};

/// Puts one side in a table, and looks up the other, if there is one. Unless it `needs_leaders`, any numbers will do.
template <class Row>
Outcome number_keys(Call& call, const Side& own, Row* own_groups, const Side& other, Row* other_groups,
                    bool needs_leaders) {
  const auto frame = call.frame();
  const Index rows = own.front().column.rows;
  auto* has_repeats = call.take_filled<std::uint32_t>(2, 0);
  const auto through = [&]<class Table>(const Table& table, const auto& other_keys) {
    consult(call, Consult<Table, Row, true>{table, table.keys, own_groups, has_repeats}, rows);
    if (other_groups == nullptr) return false;
    consult(call, Consult<Table, Row, false>{table, other_keys, other_groups}, other.front().column.rows);
    return !needs_leaders || call.fetch(has_repeats) != 0;
  };
  if (own.size() > 1 || own.front().column.is_text()) {
    const HashedKeys other_keys = hashed(call, other);
    return {rows, through(hash_table_for(call, hashed(call, own), rows), other_keys)};
  }
  auto direct = direct_table_for<Row>(call, own.front());
  if (!direct) return {rows, through(hash_table_for(call, own.front(), rows), other.front())};
  if (needs_leaders) direct->slots = call.take_filled<Row>(round_up(direct->size, 2), 0xff);
  return {needs_leaders ? rows : direct->size, through(*direct, other.front())};
}

}  // namespace

template <class Row>
void find_leaders(Call& call, const KeyColumn& keys, Row* leaders) {
  const Side side{{keys}};
  number_keys<Row>(call, side, leaders, side, nullptr, true);
}

template <class Row>
Groups<Row> find_groups(Call& call, const Side& left, const Side& right) {
  const Index left_rows = left.front().column.rows;
  const Index right_rows = right.front().column.rows;
  Row* of_left = call.take<Row>(left_rows);
  Row* of_right = call.take<Row>(right_rows);
  const bool holds_right = right_rows <= left_rows;
  const Outcome outcome = holds_right ? number_keys(call, right, of_right, left, of_left, true)
                                      : number_keys(call, left, of_left, right, of_right, false);
  return {of_left, of_right, outcome.count, holds_right, holds_right && !outcome.has_repeats};
}

template void find_leaders(Call&, const KeyColumn&, std::int32_t*);
template void find_leaders(Call&, const KeyColumn&, Index*);
template Groups<std::int32_t> find_groups(Call&, const Side&, const Side&);
template Groups<Index> find_groups(Call&, const Side&, const Side&);

}  // namespace trommel::detail
