// The caller's options, in the terms of the shared rules.
#pragma once

#include <trommel/csv_options.hpp>

#include "common/csv_quick.hpp"

namespace trommel::detail {

/// As trommel::validate, in the name of `call`.
void validate(std::string_view call, const CsvOptions& options);

csv::Dialect dialect_of(const CsvOptions& options, Delimiter delimiter);

/// The bytes of a row.
Index stride_of(const CsvType& type);

/// Owns what a csv::Notation points to.
struct Spellings {
  NumberMarks marks;
  std::vector<char> date_format;  // each is empty for the usual spellings
  std::vector<char> nulls;
  std::uint32_t quick_sizes = csv::all_quick_sizes;

  explicit Spellings(const CsvOptions& options);

  [[nodiscard]] csv::Notation on_host() const;
};

}  // namespace trommel::detail
