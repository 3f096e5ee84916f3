#include "sort/merge_sort.hpp"

#include "core/steps.hpp"
#include "sort/merge_teams.hpp"

namespace trommel::detail {
namespace {

template <class Word, class Space>
void sort_windows(const Space& exec, const MergeSort& sort, const KeyedRows& spare) {
  const SortJob& job = sort.job;
  for_each(exec, "trommel::find_windows", sort.window_count + 1, FindWindow{sort});
  for_each_team(exec, "trommel::sort_pieces", sort.window_count, SortPieces<Word>{sort});
  if (job.extent.most <= piece_rows) return;
  for_each(exec, "trommel::check_seams", sort.window_count, CheckSeam<Word>{sort});
  // Only the space knows the longest segment, so these are as many rounds as one of all rows would need.
  for (Index length = piece_rows; length < job.extent.most; length *= 4) {
    for (const auto& round : {MergeRuns<Word>{sort, job.result, spare, length, length},
                              MergeRuns<Word>{sort, spare, job.result, 2 * length, length}}) {
      for_each_team(exec, "trommel::merge_runs", round.teams(), round);
    }
  }
}

}  // namespace

void merge_sort(Call& call, const SortJob& job, const KeyedRows& spare) {
  const Index windows = ceil_div(job.extent.most, piece_rows);
  const MergeSort sort{job, windows, call.take<Window>(windows + 1), call.take<Index>(1)};
  with_unsigned_type(job.order.width, [&]<class Word>(std::type_identity<Word>) {
    std::visit([&](const auto& exec) { sort_windows<Word>(exec, sort, spare); }, call.space());
  });
}

}  // namespace trommel::detail
