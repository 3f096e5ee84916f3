// Numbers of any type are encoded as integers that have the same order, and the dictionary is then turned back.
#include "core/atomics.hpp"
#include "core/number_types.hpp"
#include "core/storage.hpp"
#include "strings/encode.hpp"

namespace trommel::detail {
namespace {

struct FindValidRow {
  const std::uint32_t* validity;
  FirstFault* first;

  KOKKOS_FUNCTION void operator()(Index word) const {
    if (validity[word] != 0) first->report<KokkosAtomics>(32 * word + trailing_zeros(validity[word]));
  }
};

/// A null repeats a valid row, and so adds nothing to the dictionary.
struct WidenKeys {
  KeyColumn keys;
  const FirstFault* valid_row;
  void* words;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const std::uint64_t word = keys.word(keys.is_null(row) ? valid_row->index() : row);
    store_integer(words, keys.width == 8, row, static_cast<Index>(word));
  }
};

/// In scratch memory, unless the values serve as they are. A column of nulls alone gives none.
Input as_words(Call& call, const Column& column) {
  const Type stored = stored_as(column.type);
  const bool is_wide = column.width() == 8;
  const Type signed_type = is_wide ? Type::int64 : Type::int32;
  const Type unsigned_type = is_wide ? Type::uint64 : Type::uint32;
  const Type type = is_signed_integer(stored) ? signed_type : unsigned_type;
  const Index rows = column.null_count == column.size ? 0 : column.size;
  if (rows == 0 || (type == stored && column.null_count == 0)) {
    return {column.values.get(), rows, width_of(type), type, column.memory};
  }
  FirstFault* valid_row = nullptr;
  if (column.null_count > 0) {
    valid_row = call.take_filled<FirstFault>(1, 0xff);
    for_each(call, "trommel::find_valid_row", ceil_div(rows, 32), FindValidRow{validity_of(column), valid_row});
  }
  void* words = call.take<char>(rows * width_of(type));
  for_each(call, "trommel::widen_keys", rows, WidenKeys{as_key(call, column), valid_row, words});
  return {words, rows, width_of(type), type, call.memory()};
}

template <class Word>
struct NarrowKeys {
  const std::uint64_t* words;
  bool is_float;
  Word* keys;

  KOKKOS_FUNCTION void operator()(Index row) const {
    auto key = static_cast<Word>(words[row]);
    if constexpr (sizeof(Word) >= 4) {
      if (is_float) key = float_with_code(key);
    }
    keys[row] = key;
  }

  /// Undoes FloatCoder, which has one code for both zeros, and one for all NaNs.
  KOKKOS_FUNCTION static Word float_with_code(Word code) {
    constexpr Word sign = FloatCoder<Word>::sign;
    constexpr Word infinity = FloatCoder<Word>::infinity;
    constexpr Word quiet_nan = infinity | infinity >> 1;
    if (code < sign) return sign | (sign - code);
    return code - sign > infinity ? quiet_nan : code - sign;
  }
};

Column narrowed(const Call& call, const Column& dictionary, Type type) {
  Column result = call.make_column(dictionary.name, type, dictionary.size);
  with_unsigned_type(result.width(), [&]<class Word>(std::type_identity<Word>) {
    for_each(call, "trommel::narrow_keys", result.size,
             NarrowKeys<Word>{array_of(dictionary).as<std::uint64_t>(), is_floating(type), Output(result).as<Word>()});
  });
  call.wait();
  return result;
}

struct ClearNulls {
  const std::uint32_t* validity;
  Output codes;

  KOKKOS_FUNCTION void operator()(Index row) const {
    if (!test_bit(validity, row)) store_integer(codes.data, codes.width == 8, row, 0);
  }
};

}  // namespace

Encoded encode_numbers(Call& call, std::span<const Column> keys) {
  std::vector<Input> words;
  for (const Column& column : keys) words.push_back(as_words(call, column));
  Encoded encoded = encode_integers(call, words);

  for (std::size_t k = 0; k < keys.size(); ++k) {
    if (keys[k].null_count == 0) continue;
    Column& codes = encoded.codes[k];
    if (codes.size == 0) codes = make_codes(call, encoded.dictionary, keys[k].size);
    for_each(call, "trommel::clear_nulls", codes.size, ClearNulls{validity_of(keys[k]), codes});
    share_nulls(keys[k], codes);
  }
  if (const Type type = keys.front().type; !is_integer(type)) {
    encoded.dictionary = narrowed(call, encoded.dictionary, type);
  }
  return encoded;
}

}  // namespace trommel::detail
