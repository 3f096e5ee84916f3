// Once rows of equal keys have the same group, the right rows are sorted by group. A left row's partners are then a
// span of that list, in order, and the result is those spans end to end. If the shorter side's keys are unique, a
// group is a partner already.
#include "join/pairs.hpp"

#include <bit>

#include "core/atomics.hpp"
#include "core/look_ahead.hpp"
#include "rows/move.hpp"
#include "scan/scan.hpp"
#include "select/selection.hpp"
#include "sort/search.hpp"
#include "sort/sort_rows.hpp"
#include "strings/spans.hpp"

namespace trommel::detail {
namespace {

template <class Row>
struct MarkGroup {
  const Row* groups;
  std::uint32_t* is_met;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Row group = groups[row];
    if (group == no_row) return;
    const std::uint32_t bit = 1U << group % 32;
    if ((KokkosAtomics::load(is_met + group / 32) & bit) == 0) KokkosAtomics::bit_or(is_met + group / 32, bit);
  }
};

template <class Row>
struct HasPartner {
  const Row* groups;
  const std::uint32_t* is_met;  // null if all are
  bool wanted;

  KOKKOS_FUNCTION bool operator()(Index row) const {
    const Row group = groups[row];
    return (group != no_row && (is_met == nullptr || test_bit(is_met, group))) == wanted;
  }
};

template <class Row>
struct HasRows {
  const Row* group_offsets;

  KOKKOS_FUNCTION bool operator()(Index group) const { return group_offsets[group + 1] > group_offsets[group]; }
};

/// Turns each left row's group into the start of its span.
template <class Row>
struct FindSpans {
  static constexpr int hops = 1;

  Row* groups;
  const Row* group_offsets;
  Row least_size;
  Index* sizes;

  [[nodiscard]] KOKKOS_FUNCTION Row begin(Index row) const { return groups[row]; }
  void prefetch(int /*hop*/, Row group) const { prefetch_pair(group_offsets + max_of<Row>(group, 0)); }

  KOKKOS_FUNCTION void finish(Index row, Row group) const {
    const Row start = group == no_row ? 0 : group_offsets[group];
    const Row size = group == no_row ? 0 : group_offsets[group + 1] - start;
    groups[row] = size == 0 ? Row{no_row} : start;
    sizes[row] = max_of(size, least_size);
  }
};

/// It stops at a size that no memory holds, so that it cannot wrap.
struct CappedSum : Sum<Index> {
  [[nodiscard]] KOKKOS_FUNCTION static Index combine(Index a, Index b) { return min_of(a + b, Index{1} << 61); }
};

template <class Row>
class PairFinder {
 public:
  PairFinder(Call& call, const Side& left, const Side& right, Storage storage,
             const std::function<void(Index, Index)>& admit)
      : call_(call),
        storage_(storage),
        admit_(admit),
        left_rows_(left.front().column.rows),
        right_rows_(right.front().column.rows),
        groups_(find_groups<Row>(call, left, right)) {}

  Pairs find(Join how) {
    if (how == Join::semi || how == Join::anti) return list_left_rows(how == Join::semi);
    if (how == Join::full) right_alone_ = select({groups_.right, met_by(groups_.left, left_rows_), false}, right_rows_);
    if (!groups_.has_repeats && how == Join::inner) {
      pair_with_leaders();
    } else if (!groups_.has_repeats && groups_.leaders == Leaders::right) {
      pair_every_left_row();
    } else {
      pair_by_spans(how != Join::inner);
    }
    if (right_alone_) append_right_alone(*right_alone_);
    return result_;
  }

 private:
  const std::uint32_t* met_by(const Row* groups, Index rows) {
    auto* is_met = call_.take_filled<std::uint32_t>(2 * ceil_div(groups_.count, 64), 0);
    for_each(call_, "trommel::mark_groups", rows, MarkGroup<Row>{groups, is_met});
    return is_met;
  }

  /// Waits for the count.
  Compaction select(const HasPartner<Row>& is_kept, Index rows) {
    return select_counted(call_, marker_of<Context>(is_kept), rows);
  }

  Compaction select_grouped(const Row* groups, Index rows) { return select({groups, nullptr, true}, rows); }

  /// With their groups.
  void list(const Compaction& rows, Row* numbers, const Row* groups, Row* their_groups) {
    list_kept(call_, rows, numbers, std::array{pair_of(groups, their_groups)});
  }

  void sort_by_group(Row* groups, Row* rows, Index size) {
    sort_rows(call_, {order_of_groups(), sizeof(Row), {size}, {groups, rows}, {groups, rows}});
  }

  [[nodiscard]] KeyOrder order_of_groups() const {
    const std::uint64_t greatest = std::max<Index>(groups_.count - 1, 0);
    return {.width = sizeof(Row), .bits = static_cast<int>(std::bit_width(greatest))};
  }

  /// For so many pairs, and the right rows that follow them.
  void allocate_result(Index pairs, bool has_right = true) {
    const Index size = pairs + (right_alone_ ? right_alone_->kept.most : 0);
    admit_(size, Index{sizeof(Row)} * (has_right ? 2 : 1));
    result_.left = make_column(call_, storage_, "left", type_of<Row>(), size);
    result_.right = make_column(call_, storage_, "right", type_of<Row>(), has_right ? size : 0);
  }

  [[nodiscard]] Row* left() const { return static_cast<Row*>(result_.left.values.get()); }
  [[nodiscard]] Row* right() const { return static_cast<Row*>(result_.right.values.get()); }

  Pairs list_left_rows(bool with_partner) {
    const std::uint32_t* is_met = groups_.leaders == Leaders::right ? nullptr : met_by(groups_.right, right_rows_);
    const Compaction rows = select({groups_.left, is_met, with_partner}, left_rows_);
    allocate_result(rows.kept.most, false);
    list_kept(call_, rows, left());
    return result_;
  }

  void pair_with_leaders() {
    const bool leads_right = groups_.leaders == Leaders::right;
    const Compaction rows =
        leads_right ? select_grouped(groups_.left, left_rows_) : select_grouped(groups_.right, right_rows_);
    allocate_result(rows.kept.most);
    if (leads_right) return list(rows, left(), groups_.left, right());
    list(rows, right(), groups_.right, left());
    sort_by_group(left(), right(), rows.kept.most);
  }

  void pair_every_left_row() {
    allocate_result(left_rows_);
    number_rows(call_, left(), sizeof(Row), left_rows_);
    copy(call_.space(), right(), groups_.left, left_rows_ * Index{sizeof(Row)});
  }

  void pair_by_spans(bool keeps_unmatched) {
    Row* partners = call_.take<Row>(right_rows_);
    const Row* group_offsets = sort_right_rows(partners);

    auto* offsets = call_.take<Index>(left_rows_ + 1);
    for_each_looking_ahead(call_, "trommel::find_spans", left_rows_,
                           FindSpans<Row>{groups_.left, group_offsets, keeps_unmatched ? 1 : 0, offsets});
    if constexpr (sizeof(Row) < sizeof(Index)) {
      exclusive_sum(call_, offsets, left_rows_);
    } else {
      scan_in_order(launch_of(call_, "trommel::place_spans"), InPlace<CappedSum>{{}, offsets}, {left_rows_},
                    offsets + left_rows_);
    }
    const Index pairs = call_.fetch(offsets + left_rows_);
    allocate_result(pairs);
    if (const auto listed = rows_worth_listing(group_offsets, pairs)) {
      result_.right_list.emplace(std::exchange(partners, nullptr), *listed, sizeof(Row), type_of<Row>(),
                                 call_.memory());
    }
    fill_spans(call_, "trommel::list_pairs", ListPairs<Row>{groups_.left, partners, left(), right()}, offsets,
               left_rows_, pairs);
  }

  /// Where right rows are used often and several at a time, it pays to bring those of a group together first.
  std::optional<Index> rows_worth_listing(const Row* group_offsets, Index pairs) {
    constexpr Index least_pairs = Index{1} << 16;
    constexpr Index least_repeats = 4;
    if (storage_ != Storage::scratch || right_alone_ || pairs < least_pairs) return std::nullopt;
    const Index listed = call_.fetch(group_offsets + groups_.count);
    if (pairs < least_repeats * listed) return std::nullopt;
    const auto frame = call_.frame();
    const HasRows<Row> has_rows{group_offsets};
    const Index groups = select_counted(call_, marker_of<Context>(has_rows), groups_.count).kept.most;
    return listed >= least_repeats * groups ? std::optional(listed) : std::nullopt;
  }

  /// Lists those that have a group, and returns where each group starts.
  const Row* sort_right_rows(Row* numbers) {
    const Index size = groups_.count + 1;
    const Output offsets{call_.take<Row>(size), size, sizeof(Row), type_of<Row>(), call_.memory()};
    const auto frame = call_.frame();
    const Compaction rows = select_grouped(groups_.right, right_rows_);
    Row* groups = call_.take<Row>(rows.kept.most);
    list(rows, numbers, groups_.right, groups);
    sort_by_group(groups, numbers, rows.kept.most);
    find_offsets(call_, order_of_groups(), groups, rows.kept, {groups_.count}, offsets);
    return offsets.as<Row>();
  }

  void append_right_alone(const Compaction& rows) {
    const Index first = result_.left.size - rows.kept.most;
    fill(call_.space(), left() + first, 0xff, rows.kept.most * Index{sizeof(Row)});
    list_kept(call_, rows, right() + first);
  }

  Call& call_;
  Storage storage_;
  const std::function<void(Index, Index)>& admit_;
  Index left_rows_;
  Index right_rows_;
  Groups<Row> groups_;
  std::optional<Compaction> right_alone_;
  Pairs result_;
};

}  // namespace

Pairs find_pairs(Call& call, const Side& left, const Side& right, Join how, Storage storage,
                 const std::function<void(Index, Index)>& admit) {
  Pairs pairs;
  with_row_number(std::max(left.front().column.rows, right.front().column.rows),
                  [&]<class Row>(Row) { pairs = PairFinder<Row>(call, left, right, storage, admit).find(how); });
  return pairs;
}

}  // namespace trommel::detail
