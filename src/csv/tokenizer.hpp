// From a source to whole records in a space's memory, a chunk at a time.
#pragma once

#include <trommel/csv.hpp>
#include <trommel/csv_index.hpp>

#include "common/csv_records.hpp"
#include "core/call.hpp"
#include "csv/source.hpp"

namespace trommel::detail {

/// Throws unless the text is made of them.
const char* bytes_of(const Call& call, const Input& text);

/// Waits for the instance, whose kernels may be writing the text.
std::unique_ptr<Source> open_source(const Call& call, const CsvInput& input, const std::string& encoding);

/// Throws unless the syntax is valid.
csv::Dialect dialect_of(const Call& call, const CsvSyntax& syntax);

/// Adjacent records of one chunk.
struct Tokens {
  csv::Marks marks;
  Location origin;              // of the text's byte 0, which is on the line of its first record
  const std::uint32_t* starts;  // of each record, and one more
  std::uint32_t records;
  std::uint32_t chunk_records;  // these and the others
  Index end;                    // the file position after the chunk's last record
  bool has_dropped_bytes;
  bool is_regular;  // no record needs judging
};

struct Walk {
  csv::Dialect dialect;
  std::uint32_t columns;                    // that a regular record has; 0 for any number
  Location from;                            // a record's start
  ByteRange wanted;                         // which ends within the source
  Index chunk_bytes;                        // 0 suits the back end
  Index likely_bytes = csv::Text::longest;  // before the visitor will have enough
};

/// Visits the wanted records, if a chunk has any, until `visit` returns a location. Returns that, or else the location
/// of the first record past them. Scratch that `visit` takes lasts until it returns.
Location walk_records(Call& call, const Source& source, const Walk& walk,
                      const std::function<std::optional<Location>(const Tokens&)>& visit);

/// Where a record starts; that after the last may be asked for too. Waits.
Location location_of(Call& call, const Tokens& tokens, std::uint32_t record);

}  // namespace trommel::detail
