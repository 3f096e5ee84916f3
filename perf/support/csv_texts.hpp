// Large CSV texts, made by repeating a block of rows, with what reading them must give.
#pragma once

#include <trommel/csv_options.hpp>

namespace trommel::perf {

/// The text is `head`, `repeats` times `block` with `middle` after half of them, and `tail`.
struct CsvText {
  /// Whole records.
  struct Rows {
    std::string text;
    Index count = 0;
  };

  std::string head;
  Rows block;
  Index repeats = 1;
  Rows middle{};
  Rows tail{};
  std::vector<Type> types{};  // empty if they are not known
  CsvOptions options{};       // what detection cannot settle

  [[nodiscard]] Index rows() const { return repeats * block.count + middle.count + tail.count; }
  [[nodiscard]] std::vector<char> bytes() const;
};

/// About `bytes` of text, the same every time. Columns are named c0, c1 and so on.
///   "orders": integers, prices, flags, dates and a few words. "particles": an id and seven doubles of 17 digits.
///   "reviews": an id, a rating, a date and long quoted text with line breaks and quotes.
///   "two-columns" and "10000-columns". "long-field", "all-quoted", "stray-quotes" and "late-type" are orders with
///   one field of 100 MB, every field quoted, an inch mark in every row, and a word below a column of integers.
/// Any of published_tables() is that table with its rows repeated.
CsvText make_csv(const std::string& shape, Index bytes);

/// The names of the tables under $TROMMEL_TEST_DATA/csv; none if that is not set.
std::vector<std::string> published_tables();

}  // namespace trommel::perf
