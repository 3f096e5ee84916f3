#pragma once

#include <trommel/csv.hpp>

#include "common/number.hpp"
#include "csv/sample.hpp"

namespace trommel::detail {

/// What the sampled rows show of a column.
struct SampledColumn {
  Kinds kinds = 0;
  std::optional<Index> surprise = std::nullopt;  // where its first cell of text starts, if it looks numeric
};

/// All that is settled on the host before the parallel reader starts.
struct Layout {
  csv::Dialect dialect;
  bool points_may_group = false;  // 1.234 may mean 1234
  Index data_begin = 0;
  std::vector<std::string> names;
  std::vector<SampledColumn> columns;
  CsvReport report;
};

Layout detect_layout(const Source& source, const CsvOptions& options);

}  // namespace trommel::detail
