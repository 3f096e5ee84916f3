// Tells titles, header and rows apart. Where the text does not settle it, the user is asked.
#include "csv/layout.hpp"

#include <algorithm>

#include "csv/dialect.hpp"
#include "csv/faults.hpp"
#include "csv/names.hpp"
#include "csv/preamble.hpp"

namespace trommel::detail {
namespace {

/// How the first of some records compares with those below it.
struct FirstRecord {
  bool has_words = false;
  bool has_figures = false;
  bool has_typed_column = false;
  bool has_words_above_figures = false;

  explicit FirstRecord(Records records) {
    const auto& cells = records.front().cells;
    const std::vector<bool> typed = typed_columns(records.subspan(1), cells.size());
    for (std::size_t c = 0; c < cells.size(); ++c) {
      const Content content = content_of(cells[c]);
      has_words |= content == Content::words;
      has_figures |= content == Content::figures;
      has_typed_column |= typed[c];
      has_words_above_figures |= typed[c] && content == Content::words;
    }
  }
};

bool first_recurs(Records records) {
  const auto& first = records.front().cells;
  return std::ranges::any_of(records.subspan(1), [&](const Record& record) {
    for (std::size_t c = 0; c < std::min(first.size(), record.cells.size()); ++c) {
      if (content_of(first[c]) != Content::nothing && spelling_of(first[c]) == spelling_of(record.cells[c])) {
        return true;
      }
    }
    return false;
  });
}

/// R's write.table gives every row a quoted name, and the header no field for it.
bool header_omits_row_names(Records records) {
  const auto& header = records.front().cells;
  const auto has_row_name = [&](const Record& row) {
    return row.cells.size() == header.size() + 1 && row.cells[0].quoted;
  };
  return records.size() > 1 && std::ranges::all_of(header, &csv::Cell::quoted) &&
         std::ranges::all_of(records.subspan(1), has_row_name);
}

std::size_t count_titles(const Source& source, Records records, const CsvOptions& options) {
  if (options.skip_rows || options.header == false || header_omits_row_names(records)) return 0;
  const std::size_t width = usual_width(records);
  const auto is_sparse = [&](const Record& record) {
    const auto is_filled = [](const csv::Cell& cell) { return !spelling_of(cell.trimmed()).empty(); };
    return 2 * static_cast<std::size_t>(std::ranges::count_if(record.cells, is_filled)) <= width;
  };
  const auto titles = static_cast<std::size_t>(std::ranges::find_if_not(records, is_sparse) - records.begin());
  if (titles == 0 || titles == records.size()) return 0;

  const FirstRecord next(records.subspan(titles));
  if (next.has_words_above_figures) return titles;
  const bool starts_unnamed = records.front().cells.size() == width && records.front().cells[0].is_bare_empty();
  if (!next.has_figures && !next.has_typed_column && !starts_unnamed) {
    source.fail_at(records.front().begin, ": cannot tell whether ", excerpt(source, records.front().begin),
                   " is a title or part of the table; set skip_rows (--skip-rows) to 0, or to ",
                   source.line_of(records[titles].begin) - 1, " to start at ", excerpt(source, records[titles].begin));
  }
  return 0;
}

bool first_is_header(const Source& source, Records records, bool comment_has_names) {
  const FirstRecord first(records);
  if (first.has_words_above_figures) return true;
  if (!first.has_words) {
    // A table with numbered columns and an index starts ",0,1".
    if (!first.has_figures || !records.front().cells[0].is_bare_empty()) return false;
  } else if (!first.has_figures) {
    if (first.has_typed_column || !(comment_has_names || first_recurs(records))) return true;
  }
  source.fail_at(records.front().begin, ": cannot tell whether ", excerpt(source, records.front().begin),
                 " names the columns or is a row; set header (--header or --no-header)");
}

SampledColumn sample_column(const Sample& sample, Records rows, std::size_t column, std::size_t width) {
  SampledColumn sampled;
  Index numbers = 0;
  Index texts = 0;
  for (const Record& row : rows) {
    if (row.cells.size() != width) continue;
    const csv::Cell& cell = row.cells[column];
    const Kinds kinds = kinds_of(cell);
    sampled.kinds |= kinds;
    if (kinds != kind::null) ++(kinds == kind::text ? texts : numbers);
    if (kinds == kind::text && !sampled.rare_text) {
      sampled.rare_text = sample.position_of(cell.begin) - (cell.quoted ? 1 : 0);
    }
  }
  if (numbers == 0 || texts > 1 + numbers / 10) sampled.rare_text.reset();
  return sampled;
}

void note_preamble(const Preamble& preamble, CsvReport& report) {
  report.comments = preamble.comments;
  report.empty_lines = preamble.empty_lines;
  if (!report.comments.empty()) {
    report.notes.push_back("skipped " + counted(std::ssize(report.comments), "comment line") + " at the top");
  }
  if (preamble.is_matrix_market) report.notes.emplace_back("skipped the Matrix Market size line");
}

/// Fills in the names, and where the rows begin. Returns the rows among `records`.
Records read_header(const Source& source, Records records, const Preamble& preamble, std::optional<bool> header,
                    Layout& layout) {
  const Record& first = records.front();
  const bool omits_row_names = header != false && header_omits_row_names(records);
  std::vector<std::string> names;
  if (!preamble.is_matrix_market) names = names_in_comments(preamble.comments, layout.dialect, first.cells.size());

  CsvReport& report = layout.report;
  report.header = header ? *header : omits_row_names || first_is_header(source, records, !names.empty());
  if (report.header) {
    names = names_in(first);
    if (omits_row_names) names.emplace(names.begin());
    if (!header) report.notes.push_back("the header is " + excerpt(source, first.begin));
  } else if (!names.empty()) {
    report.notes.emplace_back("no header; a comment names the columns");
  } else if (!header) {
    report.notes.emplace_back("no header; the columns are c0, c1, ...");
  }
  report.first_column_unnamed = !names.empty() && names.front().empty();
  report.empty_lines += first.empty_lines_before;

  names.resize(std::max(names.size(), first.cells.size()));
  layout.names = made_unique(std::move(names));
  layout.data_begin = report.header ? first.end : first.begin;
  return records.subspan(report.header ? 1 : 0);
}

}  // namespace

Layout detect_layout(const Source& source, const CsvOptions& options) {
  const Preamble preamble = read_preamble(source, options);
  Layout layout;
  layout.dialect =
      detect_dialect(source, preamble.end, options.delimiter ? options.delimiter : preamble.declared_delimiter);
  layout.data_begin = preamble.end;

  CsvReport& report = layout.report;
  report.bytes = source.size();
  report.delimiter = layout.dialect.whitespace ? Delimiter::whitespace() : layout.dialect.delimiter;
  note_preamble(preamble, report);

  const Sample sample(source, preamble.end, layout.dialect, sampled_records);
  Records records = sample.records();
  if (records.empty()) return layout;
  if (!options.delimiter) report.notes.push_back("the delimiter is " + describe(layout.dialect));

  // First, so that a file which is not text at all is told so.
  require_sound_cells(source, sample, records.front(), {});
  const std::size_t titles = count_titles(source, records, options);
  for (const Record& title : records.first(titles)) {
    report.notes.push_back("skipped the title " + excerpt(source, title.begin));
  }
  records = records.subspan(titles);
  require_sound_cells(source, sample, records.front(), {});
  if (std::ssize(records.front().cells) > Sample::most_columns) {
    source.fail_at(records.front().begin, ": the record has more than the limit of ", Sample::most_columns, " fields");
  }

  const Records rows = read_header(source, records, preamble, options.header, layout);
  for (std::size_t c = 0; c < layout.names.size(); ++c) {
    layout.columns.push_back(options.text ? SampledColumn{kind::text}
                                          : sample_column(sample, rows, c, layout.names.size()));
  }
  return layout;
}

}  // namespace trommel::detail
