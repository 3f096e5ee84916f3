#pragma once

#include "csv/buffers.hpp"
#include "csv/schema.hpp"
#include "csv/verdicts.hpp"

namespace trommel::detail {

/// How much larger the result is expected to get.
struct Outlook {
  double rows;
  double characters;
};

/// Appends the rows of one chunk after another to some columns. It takes scratch memory for as long as it lives.
class Converter {
 public:
  /// `columns` are in the order of their fields.
  Converter(Call& call, const Spellings& spellings, const std::vector<ColumnPlan*>& columns);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] std::size_t size() const { return columns_.size(); }
  [[nodiscard]] ColumnPlan& plan(std::size_t column) const { return *columns_[column].plan; }

  /// Converts rows, in place of any that have not been kept. Misfits are entered in `verdicts` unless that is null.
  /// Returns what was found in each column. Waits.
  const std::vector<csv::Findings>& convert(const Tokens& tokens, RecordList rows, std::uint32_t* verdicts,
                                            Outlook outlook);

  /// Keeps those rows, and copies their strings.
  void keep(Outlook outlook);

  /// Gives up some columns, and takes note of changes to the others' plans.
  void replan(const std::vector<bool>& is_dropped);

  /// In the order of the plans. Waits.
  std::vector<Column> finish(const std::vector<std::string>& names);

 private:
  struct Growing {
    ColumnPlan* plan;
    GrowingBuffer values{};  // or offsets
    GrowingBuffer validity{};
    GrowingBuffer characters{};
    bool has_nulls = false;

    [[nodiscard]] bool is_string() const { return plan->type.type == Type::string; }
    [[nodiscard]] Index value_bytes(Index rows) const { return (rows + (is_string() ? 1 : 0)) * plan->width(); }
  };

  void reserve_rows(Index rows, double outlook);
  void publish_sinks();
  [[nodiscard]] std::vector<Index> count_nulls();

  Call& call_;
  std::vector<Growing> columns_;
  std::vector<csv::Findings> findings_;
  csv::Sink* sinks_;
  std::uint32_t* string_columns_;
  csv::Batch batch_{};
  bool sinks_changed_ = true;
  Index rows_ = 0;
};

}  // namespace trommel::detail
