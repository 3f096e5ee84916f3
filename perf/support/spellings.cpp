#include "support/spellings.hpp"

#include "support/columns.hpp"

namespace trommel::perf {
namespace {

struct SpellNumbers {
  const int* ids;
  void* values;
  Numeral numeral;

  KOKKOS_FUNCTION void operator()(Index row) const {
    constexpr int parts = 1000;
    const int id = ids[row];
    switch (numeral) {
      case Numeral::itself:
        return put(row, id);
      case Numeral::scattered:
        return put(row, noise(id));
      case Numeral::low_part:
        return put(row, id % parts);
      case Numeral::high_part:
        return put(row, noise(id / parts));
      case Numeral::real:
        return put(row, 1000 * fraction(id));
    }
  }

  template <class T>
  KOKKOS_FUNCTION void put(Index row, T value) const {
    static_cast<T*>(values)[row] = value;
  }
};

/// Appends to a string, or without one only counts.
struct Writer {
  char* text;
  Index size = 0;

  KOKKOS_FUNCTION void put(char byte) {
    if (text != nullptr) text[size] = byte;
    ++size;
  }

  KOKKOS_FUNCTION void put(const char* literal) {
    while (*literal != 0) put(*literal++);
  }

  /// The lowest first, as bytes from `zero` on.
  KOKKOS_FUNCTION void put_digits(std::uint64_t number, Index count, unsigned base, char zero) {
    for (Index at = 0; at < count; ++at, number /= base) put(static_cast<char>(zero + number % base));
  }

  KOKKOS_FUNCTION void put_random(Index seed, Index count, unsigned base, char zero) {
    if (text == nullptr) {
      size += count;
      return;
    }
    for (Index at = 0; at < count; at += 8) {
      put_digits(noise((seed << 20) + at), Kokkos::min<Index>(8, count - at), base, zero);
    }
  }

  KOKKOS_FUNCTION void put_bytes(Index seed, Index count) { put_random(seed, count, 256, 0); }
  KOKKOS_FUNCTION void put_letters(Index seed, Index count) { put_random(seed, count, 26, 'a'); }
  KOKKOS_FUNCTION void put_word(Index id) { put_letters(id, 2 + static_cast<Index>(noise(~id) % 13)); }

  /// Seven letters hold any 32 bits.
  KOKKOS_FUNCTION void put_key(Index id) {
    put_digits(static_cast<std::uint32_t>(id * 0x9e3779b1), 7, 26, 'a');
    put_letters(id, 1 + static_cast<Index>(noise(~id) % 17));
  }

  KOKKOS_FUNCTION void put_url(Index id) {
    constexpr Index hosts = 100'000;
    constexpr int choices = 16;
    const Index host = zipf(id, hosts);
    const std::uint64_t site = noise(host);
    put(site % 8 == 0 ? "http://" : "https://");
    if (site % 8 > 1) put("www.");
    put_word(host);
    put(site / 8 % 4 == 0 ? ".org" : ".com");
    std::uint64_t path = noise(~id);
    const auto segments = static_cast<Index>(3 + path % 3);
    for (Index segment = 0; segment < segments; ++segment) {
      path /= choices;
      put('/');
      put_word(hosts + segment * choices + static_cast<Index>(path % choices));
    }
    put("?id=");
    put_digits(path / choices, 8, 10, '0');
  }
};

/// Writes the lengths into `offsets` if there are no `chars`, and otherwise the strings at those offsets.
struct SpellTexts {
  const int* ids;
  Index* offsets;
  char* chars;
  Text text;
  Index length;

  KOKKOS_FUNCTION void operator()(Index row) const {
    Writer writer{chars == nullptr ? nullptr : chars + offsets[row]};
    if (ids[row] >= 0) write(writer, ids[row]);
    if (chars == nullptr) offsets[row] = writer.size;
  }

  KOKKOS_FUNCTION void write(Writer& writer, Index id) const {
    switch (text) {
      case Text::bytes_and_huge:
        if (id % (1 << 20) == 0) return writer.put_bytes(id, 1'000'000);
        [[fallthrough]];
      case Text::bytes:
        return writer.put_bytes(id, static_cast<Index>(noise(~id) % (2 * length + 1)));
      case Text::lognormal:
        return writer.put_bytes(id, static_cast<Index>(Kokkos::round(length * Kokkos::exp(normal(id)))));
      case Text::fixed_width:
        return writer.put_bytes(id, length);
      case Text::prefixed_word:
        writer.put_letters(0, length);
        [[fallthrough]];
      case Text::word:
        return writer.put_word(id);
      case Text::key:
        return writer.put_key(id);
      case Text::url:
        return writer.put_url(id);
    }
  }
};

struct IsNull {
  const int* ids;

  KOKKOS_FUNCTION bool operator()(Index row) const { return ids[row] < 0; }
};

struct MarkValid {
  IsNull is_null;
  Index rows;
  std::uint64_t* words;

  KOKKOS_FUNCTION void operator()(Index word) const {
    std::uint64_t bits = 0;
    for (Index row = 64 * word; row < Kokkos::min(64 * word + 64, rows); ++row) {
      if (!is_null(row)) bits |= std::uint64_t{1} << row % 64;
    }
    words[word] = bits;
  }
};

void mark_nulls(Context& context, const Column& ids, Column& column) {
  const IsNull is_null{data_of<int>(ids.values)};
  column.null_count = count_rows(context, ids.size, is_null);
  if (column.null_count == 0) return;
  const Index words = (ids.size + 63) / 64;
  column.validity = make_column(context, "validity", Type::uint64, words).values;
  for_each_row(context, words, MarkValid{is_null, ids.size, data_of<std::uint64_t>(column.validity)});
}

}  // namespace

Column spell(Context& context, const std::string& name, const Column& ids, Numeral numeral) {
  constexpr std::array types{Type::int32, Type::int64, Type::int32, Type::int64, Type::float64};
  Column column = make_column(context, name, types.at(static_cast<int>(numeral)), ids.size);
  for_each_row(context, ids.size, SpellNumbers{data_of<int>(ids.values), column.values.get(), numeral});
  context.fence();  // the ids may be a temporary
  return column;
}

Column spell(Context& context, const std::string& name, const Column& ids, Text text, Index length) {
  const Column offsets = make_column(context, "offsets", Type::int64, ids.size + 1);
  SpellTexts spell_text{data_of<int>(ids.values), data_of<Index>(offsets.values), nullptr, text, length};
  for_each_row(context, ids.size, spell_text);
  Column lengths = offsets;
  lengths.size = ids.size;
  exclusive_scan(context, lengths, lengths,
                 {.total = Output(spell_text.offsets + ids.size, 1, sizeof(Index), Type::int64, context.memory())});

  Column column = lengths;
  column.name = name;
  column.type = Type::string;
  column.offsets = offsets.values;
  column.values = make_column(context, "chars", Type::uint8, characters_of(context, column)).values;
  spell_text.chars = data_of<char>(column.values);
  for_each_row(context, ids.size, spell_text);
  mark_nulls(context, ids, column);
  context.fence();
  if (text == Text::fixed_width) {
    column.type = Type::fixed_string;
    column.stride = length;
    column.offsets.reset();
  }
  return column;
}

}  // namespace trommel::perf
