// 2^28 rows, and more than 2^32. Hidden, since they take a GPU with 75 GB of memory: run `trommel_tests [large]`.
// A key is a function of its row's number, so a kernel can check each row of a result by itself and its neighbour.
#include "support/support.hpp"

namespace trommel::test {
namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Rows = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;
using Word = std::uint64_t;

constexpr Index many = Index{1} << 28;
constexpr Index over_32_bits = (Index{1} << 32) + (Index{1} << 24) + 3;

KOKKOS_INLINE_FUNCTION Word hashed(Word word) {
  word = (word + 1) * 0x9e37'79b9'7f4a'7c15;
  word = (word ^ word >> 32) * 0xd6e8'feb8'6659'fd93;
  return word ^ word >> 32;
}

enum class Spread : std::uint8_t { uniform, zipf, few_distinct, sparse_bits, nearly_sorted, nearly_equal, bell };

/// How the keys are made and compared. Only `bell` is of doubles.
struct Recipe {
  Spread spread;
  int width;
  int first_bit = 0;  // if 1, the bit below is that of the row's number which 32 bits lack

  [[nodiscard]] Type type() const {
    if (spread == Spread::bell) return Type::float64;
    return width == 4 ? Type::uint32 : Type::uint64;
  }

  [[nodiscard]] KOKKOS_FUNCTION Word key_of(Index row) const {
    const Word word = first_bit == 0 ? pattern(row) : pattern(row) << 1 | row >> 32;
    return width == 4 ? word & 0xffff'ffff : word;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_less(Word a, Word b) const {
    if (spread == Spread::bell) return Kokkos::bit_cast<double>(a) < Kokkos::bit_cast<double>(b);
    return a >> first_bit < b >> first_bit;
  }

  [[nodiscard]] KOKKOS_FUNCTION Word pattern(Word row) const {
    const Word noise = hashed(row);
    switch (spread) {
      case Spread::uniform:
        return noise;
      case Spread::zipf:
        return hashed(noise >> (36 + hashed(noise) % 28));
      case Spread::few_distinct:
        return hashed(noise % 100);
      case Spread::sparse_bits:
        return noise & hashed(noise) & hashed(~noise);
      case Spread::nearly_sorted:
        return noise % 100 == 0 ? noise >> 36 : row;
      case Spread::nearly_equal:  // leaves over 2^32 rows with one key
        return noise % 1024 == 0 ? hashed(noise) : 0x4321'8765;
      default:
        return Kokkos::bit_cast<Word>(static_cast<double>(noise >> 32) - static_cast<double>(noise & 0xffff'ffff));
    }
  }
};

/// A column of 4 or 8 bytes a row, for kernels.
struct Words {
  void* data;
  Index width;

  Words(const Column& column) : data(column.values.get()), width(column.width()) {}

  KOKKOS_FUNCTION Word operator[](Index row) const {
    return width == 4 ? static_cast<std::uint32_t*>(data)[row] : static_cast<Word*>(data)[row];
  }

  KOKKOS_FUNCTION void set(Index row, Word word) const {
    if (width == 4) {
      static_cast<std::uint32_t*>(data)[row] = word;
    } else {
      static_cast<Word*>(data)[row] = word;
    }
  }
};

template <class Formula>
struct Fill {
  Words words;
  Formula formula;

  KOKKOS_FUNCTION void operator()(Index row) const { words.set(row, formula(row)); }
};

template <class Formula>
struct Sum {
  Formula formula;

  KOKKOS_FUNCTION void operator()(Index row, Word& sum) const { sum += formula(row); }
};

template <class Formula>
Column tabulate(Type type, Index size, const Formula& formula) {
  Column column = make_column(Space(), "words", type, size);
  Kokkos::parallel_for("fill", Rows(0, size), Fill<Formula>{column, formula});
  return column;
}

template <class Formula>
Word sum_over(Index size, const Formula& formula) {
  Word sum = 0;
  Kokkos::parallel_reduce("sum", Rows(0, size), Sum<Formula>{formula}, sum);
  return sum;
}

Column make_keys(Recipe recipe, Index size) {
  return tabulate(recipe.type(), size, KOKKOS_LAMBDA(Index row) { return recipe.key_of(row); });
}

Column multiples(Type type, Index size, Index step = 1) {
  return tabulate(type, size, KOKKOS_LAMBDA(Index row) { return row * step; });
}

/// Rows that rise strictly by key and number, each from its own segment, are the stable sort and nothing else.
Word count_misplaced(Recipe recipe, Words keys, Words numbers, Index size, Index segment_length) {
  return sum_over(
      size, KOKKOS_LAMBDA(Index row) {
        const auto source_of = [&](Index at) {
          return static_cast<Index>(numbers[at] | (keys[at] & recipe.first_bit) << 32);
        };
        const Index source = source_of(row);
        if (source < 0 || source >= size || source / segment_length != row / segment_length) return true;
        if (keys[row] != recipe.key_of(source)) return true;
        if (row % segment_length == 0 || recipe.is_less(keys[row - 1], keys[row])) return false;
        return recipe.is_less(keys[row], keys[row - 1]) || source_of(row - 1) >= source;
      });
}

Word count_descents(Recipe recipe, Words keys, Index size) {
  return sum_over(size - 1, KOKKOS_LAMBDA(Index row) { return recipe.is_less(keys[row + 1], keys[row]); });
}

/// The same for any order of the same keys.
Word fingerprint(Words keys, Index size) {
  return sum_over(size, KOKKOS_LAMBDA(Index row) { return hashed(keys[row]); });
}

/// Offset c must be where the sorted keys reach c.
Word count_wrong_offsets(Words keys, Index size, Words offsets, Index count) {
  return sum_over(
      count, KOKKOS_LAMBDA(Index cell) {
        const auto start = static_cast<Index>(offsets[cell]);
        if (start < 0 || start > size) return true;
        return (start > 0 && static_cast<Index>(keys[start - 1]) >= cell) ||
               (start < size && static_cast<Index>(keys[start]) < cell);
      });
}

Column make_cells(Index size, Index cell_count) {
  return tabulate(Type::uint32, size, KOKKOS_LAMBDA(Index row) { return hashed(row) % cell_count; });
}

Context gpu_context() {
  Context context{Space()};
  if (context.memory() == Memory::host) SKIP("the default space is no GPU");
  return context;
}

void check_keys(Context& context, Recipe recipe, Index size) {
  CAPTURE(recipe.spread, recipe.width);
  const Column keys = make_keys(recipe, size);
  const Word before = fingerprint(keys, size);
  sort(context, keys);
  CHECK(count_descents(recipe, keys, size) == 0);
  CHECK(fingerprint(keys, size) == before);
}

void check_pairs(Context& context, Recipe recipe, Index size, Type value_type) {
  CAPTURE(recipe.spread, recipe.width, name_of(value_type));
  const Column keys = make_keys(recipe, size);
  const Column numbers = multiples(value_type, size);
  context.release_scratch();
  sort_by_key(context, keys, {numbers}, {.first_bit = recipe.first_bit});
  CHECK(count_misplaced(recipe, keys, numbers, size, size) == 0);
  CHECK(context.scratch_bytes() <= 2 * size * (recipe.width + numbers.width()) * 105 / 100);
}

void check_segments(Context& context, Recipe recipe, Index size, Index length) {
  CAPTURE(recipe.width, length);
  const Column keys = make_keys(recipe, size);
  const Column numbers = multiples(Type::uint32, size);
  const Column offsets = multiples(Type::int64, size / length + 1, length);
  segmented_sort(context, offsets, keys, {numbers}, {.first_bit = recipe.first_bit});
  CHECK(count_misplaced(recipe, keys, numbers, size / length * length, length) == 0);
}

}  // namespace

TEST_CASE("Sorts of 2^28 rows", "[.][large][sort]") {
  Context context = gpu_context();
  std::vector<Recipe> recipes{{Spread::bell, 8}};
  for (const Spread spread : {Spread::uniform, Spread::zipf, Spread::few_distinct, Spread::sparse_bits,
                              Spread::nearly_sorted, Spread::nearly_equal}) {
    recipes.insert(recipes.end(), {{spread, 4}, {spread, 8}});
  }
  for (const Recipe recipe : recipes) {
    check_keys(context, recipe, many);
    check_pairs(context, recipe, many, Type::uint32);
    check_pairs(context, recipe, many - 1, Type::uint64);
  }
}

TEST_CASE("argsort orders 2^28 rows", "[.][large][sort]") {
  Context context = gpu_context();
  const Recipe recipe{Spread::zipf, 8};
  const Column keys = make_keys(recipe, many);
  const Column order = argsort(context, keys);
  const Column sorted = make_column(context, "sorted", keys.type, many);
  gather(context, order, {keys}, {sorted});
  CHECK(count_misplaced(recipe, sorted, order, many, many) == 0);
  CHECK(context.scratch_bytes() <= sort_scratch_bytes(many, recipe.width));
}

TEST_CASE("segmented_sort sorts 2^28 rows", "[.][large][sort]") {
  Context context = gpu_context();
  for (const Index length : {16, 100, 1000, 20'000, 5'000'011}) {
    check_segments(context, {Spread::uniform, 4}, many, length);
    check_segments(context, {Spread::zipf, 8}, many, length);
  }
}

TEST_CASE("sort takes over 2^32 keys", "[.][large][sort]") {
  Context context = gpu_context();
  for (const Spread spread : {Spread::uniform, Spread::nearly_equal}) check_keys(context, {spread, 4}, over_32_bits);
}

TEST_CASE("sort_by_key keeps the order of equal keys among over 2^32", "[.][large][sort]") {
  Context context = gpu_context();
  for (const Spread spread : {Spread::uniform, Spread::nearly_equal}) {
    check_pairs(context, {spread, 4, 1}, over_32_bits, Type::uint32);
  }
}

TEST_CASE("segmented_sort takes offsets over 2^32", "[.][large][sort]") {
  Context context = gpu_context();
  for (const Index length : {1000, 1'000'003}) check_segments(context, {Spread::uniform, 4, 1}, over_32_bits, length);
}

TEST_CASE("bin_by and the searches give positions over 2^32", "[.][large][sort]") {
  Context context = gpu_context();
  constexpr Index cell_count = 1'000'003;
  const Column cells = make_cells(over_32_bits, cell_count);
  const Word before = fingerprint(cells, over_32_bits);
  const Column offsets = bin_by(context, cells, cell_count, {});
  CHECK(count_descents({Spread::uniform, 4}, cells, over_32_bits) == 0);
  CHECK(fingerprint(cells, over_32_bits) == before);
  CHECK(count_wrong_offsets(cells, over_32_bits, offsets, cell_count + 1) == 0);

  const Column positions = make_column(context, "positions", Type::int64, cell_count + 1);
  lower_bound(context, cells, multiples(Type::uint32, cell_count + 1), positions);
  CHECK(count_wrong_offsets(cells, over_32_bits, positions, cell_count + 1) == 0);
}

}  // namespace trommel::test
