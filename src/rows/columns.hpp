// From a call's lists of arrays to the planes that its steps move.
#pragma once

#include "common/rows.hpp"
#include "core/call.hpp"

namespace trommel::detail {

constexpr Index unbounded = std::numeric_limits<Index>::max();

struct Columns {
  std::vector<ColumnPair> pairs;
  Index from_rows = unbounded;  // as long as there is no column
  Index to_rows = unbounded;    // of the shortest output
  Argument shortest{"to"};
};

/// Collects a call's arrays, and checks that each can be reached and that none that is written overlaps another.
class Arguments {
 public:
  explicit Arguments(const Call& call) : call_(call) {}

  void read(Argument argument, const Input& array) { add(argument, array, false); }
  void write(Argument argument, const Output& array) { add(argument, array, true); }

  void write_count(const std::optional<Output>& count) {
    if (count) write({"count"}, *count);
  }

  /// Also checks that the two go together, and that inputs have one length.
  void move(Argument from_argument, const Input& from, Argument to_argument, const Output& to);
  void move(const std::vector<Input>& from, const std::vector<Output>& to);
  void move_in_place(const std::vector<Output>& columns);

  /// For an output that is computed from the input, and has to be as long as those that are moved to.
  void reduce(Argument from_argument, const Input& from, Argument to_argument, const Output& to);

  /// Checks that the inputs to be moved have a row for each of an array's.
  void require_rows_of(const char* argument, const Input& array) const;

  Columns finish();

 private:
  struct Plane {
    std::uintptr_t begin;
    std::uintptr_t end;
    Argument argument;
    bool is_written;
  };

  void add(Argument argument, const Input& array, bool is_written);
  void add_lengths(Argument from_argument, const Input& from, Argument to_argument, const Output& to);
  void add_pairs(const Input& from, const Output& to);

  const Call& call_;
  std::vector<Plane> planes_;
  Columns columns_;
  std::optional<Argument> first_input_;
};

/// Calls `body` with batches of the columns, and once even if there are none. Tells it which batch is the first.
template <class Body>
void for_each_batch(std::span<const ColumnPair> columns, Body body) {
  for (bool is_first = true; is_first || !columns.empty(); is_first = false) {
    ColumnBatch batch{{}, static_cast<int>(std::min<std::size_t>(columns.size(), ColumnBatch::most))};
    std::copy_n(columns.begin(), batch.count, batch.pairs);
    body(batch, is_first);
    columns = columns.subspan(batch.count);
  }
}

/// The columns that a step moves a tile at a time, and the others.
struct ByWidth {
  std::vector<ColumnPair> tiled;
  std::vector<ColumnPair> wide;

  ByWidth(std::span<const ColumnPair> columns, Index widest_tiled) {
    for (const ColumnPair& column : columns) (column.width <= widest_tiled ? tiled : wide).push_back(column);
  }
};

template <class T>
ColumnPair pair_of(const T* from, T* to) {
  return {reinterpret_cast<const char*>(from), reinterpret_cast<char*>(to), sizeof(T)};
}

}  // namespace trommel::detail
