#pragma once

#include "common/csv_convert.hpp"
#include "core/call.hpp"

namespace trommel::detail {

/// The growing buffers of one column that is being read.
class ColumnBuilder {
 public:
  ColumnBuilder(const Call& call, std::uint32_t field, Kinds known, csv::Storage storage);

  [[nodiscard]] const csv::Sink& sink() const { return sink_; }

  /// These make room, and tell whether the sink changed. When they have to allocate, they do so for the whole file:
  /// `outlook` is its size over the part parsed so far.
  bool add_rows(Index rows, double outlook);
  bool add_characters(Index characters, double outlook);
  bool learn(Kinds kinds);

  /// `type` must have this builder's storage.
  Column finish(std::string name, Type type);

 private:
  void reserve_rows(Index capacity);
  void enlarge(Buffer& buffer, Index kept_bytes, Index bytes, bool set_new_bits = false) const;

  const Call* call_;
  csv::Sink sink_;
  Buffer values_;
  Buffer validity_;
  Buffer characters_;
  Index rows_ = 0;
  Index row_capacity_ = 0;
  Index character_count_ = 0;
  Index character_capacity_ = 0;
};

}  // namespace trommel::detail
