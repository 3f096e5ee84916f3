#include "csv/verdicts.hpp"

#include "core/steps.hpp"
#include "select/selection.hpp"

namespace trommel::detail {
namespace {

using csv::Verdict;

static_assert(static_cast<int>(BadReason::too_long) == static_cast<int>(csv::Reason::too_long));

struct JudgeRecord {
  csv::Marks marks;
  const std::uint32_t* starts;
  std::uint32_t columns;
  std::uint32_t* verdicts;

  KOKKOS_FUNCTION void operator()(Index record) const {
    verdicts[record] = csv::judge(marks, starts[record], starts[record + 1], columns).code;
  }
};

/// Counts the bad records in the upper half of a word, and the empty lines in the lower.
struct SortRecord {
  const std::uint32_t* verdicts;
  bool keeps_empty_lines;
  bool* is_row;
  bool* is_bad;

  KOKKOS_FUNCTION void operator()(Index record, Index& counts) const {
    const Verdict verdict{verdicts[record]};
    const bool is_empty = verdict.code == Verdict::empty_line;
    is_row[record] = verdict.code == Verdict::row || (is_empty && keeps_empty_lines);
    is_bad[record] = verdict.is_bad();
    counts += Index{verdict.is_bad()} << 32 | Index{is_empty && !keeps_empty_lines};
  }
};

struct DescribeRecord {
  Tokens tokens;
  const std::uint32_t* verdicts;
  const Index* records;
  BadRecord* described;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const std::uint32_t start = tokens.starts[records[i]];
    const Verdict verdict{verdicts[records[i]]};
    described[i] = {tokens.origin.line + tokens.marks.lines_before(start), tokens.origin.offset + start,
                    verdict.column(), static_cast<BadReason>(verdict.reason())};
  }
};

RecordList list_marked(Call& call, const bool* marked, Index size) {
  const Input list = list_kept_rows(call, {marked, size, sizeof(bool), Type::boolean, call.memory()});
  return {list.as<Index>(), static_cast<std::uint32_t>(list.size)};
}

}  // namespace

std::uint32_t* judge_records(Call& call, const Tokens& tokens, std::uint32_t columns) {
  if (tokens.is_regular) return call.take_filled<std::uint32_t>(round_up(tokens.records, 2), 0xff);
  auto* verdicts = call.take<std::uint32_t>(tokens.records);
  for_each(call, "trommel::judge_records", tokens.records, JudgeRecord{tokens.marks, tokens.starts, columns, verdicts});
  return verdicts;
}

ChosenRecords select_records(Call& call, const Tokens& tokens, const std::uint32_t* verdicts, bool keeps_empty_lines) {
  if (verdicts == nullptr) return {{nullptr, tokens.records}, {}, 0};
  const SortRecord sort{verdicts, keeps_empty_lines, call.take<bool>(tokens.records), call.take<bool>(tokens.records)};
  Index counts = 0;
  std::visit(
      [&](const auto& exec) {
        Kokkos::parallel_reduce("trommel::sort_records", range(exec, tokens.records), sort, counts);
      },
      call.space());
  ChosenRecords selection{list_marked(call, sort.is_row, tokens.records), {}, counts & 0xffffffff};
  if (counts >> 32 != 0) selection.bad = list_marked(call, sort.is_bad, tokens.records);
  return selection;
}

std::vector<BadRecord> describe_bad_records(Call& call, const Tokens& tokens, const std::uint32_t* verdicts,
                                            RecordList bad) {
  std::vector<BadRecord> described(bad.size);
  if (bad.size == 0) return described;
  const auto frame = call.frame();
  const DescribeRecord describe{tokens, verdicts, bad.records, call.take<BadRecord>(bad.size)};
  for_each(call, "trommel::describe_bad_records", bad.size, describe);
  call.fetch<BadRecord>(describe.described, described);
  return described;
}

}  // namespace trommel::detail
