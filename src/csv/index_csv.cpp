#include <trommel/csv_index.hpp>

#include "csv/buffers.hpp"
#include "csv/faults.hpp"
#include "csv/preamble.hpp"
#include "csv/verdicts.hpp"
#include "scan/scan.hpp"

namespace trommel {

using namespace detail;

namespace {

struct ListedRecords {
  Tokens tokens;
  const Index* records;
  std::uint32_t* fields;  // of each; then before each

  [[nodiscard]] KOKKOS_FUNCTION const std::uint32_t* start_of(Index i) const {
    return tokens.starts + (records != nullptr ? records[i] : i);
  }
};

struct CountFields : ListedRecords {
  KOKKOS_FUNCTION void operator()(Index i) const {
    fields[i] = tokens.marks.field_ends().count(start_of(i)[0], start_of(i)[1]);
  }
};

struct ListFields : ListedRecords {
  Index fields_before;
  Index* begins;  // of the whole text
  Index* ends;
  Index* first_fields;  // of this chunk's records
  Index* field_counts;

  KOKKOS_FUNCTION void operator()(Index i) const {
    first_fields[i] = fields_before + fields[i];
    field_counts[i] = fields[i + 1] - fields[i];
    csv::RowCursor cursor{*start_of(i)};
    for (Index field = fields_before + fields[i]; field < fields_before + fields[i + 1]; ++field) {
      csv::Span span = cursor.next(tokens.marks, 0);
      while (tokens.marks.dialect.whitespace && csv::is_blank(tokens.marks.text[span.begin])) ++span.begin;
      begins[field] = tokens.origin.offset + span.begin;
      ends[field] = tokens.origin.offset + span.end;
    }
  }
};

class Indexer {
 public:
  Indexer(Call& call, const Source& source, csv::Dialect dialect, Index size)
      : call_(call), source_(source), dialect_(dialect), size_(size) {}

  CsvIndex run(const CsvSyntax& syntax) {
    const Index from = byte_order_mark_size(source_.read(0, 3));
    walk_records(call_, source_, {dialect_, 0, {from, 1}, {from, size_}, 0}, [&](const Tokens& tokens) {
      add_chunk(tokens);
      return std::nullopt;
    });
    reserve(0, 0, 1);
    Reallocation change(call_);
    change.trim({&begins_, &ends_, &first_fields_, &field_counts_});
    change.apply();
    call_.wait();
    return {syntax, column("begin", begins_), column("end", ends_), column("first_field", first_fields_),
            column("fields", field_counts_)};
  }

 private:
  static constexpr Index width = sizeof(Index);

  void add_chunk(const Tokens& tokens) {
    const ChosenRecords selection =
        select_records(call_, tokens, tokens.is_regular ? nullptr : judge_records(call_, tokens, 0), false);
    if (selection.bad.size > 0) {
      const Location location = location_of(call_, tokens, call_.fetch(selection.bad.records));
      source_.remember(location);
      fail_on_record(source_, location.offset, dialect_, {});
    }
    const Index records = selection.rows.size;
    const ListedRecords listed{tokens, selection.rows.records, call_.take<std::uint32_t>(records + 1)};
    for_each(call_, "trommel::count_fields", records, CountFields{listed});
    exclusive_sum(call_, listed.fields, records);
    const Index fields = call_.fetch(listed.fields + records);

    reserve(fields, records, static_cast<double>(size_) / static_cast<double>(tokens.end));
    const Index done = first_fields_.used / width;
    for_each(call_, "trommel::list_fields", records,
             ListFields{listed, begins_.used / width, begins_.as<Index>(), ends_.as<Index>(),
                        first_fields_.as<Index>() + done, field_counts_.as<Index>() + done});
    begins_.used = ends_.used += fields * width;
    first_fields_.used = field_counts_.used += records * width;
  }

  void reserve(Index fields, Index records, double outlook) {
    Reallocation growth(call_);
    for (GrowingBuffer* buffer : {&begins_, &ends_}) growth.reserve(*buffer, buffer->used + fields * width, outlook);
    for (GrowingBuffer* buffer : {&first_fields_, &field_counts_}) {
      growth.reserve(*buffer, buffer->used + records * width, outlook);
    }
    growth.apply();
  }

  [[nodiscard]] Column column(std::string name, const GrowingBuffer& buffer) const {
    return {std::move(name), Type::int64, call_.memory(), buffer.used / width, 0, 0, buffer.memory, nullptr, nullptr};
  }

  Call& call_;
  const Source& source_;
  csv::Dialect dialect_;
  Index size_;
  GrowingBuffer begins_;
  GrowingBuffer ends_;
  GrowingBuffer first_fields_;
  GrowingBuffer field_counts_;
};

}  // namespace

CsvIndex index_csv(const ContextRef& context, const Input& text, const CsvSyntax& syntax) {
  Call call(context, "trommel::index_csv");
  const csv::Dialect dialect = dialect_of(call, syntax);
  call.require_accessible("the text", text.memory);
  return Indexer(call, *open_source(call, text, {}), dialect, text.size).run(syntax);
}

}  // namespace trommel
