#include "csv/converter.hpp"

#include "csv/powers_of_five.hpp"
#include "csv/steps.hpp"

namespace trommel::detail {
namespace {

/// Clears what the last rows left, and makes the next ones valid.
struct PrepareColumns {
  csv::Batch batch;
  Index words;  // of validity, for each column

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index column = i / words;
    const Index word = batch.first_row / 64 + i % words;
    const std::uint64_t next_rows = ~low_bits(batch.first_row - 64 * word);
    auto* validity = reinterpret_cast<std::uint64_t*>(batch.sinks[column].validity) + word;
    *validity = ~next_rows == 0 ? next_rows : *validity | next_rows;
    if (i % words == 0) batch.findings[column] = {{~std::uint64_t{0}}, {~std::uint64_t{0}}, 0, 0, 0};
  }
};

struct CompleteFindings {
  csv::Batch batch;

  KOKKOS_FUNCTION void operator()(Index column) const {
    csv::Findings& found = batch.findings[column];
    if (found.stranger.found()) found.stranger_line = batch.marks.lines_before(found.stranger.index());
    if (batch.sinks[column].target.storage != csv::Storage::string) return;
    const std::uint32_t* starts = batch.characters_of(batch.sinks[column].string_number);
    found.new_characters = starts[batch.groups()] - starts[0];
  }
};

struct CountNulls {
  static constexpr Index run_words = 64;

  const std::uint64_t* const* bitmaps;
  Index rows;
  Index* counts;

  [[nodiscard]] KOKKOS_FUNCTION Index runs() const { return ceil_div(rows, 64 * run_words); }

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index first = i % runs() * run_words;
    Index nulls = 0;
    // Rows that were converted and then skipped may have left bits past the last.
    for (Index word = first; word < first + run_words && 64 * word < rows; ++word) {
      nulls += count_ones(~bitmaps[i / runs()][word] & low_bits(rows - 64 * word));
    }
    if (nulls > 0) Kokkos::atomic_add(counts + i / runs(), nulls);
  }
};

}  // namespace

Converter::Converter(Call& call, const Spellings& spellings, const std::vector<ColumnPlan*>& columns)
    : call_(call),
      sinks_(call.take<csv::Sink>(std::ssize(columns))),
      string_columns_(call.take<std::uint32_t>(std::ssize(columns))) {
  columns_.reserve(columns.size());
  for (ColumnPlan* plan : columns) columns_.push_back({plan});
  batch_.sinks = sinks_;
  batch_.findings = call.take<csv::Findings>(std::ssize(columns));
  batch_.string_columns = string_columns_;
  batch_.quick_sizes = spellings.quick_sizes;
  batch_.notation = spellings.on_host();
  if (call.memory() == Memory::host) return;
  const auto upload = [&](const std::vector<char>& text) { return text.empty() ? nullptr : call.upload(text); };
  batch_.notation = {spellings.marks, upload(spellings.date_format), upload(spellings.nulls), powers_of_five(call)};
}

void Converter::reserve_rows(Index rows, double outlook) {
  Reallocation growth(call_);
  for (Growing& column : columns_) growth.reserve(column.values, column.value_bytes(rows), outlook);
  for (Growing& column : columns_) growth.reserve(column.validity, validity_bytes(rows), outlook);
  sinks_changed_ |= growth.apply();
}

/// Only when needed, since even a small upload queues behind the chunks that are on their way.
void Converter::publish_sinks() {
  if (!std::exchange(sinks_changed_, false)) return;
  std::vector<csv::Sink> sinks;
  std::vector<std::uint32_t> strings;
  sinks.reserve(columns_.size());
  for (const Growing& column : columns_) {
    csv::Sink& sink = sinks.emplace_back(column.plan->sink());
    const std::size_t c = sinks.size() - 1;
    sink.skipped = sink.field - (c % csv::segment_columns == 0 ? 0 : sinks[c - 1].field + 1);
    sink.values = column.values.as<char>();
    sink.validity = column.validity.as<std::uint32_t>();
    sink.characters = column.characters.as<char>();
    sink.string_number = static_cast<std::uint32_t>(strings.size());
    if (column.is_string()) strings.push_back(static_cast<std::uint32_t>(c));
  }
  call_.upload(sinks, sinks_);
  if (batch_.columns != sinks.size()) call_.upload(strings, string_columns_);
  batch_.columns = static_cast<std::uint32_t>(sinks.size());
  batch_.strings = static_cast<std::uint32_t>(strings.size());
}

const std::vector<csv::Findings>& Converter::convert(const Tokens& tokens, RecordList rows, std::uint32_t* verdicts,
                                                     Outlook outlook) {
  batch_.marks = tokens.marks;
  batch_.has_dropped_bytes = tokens.has_dropped_bytes;
  batch_.record_starts = tokens.starts;
  batch_.records = rows.records;
  batch_.verdicts = verdicts;
  batch_.rows = rows.size;
  batch_.first_row = rows_;
  findings_.resize(rows.size == 0 ? 0 : columns_.size());
  if (findings_.empty()) return findings_;

  reserve_rows(rows_ + rows.size, outlook.rows);
  publish_sinks();
  const Index words = ceil_div(rows_ + rows.size, 64) - rows_ / 64;
  for_each(call_, "trommel::prepare_columns", words * batch_.columns, PrepareColumns{batch_, words});
  const Index string_groups = csv::StringGroup::items(batch_);
  if (string_groups > 0) batch_.group_characters = call_.take_filled<std::uint32_t>(round_up(string_groups + 1, 2), 0);

  const Index row_bytes = ceil_div(tokens.end - tokens.origin.offset, tokens.chunk_records);
  with_csv_steps(call_, [&](const auto& steps) { steps.convert_rows(batch_, row_bytes); });
  if (string_groups > 0) exclusive_sum(call_, batch_.group_characters, string_groups);
  for_each(call_, "trommel::complete_findings", batch_.columns, CompleteFindings{batch_});
  call_.fetch<csv::Findings>(batch_.findings, findings_);
  return findings_;
}

void Converter::keep(Outlook outlook) {
  rows_ += batch_.rows;
  if (findings_.empty()) return;
  Reallocation growth(call_);
  Kinds all_kinds = 0;
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    Growing& column = columns_[c];
    column.has_nulls |= has(findings_[c].kinds, kind::null);
    all_kinds |= findings_[c].kinds;
    if (column.is_string()) {
      growth.reserve(column.characters, column.characters.used + findings_[c].new_characters, outlook.characters);
    }
  }
  sinks_changed_ |= growth.apply();
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    columns_[c].values.used = columns_[c].value_bytes(rows_);
    columns_[c].validity.used = validity_bytes(rows_);
    columns_[c].characters.used += findings_[c].new_characters;
  }
  if (batch_.strings == 0) return;

  publish_sinks();
  const bool has_long_texts = has(all_kinds, kind::long_text);
  if (has_long_texts) {
    batch_.long_texts = call_.take_filled<csv::LongText>(csv::LongText::slots_for(batch_.marks.text), 0);
  }
  with_csv_steps(call_, [&](const auto& steps) {
    steps.copy_strings(batch_);
    if (has_long_texts) steps.copy_long_texts(batch_);
  });
}

void Converter::replan(const std::vector<bool>& is_dropped) {
  call_.wait();  // the last strings may be on their way to a buffer that is freed
  std::erase_if(columns_, [&, first = columns_.data()](const Growing& column) { return is_dropped[&column - first]; });
  sinks_changed_ = true;
}

std::vector<Index> Converter::count_nulls() {
  std::vector<const std::uint64_t*> bitmaps;
  for (const Growing& column : columns_) {
    if (column.has_nulls) bitmaps.push_back(column.validity.as<std::uint64_t>());
  }
  std::vector<Index> counts(bitmaps.size());
  if (bitmaps.empty()) return counts;
  const CountNulls count{call_.upload(bitmaps), rows_, call_.take_filled<Index>(std::ssize(counts), 0)};
  for_each(call_, "trommel::count_nulls", count.runs() * std::ssize(counts), count);
  call_.fetch<Index>(count.counts, counts);
  return counts;
}

std::vector<Column> Converter::finish(const std::vector<std::string>& names) {
  Reallocation change(call_);
  std::vector<GrowingBuffer*> buffers;
  for (Growing& column : columns_) {
    buffers.push_back(&column.values);
    if (column.is_string()) buffers.push_back(&column.characters);
    if (column.has_nulls) buffers.push_back(&column.validity);
  }
  for (GrowingBuffer* buffer : buffers) {
    if (!buffer->memory) change.reserve(*buffer, sizeof(Index), 1);
  }
  change.apply();
  change.trim(buffers);
  change.apply();

  const std::vector<Index> null_counts = count_nulls();
  auto null_count = null_counts.begin();
  std::vector<Column> results;
  results.reserve(columns_.size());
  for (const Growing& column : columns_) {
    if (rows_ == 0 && column.is_string()) fill(call_.space(), column.values.memory.get(), 0, sizeof(Index));
    const Type type = column.plan->type.type;
    results.push_back({.name = names[column.plan->field],
                       .type = type,
                       .memory = call_.memory(),
                       .size = rows_,
                       .null_count = column.has_nulls ? *null_count++ : 0,
                       .stride = type == Type::fixed_string ? column.plan->width() : 0,
                       .values = (column.is_string() ? column.characters : column.values).memory,
                       .offsets = column.is_string() ? column.values.memory : nullptr,
                       .validity = column.has_nulls ? column.validity.memory : nullptr});
  }
  call_.wait();
  return results;
}

}  // namespace trommel::detail
