#include "csv/column_builder.hpp"

#include <trommel/detail/for_each.hpp>

namespace trommel::detail {
namespace {

constexpr Index value_bytes = 8;

/// Exact at the end of the file. Before that a little over the forecast, and at least a fixed factor over the last
/// capacity, so that time stays linear however uneven the file is.
Index capacity_for(Index needed, double outlook, Index capacity) {
  if (outlook <= 1) return needed;
  return std::max(static_cast<Index>(static_cast<double>(needed) * outlook * 1.03), capacity + capacity / 4);
}

struct CountNulls {
  const std::uint64_t* validity;
  KOKKOS_FUNCTION void operator()(Index word, Index& nulls) const { nulls += count_ones(~validity[word]); }
};

}  // namespace

ColumnBuilder::ColumnBuilder(const Call& call, std::uint32_t field, Kinds known, csv::Storage storage)
    : call_(&call), sink_{nullptr, nullptr, nullptr, known, field, 0, storage} {}

void ColumnBuilder::enlarge(Buffer& buffer, Index kept_bytes, Index bytes, bool set_new_bits) const {
  Buffer larger = allocate(call_->space(), "trommel::column", bytes);
  if (set_new_bits) fill(call_->space(), larger.get(), 0xff, bytes);
  if (buffer) {
    copy(call_->space(), larger.get(), buffer.get(), kept_bytes);
    call_->wait();
  }
  buffer = std::move(larger);
}

void ColumnBuilder::reserve_rows(Index capacity) {
  const bool is_string = sink_.storage == csv::Storage::string;
  const Index extra_offset = is_string ? 1 : 0;
  enlarge(values_, (rows_ + extra_offset) * value_bytes, (capacity + extra_offset) * value_bytes);
  if (is_string && rows_ == 0) fill(call_->space(), values_.get(), 0, value_bytes);
  enlarge(validity_, validity_bytes(rows_), validity_bytes(capacity), true);
  row_capacity_ = capacity;
  sink_.values = static_cast<std::uint64_t*>(values_.get());
  sink_.validity = static_cast<std::uint32_t*>(validity_.get());
}

bool ColumnBuilder::add_rows(Index rows, double outlook) {
  const bool grows = rows_ + rows > row_capacity_;
  if (grows) reserve_rows(capacity_for(rows_ + rows, outlook, row_capacity_));
  rows_ += rows;
  return grows;
}

bool ColumnBuilder::add_characters(Index characters, double outlook) {
  const bool grows = character_count_ + characters > character_capacity_;
  if (grows) {
    character_capacity_ = capacity_for(character_count_ + characters, outlook, character_capacity_);
    enlarge(characters_, character_count_, character_capacity_);
    sink_.characters = static_cast<char*>(characters_.get());
  }
  character_count_ += characters;
  return grows;
}

bool ColumnBuilder::learn(Kinds kinds) { return std::exchange(sink_.known, kinds) != kinds; }

Column ColumnBuilder::finish(std::string name, Type type) {
  if (!values_) reserve_rows(0);
  if (type == Type::string && !characters_) enlarge(characters_, 0, 0);

  Column column;
  column.name = std::move(name);
  column.type = type;
  column.memory = call_->memory();
  column.size = rows_;
  column.values = type == Type::string ? characters_ : values_;
  if (type == Type::string) column.offsets = values_;
  if ((sink_.known & kind::null) != 0) {
    const CountNulls count{static_cast<const std::uint64_t*>(validity_.get())};
    std::visit(
        [&](const auto& exec) {
          Kokkos::parallel_reduce("trommel::count_nulls", range(exec, ceil_div(rows_, 64)), count, column.null_count);
        },
        call_->space());
  }
  if (column.null_count > 0) column.validity = validity_;
  return column;
}

}  // namespace trommel::detail
