#pragma once

#include "core/atomics.hpp"
#include "csv/loaders.hpp"
#include "cuda/csv.hpp"
#include "scan/scan.hpp"

namespace trommel::detail {

struct SummariseTiles {
  csv::Text text;
  csv::Dialect dialect;
  Index tile_blocks;
  csv::Block* blocks;
  csv::Summary* summaries;

  KOKKOS_FUNCTION void operator()(Index tile) const {
    auto summary = csv::Summary::of_nothing();
    for (Index b = tile * tile_blocks, end = min_of(b + tile_blocks, text.blocks()); b < end; ++b) {
      const csv::Block block = csv::classify<csv::WordBytes>(text, dialect, b);
      blocks[b] = block;
      summary.append(block);
    }
    summaries[tile] = summary;
  }
};

struct ComposeSummaries {
  using Value = csv::Summary;
  [[nodiscard]] KOKKOS_FUNCTION static Value identity() { return Value::of_nothing(); }
  [[nodiscard]] KOKKOS_FUNCTION static Value combine(const Value& first, const Value& second) {
    return csv::Compose()(first, second);
  }
};

struct ListFields {
  csv::FieldIndex index;
  Index tile_blocks;
  const csv::Block* blocks;
  const csv::Summary* prefixes;

  KOKKOS_FUNCTION void operator()(Index tile) const {
    csv::Cursor cursor = prefixes[tile].move({});
    for (Index b = tile * tile_blocks, end = min_of(b + tile_blocks, index.text.blocks()); b < end; ++b) {
      cursor = index.list_block(b, blocks[b], cursor);
    }
  }
};

/// What the records of a chunk turned out to be. It starts with every byte set.
struct Verdicts {
  FirstFault wrong_count;  // a position in the text
  std::uint32_t all_are_rows;
  std::uint32_t end;  // of the last record
};

struct JudgeRecords {
  csv::FieldIndex index;
  Index records;
  std::uint32_t columns;
  bool* is_row;
  Verdicts* verdicts;

  KOKKOS_FUNCTION void operator()(Index record) const {
    if (record == 0) verdicts->end = index.start_of(records);
    const csv::Verdict verdict = index.judge(record, columns);
    is_row[record] = verdict == csv::Verdict::row;
    if (verdict == csv::Verdict::row) return;
    if (KokkosAtomics::load(&verdicts->all_are_rows) != 0) KokkosAtomics::store(&verdicts->all_are_rows, 0U);
    if (verdict == csv::Verdict::wrong_count) verdicts->wrong_count.report<KokkosAtomics>(index.start_of(record));
  }
};

struct ConvertRows {
  csv::Batch batch;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index bit = batch.first_row + row;
    for (Index column = 0; column < batch.columns; ++column) {
      const bool is_null = batch.convert<KokkosAtomics>(row, column, batch.index.text.data, 0);
      if (is_null) Kokkos::atomic_and(batch.sinks[column].validity + bit / 32, ~(1U << bit % 32));
    }
  }
};

struct TotalStrings {
  csv::Batch batch;

  KOKKOS_FUNCTION void operator()(Index column) const {
    if (batch.sinks[column].storage != csv::Storage::string) return;
    const std::uint32_t* starts = batch.strings_of(column);
    batch.findings[column].new_characters = starts[batch.rows] - starts[0];
  }
};

struct CopyStrings {
  csv::Batch batch;

  KOKKOS_FUNCTION void operator()(Index row) const {
    for (Index column = 0; column < batch.columns; ++column) {
      const csv::Sink& sink = batch.sinks[column];
      if (sink.storage != csv::Storage::string) continue;
      const std::uint32_t* starts = batch.strings_of(column);
      std::uint64_t* offsets = sink.values + batch.first_row;  // the first is there already
      const std::uint64_t offset = offsets[0] + (starts[row] - starts[0]);
      const std::uint32_t length = starts[row + 1] - starts[row];
      csv::copy_text(batch.index.cell(batch.record_of(row), sink.field), length, sink.characters + offset);
      offsets[row + 1] = offset + length;
    }
  }
};

template <class Space>
struct PortableCsv : Steps<Space> {
  /// The blocks of text that one summary stands for.
  static constexpr Index tile_blocks = is_host<Space> ? 64 : 2;

  /// A host thread's share of a chunk, and of its index, stays in that thread's cache from step to step.
  [[nodiscard]] Index chunk_bytes() const {
    return is_host<Space> ? Index{this->exec.concurrency()} << 19 : Index{32} << 20;
  }

  /// Calls `body` with a loader that suits a file of several chunks, or of one.
  template <class Body>
  void with_loader(const Source& source, Index /*chunk_bytes*/, Body body) const {
    PortableLoader<Space> loader(*this, source);
    body(loader);
  }

  /// Classifies every block, and leaves in `prefixes` the summary of all before each tile, and then of the whole text.
  void summarise_tiles(const csv::Text& text, csv::Dialect dialect, csv::Block* blocks, csv::Summary* prefixes) const {
    const Index tiles = ceil_div(text.blocks(), tile_blocks);
    for_each(this->exec, "trommel::summarise_tiles", tiles,
             SummariseTiles{text, dialect, tile_blocks, blocks, prefixes});
    ordered_scan(*this, "trommel::scan_tiles", tiles, InPlace<ComposeSummaries>{{}, prefixes}, prefixes + tiles);
  }

  void list_fields(const csv::FieldIndex& index, const csv::Block* blocks, const csv::Summary* prefixes) const {
    for_each(this->exec, "trommel::list_fields", ceil_div(index.text.blocks(), tile_blocks),
             ListFields{index, tile_blocks, blocks, prefixes});
  }

  void judge_records(const JudgeRecords& judge) const {
    for_each(this->exec, "trommel::judge_records", judge.records, judge);
  }

  /// Stores the numbers, the nulls and the strings' lengths.
  void convert_cells(const csv::Batch& batch) const {
    for_each(this->exec, "trommel::convert_cells", batch.rows, ConvertRows{batch});
  }

  /// Turns the strings' lengths into offsets, and reports each column's total.
  void place_strings(const csv::Batch& batch, Index string_columns) const {
    exclusive_sum(this->call, batch.string_lengths, string_columns * batch.rows);
    for_each(this->exec, "trommel::total_strings", batch.columns, TotalStrings{batch});
  }

  void copy_strings(const csv::Batch& batch) const {
    for_each(this->exec, "trommel::copy_strings", batch.rows, CopyStrings{batch});
  }
};

template <class Space>
struct CudaCsv : PortableCsv<Space> {
  static constexpr Index tile_blocks = cuda::csv_tile_blocks;

  template <class Body>
  void with_loader(const Source& source, Index chunk_bytes, Body body) const {
    // Starting threads and pinning their memory takes longer than reading a small file.
    constexpr Index small_bytes = Index{8} << 20;
    if (source.size() <= std::min(small_bytes, chunk_bytes)) {
      return PortableCsv<Space>::with_loader(source, chunk_bytes, body);
    }
    CudaLoader<Space> loader(*this, source);
    body(loader);
  }

  void summarise_tiles(const csv::Text& text, csv::Dialect dialect, csv::Block* blocks, csv::Summary* prefixes) const {
    cuda::summarise_tiles(queue_of(*this), text, dialect, blocks, prefixes);
  }

  void list_fields(const csv::FieldIndex& index, const csv::Block* blocks, const csv::Summary* prefixes) const {
    cuda::list_fields(queue_of(*this), index, blocks, prefixes);
  }

  void convert_cells(const csv::Batch& batch) const { cuda::convert_cells(queue_of(*this), batch); }
};

}  // namespace trommel::detail
