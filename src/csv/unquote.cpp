// The text of indexed fields, a thread to each.
#include <trommel/csv_index.hpp>

#include "common/csv_cell.hpp"
#include "core/atomics.hpp"
#include "csv/tokenizer.hpp"
#include "scan/scan.hpp"

namespace trommel {

using namespace detail;

namespace {

/// The fields of an index, which the caller may have changed.
struct IndexedFields {
  const char* text;
  Index size;
  csv::Dialect dialect;
  const Index* begins;
  const Index* ends;
  Index count;
  FirstFault* outside;

  IndexedFields(Call& call, const Input& bytes, const CsvIndex& index)
      : text(bytes_of(call, bytes)),
        size(bytes.size),
        dialect(dialect_of(call, index.syntax)),
        begins(positions(call, "field_begins", index.field_begins)),
        ends(positions(call, "field_ends", index.field_ends)),
        count(index.field_begins.size),
        outside(call.take_filled<FirstFault>(1, 0xff)) {
    call.require_accessible("the text", bytes.memory);
    if (index.field_ends.size != count) call.fail("field_begins and field_ends differ in length");
  }

  static const Index* positions(const Call& call, std::string_view name, const Input& column) {
    call.require_accessible(name, column.memory);
    if (column.type != Type::int64) call.fail(name, " must hold int64, not ", name_of(column.type));
    return column.as<Index>();
  }

  /// Calls `use` with each byte of a field's text.
  template <class Use>
  KOKKOS_FUNCTION void read(Index field, Use use) const {
    if (begins[field] < 0 || ends[field] < begins[field] || ends[field] > size ||
        ends[field] - begins[field] > csv::Text::longest) {
      outside->report<KokkosAtomics>(field);
      return;
    }
    const csv::Excerpt bytes{text + begins[field]};
    const csv::Span span{0, static_cast<std::uint32_t>(ends[field] - begins[field])};
    csv::for_each_byte(bytes, csv::open_cell(bytes, span, dialect, false), dialect, use);
  }

  void require_inside(const Call& call) const {
    if (const FirstFault fault = call.fetch(outside); fault.found()) {
      call.fail("field ", fault.index(), " does not lie within the text");
    }
  }
};

template <bool InCharacters>
struct MeasureField {
  IndexedFields fields;
  Index* lengths;

  KOKKOS_FUNCTION void operator()(Index field) const {
    Index length = 0;
    fields.read(field, [&](char byte) { length += InCharacters && is_continuation(byte) ? 0 : 1; });
    lengths[field] = length;
  }
};

struct CopyField {
  IndexedFields fields;
  const Index* offsets;
  char* characters;

  KOKKOS_FUNCTION void operator()(Index field) const {
    char* to = characters + offsets[field];
    fields.read(field, [&](char byte) { *to++ = byte; });
  }
};

}  // namespace

Column unquote(const ContextRef& context, const Input& text, const CsvIndex& index) {
  Call call(context, "trommel::unquote");
  const IndexedFields fields(call, text, index);
  Column strings{"text",
                 Type::string,
                 call.memory(),
                 fields.count,
                 0,
                 0,
                 nullptr,
                 call.make_column({}, Type::int64, fields.count + 1).values,
                 nullptr};
  auto* offsets = static_cast<Index*>(strings.offsets.get());
  for_each(call, "trommel::measure_fields", fields.count, MeasureField<false>{fields, offsets});
  exclusive_sum(call, offsets, fields.count);
  fields.require_inside(call);
  strings.values = allocate(call.space(), "trommel::column", call.fetch(offsets + fields.count));
  for_each(call, "trommel::copy_fields", fields.count,
           CopyField{fields, offsets, static_cast<char*>(strings.values.get())});
  call.wait();
  return strings;
}

Column utf8_lengths(const ContextRef& context, const Input& text, const CsvIndex& index) {
  Call call(context, "trommel::utf8_lengths");
  const IndexedFields fields(call, text, index);
  Column lengths = call.make_column("length", Type::int64, fields.count);
  for_each(call, "trommel::measure_fields", fields.count,
           MeasureField<true>{fields, static_cast<Index*>(lengths.values.get())});
  fields.require_inside(call);
  return lengths;
}

}  // namespace trommel
