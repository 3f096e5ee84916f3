// The rows of one chunk, and the columns that they go to.
#pragma once

#include "common/csv_records.hpp"
#include "common/csv_value.hpp"

namespace trommel::csv {

/// Rows are converted in groups, a column at a time, so that one type's code runs on adjacent values.
constexpr std::uint32_t group_rows = 32;
/// A wide row is shared among threads, in segments of this many columns.
constexpr std::uint32_t segment_columns = 32;

enum class Typing : std::uint8_t {
  open,     // guessed; the column's kinds tell afterwards whether the guess held
  settled,  // guessed; a cell that breaks the guess makes a bad record
  declared
};

/// Where one column's cells go.
struct alignas(16) Sink {
  char* values;           // or a string column's offsets
  std::uint32_t skipped;  // fields since the last sink's in its segment
  std::uint32_t width;
  Kinds known;    // need no report; never null
  Kinds strange;  // are reported with their position
  Target target;
  std::uint32_t* validity;
  char* characters;
  std::uint32_t field;
  std::uint32_t limit;          // of a fixed-width string
  std::uint32_t string_number;  // among the columns of variable-width strings
  Typing typing;
  bool is_undecided;  // a string column that may yet turn out typed
  bool counts_characters;
};

/// What the kernels learn about one column in one chunk.
struct Findings {
  FirstFault misfit;    // a record of the chunk
  FirstFault stranger;  // the position of a field that ended its hopes of being typed
  std::uint32_t stranger_line;
  Kinds kinds;
  std::uint32_t new_characters;
};

/// A cell so long that its text is copied in pieces, by whichever threads have the slots that it covers.
struct LongText {
  static constexpr std::uint32_t piece_bytes = 16 << 10;

  Span cell;
  char* to;  // null in an unused slot

  /// A piece of the text overlaps at most two long cells: one that starts in it, and one that does not.
  TROMMEL_FUNCTION static Index slots_for(const Text& text) { return 2 * (Index{text.end} / piece_bytes + 1); }
};

struct Batch {
  Marks marks;
  bool has_dropped_bytes;

  const std::uint32_t* record_starts;
  const Index* records;     // of each row; null if every record is one
  std::uint32_t* verdicts;  // of each record; null unless empty lines are kept or bad records skipped
  std::uint32_t rows;
  Index first_row;  // in the table

  const Sink* sinks;  // in the order of their fields
  Findings* findings;
  std::uint32_t columns;
  Notation notation;
  std::uint32_t quick_sizes;  // a bit for each size of cell that suits the short cuts, and cannot be a given null

  const std::uint32_t* string_columns;
  std::uint32_t strings;
  std::uint32_t* group_characters;  // of all groups of one string column, then the next; later scanned into offsets
  LongText* long_texts;

  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t groups() const { return (rows + group_rows - 1) / group_rows; }
  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t segments() const {
    return (columns + segment_columns - 1) / segment_columns;
  }

  /// Some rows, from the first, in one segment.
  struct Share {
    std::uint32_t first_row;
    std::uint32_t segment;
  };

  template <std::uint32_t Rows>
  [[nodiscard]] TROMMEL_FUNCTION Index shares() const {
    return ceil_div(rows, Rows) * segments();
  }

  template <std::uint32_t Rows>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Share share_of(std::uint32_t item) const {
    return segments() == 1 ? Share{item * Rows, 0} : Share{item / segments() * Rows, item % segments()};
  }

  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t record_of(std::uint32_t row) const {
    return records != nullptr ? static_cast<std::uint32_t>(records[row]) : row;
  }

  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t* characters_of(std::uint32_t string_number) const {
    return group_characters + Index{string_number} * groups();
  }

  /// The bytes of a cell's text.
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t length_of(Span cell) const {
    return cell.size() - (has_dropped_bytes ? marks.dropped().count(cell.begin, cell.end) : 0);
  }
};

}  // namespace trommel::csv
