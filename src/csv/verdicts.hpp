// Sorts a chunk's records into rows, bad records and the rest. A regular chunk needs none of this.
#pragma once

#include "csv/tokenizer.hpp"

namespace trommel::detail {

/// Some of a chunk's records, ascending.
struct RecordList {
  const Index* records;  // null for the first `size`
  std::uint32_t size;
};

/// The code of each record's csv::Verdict, in scratch memory. `columns` is 0 if any number will do.
std::uint32_t* judge_records(Call& call, const Tokens& tokens, std::uint32_t columns);

struct ChosenRecords {
  RecordList rows;
  RecordList bad;
  Index empty_lines;  // that are not rows
};

/// `verdicts` may be null if the tokens are regular. Waits.
ChosenRecords select_records(Call& call, const Tokens& tokens, const std::uint32_t* verdicts, bool keeps_empty_lines);

/// Waits.
std::vector<BadRecord> describe_bad_records(Call& call, const Tokens& tokens, const std::uint32_t* verdicts,
                                            RecordList bad);

}  // namespace trommel::detail
