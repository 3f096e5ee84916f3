// The portable sort. Digit passes, least significant first, cover the bits in which the codes differ. Where those are
// many, the passes take only enough of the highest to leave short buckets, and a merge sort finishes each. Segments
// and small input take the merge sort alone.
//
// It waits when it has over 32,768 rows and no segments, to learn which bits differ.
#include "core/steps.hpp"
#include "rows/digit_pass.hpp"
#include "rows/move.hpp"
#include "rows/teams.hpp"
#include "sort/keys.hpp"
#include "sort/merge_sort.hpp"
#include "sort/search.hpp"
#include "sort/sort_rows.hpp"

namespace trommel::detail {
namespace {

constexpr Index most_rows_merged = Index{1} << 15;  // up to here, passes cost more in launches than they save
constexpr int digit_bits = 8;
constexpr int least_bucket_bits = 3;  // buckets of 8 rows or more keep their offsets to a byte a row
constexpr int passes_worth_a_finish = 2;

/// Of some codes. It starts as zeros.
struct Survey {
  std::uint64_t inverse_of_least;
  std::uint64_t greatest;
  std::uint64_t differing_bits;
  std::uint64_t descents;  // zero if they are in order

  KOKKOS_FUNCTION void join(const Survey& other) {
    Kokkos::atomic_max(&inverse_of_least, other.inverse_of_least);
    Kokkos::atomic_max(&greatest, other.greatest);
    Kokkos::atomic_or(&differing_bits, other.differing_bits);
    Kokkos::atomic_or(&descents, other.descents);
  }
};

/// In teams, since a parallel_reduce may allocate.
template <class Word>
struct SurveyTile {
  using Memory = Survey;
  static constexpr int lanes = 128;
  static constexpr int teams_per_core = 8;
  static constexpr int tile_rows = 16384;

  Codes<Word> code_of;
  Index rows;
  Survey* of_all;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Survey& of_team) const {
    const Index first = team.league_rank() * Index{tile_rows};
    Survey of_lane{};
    in_team(team, min_of(rows - first, Index{tile_rows}), [&](int i) {
      const std::uint64_t code = code_of(first + i);
      const std::uint64_t before = code_of(max_of<Index>(first + i - 1, 0));
      of_lane = {max_of(of_lane.inverse_of_least, ~code), max_of(of_lane.greatest, code),
                 of_lane.differing_bits | (code ^ before), of_lane.descents | (code < before ? 1 : 0)};
    });
    if (team.team_rank() == 0) of_team = of_lane;
    team.team_barrier();
    if (team.team_rank() != 0) of_team.join(of_lane);
    team.team_barrier();
    if (team.team_rank() == 0) of_all->join(of_team);
  }
};

/// The digits that the passes take, of each code less a base.
struct Plan {
  std::uint64_t base = 0;
  std::vector<int> shifts;
  std::optional<Bins> buckets{};  // that the passes leave to be sorted
};

Plan passes_over(std::uint64_t bits, std::uint64_t base) {
  Plan plan{base, {}};
  for (; bits != 0; bits &= ~low_bits(plan.shifts.back() + digit_bits)) plan.shifts.push_back(trailing_zeros(bits));
  return plan;
}

Plan plan_for(const Survey& survey, Index rows) {
  if (survey.descents == 0) return {};
  // Small numbers of both signs differ in every bit, but lie in a narrow range.
  const std::uint64_t least = ~survey.inverse_of_least;
  const std::uint64_t range = survey.greatest - least;
  const auto range_bits = static_cast<int>(std::bit_width(range));
  Plan whole = std::min(passes_over(survey.differing_bits, 0),
                        passes_over(low_bits(range_bits) & ~(lowest_bit(survey.differing_bits) - 1), least),
                        [](const Plan& a, const Plan& b) { return a.shifts.size() < b.shifts.size(); });

  const int top_passes = std::max(1, (63 - leading_zeros(rows) - least_bucket_bits) / digit_bits);
  if (std::ssize(whole.shifts) <= top_passes + passes_worth_a_finish) return whole;
  const int shift = range_bits - top_passes * digit_bits;
  Plan top = passes_over(low_bits(range_bits) & ~low_bits(shift), least);
  top.buckets = {static_cast<Index>(range >> shift) + 1, least, shift};
  return top;
}

/// Writes the digits of four rows as one word, for a digit pass to take as its keys.
template <class Word>
struct TakeDigits {
  Codes<Word> code_of;
  Index rows;
  Word base;
  int shift;
  std::uint32_t* fours;

  KOKKOS_FUNCTION void operator()(Index four) const {
    std::uint32_t digits = 0;
    for (int k = 0; k < 4; ++k) {
      const auto digit = static_cast<std::uint8_t>((code_of(min_of(4 * four + k, rows - 1)) - base) >> shift);
      digits |= std::uint32_t{digit} << 8 * k;
    }
    fours[four] = digits;
  }
};

Survey survey_keys(Call& call, const SortJob& job) {
  const Index rows = job.extent.most;
  auto* survey = call.take_filled<Survey>(1, 0);
  with_unsigned_type(job.order.width, [&]<class Word>(std::type_identity<Word>) {
    const SurveyTile<Word> step{{job.source.keys, job.order}, rows, survey};
    std::visit(
        [&](const auto& exec) { for_each_team(exec, "trommel::survey_keys", ceil_div(rows, step.tile_rows), step); },
        call.space());
  });
  return call.fetch(survey);
}

std::vector<ColumnPair> columns_of(const SortJob& job, const KeyedRows& to) {
  std::vector<ColumnPair> columns{{static_cast<char*>(job.source.keys), static_cast<char*>(to.keys), job.order.width}};
  if (job.value_width > 0) {
    columns.push_back({static_cast<char*>(job.source.values), static_cast<char*>(to.values), job.value_width});
  }
  return columns;
}

void sort_by_digit(Call& call, const SortJob& job, std::uint64_t base, int shift, const KeyedRows& to) {
  const auto frame = call.frame();
  const Index rows = job.extent.most;
  auto* digits = call.take<std::uint32_t>(ceil_div(rows, 4));
  with_unsigned_type(job.order.width, [&]<class Word>(std::type_identity<Word>) {
    for_each(call, "trommel::take_digits", ceil_div(rows, 4),
             TakeDigits<Word>{{job.source.keys, job.order}, rows, static_cast<Word>(base), shift, digits});
  });
  move_by_digit(call, count_digits(call, {digits, 1, 1U << digit_bits}, job.extent, rows), columns_of(job, to));
}

/// The job's source follows the rows from pass to pass.
void radix_sort(Call& call, SortJob job, const KeyedRows& spare) {
  if (job.extent.actual != nullptr) job.extent = {call.fetch(job.extent.actual)};
  const Index rows = job.extent.most;
  const Plan plan = plan_for(survey_keys(call, job), rows);
  if (job.numbers_rows()) {
    number_rows(call, job.result.values, job.value_width, rows);
    job.source.values = job.result.values;
  }
  for (const int shift : plan.shifts) {
    const KeyedRows& to = job.source.keys == spare.keys ? job.result : spare;
    sort_by_digit(call, job, plan.base, shift, to);
    job.source = to;
  }
  if (const auto& buckets = plan.buckets) {
    const Index size = buckets->count + 1;
    const Output offsets{call.take<Index>(size), size, sizeof(Index), Type::int64, call.memory()};
    find_offsets(call, job.order, job.source.keys, job.extent, *buckets, offsets);
    job.segments = {as_integers(offsets), buckets->count};
    return merge_sort(call, job, spare);
  }
  for (const auto& [from, to, width] : columns_of(job, job.result)) {
    if (from != to) copy(call.space(), to, from, rows * width);
  }
}

}  // namespace

void sort_portably(Call& call, const SortJob& job) {
  const Index rows = job.extent.most;
  const KeyedRows spare{call.take<char>(rows * job.order.width),
                        job.value_width > 0 ? call.take<char>(rows * job.value_width) : nullptr};
  if (job.segments.are_given() || rows <= most_rows_merged) return merge_sort(call, job, spare);
  radix_sort(call, job, spare);
}

}  // namespace trommel::detail
