// Sorts whose result the oracle gives once, to be tried in several forms on every back end.
#pragma once

#include "sort/serial_sort.hpp"

namespace trommel::test {

/// What is sorted with the keys.
struct Form {
  std::vector<Shape> columns{};
  std::optional<Type> order{};  // makes the call argsort
  Index skipped = 0;            // elements between an aligned address and the keys, and the order
};

// The library takes each of these a way of its own.
inline Form keys_alone() { return {}; }
inline Form with_column(Index width) { return {.columns = {{width}}}; }
inline Form with_several_columns() { return {.columns = {{8}, {3, 0, 1}}}; }
inline Form as_order(Type type) { return {.order = type}; }

/// Keys alone, with a value of each width, and numbered.
std::vector<Form> usual_forms();

class Trial {
 public:
  /// With `size`, that option lets only so many rows take part.
  Trial(const Keys& keys, const SortOptions& options = {}, std::optional<Index> size = {});

  /// For segmented_sort.
  Trial(const Keys& keys, const SortOptions& options, const std::vector<Index>& offsets, Type offset_type);

  void check(Context& context, const Form& form) const;

 private:
  void sort_columns(Context& context, const Output& keys, const std::vector<Output>& columns,
                    const SortOptions& options) const;

  std::string name_;
  Type type_;
  SortOptions options_;
  std::optional<Index> size_;
  std::vector<Index> offsets_;
  std::optional<Type> offset_type_;
  Sources sources_;
  Bytes unsorted_;
  Bytes sorted_;
};

/// Each back end runs them all in one context, so that a call finds the scratch memory as others left it.
void check_all(const std::vector<Trial>& trials, const std::vector<Form>& forms);

/// The same, where that would take too long: each trial in one form, by turns.
void check_by_turns(const std::vector<Trial>& trials, const std::vector<Form>& forms);

/// The offsets of segments of those lengths, the list repeated `times` times.
std::vector<Index> offsets_of(const std::vector<Index>& lengths, Index times = 1);

}  // namespace trommel::test
