#pragma once

#include "csv/chunks.hpp"
#include "csv/column_builder.hpp"
#include "csv/faults.hpp"
#include "csv/layout.hpp"
#include "csv/powers_of_five.hpp"
#include "csv/steps.hpp"
#include "select/kept_rows.hpp"

namespace trommel::detail {

/// One pass over a file's rows, which fills some of its columns. Each chunk is indexed, judged and converted in turn.
template <class CsvSteps>
class Pass {
 public:
  Pass(const CsvSteps& steps, const Source& source, const Layout& layout, std::vector<ColumnBuilder>& columns)
      : steps_(steps), call_(steps.call), source_(source), layout_(layout), columns_(columns), frame_(call_.frame()) {
    for (const ColumnBuilder& column : columns) findings_.push_back({no_fault, no_fault, column.sink().known, 0});
    string_columns_ = std::ranges::count(columns, csv::Storage::string, [](auto& each) { return each.sink().storage; });
    device_findings_ = call_.upload(findings_);
    device_sinks_ = call_.take<csv::Sink>(std::ssize(columns));
    powers_ = call_.upload(powers_of_five());
  }

  void run(Index chunk_bytes) {
    steps_.with_loader(source_, chunk_bytes, [&](auto& loader) {
      Chunks chunks(call_, loader, source_, chunk_bytes);
      Index too_few_bytes = 0;  // those of the last chunk, if no record ended in it
      for (Index from = layout_.data_begin; from < source_.size();) {
        const auto frame = call_.frame();
        if (too_few_bytes == csv::Text::longest) fail_on_long_record(source_, from);
        const Index enough_bytes = std::clamp(2 * too_few_bytes, chunk_bytes, csv::Text::longest);
        const Chunk chunk = too_few_bytes == 0 ? chunks.next(from) : chunks.oversized(from, enough_bytes);
        const Index parsed_to = parse(chunk);
        too_few_bytes = parsed_to == from ? chunk.end() - from : 0;
        from = parsed_to;
      }
    });
  }

  [[nodiscard]] const std::vector<csv::Findings>& findings() const { return findings_; }
  [[nodiscard]] Index empty_lines() const { return empty_lines_; }

 private:
  static constexpr FirstFault no_fault{~std::uint64_t{0}};

  struct Indexed {
    csv::FieldIndex index;
    csv::Cursor totals;
  };

  /// Returns the file position after the chunk's last whole record.
  Index parse(const Chunk& chunk) {
    const auto [index, totals] = index_fields(chunk.text);
    const Index records = totals.records();
    if (records == 0) {
      if (chunk.end() < source_.size()) return chunk.origin + chunk.text.begin;
      fail_on_open_quote(source_, chunk.origin + call_.fetch(index.field_starts + totals.fields()));
    }

    const JudgeRecords judge{index, records, static_cast<std::uint32_t>(layout_.names.size()),
                             call_.take<bool>(records), call_.take_filled<Verdicts>(1, 0xff)};
    steps_.judge_records(judge);
    const Verdicts verdicts = call_.fetch(judge.verdicts);
    const Index parsed_to = std::min(chunk.origin + verdicts.end, source_.size());

    csv::Batch batch{index,   chunk.origin,  nullptr,          records,
                     rows_,   device_sinks_, device_findings_, std::ssize(columns_),
                     nullptr, powers_};
    if (verdicts.all_are_rows == 0) {
      const Input kept = list_kept_rows(call_, {judge.is_row, sizeof(bool)}, records);
      batch.records = kept.as<Index>();
      batch.rows = kept.size;
    }
    const double outlook =
        static_cast<double>(source_.size() - layout_.data_begin) / static_cast<double>(parsed_to - layout_.data_begin);
    if (batch.rows > 0) convert(batch, outlook);
    require_good_records(chunk, verdicts);
    rows_ += batch.rows;
    empty_lines_ += records - batch.rows;
    return parsed_to;
  }

  Indexed index_fields(const csv::Text& text) {
    const Index tiles = ceil_div(text.blocks(), CsvSteps::tile_blocks);
    auto* blocks = call_.take<csv::Block>(text.blocks());
    auto* prefixes = call_.take<csv::Summary>(tiles + 1);
    steps_.summarise_tiles(text, layout_.dialect, blocks, prefixes);

    const csv::Cursor totals = call_.fetch(prefixes + tiles).move({});
    const csv::FieldIndex index{text, layout_.dialect, call_.take<std::uint32_t>(totals.fields() + 1),
                                call_.take<std::uint32_t>(totals.records() + 1)};
    steps_.list_fields(index, blocks, prefixes);
    return {index, totals};
  }

  void convert(csv::Batch batch, double outlook) {
    for (ColumnBuilder& column : columns_) sinks_changed_ |= column.add_rows(batch.rows, outlook);
    publish_sinks();
    batch.string_lengths = call_.take<std::uint32_t>(string_columns_ * batch.rows + 1);
    steps_.convert_cells(batch);
    if (string_columns_ > 0) steps_.place_strings(batch, string_columns_);

    call_.fetch(device_findings_, std::span(findings_));
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      sinks_changed_ |= columns_[c].learn(findings_[c].kinds);
      sinks_changed_ |= columns_[c].add_characters(findings_[c].new_characters, outlook);
    }
    if (string_columns_ == 0) return;
    publish_sinks();
    steps_.copy_strings(batch);
  }

  /// Only when needed, since even a small upload queues behind the chunks that are on their way.
  void publish_sinks() {
    if (!std::exchange(sinks_changed_, false)) return;
    std::vector<csv::Sink> sinks;
    std::uint32_t strings = 0;
    for (const ColumnBuilder& column : columns_) {
      csv::Sink& sink = sinks.emplace_back(column.sink());
      if (sink.storage == csv::Storage::string) sink.string_number = strings++;
    }
    copy_from_host(call_.space(), device_sinks_, sinks.data(), std::ssize(sinks) * Index{sizeof(csv::Sink)});
    call_.wait();
  }

  void require_good_records(const Chunk& chunk, const Verdicts& verdicts) const {
    Index first_bad = verdicts.wrong_count.found() ? chunk.origin + verdicts.wrong_count.index() : source_.size();
    for (const csv::Findings& found : findings_) {
      if (found.bad_record.found()) first_bad = std::min(first_bad, found.bad_record.index());
    }
    if (first_bad < source_.size()) fail_on_record(source_, first_bad, layout_.dialect, layout_.names);
  }

  const CsvSteps& steps_;
  Call& call_;
  const Source& source_;
  const Layout& layout_;
  std::vector<ColumnBuilder>& columns_;
  Scratch::Frame frame_;
  std::vector<csv::Findings> findings_;
  csv::Findings* device_findings_;
  csv::Sink* device_sinks_;
  const PowerOfFive* powers_;
  Index string_columns_;
  bool sinks_changed_ = true;
  Index rows_ = 0;
  Index empty_lines_ = 0;
};

}  // namespace trommel::detail
