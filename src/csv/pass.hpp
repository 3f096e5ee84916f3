#pragma once

#include "csv/converter.hpp"

namespace trommel::detail {

/// What a pass is to read.
struct Stretch {
  Location from;     // a record's start
  ByteRange wanted;  // which ends within the source
  Index row_limit;
};

struct PassResult {
  std::vector<ColumnPlan*> plans;  // those whose guess held
  std::vector<Column> columns;
  Index rows = 0;
  Location end{};
  Index empty_lines = 0;
  std::vector<BadRecord> bad_records;
  bool has_skipped_misfits = false;
};

/// One pass over the rows, which fills some columns. A column whose guess breaks gets a better one, and is left out of
/// the result. Returns nothing if it is as well to start again with all.
std::optional<PassResult> run_pass(Call& call, const Source& source, const Layout& layout, const CsvOptions& options,
                                   const Stretch& stretch, const std::vector<ColumnPlan*>& plans,
                                   const std::function<void(Index offset)>& report_progress);

}  // namespace trommel::detail
