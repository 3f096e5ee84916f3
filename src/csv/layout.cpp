#include "csv/layout.hpp"

#include "csv/dialect.hpp"
#include "csv/faults.hpp"
#include "csv/header.hpp"
#include "csv/names.hpp"
#include "csv/preamble.hpp"
#include "csv/profile.hpp"

namespace trommel::detail {
namespace {

void report_preamble(const Preamble& preamble, bool has_records, CsvReport& report) {
  report.comments = preamble.comments;
  report.empty_lines = preamble.empty_lines;
  if (!report.comments.empty()) {
    report.notes.push_back(
        concat("skipped ", counted(std::ssize(report.comments), "comment line"),
               has_records ? " at the top" : ", and nothing follows; --no-comments reads them as rows"));
  }
  if (preamble.is_matrix_market) report.notes.emplace_back("skipped the Matrix Market size line");
}

Records skip_titles(const Source& source, Records records, CsvReport& report) {
  const std::size_t titles = count_titles(source, records);
  if (titles > 0) {
    report.notes.push_back(concat("skipped ", counted(static_cast<Index>(titles), "title line"), ", from ",
                                  excerpt(source, records.front().begin)));
  }
  return records.subspan(titles);
}

/// Fills in the names, and where the rows begin. Returns the rows among `records`.
Records read_header(const Source& source, Records records, const Preamble& preamble, std::optional<bool> header,
                    Layout& layout) {
  const Record& first = records.front();
  if (std::ssize(first.cells) > Sample::most_columns) {
    source.fail_at(first.begin, ": the record has more than the limit of ", Sample::most_columns, " fields");
  }
  const bool omits_row_names = header != false && header_omits_row_names(records);
  std::vector<std::string> names;
  if (!preamble.is_matrix_market) names = names_in_comments(preamble.comments, layout.dialect, first.cells.size());
  const bool comment_has_names = !names.empty();

  CsvReport& report = layout.report;
  report.header = header ? *header : omits_row_names || first_is_header(source, records, comment_has_names);
  if (report.header) {
    names = names_in(first);
    if (omits_row_names) names.emplace(names.begin());
    if (!header || comment_has_names) {
      report.notes.push_back(concat("the header is ", excerpt(source, first.begin),
                                    comment_has_names ? "; --no-header would take the names from a comment" : ""));
    }
  } else if (comment_has_names) {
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

SampledColumn sampled_column(const Sample& sample, const Profile& profile) {
  if (!profile.first_text) return {profile.kinds};
  const csv::Cell& cell = *profile.first_text;
  const bool is_rare = profile.numbers > 0 && profile.texts <= 1 + profile.numbers / 10;
  const bool is_padded = spelling_of(cell).find_first_not_of("0123456789") == std::string_view::npos;
  if (!is_rare && !is_padded) return {profile.kinds};
  return {profile.kinds, sample.position_of(cell.begin) - (cell.quoted ? 1 : 0)};
}

void sample_columns(const Sample& sample, Records rows, bool as_text, Layout& layout) {
  // Semicolons and decimal commas come from countries that write a thousand as 1.000.
  layout.points_may_group = layout.dialect.delimiter == ';';
  for (const Profile& profile : profile_columns(rows, layout.names.size())) {
    layout.columns.push_back(as_text ? SampledColumn{kind::text} : sampled_column(sample, profile));
    layout.points_may_group |= profile.is_typed() && profile.decimal_commas > 0;
  }
}

}  // namespace

Layout detect_layout(const Source& source, const CsvOptions& options) {
  const Preamble preamble = read_preamble(source, options);
  const std::optional<Delimiter> delimiter = options.delimiter ? options.delimiter : preamble.declared_delimiter;
  Layout layout;
  layout.dialect = detect_dialect(source, preamble.end, delimiter);
  layout.data_begin = preamble.end;
  const Sample sample(source, preamble.end, layout.dialect, sampled_records);
  Records records = sample.records();

  CsvReport& report = layout.report;
  report.bytes = source.size();
  report.delimiter = layout.dialect.whitespace ? Delimiter::whitespace() : layout.dialect.delimiter;
  report_preamble(preamble, !records.empty(), report);
  if (records.empty()) return layout;
  if (!options.delimiter) {
    report.notes.push_back(usual_width(records) > 1 ? "the delimiter is " + describe(layout.dialect)
                                                    : "no delimiter was found, so there is one column");
  }

  // First, so that a file which is not text at all is told so.
  require_sound_cells(source, sample, records.front(), {});
  if (!options.skip_rows && options.header != false) records = skip_titles(source, records, report);
  require_sound_cells(source, sample, records.front(), {});
  sample_columns(sample, read_header(source, records, preamble, options.header, layout),
                 options.default_type.has_value(), layout);
  return layout;
}

}  // namespace trommel::detail
