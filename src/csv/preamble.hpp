#pragma once

#include <trommel/csv_options.hpp>

#include "csv/source.hpp"

namespace trommel::detail {

/// What comes before the first record, and can be told without knowing the delimiter.
struct Preamble {
  Index end = 0;
  std::vector<std::string> comments;
  Index empty_lines = 0;
  std::optional<Delimiter> declared_delimiter;  // by Excel's sep= line
  bool is_matrix_market = false;
};

inline Index byte_order_mark_size(std::string_view start) { return start.starts_with("\xEF\xBB\xBF") ? 3 : 0; }

/// Passes over a byte order mark, the rows to skip, comments, and empty lines among them.
Preamble read_preamble(const Source& source, const CsvOptions& options);

}  // namespace trommel::detail
