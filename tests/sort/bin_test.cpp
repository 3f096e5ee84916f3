#include "sort/serial_sort.hpp"

namespace trommel::test {
namespace {

struct Binning {
  Type type = Type::int32;
  Index cell_count;
  std::vector<Shape> columns{{4}};
  std::optional<Type> offset_type = Type::int32;  // without one, the call returns the offsets
  std::optional<Index> size{};
  Check check = Check::now;
};

void check_binning(const std::vector<Index>& cells, const Binning& binning) {
  const Index rows = binning.size.value_or(std::ssize(cells));
  CAPTURE(name_of(binning.type), binning.cell_count, cells.size(), rows, binning.columns.size());
  const Sources sources = serial_sort({"cells", Type::int64, {cells.begin(), cells.end()}}, {}, {0, rows});
  std::vector<Index> sorted = cells;
  std::vector<Index> expected(binning.cell_count + 1);
  for (Index row = 0; row < rows; ++row) {
    sorted[row] = cells[sources[row]];
    ++expected[cells[row] + 1];
  }
  std::partial_sum(expected.begin(), expected.end(), expected.begin());

  on_every_backend([&](Context& context) {
    const Numbers placed(context, binning.type, cells, rows % 3);
    const Cargo cargo(context, binning.columns, 0, placed.size);
    const Numbers size = counter(context, rows);
    RowOptions options{.check = binning.check};
    if (binning.size) options.size = size;
    if (binning.offset_type) {
      const Numbers offsets = blank(context, *binning.offset_type, binning.cell_count + 2, rows % 2);
      bin_by(context, placed, binning.cell_count, cargo.to(), offsets, options);
      REQUIRE(same(offsets.values(), padded(expected, offsets.size)));
    } else {
      const Column offsets = bin_by(context, placed, binning.cell_count, cargo.to(), options);
      REQUIRE(same(values_of<Index>(context, offsets), expected));
    }
    REQUIRE(same(placed.values(), sorted));
    REQUIRE(cargo.was_rearranged(sources));
    context.check();
  });
}

std::vector<Index> random_cells(Index size, Index least, Index greatest) {
  std::mt19937_64 random(size + greatest);
  return random_integers(random, size, least, greatest);
}

}  // namespace

TEST_CASE("bin_by sorts by cell, and gives the offsets of empty cells too", "[sort]") {
  for (const Index cell_count : {1, 2, 255, 256, 257, 513, 1024, 1025, 65'537}) {
    for (const Index size : {0, 1, 1000, 20'011}) {
      check_binning(random_cells(size, 0, cell_count - 1), {.cell_count = cell_count});
    }
  }
  check_binning(random_cells(300'007, 0, 32'767), {.cell_count = 32'768, .columns = usual_shapes()});
  check_binning(random_cells(300'007, 0, 99), {.cell_count = 100, .columns = {{8}}, .offset_type = {}});
  check_binning(random_cells(5000, 0, 1'000'002), {.cell_count = 1'000'003, .columns = {}});
}

TEST_CASE("bin_by takes cells and offsets of every type", "[sort]") {
  for (const Type type : integer_types) {
    const Index greatest = (Index{1} << std::min(8 * width_of(type) - is_signed_integer(type), 16)) - 1;
    auto cells = random_cells(10'007, 0, greatest);
    cells[100] = greatest;
    const Type offset_type = index_types.at(static_cast<int>(type) % index_types.size());
    check_binning(cells, {.type = type, .cell_count = greatest + 1, .offset_type = offset_type});
    // More cells than a narrow type can name.
    check_binning(cells, {.type = type, .cell_count = 2 * greatest + 5, .columns = {}, .offset_type = {}});
  }
}

TEST_CASE("bin_by takes long runs of empty cells", "[sort]") {
  constexpr Index cell_count = 100'000;
  for (const Index only : {Index{0}, cell_count / 2, cell_count - 1}) {
    CAPTURE(only);
    std::vector<Index> cells(20'011, only);
    check_binning(cells, {.cell_count = cell_count});
    cells[5] = cell_count - 1;
    cells[15'000] = 0;
    check_binning(cells, {.cell_count = cell_count, .columns = {{8}, {2}}});
  }
}

TEST_CASE("bin_by neither reads nor moves the rows beyond `size`", "[sort]") {
  for (const Index size : {0, 1, 700, 20'011, 30'000}) {
    auto cells = random_cells(size, 0, 4999);
    cells.resize(30'000, -7);
    check_binning(cells, {.cell_count = 5000, .size = size});
    check_binning(cells, {.cell_count = 5000, .columns = {{8}, {3}}, .size = size, .check = Check::later});
  }
}

}  // namespace trommel::test
