// Columns of random bytes for a call to move, and the check that it moved them rightly.
#pragma once

#include "support/guarded.hpp"

namespace trommel::test {

/// What an oracle yields: for each row of an output, the row of the input that it must hold, or one of the marks below.
/// Rows beyond the last source must be untouched.
using Sources = std::vector<Index>;

constexpr Index zeroed = -1;
constexpr Index untouched = -2;
constexpr Index unspecified = -3;

/// Whether a column that held `before`, and now holds `after`, was given those rows of `from`.
Verdict was_given(const Sources& sources, const Bytes& from, const Bytes& before, const Bytes& after, Index width);

/// A column's width and the misalignments of its two ends, in bytes.
struct Shape {
  Index width;
  Index from_shift = 0;
  Index to_shift = 0;
};

/// A column for each size of word, and one of an odd width.
inline std::vector<Shape> usual_shapes() { return {{8}, {4, 4, 12}, {1, 3, 1}, {2}, {16}, {7, 1, 2}}; }

class Cargo {
 public:
  Cargo(Context& context, const std::vector<Shape>& shapes, Index from_rows, Index to_rows);

  [[nodiscard]] std::vector<Input> from() const { return {from_.begin(), from_.end()}; }
  [[nodiscard]] std::vector<Output> to() const { return {to_.begin(), to_.end()}; }

  /// Whether `to` was given those rows of `from`, and `from` is as it was.
  [[nodiscard]] Verdict was_copied(const Sources& sources) const { return compare(sources, first_from_); }

  /// For calls that work in place: whether `to` was given those of its own rows.
  [[nodiscard]] Verdict was_rearranged(const Sources& sources) const { return compare(sources, first_to_); }

  [[nodiscard]] Verdict is_intact() const { return was_copied({}); }

 private:
  [[nodiscard]] Verdict compare(const Sources& sources, const std::vector<Bytes>& origins) const;

  std::vector<Bytes> first_from_;
  std::vector<Bytes> first_to_;
  std::vector<Guarded> from_;
  std::vector<Guarded> to_;
};

}  // namespace trommel::test
