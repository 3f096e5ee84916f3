// Copies a tile's cells of one string column by whole vectors: what a cell copies too much, the next overwrites.
// Included once for each instruction set, which Highway tells apart by toggling a macro.
#if defined(TROMMEL_SIMD_VECTOR_STRINGS) == defined(HWY_TARGET_TOGGLE)
#ifdef TROMMEL_SIMD_VECTOR_STRINGS
#undef TROMMEL_SIMD_VECTOR_STRINGS
#else
#define TROMMEL_SIMD_VECTOR_STRINGS
#endif

#include <hwy/highway.h>

#include "common/csv_strings.hpp"
#include "simd/csv_tiles.hpp"

// Other instruction sets take longer to pack the bytes of a vector than to copy them in runs.
#undef TROMMEL_PACKS_BYTES
#define TROMMEL_PACKS_BYTES (HWY_TARGET <= HWY_AVX3_DL)
#if TROMMEL_PACKS_BYTES
#include "simd/lanes.hpp"
#endif

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Appends the cells of one group. It reads and writes up to `excess` bytes beyond each.
class GroupWriter {
 public:
  static constexpr std::uint32_t excess = 64;
  static constexpr bool can_drop_bytes = TROMMEL_PACKS_BYTES;

  GroupWriter(const csv::Marks& marks, const csv::StringGroup& group, char* to)
      : text_(reinterpret_cast<const std::uint8_t*>(marks.text.data)),
        text_begin_(marks.text.begin),
        group_(group),
        to_(reinterpret_cast<std::uint8_t*>(to)) {}

  /// The cells have `size` bytes in all. `dropped` is null if they have none of those.
  void write(std::uint32_t size, [[maybe_unused]] const std::uint64_t* dropped) {
    std::uint32_t row = 0;
#if TROMMEL_PACKS_BYTES
    for (; dropped != nullptr && row < group_.rows; ++row) pack_cell(row, dropped);
    for (; size < 7 * group_.rows && row + vector_lanes <= group_.rows; row += vector_lanes) {
      if (!pack_short_cells(row)) move_cells<16>(row, row + vector_lanes);
    }
#endif
    // A move that is too wide costs less than a mispredicted loop.
    if (size < 12 * group_.rows) return move_cells<16>(row, group_.rows);
    move_cells<excess>(row, group_.rows);
  }

 private:
  template <std::size_t Width>
  void move_cells(std::uint32_t first_row, std::uint32_t end_row) {
    const hn::CappedTag<std::uint8_t, Width> tag;
    for (std::uint32_t row = first_row; row < end_row; ++row) {
      const csv::Span cell = group_.cell(row);
      const std::uint8_t* from = text_ + max_of(cell.begin, text_begin_);  // a null may lie before the text
      std::size_t done = 0;
      do {
        for (std::size_t at = 0; at < Width; at += hn::Lanes(tag)) {
          hn::StoreU(hn::LoadU(tag, from + done + at), tag, to_ + written_ + done + at);
        }
      } while ((done += Width) < cell.size());
      written_ += cell.size();
      group_.ends[row] = group_.begin + written_;
    }
  }

#if TROMMEL_PACKS_BYTES
  static constexpr hn::ScalableTag<std::uint8_t> byte_tag{};

  void pack_cell(std::uint32_t row, const std::uint64_t* dropped) {
    constexpr std::uint32_t run = 56;  // one load of the bitmap gives that many bits
    const csv::Span cell = group_.cell(row);
    for (std::uint32_t at = cell.begin; at < cell.end; at += run) {
      const std::uint64_t kept = ~(trommel::load_bits(dropped, at) | ~std::uint64_t{0} << min_of(cell.end - at, run));
      const auto packed =
          hn::CompressBits(hn::LoadU(byte_tag, text_ + at), reinterpret_cast<const std::uint8_t*>(&kept));
      hn::StoreU(packed, byte_tag, to_ + written_);
      written_ += count_ones(kept);
    }
    group_.ends[row] = group_.begin + written_;
  }

  /// Appends a cell from each lane of a vector, unless one is too long for it.
  bool pack_short_cells(std::uint32_t first_row) {
    const auto all = [](std::uint64_t word) HWY_ATTR { return hn::Set(word_tag, word); };
    const Vector places = hn::LoadU(word_tag, group_.ends + first_row);
    const Vector begins = places & all(low_bits(32));
    const Vector sizes = hn::ShiftRight<32>(places) - begins;
    if (!hn::AllFalse(word_tag, sizes > all(8))) return false;

    const Vector words = load_words(text_, hn::Max(begins, all(text_begin_)));
    const Vector kept = hn::Not(all(~std::uint64_t{0}) << hn::ShiftLeft<3>(sizes));
    hn::StoreU(hn::Compress(as<std::uint8_t>(words), hn::MaskFromVec(as<std::uint8_t>(kept))), byte_tag,
               to_ + written_);

    // With a size in each byte of a word, the product has the sums up to each.
    const auto size_bytes = hn::BitCast(hn::Full64<std::uint64_t>(), hn::TruncateTo(hn::Full64<std::uint8_t>(), sizes));
    const std::uint64_t sums = hn::GetLane(size_bytes) * each_byte;
    const Vector lane_sums = all(sums) >> hn::ShiftLeft<3>(hn::Iota(word_tag, 0)) & all(0xff);
    hn::StoreU(lane_sums + all(group_.begin + written_), word_tag, group_.ends + first_row);
    written_ += sums >> 56;
    return true;
  }
#endif

  const std::uint8_t* text_;
  std::uint32_t text_begin_;
  csv::StringGroup group_;
  std::uint8_t* to_;
  std::size_t written_ = 0;
};

class VectorStrings {
 public:
  VectorStrings(const csv::Batch& batch, Tile tile, std::uint32_t string_number)
      : batch_(batch), tile_(tile), string_number_(string_number), starts_(batch.characters_of(string_number)) {}

  void copy() const {
    const NextText next_text(batch_, tile_, batch_.strings);
    for (std::uint32_t group = tile_.first_group; group < tile_.end_group; ++group) {
      next_text.prefetch_piece(string_number_, group - tile_.first_group);
      copy_group(group);
    }
  }

 private:
  /// A larger group is likely to have a long text, which is left to several threads.
  static constexpr std::uint32_t most_bytes = 2 * csv::LongText::piece_bytes;
  /// Longer runs a processor follows by itself.
  static constexpr std::uint32_t most_prefetched_bytes = 2048;

  void copy_group(std::uint32_t number) const {
    const csv::StringGroup group(batch_, number, string_number_);
    const std::uint32_t size = starts_[number + 1] - starts_[number];
    char* to = group.characters + group.begin;
    prefetch(group.ends + std::size_t{tile_.groups()} * csv::group_rows, sizeof *group.ends * csv::group_rows);
    if (size == 0) return std::fill(group.ends, group.ends + group.rows, group.begin);
    if (size <= most_prefetched_bytes) prefetch(to + (starts_[tile_.end_group] - starts_[tile_.first_group]), size);

    const Tile alone{number, number + 1};
    const std::uint64_t* dropped = alone.may_have_dropped_bytes(batch_) ? batch_.marks.dropped_words : nullptr;
    if (size > most_bytes || alone.text_in(batch_).end + GroupWriter::excess > batch_.marks.text.end ||
        (dropped != nullptr && !GroupWriter::can_drop_bytes)) {
      return copy_serially(number);
    }
    // What follows the tile is another thread's.
    const bool has_room = starts_[tile_.end_group] - starts_[number + 1] >= GroupWriter::excess;
    char buffer[most_bytes + GroupWriter::excess];
    GroupWriter(batch_.marks, group, has_room ? to : buffer).write(size, dropped);
    if (!has_room) std::memcpy(to, buffer, size);
  }

  HWY_NOINLINE HWY_FLATTEN void copy_serially(std::uint32_t group) const {
    csv::SerialCopier<csv::VectorWriter>::copy_group(batch_, group * batch_.strings + string_number_);
  }

  const csv::Batch& batch_;
  Tile tile_;
  std::uint32_t string_number_;
  const std::uint32_t* starts_;  // of each group's characters
};

}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
