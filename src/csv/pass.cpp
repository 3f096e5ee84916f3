#include "csv/pass.hpp"

#include "csv/faults.hpp"
#include "csv/forecast.hpp"

namespace trommel::detail {
namespace {

class Pass {
 public:
  Pass(Call& call, const Source& source, const Layout& layout, const CsvOptions& options, const Stretch& stretch,
       const std::vector<ColumnPlan*>& plans)
      : call_(call),
        source_(source),
        layout_(layout),
        options_(options),
        stretch_(stretch),
        frame_(call.frame()),
        converter_(call, layout.spellings, plans),
        skips_(options.on_bad_record == OnBadRecord::skip),
        skips_misfits_(skips_ && std::ranges::any_of(plans, &ColumnPlan::can_misfit)) {}

  std::optional<PassResult> run(const std::function<void(Index offset)>& report_progress) {
    const Index passed = std::clamp<Index>(stretch_.wanted.begin - stretch_.from.offset, 0, csv::Text::longest);
    const Walk walk{layout_.dialect,      width(),
                    stretch_.from,        stretch_.wanted,
                    options_.chunk_bytes, passed + layout_.likely_bytes(stretch_.row_limit)};
    result_.end =
        stretch_.row_limit == 0 ? stretch_.from : walk_records(call_, source_, walk, [&](const Tokens& tokens) {
          const std::optional<Location> stop = read_chunk(tokens);
          report_progress(tokens.end);
          return stop;
        });
    if (is_abandoned_) return std::nullopt;
    for (std::size_t c = 0; c < converter_.size(); ++c) result_.plans.push_back(&converter_.plan(c));
    result_.columns = converter_.finish(layout_.report.names);
    result_.rows = converter_.rows();
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::uint32_t width() const { return static_cast<std::uint32_t>(layout_.report.names.size()); }
  [[nodiscard]] Index rows_left() const { return stretch_.row_limit - converter_.rows(); }

  /// Returns where it stopped, if the pass is to go no further.
  std::optional<Location> read_chunk(Tokens tokens) {
    std::uint32_t* verdicts = tokens.is_regular && !skips_misfits_ ? nullptr : judge_records(call_, tokens, width());
    ChosenRecords selection =
        select_records(call_, tokens, tokens.is_regular ? nullptr : verdicts, options_.keep_empty_rows);
    const Outlook outlook = forecast(tokens, selection.rows.size);

    // Which rows are good is known only once they have been converted. If some are not, the rest are converted again.
    const std::vector<csv::Findings>* findings = nullptr;
    if (skips_misfits_) {
      findings = &converter_.convert(tokens, selection.rows, verdicts, outlook);
      if (std::ranges::any_of(*findings, [](const csv::Findings& each) { return each.misfit.found(); })) {
        result_.has_skipped_misfits = true;
        selection = select_records(call_, tokens, verdicts, options_.keep_empty_rows);
        findings = nullptr;
      }
    }
    const bool is_enough = selection.rows.size >= rows_left();
    if (is_enough) {
      const Index last_row = rows_left() - 1;
      tokens.records =
          1 + (selection.rows.records != nullptr ? call_.fetch(selection.rows.records + last_row) : last_row);
      selection = select_records(call_, tokens, verdicts, options_.keep_empty_rows);
      findings = nullptr;
    }
    if (findings == nullptr) findings = &converter_.convert(tokens, selection.rows, verdicts, outlook);
    if (!skips_) require_good_records(tokens, selection.bad, *findings);

    converter_.keep(outlook);
    result_.empty_lines += selection.empty_lines;
    const std::vector<BadRecord> bad = describe_bad_records(call_, tokens, verdicts, selection.bad);
    result_.bad_records.insert(result_.bad_records.end(), bad.begin(), bad.end());

    const bool is_last = is_enough || tokens.end >= stretch_.wanted.end;
    const bool is_first = converter_.rows() == selection.rows.size;
    if (!learn(tokens, *findings)) is_abandoned_ = converter_.size() == 0 || (is_first && !is_last);
    if (is_abandoned_) return stretch_.from;
    return is_enough ? std::optional(location_of(call_, tokens, tokens.records)) : std::nullopt;
  }

  Outlook forecast(const Tokens& tokens, Index rows) {
    const Index begin = std::max(stretch_.from.offset, stretch_.wanted.begin);
    if (tokens.end >= stretch_.wanted.end || rows == 0) return {1, 1};
    const double density =
        converter_.rows() == 0 ? relative_density(source_, layout_.dialect, begin, tokens.end, stretch_.wanted.end) : 1;
    const double rest = static_cast<double>(stretch_.wanted.end - tokens.end) / static_cast<double>(tokens.end - begin);
    const double most =
        std::max(1.0, static_cast<double>(stretch_.row_limit) / static_cast<double>(converter_.rows() + rows));
    return {std::min(1 + rest * density, most), std::min(1 + rest, most)};
  }

  void require_good_records(const Tokens& tokens, RecordList bad, const std::vector<csv::Findings>& findings) const {
    const auto misfit =
        std::ranges::min_element(findings, {}, [](const csv::Findings& each) { return each.misfit.position; });
    const Index first_misfit =
        misfit != findings.end() && misfit->misfit.found() ? misfit->misfit.index() : tokens.records;
    const Index first_bad = bad.size > 0 ? call_.fetch(bad.records) : tokens.records;
    if (std::min(first_misfit, first_bad) == tokens.records) return;

    const Location location = location_of(call_, tokens, std::min(first_misfit, first_bad));
    source_.remember(location);
    if (first_bad < first_misfit) fail_on_record(source_, location.offset, layout_.dialect, layout_.report.names);
    const ColumnPlan& column = converter_.plan(misfit - findings.begin());
    fail_on_value(source_, location.offset, layout_.dialect, column, layout_.report.names[column.field]);
  }

  /// Adds the findings to the plans. Tells whether every guess still holds.
  bool learn(const Tokens& tokens, const std::vector<csv::Findings>& findings) {
    std::vector<bool> is_broken(findings.size());
    bool has_news = false;
    for (std::size_t c = 0; c < findings.size(); ++c) {
      ColumnPlan& plan = converter_.plan(c);
      const Kinds kinds = findings[c].kinds & kind::values;
      if (plan.typing != csv::Typing::open || !has(kinds, ~plan.kinds)) continue;
      has_news = true;
      plan.kinds |= kinds;
      if (findings[c].stranger.found()) {
        plan.stranger = tokens.origin.offset + findings[c].stranger.index();
        source_.remember({*plan.stranger, tokens.origin.line + findings[c].stranger_line});
      }
      is_broken[c] = !plan.retype(plan.kinds | plan.sampled, layout_);
    }
    if (has_news) converter_.replan(is_broken);
    return std::ranges::find(is_broken, true) == is_broken.end();
  }

  Call& call_;
  const Source& source_;
  const Layout& layout_;
  const CsvOptions& options_;
  const Stretch& stretch_;
  Scratch::Frame frame_;
  Converter converter_;
  bool skips_;
  bool skips_misfits_;
  bool is_abandoned_ = false;
  PassResult result_;
};

}  // namespace

std::optional<PassResult> run_pass(Call& call, const Source& source, const Layout& layout, const CsvOptions& options,
                                   const Stretch& stretch, const std::vector<ColumnPlan*>& plans,
                                   const std::function<void(Index offset)>& report_progress) {
  return Pass(call, source, layout, options, stretch, plans).run(report_progress);
}

}  // namespace trommel::detail
