// Stable sorting, binning and searching. For keys that a functor computes, include <trommel/sort_by.hpp>.
//
// Keys are integers, bool, float or double. -0 equals +0, and all NaNs are equal and greater than infinity. Rows with
// equal keys keep their order, also when descending, and every key keeps its bits. For a sub-range, pass subviews.
//
// sort, sort_by_key and argsort also take fixed-width strings in LayoutRight, in the order of their unsigned bytes, as
// `sorted` in <trommel/table_rows.hpp> does any column, and with its scratch. They then wait, and take no option but
// `descending`.
//
// A call waits for its verdict on `size`, cells or offsets, and on CUDA perhaps to look at over 200,000 keys, unless
// given Check::later. On a GPU's portable path, a sort of over 32,768 rows that is not segmented always waits, to learn
// which bits of the keys differ. Peak scratch is two copies of the keys and row numbers and about 2 bytes a row, or one
// copy and the widest column; see sort_scratch_bytes. Searches take up to an eighth of the keys, and never wait.
#pragma once

#include <trommel/options.hpp>
#include <trommel/table.hpp>

namespace trommel {

struct SortOptions {
  bool descending = false;
  /// Integers are compared by `bits` of their bits from `first_bit` up, and by default by all from there. The others
  /// are ignored. The sign bit, if among them, still counts as a sign.
  int first_bit = 0;
  std::optional<int> bits{};
  std::optional<Input> size{};
  Check check = Check::now;
};

void sort(const ContextRef& context, Output keys, const SortOptions& options = {});

/// Sorts the keys, and the rows of the columns with them.
void sort_by_key(const ContextRef& context, Output keys, const std::vector<Output>& columns,
                 const SortOptions& options = {});

/// The row numbers, integers of 32 or 64 bits, by which `gather` would sort the keys.
void argsort(const ContextRef& context, Input keys, Output order, const SortOptions& options = {});

/// The same, as a new column of Index. With `size`, the rows beyond it are not set.
Column argsort(const ContextRef& context, Input keys, const SortOptions& options = {});

/// Sorts `cells`, which are integers from 0 up to `cell_count`, and the columns with them. Cell c is then the rows from
/// offsets[c] up to offsets[c + 1], which are integers of 32 or 64 bits. Waits for the verdict on the cells, and moves
/// nothing if one is out of range; every cell is then empty.
void bin_by(const ContextRef& context, Output cells, Index cell_count, const std::vector<Output>& columns,
            Output offsets, const RowOptions& options = {});

/// The same, with the offsets as a new column of Index.
Column bin_by(const ContextRef& context, Output cells, Index cell_count, const std::vector<Output>& columns,
              const RowOptions& options = {});

struct SegmentedSortOptions {
  bool descending = false;
  int first_bit = 0;
  std::optional<int> bits{};
  Check check = Check::now;
};

/// Sorts each segment, the rows from offsets[s] up to offsets[s + 1], by itself. The offsets, integers of 32 or 64
/// bits, start at 0 and never fall; rows beyond the last stay. Waits for the verdict on them, and moves nothing after a
/// fault.
void segmented_sort(const ContextRef& context, Input offsets, Output keys, const std::vector<Output>& columns = {},
                    const SegmentedSortOptions& options = {});

struct SearchOptions {
  bool descending = false;  ///< how the keys are sorted, which is not checked
};

/// For each query, of the keys' type, how many keys come before it. Positions are integers of 32 or 64 bits.
void lower_bound(const ContextRef& context, Input sorted, Input queries, Output positions,
                 const SearchOptions& options = {});

/// For each query, how many keys do not come after it.
void upper_bound(const ContextRef& context, Input sorted, Input queries, Output positions,
                 const SearchOptions& options = {});

/// The most scratch that a call above takes for numbers, on any space and path, for Context::reserve. Widths in bytes.
Index sort_scratch_bytes(Index rows, Index key_width, Index widest_column = 0);

}  // namespace trommel
