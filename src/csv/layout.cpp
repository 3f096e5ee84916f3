#include "csv/layout.hpp"

#include <algorithm>
#include <unordered_map>

#include "csv/dialect.hpp"
#include "csv/faults.hpp"
#include "csv/header.hpp"
#include "csv/names.hpp"
#include "csv/preamble.hpp"

namespace trommel::detail {
namespace {

constexpr std::size_t sampled_records = 1000;

SampledColumn sampled_column(const Sample& sample, const Profile& profile) {
  SampledColumn column{profile.kinds};
  if (!profile.first_text) return column;
  const SampledCell& cell = *profile.first_text;
  column.needs_other_marks = profile.other_marks == profile.texts;
  const bool is_rare = profile.values > 0 && profile.texts <= 1 + profile.values / 10;
  if (is_rare || column.needs_other_marks || std::ranges::all_of(cell.spelling, is_digit)) {
    column.surprise = sample.position_of(cell.spelling.data()) - (cell.quoted ? 1 : 0);
  }
  return column;
}

class Detector {
 public:
  Detector(const Source& source, const CsvOptions& options, bool settles_types)
      : source_(source),
        options_(options),
        settles_types_(settles_types),
        layout_{{}, Spellings(options)},
        report_(layout_.report),
        preamble_(read_preamble(source, options)),
        sample_(take_sample({sampled_records, settles_types ? Index{64} << 20 : Index{512} << 10})),
        records_(sample_.records()) {}

  Layout detect() && {
    layout_.dialect = sample_.dialect();
    report_.delimiter = layout_.dialect.whitespace ? Delimiter::whitespace() : layout_.dialect.delimiter;
    report_preamble();
    Index first_row = preamble_.end;
    if (records_.empty()) {
      if (options_.skip_rows > 0) report_.notes.emplace_back("no record follows the rows that were skipped");
      report_.names = made_unique(options_.names);
      layout_.columns.resize(report_.names.size());
    } else {
      report_delimiter();
      layout_.mean_record_bytes = ceil_div(records_.back().end - records_.front().begin, std::ssize(records_));
      skip_titles();
      first_row = read_header();
      settle_marks();
      apply_row_limit();
      for (const Profile& profile : profiles_) layout_.columns.push_back(sampled_column(sample_, profile));
    }
    report_.decimal = layout_.spellings.marks.decimal;
    layout_.first_row = {first_row, source_.line_of(first_row)};
    return std::move(layout_);
  }

 private:
  [[nodiscard]] csv::Notation notation() const { return layout_.spellings.on_host(); }
  [[nodiscard]] bool skips_bad_records() const { return options_.on_bad_record == OnBadRecord::skip; }

  [[nodiscard]] Sample take_sample(Sample::Extent extent) const {
    const auto delimiter = options_.delimiter ? options_.delimiter : preamble_.declared_delimiter;
    if (!delimiter) return sample_with_best_delimiter(source_, preamble_.end, options_, extent, notation());
    if (!options_.delimiter) {
      CsvOptions declared = options_;
      declared.delimiter = delimiter;
      validate(source_.name(), declared);
    }
    return {source_, preamble_.end, dialect_of(options_, *delimiter), extent};
  }

  void report_preamble() {
    report_.comments = preamble_.comments;
    report_.empty_lines = preamble_.empty_lines;
    if (!report_.comments.empty() && !options_.comment) {
      report_.notes.push_back(
          concat("skipped ", counted(std::ssize(report_.comments), "comment line"),
                 records_.empty() ? ", and nothing follows; --no-comments reads them as rows" : " at the top"));
    }
    if (preamble_.declared_delimiter) report_.notes.emplace_back("skipped the sep= line");
    if (preamble_.is_matrix_market) report_.notes.emplace_back("skipped the Matrix Market size line");
  }

  void report_delimiter() {
    if (options_.delimiter) return;
    report_.notes.push_back(usual_width(records_) > 1 ? "the delimiter is " + describe(layout_.dialect)
                                                      : "no delimiter was found, so there is one column");
  }

  void skip_titles() {
    // First, so that a file which is not text at all is told so.
    if (!skips_bad_records()) require_sound(source_, sample_, records_.front(), {});
    if (options_.skip_rows || options_.header == false) return;
    const std::size_t titles = count_titles(source_, records_, notation());
    if (titles == 0) return;
    report_.notes.push_back(concat("skipped ", counted(static_cast<Index>(titles), "title line"), ", from ",
                                   excerpt(source_, records_.front().begin)));
    records_ = records_.subspan(titles);
  }

  /// Fills in the names and the profiles, and leaves only rows among the records. Returns where they begin.
  Index read_header() {
    const Record& first = records_.front();
    if (std::ssize(first.cells) > Sample::most_columns) {
      source_.fail_at(first.begin, ": the record has more than the limit of ", Sample::most_columns, " fields");
    }
    const Records below = records_.subspan(1);
    profiles_.resize(first.cells.size());
    const auto declared = options_.header == false ? std::nullopt : types_named_by(first);
    if (declared) spare_declared_columns(*declared);
    extend_profiles(profiles_, below, notation());
    std::vector<std::string> names = settle_header(declared ? true : options_.header);
    report_.first_column_unnamed = !names.empty() && names.front().empty();
    report_.empty_lines += first.empty_lines_before;

    // Without a header, the first record may be the bad one.
    const bool doubts_first = !report_.header && names.empty() && skips_bad_records();
    names.resize(doubts_first ? usual_width(records_) : std::max(names.size(), first.cells.size()));
    if (!options_.names.empty() && options_.names.size() != names.size()) {
      source_.fail_at(first.begin, ": names (--names) has ", counted(std::ssize(options_.names), "name"), ", but ",
                      excerpt(source_, first.begin), " has ", counted(std::ssize(names), "field"));
    }
    if (!options_.names.empty()) names = options_.names;
    report_.names = made_unique(std::move(names));

    if (report_.header) records_ = below;
    if (profiles_.size() != report_.names.size()) {
      profile_again();
    } else if (!report_.header) {
      extend_profiles(profiles_, records_.first(1), notation());
    }
    return report_.header ? first.end : first.begin;
  }

  /// `header` is whether there is one, if that is known. Returns the names that the file gives, if any.
  std::vector<std::string> settle_header(std::optional<bool> header) {
    const Record& first = records_.front();
    const bool omits_row_names = header != false && header_omits_row_names(records_);
    std::vector<std::string> names;
    if (!preamble_.is_matrix_market) {
      names = names_in_comments(preamble_.comments, layout_.dialect, notation(), first.cells.size());
    }
    const bool comment_has_names = !names.empty();

    report_.header =
        header ? *header
               : omits_row_names || first_is_header(source_, records_, profiles_, notation(), comment_has_names);
    if (report_.header) {
      require_sound(source_, sample_, first, {});
      names = names_in(first, layout_.dialect);
      if (omits_row_names) names.emplace(names.begin());
      if (!header || comment_has_names) {
        report_.notes.push_back(concat("the header is ", excerpt(source_, first.begin),
                                       comment_has_names ? "; --no-header would take the names from a comment" : ""));
      }
    } else if (!options_.names.empty()) {
      if (!header) report_.notes.emplace_back("no header");
    } else if (comment_has_names) {
      report_.notes.emplace_back("no header; a comment names the columns");
    } else if (!header) {
      report_.notes.emplace_back("no header; the columns are c0, c1, ...");
    }
    return names;
  }

  void settle_marks() {
    if (options_.decimal || options_.thousands == '.' || options_.thousands == ',') return;
    const bool has_commas =
        std::ranges::any_of(profiles_, [](const Profile& each) { return each.is_typed() && each.decimal_commas > 0; });
    const bool has_points =
        std::ranges::any_of(profiles_, [](const Profile& each) { return each.is_typed() && each.has_decimal_point; });
    if (has_commas && !has_points && layout_.dialect.delimiter != ',') {
      layout_.spellings.marks.decimal = ',';
      profile_again();
      report_.notes.emplace_back("the decimal mark is a comma");
    } else {
      // Semicolons and decimal commas come from countries that write a thousand as 1.000.
      layout_.points_may_group = !options_.thousands && (has_commas || layout_.dialect.delimiter == ';');
    }
  }

  void profile_again() { profiles_ = profile_columns(records_, report_.names.size(), notation()); }

  /// Rows that will not be read must not count, unless types are settled by the sample, or it only guides a guess.
  void apply_row_limit() {
    if (settles_types_ || skips_bad_records() || !options_.row_limit || *options_.row_limit >= std::ssize(records_)) {
      return;
    }
    records_ = records_.first(*options_.row_limit);
    profile_again();
  }

  /// The type of each field, if a record has nothing but the names that are given types.
  [[nodiscard]] std::optional<std::vector<Type>> types_named_by(const Record& record) const {
    if (options_.types.size() != record.cells.size() || !options_.names.empty()) return std::nullopt;
    std::unordered_map<std::string_view, Type> declared(options_.types.size());
    for (const auto& [name, type] : options_.types) declared.emplace(name, type.type);
    std::vector<Type> types;
    for (const std::string& name : names_in(record, layout_.dialect)) {
      const auto found = declared.find(name);
      if (found == declared.end()) return std::nullopt;
      types.push_back(found->second);
    }
    return types;
  }

  /// Of declared columns only dates need a look at the rows, unless there could be decimal commas.
  void spare_declared_columns(const std::vector<Type>& types) {
    if (layout_.dialect.delimiter != ',') return;
    for (std::size_t c = 0; c < types.size(); ++c) {
      profiles_[c].is_wanted = types[c] == Type::date || types[c] == Type::timestamp;
    }
  }

  const Source& source_;
  const CsvOptions& options_;
  bool settles_types_;
  Layout layout_;
  CsvReport& report_;
  Preamble preamble_;
  Sample sample_;
  Records records_;
  Profiles profiles_;
};

}  // namespace

Layout detect_layout(const Source& source, const CsvOptions& options, bool settles_types) {
  return Detector(source, options, settles_types).detect();
}

}  // namespace trommel::detail
