#include "csv/header.hpp"

#include <algorithm>

#include "csv/faults.hpp"

namespace trommel::detail {
namespace {

/// Counts of a record's cells, by what they hold and whether the column below them is typed.
struct Comparison {
  Index words = 0;
  Index figures = 0;
  Index words_above_typed = 0;
  Index figures_above_typed = 0;
  Index typed = 0;
  bool starts_empty;

  Comparison(const Record& record, const Profiles& below, const csv::Notation& notation)
      : starts_empty(record.cells.front().is_empty()) {
    for (std::size_t c = 0; c < below.size(); ++c) {
      const Content content = content_of(record.cells[c], notation);
      const Index is_typed = below[c].is_typed() ? 1 : 0;
      typed += is_typed;
      if (content == Content::nothing) continue;
      ++(content == Content::words ? words : figures);
      (content == Content::words ? words_above_typed : figures_above_typed) += is_typed;
    }
  }
};

bool first_recurs(Records records, const csv::Notation& notation) {
  const auto& first = records.front().cells;
  for (const Record& record : records.subspan(1)) {
    for (std::size_t c = 0; c < std::min(first.size(), record.cells.size()); ++c) {
      if (first[c].spelling == record.cells[c].spelling && content_of(first[c], notation) != Content::nothing) {
        return true;
      }
    }
  }
  return false;
}

/// Whether the sparse lines above `table` are titles, if that can be told.
std::optional<bool> are_titles(Records sparse, Records table, const csv::Notation& notation) {
  const Profiles columns = profile_columns(table.subspan(1), table.front().cells.size(), notation);
  const Comparison next(table.front(), columns, notation);
  // The header of one unnamed index and one column is half empty too.
  const bool may_head_an_index = sparse.front().cells.size() == 2 && sparse.front().cells.front().is_empty();
  if (next.words_above_typed == 0) {
    const bool is_all_words = next.figures == 0 && next.typed == 0;
    return is_all_words && !may_head_an_index ? std::nullopt : std::optional(false);
  }

  bool has_table_width = false;
  bool looks_like_rows = false;
  for (const Record& record : sparse) {
    if (record.cells.size() != columns.size()) continue;
    has_table_width = true;
    looks_like_rows = looks_like_rows || Comparison(record, columns, notation).figures_above_typed > 0;
  }
  // The next record may be a row with a remark beside it.
  const bool next_may_be_a_row = has_table_width && next.figures_above_typed > 0;
  if (looks_like_rows && next_may_be_a_row) return false;
  return looks_like_rows || next_may_be_a_row || may_head_an_index ? std::nullopt : std::optional(true);
}

std::optional<bool> is_header(Records records, const Profiles& below, const csv::Notation& notation,
                              bool comment_has_names) {
  const Comparison first(records.front(), below, notation);
  if (first.words_above_typed > 0) {
    // 1,2,unknown is as likely a row with a gap.
    const bool is_mostly_figures =
        first.figures > first.words && content_of(records.front().cells.front(), notation) == Content::figures;
    return is_mostly_figures ? std::nullopt : std::optional(true);
  }
  // A table with numbered columns and an index starts ",0,1".
  if (first.words == 0) return first.figures > 0 && first.starts_empty ? std::nullopt : std::optional(false);
  if (first.figures > 0) return std::nullopt;
  // Nothing stands above the typed columns. That suits an unnamed index, and otherwise a row with nulls.
  const bool is_plain = first.typed > 0 ? first.starts_empty : !comment_has_names && !first_recurs(records, notation);
  return is_plain ? std::optional(true) : std::nullopt;
}

}  // namespace

std::size_t count_titles(const Source& source, Records records, const csv::Notation& notation) {
  const std::size_t width = usual_width(records);
  const auto is_sparse = [&](const Record& record) {
    return 2 * (record.cells.size() - std::ranges::count_if(record.cells, &SampledCell::is_empty)) <= width;
  };
  const auto sparse = static_cast<std::size_t>(std::ranges::find_if_not(records, is_sparse) - records.begin());
  if (sparse == 0 || sparse == records.size() || header_omits_row_names(records)) return 0;

  const std::optional<bool> verdict = are_titles(records.first(sparse), records.subspan(sparse), notation);
  if (verdict) return *verdict ? sparse : 0;
  source.fail_at(records.front().begin, ": cannot tell whether ", excerpt(source, records.front().begin),
                 " is a title or part of the table; set skip_rows (--skip-rows) to 0, or to ",
                 source.line_of(records[sparse].begin) - 1, " to start at ", excerpt(source, records[sparse].begin));
}

bool first_is_header(const Source& source, Records records, const Profiles& below, const csv::Notation& notation,
                     bool comment_has_names) {
  const std::optional<bool> verdict = is_header(records, below, notation, comment_has_names);
  if (verdict) return *verdict;
  source.fail_at(records.front().begin, ": cannot tell whether ", excerpt(source, records.front().begin),
                 " names the columns or is a row; set header (--header or --no-header)",
                 comment_has_names ? ". With --no-header it is a row, and the comment above names the columns. With "
                                     "--no-comments that line is a record"
                                   : "");
}

bool header_omits_row_names(Records records) {
  const auto& header = records.front().cells;
  const auto has_row_name = [&](const Record& row) {
    return row.cells.size() == header.size() + 1 && row.cells.front().quoted;
  };
  return records.size() > 1 && std::ranges::all_of(header, &SampledCell::quoted) &&
         std::ranges::all_of(records.subspan(1), has_row_name);
}

}  // namespace trommel::detail
