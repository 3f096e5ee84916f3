// Types are guessed from a sample. A pass stores each column as guessed while it learns the kinds of all its cells; a
// further pass reads only the columns, if any, whose guess proved wrong. Kinds only accumulate, so passes are few.
#include <trommel/csv.hpp>

#include "csv/faults.hpp"
#include "csv/pass.hpp"

namespace trommel {

using namespace detail;

namespace {

/// Beyond any file, and far from overflow.
constexpr Index endless = Index{1} << 62;

CsvOptions validated(const Call& call, const CsvOptions& options) {
  validate(call.name(), options);
  return options;
}

class Reader {
 public:
  Reader(const Call& call, const CsvInput& input, const CsvOptions& options, bool settles_types)
      : options_(validated(call, options)),
        source_(open_source(call, input, options.encoding)),
        layout_(detect_layout(*source_, options, settles_types)),
        plans_(plan_columns(*source_, layout_, options, settles_types)),
        at_(layout_.first_row),
        begin_(std::min(options.byte_range ? options.byte_range->begin : 0, endless)),
        end_(std::min(options.byte_range ? options.byte_range->end : endless, endless)),
        rows_left_(options.row_limit.value_or(endless)),
        settles_types_(settles_types) {
    if (settles_types) explain_types(layout_.report);  // while a stream still holds the sample
  }

  [[nodiscard]] bool is_done() const { return has_read_ && is_done_at(at_, rows_left_); }

  /// The records that start within the next `bytes`. If this throws, the reader stays where it was.
  CsvTable read(Call& call, Index bytes) {
    if (has_read_) source_->forget_before(at_);
    pass_over_stream(call, bytes);
    const Index begin = std::max(begin_, at_.offset);
    const Index end = std::max(begin, std::min(end_, begin + std::min(bytes, endless - begin)));

    // No more of a stream is held than the row limit is likely to need, and then four times that, and so on.
    Index span = source_->size() ? endless : layout_.likely_bytes(rows_left_);
    std::vector<Column> columns(plans_.size());
    PassResult result;
    for (;; span *= 4) {
      const Index until = span < end - begin ? begin + span : end;
      result = read_columns(call, {at_, {begin, source_->reach(until)}, begin == end ? 0 : rows_left_}, columns);
      if (until == end || result.rows == rows_left_ || source_->ends_at(until)) break;
    }

    CsvReport report = make_report(result);
    report.bytes = std::max<Index>(result.end.offset - (has_read_ ? begin : begin_), 0);
    const Location next = begin == end ? Location{end_, 0} : result.end;
    if (is_done_at(next, rows_left_ - result.rows)) report_progress(next.offset, true);
    at_ = next;
    rows_left_ -= result.rows;
    has_read_ = true;
    return {Table(std::move(columns)), std::move(report)};
  }

 private:
  [[nodiscard]] bool is_done_at(Location at, Index rows_left) const {
    return rows_left == 0 || at.offset >= end_ || source_->ends_at(at.offset);
  }

  /// Moves to within `bytes` of the range's begin, holding no more than that at a time.
  void pass_over_stream(Call& call, Index bytes) {
    for (bytes = std::max(bytes, Index{1} << 20); !source_->size() && begin_ - at_.offset > bytes;
         source_->forget_before(at_)) {
      const Index until = source_->reach(at_.offset + bytes);
      at_ = walk_records(call, *source_, {layout_.dialect, 0, at_, {until, until}, options_.chunk_bytes}, nullptr);
    }
  }

  /// Returns the result of the first pass that ran to the end.
  PassResult read_columns(Call& call, const Stretch& stretch, std::vector<Column>& columns) {
    std::optional<PassResult> first;
    std::vector<bool> is_read(plans_.size());
    do {
      std::vector<ColumnPlan*> wanted;
      for (std::size_t c = 0; c < plans_.size(); ++c) {
        // A column whose misfits are skipped decides which records are rows.
        if (!is_read[c] || (plans_[c].can_misfit() && first && first->has_skipped_misfits)) {
          wanted.push_back(&plans_[c]);
        }
      }
      std::ranges::sort(wanted, {}, &ColumnPlan::field);
      auto result =
          run_pass(call, *source_, layout_, options_, stretch, wanted, [&](Index offset) { report_progress(offset); });
      if (!result) continue;
      if (first && first->rows != result->rows) fail_on_change(*source_);
      for (std::size_t i = 0; i < result->plans.size(); ++i) {
        ColumnPlan& plan = *result->plans[i];
        const std::size_t c = &plan - plans_.data();
        is_read[c] = plan.confirm(layout_);
        columns[c] = std::move(result->columns[i]);
        columns[c].type = plan.type.type;
      }
      if (!first) first = std::move(result);
    } while (!first || std::ranges::find(is_read, false) != is_read.end());
    return *std::move(first);
  }

  /// Never backwards, as a second pass would.
  void report_progress(Index offset, bool is_final = false) {
    if (!options_.progress) return;
    const auto within = [&](Index position) { return std::clamp(position, begin_, end_) - begin_; };
    const Index total = within(source_->size().value_or(is_final ? std::max(offset, begin_ + progress_) : 0));
    const Index done = is_final ? total : within(offset);
    if (done > progress_ || (done == progress_ && total != total_)) options_.progress(progress_ = done, total_ = total);
  }

  void explain_types(CsvReport& report) const {
    for (const ColumnPlan& plan : plans_) {
      if (auto note = explain_type(*source_, layout_, plan)) report.notes.push_back(*std::move(note));
    }
  }

  CsvReport make_report(PassResult& result) const {
    CsvReport report = layout_.report;
    if (has_read_ || begin_ > 0) report.empty_lines = 0;
    if (has_read_) report.notes.clear();
    report.empty_lines += result.empty_lines;
    report.bad_records = std::move(result.bad_records);
    if (report.empty_lines > 0) report.notes.push_back("skipped " + counted(report.empty_lines, "empty line"));
    if (!report.bad_records.empty()) {
      report.notes.push_back("skipped " + counted(std::ssize(report.bad_records), "bad record"));
    }
    if (!settles_types_) explain_types(report);
    return report;
  }

  CsvOptions options_;
  std::unique_ptr<Source> source_;
  Layout layout_;
  std::vector<ColumnPlan> plans_;
  Location at_;
  Index begin_;
  Index end_;
  Index rows_left_;
  bool settles_types_;
  Index progress_ = -1;
  Index total_ = 0;
  bool has_read_ = false;
};

}  // namespace

CsvTable read_csv(const ContextRef& context, const CsvInput& input, const CsvOptions& options) {
  Call call(context, "trommel::read_csv");
  return Reader(call, input, options, options.byte_range.has_value()).read(call, endless);
}

struct CsvBatchReader::State {
  Reader reader;
  Index batch_bytes;
};

CsvBatchReader::CsvBatchReader(const ContextRef& context, const CsvInput& input, const CsvOptions& options,
                               Index batch_bytes) {
  const Call call(context, "trommel::CsvBatchReader");
  if (batch_bytes < 1) call.fail("batch_bytes must be at least 1");
  state_ = std::make_unique<State>(State{Reader(call, input, options, true), batch_bytes});
}

CsvBatchReader::CsvBatchReader(CsvBatchReader&&) noexcept = default;
CsvBatchReader& CsvBatchReader::operator=(CsvBatchReader&&) noexcept = default;
CsvBatchReader::~CsvBatchReader() = default;

std::optional<CsvTable> CsvBatchReader::next(const ContextRef& context) {
  Call call(context, "trommel::CsvBatchReader");
  if (!state_ || state_->reader.is_done()) return std::nullopt;
  return state_->reader.read(call, state_->batch_bytes);
}

}  // namespace trommel
