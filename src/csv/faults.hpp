// The messages for text that cannot be read. Kernels report only where a bad record starts; the host reads it again.
#pragma once

#include "csv/sample.hpp"

namespace trommel::detail {

struct ColumnPlan;

/// Throws unless `text`, which stands at `offset` in the file, is UTF-8.
void require_utf8(const Source& source, Index offset, std::string_view text);

/// Throws for a record with bad quoting or encoding. `names` may be empty.
void require_sound(const Source& source, const Sample& sample, const Record& record,
                   std::span<const std::string> names);

/// For the record at `offset`: bad quoting or encoding, or else its field count.
[[noreturn]] void fail_on_record(const Source& source, Index offset, csv::Dialect dialect,
                                 std::span<const std::string> names);

/// For its value in one column.
[[noreturn]] void fail_on_value(const Source& source, Index offset, csv::Dialect dialect, const ColumnPlan& column,
                                std::string_view name);

/// `offset` is the start of the field.
[[noreturn]] void fail_on_open_quote(const Source& source, Index offset);

[[noreturn]] void fail_on_long_record(const Source& source, Index offset);

[[noreturn]] void fail_on_change(const Source& source);

/// The start of the line at `offset`, in quotes and safe to print.
std::string excerpt(const Source& source, Index offset);

}  // namespace trommel::detail
