#pragma once

#include "common/byte_planes.hpp"
#include "common/csv_convert.hpp"
#include "common/csv_marking.hpp"
#include "common/csv_strings.hpp"
#include "core/atomics.hpp"
#include "core/share_out.hpp"
#include "csv/loaders.hpp"
#include "cuda/csv.hpp"
#include "scan/scan.hpp"
#include "simd/csv.hpp"

namespace trommel::detail {

struct GuessStrip {
  csv::Marks marks;
  KOKKOS_FUNCTION void operator()(Index strip) const { csv::guess_strip<BytePlanes>(marks, strip); }
};

struct ComposeMaps {
  using Value = csv::StateMap;
  [[nodiscard]] KOKKOS_FUNCTION static Maybe<Value> initial() { return {Value::of_nothing(), true}; }
  [[nodiscard]] KOKKOS_FUNCTION static Value combine(Value first, Value second) {
    return csv::Compose()(first, second);
  }
};

struct CorrectStrip {
  csv::Marks marks;
  KOKKOS_FUNCTION void operator()(Index strip) const {
    if (marks.is_misguessed(strip)) {
      csv::mark_strip<BytePlanes>(marks, strip, marks.true_entry(strip));
    }
  }
};

struct ListStrip {
  csv::RecordLister lister;
  KOKKOS_FUNCTION void operator()(Index strip) const { lister.list_strip<KokkosAtomics>(strip); }
};

template <class Rows>
struct ConvertRows {
  csv::Batch batch;
  KOKKOS_FUNCTION void operator()(Index item) const { Rows::convert(batch, item); }
};

template <class Copier>
struct CopyStrings {
  csv::Batch batch;
  KOKKOS_FUNCTION void operator()(Index item) const { Copier::copy_group(batch, item); }
};

template <class Copier>
struct CopyLongText {
  csv::Batch batch;
  KOKKOS_FUNCTION void operator()(Index slot) const { Copier::copy_long_text(batch, slot); }
};

template <class Space>
struct PortableCsv : Steps<Space> {
  /// A host thread takes a group of rows and moves vectors; a GPU thread takes one row, and moves words.
  using Rows = csv::SerialRows<is_host<Space> ? csv::group_rows : 1, KokkosAtomics>;
  using Copier = csv::SerialCopier<std::conditional_t<is_host<Space>, csv::VectorWriter, csv::WordWriter>>;

  /// A host thread's share of a chunk is as large as its cache, which keeps barriers few. A GPU waits for the host
  /// between chunks, so they are large where no upload sets the pace.
  [[nodiscard]] Index chunk_bytes(bool is_resident) const {
    if (is_host<Space>) return std::min(Index{this->exec.concurrency()} << 21, Index{1} << 30);
    return Index{is_resident ? 1280 : 32} << 20;
  }

  /// Calls `body` with a loader that suits so many bytes in such chunks.
  template <class Body>
  void with_loader(const Source& source, Index /*bytes*/, Index /*chunk_bytes*/, Body body) const {
    PortableLoader<Space> loader(*this, source);
    body(loader);
  }

  void guess_strips(const csv::Marks& marks) const {
    for_each(this->exec, "trommel::guess_strips", marks.strips, GuessStrip{marks});
  }

  void scan_maps(const csv::Marks& marks) const {
    ordered_scan(*this, "trommel::scan_maps", marks.strips, InPlace<ComposeMaps>{{}, marks.maps});
  }

  void correct_strips(const csv::Marks& marks) const {
    for_each(this->exec, "trommel::correct_strips", marks.strips, CorrectStrip{marks});
  }

  /// Leaves the totals after the last strip's.
  void scan_counts(const csv::Marks& marks) const {
    ordered_scan(*this, "trommel::scan_counts", marks.strips, InPlace<Sum<csv::Counts>>{{}, marks.counts},
                 marks.counts + marks.strips);
  }

  void list_records(const csv::RecordLister& lister) const {
    for_each(this->exec, "trommel::list_records", lister.marks.strips, ListStrip{lister});
  }

  /// Stores the values and nulls, and where each string is.
  void convert_rows(const csv::Batch& batch, Index /*row_bytes*/) const {
    for_each(this->exec, "trommel::convert_rows", Rows::items(batch), ConvertRows<Rows>{batch});
  }

  /// Stores the offsets, and the text of all but long cells.
  void copy_strings(const csv::Batch& batch) const {
    for_each(this->exec, "trommel::copy_strings", csv::StringGroup::items(batch), CopyStrings<Copier>{batch});
  }

  void copy_long_texts(const csv::Batch& batch) const {
    for_each(this->exec, "trommel::copy_long_texts", csv::LongText::slots_for(batch.marks.text),
             CopyLongText<Copier>{batch});
  }
};

template <class Space>
struct SimdCsv : PortableCsv<Space> {
  void guess_strips(const csv::Marks& marks) const {
    share_out(this->exec, "trommel::guess_strips", marks.strips, [&](Index strip) { simd::guess_strip(marks, strip); });
  }

  void correct_strips(const csv::Marks& marks) const {
    for_each(this->exec, "trommel::correct_strips", marks.strips, [&](Index strip) {
      if (marks.is_misguessed(strip)) simd::mark_strip(marks, strip, marks.true_entry(strip));
    });
  }

  void list_records(const csv::RecordLister& lister) const {
    share_out(this->exec, "trommel::list_records", lister.marks.strips,
              [&](Index strip) { simd::list_strip(lister, strip); });
  }

  void convert_rows(const csv::Batch& batch, Index /*row_bytes*/) const {
    share_tiles("trommel::convert_rows", batch, batch.segments(), simd::convert_tile);
  }

  void copy_strings(const csv::Batch& batch) const {
    share_tiles("trommel::copy_strings", batch, batch.strings, simd::copy_tile);
  }

  /// Neighbouring items are parts of one tile, and read the same text.
  template <class Step>
  void share_tiles(const char* label, const csv::Batch& batch, std::uint32_t parts, Step step) const {
    const simd::Tiles tiles(batch);
    share_out(this->exec, label, tiles.size() * parts,
              [&](std::uint32_t item) { step(batch, tiles[item / parts], item % parts); });
  }
};

template <class Space>
struct CudaCsv : PortableCsv<Space> {
  template <class Body>
  void with_loader(const Source& source, Index bytes, Index chunk_bytes, Body body) const {
    // Starting threads and pinning their memory takes longer than reading a small file.
    constexpr Index small_bytes = Index{8} << 20;
    if (bytes <= std::min(small_bytes, chunk_bytes)) {
      return PortableCsv<Space>::with_loader(source, bytes, chunk_bytes, body);
    }
    CudaLoader<Space> loader(*this, source);
    body(loader);
  }

  void guess_strips(const csv::Marks& marks) const { cuda::guess_strips(queue_of(*this), marks); }
  void scan_maps(const csv::Marks& marks) const { cuda::scan_maps(queue_of(*this), marks); }
  void correct_strips(const csv::Marks& marks) const { cuda::correct_strips(queue_of(*this), marks); }
  void scan_counts(const csv::Marks& marks) const { cuda::scan_counts(queue_of(*this), marks); }
  void list_records(const csv::RecordLister& lister) const { cuda::list_records(queue_of(*this), lister); }
  void convert_rows(const csv::Batch& batch, Index row_bytes) const {
    cuda::convert_rows(queue_of(*this), batch, row_bytes);
  }
  void copy_strings(const csv::Batch& batch) const { cuda::copy_strings(queue_of(*this), batch); }
  void copy_long_texts(const csv::Batch& batch) const { cuda::copy_long_texts(queue_of(*this), batch); }
};

template <class Algorithm>
auto with_csv_steps(Call& call, Algorithm algorithm) {
  return with_steps<PortableCsv, CudaCsv, SimdCsv>(call, algorithm);
}

}  // namespace trommel::detail
