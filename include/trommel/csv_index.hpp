// The CSV tokenizer on its own, for callers with their own conversions.
#pragma once

#include <trommel/csv_options.hpp>
#include <trommel/table.hpp>

namespace trommel {

/// As in CsvOptions, but nothing is detected.
struct CsvSyntax {
  Delimiter delimiter = ',';
  std::optional<char> quote = '"';
  std::optional<char> escape = std::nullopt;
  std::optional<char> comment = std::nullopt;
};

/// Columns of int64 in the context's memory. Fields and records are in the order of the text.
struct CsvIndex {
  CsvSyntax syntax;
  Column field_begins;  ///< each field's first byte, which may be its opening quote or a blank before that
  Column field_ends;    ///< just past its last, which is before any delimiter or line end
  Column first_fields;  ///< each record's first field
  Column field_counts;  ///< and how many it has
};

/// Splits bytes in the context's memory. A header is a record like any other, and records may differ in length.
/// A byte order mark, comments and empty lines are left out. Bad quoting and invalid UTF-8 throw.
/// Waits for the instance. Scratch: as read_csv.
CsvIndex index_csv(const ContextRef& context, const Input& text, const CsvSyntax& syntax = {});

/// A string column with the text of every field: no outer quotes, doubled quotes halved, escapes removed.
/// A bare empty field gives an empty string. Waits for the instance. Scratch: under a byte for each field.
Column unquote(const ContextRef& context, const Input& text, const CsvIndex& index);

/// An int64 column with the number of characters (code points) in each of those strings.
/// Waits for the instance. No scratch.
Column utf8_lengths(const ContextRef& context, const Input& text, const CsvIndex& index);

}  // namespace trommel
