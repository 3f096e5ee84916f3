#pragma once

#include <algorithm>

#include "csv/options.hpp"
#include "csv/source.hpp"

namespace trommel::detail {

/// What the sampled rows show of a column.
struct SampledColumn {
  Kinds kinds = 0;
  std::optional<Index> surprise = std::nullopt;  // where its first cell of text starts, if it looks typed
  bool needs_other_marks = false;                // to be numeric
};

/// All that is settled on the host before the parallel reader starts.
struct Layout {
  csv::Dialect dialect;
  Spellings spellings;
  bool points_may_group = false;  // 1.234 may mean 1234
  Location first_row{};
  Index mean_record_bytes = 0;
  std::vector<SampledColumn> columns{};
  CsvReport report{};  // with the names

  /// Enough, as a rule, for so many rows. Beyond 2^31 rows it is more than any text.
  [[nodiscard]] Index likely_bytes(Index rows) const {
    constexpr Index ample = Index{1} << 62;
    if (rows >= csv::Text::longest) return ample;
    const Index bytes = rows * mean_record_bytes;
    return std::min(1 + bytes + bytes / 4, ample);
  }
};

/// `settles_types` asks for all 1,000 records, even if they are long.
Layout detect_layout(const Source& source, const CsvOptions& options, bool settles_types);

}  // namespace trommel::detail
