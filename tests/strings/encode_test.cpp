#include <algorithm>
#include <map>

#include "support/placed_columns.hpp"

namespace trommel::test {
namespace {

template <class Key, class First, class Second>
void check_encode(Context& context, const std::vector<First>& first, const std::vector<Second>& second) {
  std::vector<Key> dictionary(first.begin(), first.end());
  dictionary.insert(dictionary.end(), second.begin(), second.end());
  std::sort(dictionary.begin(), dictionary.end());
  dictionary.erase(std::unique(dictionary.begin(), dictionary.end()), dictionary.end());
  const auto codes_of = [&](const auto& keys) {
    std::vector<int> codes;
    codes.reserve(keys.size());
    for (const Key key : keys) {
      codes.push_back(
          static_cast<int>(std::lower_bound(dictionary.begin(), dictionary.end(), key) - dictionary.begin()));
    }
    return codes;
  };

  const Encoded encoded = encode(context, {column_of(context, first), column_of(context, second)});
  REQUIRE(values_of<Key>(context, encoded.dictionary) == dictionary);
  REQUIRE(values_of<int>(context, encoded.codes[0]) == codes_of(first));
  REQUIRE(values_of<int>(context, encoded.codes[1]) == codes_of(second));
}

Type dictionary_type(const PlainTable& inputs) {
  if (inputs.front().is_text()) return Type::string;
  if (!is_integer(inputs.front().type)) return inputs.front().type;
  return std::ranges::count(inputs, Type::uint64, &PlainColumn::type) > 0 ? Type::uint64 : Type::int64;
}

PlainValue dictionary_entry(Type type, const PlainKey& key) {
  const auto& [is_nan, number, text] = key;
  if (type == Type::string) return std::string(text);
  Index word = 0;
  if (type == Type::float32) {
    word = is_nan ? 0x7fc0'0000 : std::bit_cast<std::uint32_t>(static_cast<float>(number));
  } else if (type == Type::float64) {
    word = is_nan ? 0x7ff8'0000'0000'0000 : std::bit_cast<Index>(static_cast<double>(number));
  } else {
    word = number < 0 ? static_cast<Index>(number) : static_cast<Index>(static_cast<std::uint64_t>(number));
  }
  return plain_numbers("", type, {!is_nan && number == 0 ? 0 : word}).values.front();
}

void check_columns(const PlainTable& inputs) {
  CAPTURE(inputs.front().name, inputs.front().size(), inputs.back().name, inputs.back().size());
  std::map<PlainKey, Index> ranks;
  for (const PlainColumn& input : inputs) {
    for (const auto& key : plain_keys(input)) {
      if (key) ranks[*key] = 0;
    }
  }
  PlainColumn dictionary{"dictionary", dictionary_type(inputs)};
  for (auto& [key, rank] : ranks) {
    rank = dictionary.size();
    dictionary.values.push_back(dictionary_entry(dictionary.type, key));
  }
  const PlainColumn all_codes = plain_numbers("codes", Type::int32, ascending(dictionary.size()));
  PlainTable codes;
  for (const PlainColumn& input : inputs) {
    std::vector<Index> rows;
    for (const auto& key : plain_keys(input)) rows.push_back(key ? ranks.at(*key) : -1);
    codes.push_back(taken(all_codes, rows));
  }
  on_every_backend([&](Context& context) {
    const Encoded encoded = encode(context, placed_keys(context, inputs));
    CHECK(holds_values(context, encoded.dictionary, dictionary));
    REQUIRE(encoded.codes.size() == codes.size());
    for (std::size_t k = 0; k < codes.size(); ++k) CHECK(holds_values(context, encoded.codes[k], codes[k]));
  });
}

constexpr Index least = std::numeric_limits<Index>::min();
constexpr Index greatest = std::numeric_limits<Index>::max();

}  // namespace

TEST_CASE("encode ranks dense and scattered keys alike", "[strings]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    for (const Index size : boundary_sizes()) {
      for (const Index reach : {Index{0}, size, size << 20, greatest}) {
        CAPTURE(size, reach);
        const auto keys = random_integers(random, size, -reach, reach);
        check_encode<Index>(context, keys, std::vector(keys.rbegin(), keys.rbegin() + size / 2));
      }
    }
  });
}

TEST_CASE("encode takes every integer type to its extremes", "[strings]") {
  on_every_backend([](Context& context) {
    const std::uint64_t top = ~std::uint64_t{0};
    check_encode<Index, Index, Index>(context, {greatest, 0, least}, {least, -1});
    check_encode<Index, Index, Index>(context, {greatest, greatest - 1}, {});
    check_encode<Index, int, unsigned>(context, {-1, 7}, {~0U, 7});
    check_encode<std::uint64_t, std::uint64_t, Index>(context, {top, 3}, {0, greatest, 3});
    check_encode<std::uint64_t, std::uint64_t, int>(context, {top, top - 2}, {});
    check_error([&] { encode(context, {column_of(context, std::vector{top}), column_of<int>(context, {1, -4})}); },
                {"trommel::encode", "keys[1] holds -4"});
  });
}

TEST_CASE("encode outgrows its first hash table", "[strings]") {
  std::mt19937_64 random(2);
  const auto keys = random_integers(random, 1'100'000, least, greatest);
  on_every_backend([&](Context& context) { check_encode<Index, Index, Index>(context, keys, {keys.front()}); });
}

TEST_CASE("encode numbers strings in their order, and keeps nulls", "[strings]") {
  for (const PlainColumn& sample : varied_string_samples()) check_columns({sample});
}

TEST_CASE("Strings of different widths share a dictionary", "[strings]") {
  std::mt19937_64 random(3);
  for (const Texts kind : {Texts::empty, Texts::binary, Texts::near_words, Texts::staircase}) {
    const auto draw = [&](Index rows) { return draw_strings(random, kind, rows); };
    check_columns({draw(0), as_fixed(draw(0))});
    check_columns({draw(300), with_nulls(random, draw(65))});
    check_columns({as_fixed(draw(300)), as_fixed(draw(200), 9)});
    check_columns({with_nulls(random, as_fixed(draw(500), 1)), draw(0), draw(700), as_fixed(draw(1))});
  }
}

TEST_CASE("encode keeps apart strings whose hashes are equal", "[strings]") {
  std::mt19937_64 random(4);
  const PlainColumn all = colliding_strings(700);
  const PlainColumn drawn = taken(all, draw_rows(random, 1500, all.size()));
  check_columns({all, drawn});
  check_columns({as_fixed(drawn)});
}

TEST_CASE("encode takes numbers of every type, with or without nulls", "[strings]") {
  std::mt19937_64 random(5);
  for (const Type type : number_types) {
    for (const Index rows : {0, 1, 100, 5000}) {
      const PlainColumn column = draw_numbers(random, type, rows, rows / 3);
      check_columns({column});
      check_columns({with_nulls(random, column, rows == 1 ? 1 : 4), draw_numbers(random, type, rows / 2, 5)});
    }
  }
}

TEST_CASE("Integers of different types share a dictionary", "[strings]") {
  std::mt19937_64 random(6);
  for (const Type first : integer_types) {
    for (const Type second : integer_types) {
      // Beside uint64, a negative key is an error.
      const bool is_unsigned = first == Type::uint64 || second == Type::uint64;
      const auto draw = [&](Type type) {
        if (!is_unsigned || !is_signed_integer(type)) return draw_numbers(random, type, 100, 20);
        return plain_numbers(std::string(name_of(type)), type, draw_rows(random, 100, 128));
      };
      check_columns({draw(first), draw(second)});
      check_columns({draw(first), with_nulls(random, draw(second))});
    }
  }
}

TEST_CASE("encode refuses keys that cannot share a dictionary", "[strings]") {
  on_every_backend([](Context& context) {
    const auto check = [&](const PlainTable& keys, const std::vector<std::string>& parts) {
      check_error([&] { encode(context, placed_keys(context, keys)); }, parts);
    };
    const auto one = [](Type type) { return plain_numbers("key", type, {1}); };
    check({one(Type::int32), {"word", Type::string, {"1"}}}, {"trommel::encode", "int32", "string"});
    check({one(Type::float32), one(Type::float64)}, {"float", "double"});
    check({one(Type::date), one(Type::timestamp)}, {"date", "timestamp"});
    check({one(Type::float64), one(Type::int64)}, {"double", "int64"});
    check({one(Type::uint64), taken(plain_numbers("key", Type::int8, {3, -4}), {0, -1, 1})}, {"-4"});
  });
}

}  // namespace trommel::test
