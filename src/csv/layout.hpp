#pragma once

#include <trommel/csv.hpp>

#include "csv/sample.hpp"

namespace trommel::detail {

/// What the sampled rows show of a column.
struct SampledColumn {
  Kinds kinds = 0;
  std::optional<Index> rare_text = std::nullopt;  // where its first cell of text starts, if nearly all are numbers
};

/// All that is settled on the host before the parallel reader starts.
struct Layout {
  csv::Dialect dialect;
  Index data_begin = 0;
  std::vector<std::string> names;
  std::vector<SampledColumn> columns;
  CsvReport report;
};

Layout detect_layout(const Source& source, const CsvOptions& options);

}  // namespace trommel::detail
