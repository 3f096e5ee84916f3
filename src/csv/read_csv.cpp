// Types are guessed from a sample. The first pass stores each column as guessed while it learns the kinds of all its
// cells; a second pass reads only the columns, if any, whose guess proved wrong.
#include <numeric>
#include <trommel/csv.hpp>

#include "csv/inference.hpp"
#include "csv/pass.hpp"

namespace trommel {

using namespace detail;

namespace {

class Reader {
 public:
  Reader(Call& call, const std::filesystem::path& file, const CsvOptions& options)
      : call_(call), source_(file), layout_(detect_layout(source_, options)), chunk_bytes_(options.chunk_bytes) {
    for (const SampledColumn& column : layout_.columns) kinds_.push_back(column.kinds);
    columns_.resize(kinds_.size());
  }

  CsvTable read() {
    std::vector<std::uint32_t> all(kinds_.size());
    std::iota(all.begin(), all.end(), 0);
    const Outcome first = read_columns(all);
    if (!first.misguessed.empty() && !read_columns(first.misguessed).misguessed.empty()) {
      source_.fail(": the file changed while it was being read");
    }

    CsvReport report = layout_.report;
    report.empty_lines += first.empty_lines;
    if (report.empty_lines > 0) report.notes.push_back("skipped " + counted(report.empty_lines, "empty line"));
    for (const std::uint32_t c : all) {
      if (auto note = explain_text(source_, layout_, c, first.findings[c])) report.notes.push_back(*std::move(note));
    }
    return {Table(std::move(columns_)), std::move(report)};
  }

 private:
  struct Outcome {
    std::vector<csv::Findings> findings;
    Index empty_lines = 0;
    std::vector<std::uint32_t> misguessed;
  };

  [[nodiscard]] Type type_of_column(std::uint32_t c) const { return inferred_type(kinds_[c], layout_); }

  /// Reads some columns as the kinds known so far suggest, and keeps those for which that was right.
  Outcome read_columns(const std::vector<std::uint32_t>& wanted) {
    std::vector<ColumnBuilder> builders;
    builders.reserve(wanted.size());
    for (const std::uint32_t c : wanted) builders.emplace_back(call_, c, kinds_[c], storage_of(type_of_column(c)));

    Outcome outcome = with_steps<PortableCsv, CudaCsv>(call_, [&](const auto& steps) {
      Pass pass(steps, source_, layout_, builders);
      pass.run(chunk_bytes_ > 0 ? chunk_bytes_ : steps.chunk_bytes());
      return Outcome{pass.findings(), pass.empty_lines(), {}};
    });
    call_.wait();

    for (ColumnBuilder& builder : builders) {
      const std::uint32_t c = builder.sink().field;
      kinds_[c] = builder.sink().known;
      if (storage_of(type_of_column(c)) == builder.sink().storage) {
        columns_[c] = builder.finish(layout_.names[c], type_of_column(c));
      } else {
        outcome.misguessed.push_back(c);
      }
    }
    return outcome;
  }

  Call& call_;
  Source source_;
  Layout layout_;
  Index chunk_bytes_;
  std::vector<Kinds> kinds_;
  std::vector<Column> columns_;
};

}  // namespace

CsvTable read_csv(const ContextRef& context, const CsvInput& input, const CsvOptions& options) {
  Call call(context, "trommel::read_csv");
  if (options.skip_rows.value_or(0) < 0) call.fail("skip_rows is negative");
  if (options.chunk_bytes < 0 || options.chunk_bytes > csv::Text::longest) {
    call.fail("chunk_bytes must be from 0 to ", csv::Text::longest);
  }
  return Reader(call, std::get<std::filesystem::path>(input.origin), options).read();
}

}  // namespace trommel
