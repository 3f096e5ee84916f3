// Moving and selecting the rows of whole columns and tables.
#include "support/placed_columns.hpp"

namespace trommel::test {
namespace {

constexpr std::array table_sizes{0, 1, 63, 64, 65, 1025, 5003};

PlainColumn five_words() { return {"word", Type::string, {"one", "", std::nullopt, "three", "four"}}; }

PlainColumn serial_scatter(const std::vector<Index>& targets, const PlainColumn& from, PlainColumn onto) {
  for (Index row = 0; row < from.size(); ++row) {
    if (targets[row] != -1) onto.values[targets[row]] = from.values[row];
  }
  return onto;
}

PlainColumn serial_concatenate(const PlainTable& parts) {
  PlainColumn whole{parts.front().name, parts.front().type, {}, parts.front().stride};
  for (const PlainColumn& part : parts) {
    if (part.stride != whole.stride) whole = as_variable(whole);
    whole.values.insert(whole.values.end(), part.values.begin(), part.values.end());
  }
  return whole;
}

void check_concatenate(const PlainTable& parts) {
  const PlainColumn expected = serial_concatenate(parts);
  on_every_backend([&](Context& context) {
    std::vector<Column> columns;
    for (const PlainColumn& part : parts) columns.push_back(placed(context, part));
    CHECK(holds(context, concatenate(context, columns), expected));
  });
}

std::vector<Index> rows_kept_by(const PlainColumn& mask) {
  std::vector<Index> rows;
  for (Index row = 0; row < mask.size(); ++row) {
    if (mask.values[row].value_or("").find_first_not_of('\0') != std::string::npos) rows.push_back(row);
  }
  return rows;
}

/// The outputs start `shift` elements after an aligned address, and `chars` has `spare` bytes that must stay.
void check_gather_strings(const PlainColumn& from, const std::vector<Index>& rows, Index shift, Index spare) {
  CAPTURE(from.name, shift, spare);
  const PlainColumn expected = taken(from, rows);
  const std::vector<Index> ends = packed_offsets(expected);
  Bytes bytes = packed_values(expected);
  bytes.resize(bytes.size() + spare, unwritten);
  on_every_backend([&](Context& context) {
    const Numbers offsets = blank(context, Type::int64, std::ssize(ends), shift);
    const Guarded chars(context, Bytes(bytes.size(), unwritten), 1, shift % 2 == 0 ? Type::int8 : Type::uint8, shift);
    const Numbers indices(context, shift % 3 == 0 ? Type::int32 : Type::int64, rows, shift);
    CHECK(gather_strings(context, indices, placed(context, from), offsets, chars) == ends.back());
    CHECK(same(offsets.values(), ends));
    CHECK(same(chars.bytes(), bytes));
  });
}

}  // namespace

TEST_CASE("gather moves strings of any length, with their nulls", "[strings]") {
  std::mt19937_64 random(1);
  for (const PlainColumn& from : varied_string_samples()) {
    // In order, which keeps the runs of empty strings, and at random with some missing.
    for (const auto& rows : {ascending(from.size()), draw_rows(random, from.size() + 3, from.size(), 9)}) {
      const PlainColumn expected = taken(from, rows);
      on_every_backend([&](Context& context) {
        CHECK(holds(context, gather(context, column_of(context, rows), placed(context, from)), expected));
      });
    }
  }
}

TEST_CASE("gather moves tables of every type by indices of every type", "[strings]") {
  std::mt19937_64 random(2);
  for (const Index size : table_sizes) {
    const PlainTable from = draw_table(random, size);
    for (const Type type : index_types) {
      const Index count = size == 0 && !is_signed_integer(type) ? 0 : 2 * size / 3 + width_of(type);
      const auto rows = draw_rows(random, count, size, is_signed_integer(type) ? 7 : 0);
      CAPTURE(size, name_of(type));
      const PlainTable expected = taken(from, rows);
      on_every_backend([&](Context& context) {
        CHECK(holds(context, gather(context, Numbers(context, type, rows, 1), placed(context, from)), expected));
      });
    }
  }
}

TEST_CASE("gather leaves a bitmap only where a null remains", "[strings]") {
  const PlainTable from{five_words(), taken(plain_numbers("n", Type::int16, {5, 6}), {0, 1, -1, 1, 0})};
  on_every_backend([&](Context& context) {
    for (const std::vector<Index>& rows : std::vector<std::vector<Index>>{{}, {4, 1, 1}, {2}, {-1, -1}}) {
      CHECK(holds(context, gather(context, column_of(context, rows), placed(context, from)), taken(from, rows)));
    }
    CHECK(gather(context, column_of<int>(context, {}), Table()).columns().empty());
  });
}

TEST_CASE("gather names the first index that is out of range", "[strings]") {
  const PlainColumn numbers = plain_numbers("n", Type::int8, ascending(5));
  on_every_backend([&](Context& context) {
    std::vector<Index> late(20'000, 1);
    late[12'345] = 777;
    late[19'000] = 888;
    for (const PlainColumn& plain : {five_words(), as_fixed(five_words()), numbers}) {
      CAPTURE(name_of(plain.type));
      const Column from = placed(context, plain);
      const auto check = [&](Type type, const std::vector<Index>& rows, const std::vector<std::string>& parts) {
        const Numbers indices(context, type, rows);
        check_error([&] { return gather(context, indices, from); }, parts);
        check_error([&] { return gather(context, indices, Table({from})); }, parts);
      };
      for (const Type type : index_types) check(type, late, {"trommel::gather", "indices[12345]", "777"});
      check(Type::int32, {0, 5}, {"indices[1]", "5"});
      check(Type::int32, {-1, -2}, {"indices[1]", "-2"});
      check(Type::int64, {Index{1} << 32}, {"indices[0]", "4294967296"});
      check(Type::uint32, {-1}, {"4294967295"});
      check(Type::uint64, {-1}, {"18446744073709551615"});
      check(Type::float64, {0}, {"indices", "double"});
      check_error([&] { return gather(context, column_of<int>(context, {0}), placed(context, taken(plain, {}))); },
                  {"indices[0]"});
      CHECK(holds(context, gather(context, column_of<int>(context, {3}), from), taken(plain, {3})));
    }
  });
}

TEST_CASE("gather refuses a result that no memory holds, and states its size", "[strings]") {
  const PlainColumn from{"giant", Type::string, {std::string(1 << 24, 'x')}};
  on_every_backend([&](Context& context) {
    const Column indices = column_of(context, std::vector<int>(1 << 18));
    check_error([&] { return gather(context, indices, placed(context, from)); }, {"trommel::gather", "4398048608256"});
  });
}

TEST_CASE("gather_strings fills the caller's arrays at any alignment", "[strings]") {
  std::mt19937_64 random(3);
  Index shift = 0;
  for (const PlainColumn& from : string_samples()) {
    shift = (shift + 5) % 16;
    check_gather_strings(from, draw_rows(random, from.size(), from.size(), 9), shift, shift % 2 * 40);
  }
  const PlainColumn from = draw_strings(random, Texts::words, 100);
  for (shift = 0; shift <= 16; ++shift) {
    for (const Index count : {0, 1, 3, 700}) check_gather_strings(from, draw_rows(random, count, 100), shift, 0);
  }
}

TEST_CASE("gather_strings takes subviews and a bare instance", "[strings]") {
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  const Column from = make_strings(exec, "word", {"ab", "", "cde"});
  const Elements<int> indices(context, {2, -1, 0});
  const Elements<Index> offsets(context, {9, 9, 9, 9, 9});
  const Elements<char> chars(context, std::vector(9, '.'));
  CHECK(gather_strings(exec, indices.view(exec), from, Kokkos::subview(offsets.view(exec), std::pair(1, 5)),
                       Kokkos::subview(chars.view(exec), std::pair(3, 8))) == 5);
  CHECK(offsets.values() == std::vector<Index>{9, 0, 3, 3, 5});
  CHECK(std::string(chars.values().data(), 9) == "...cdeab.");
}

TEST_CASE("gather_strings names what is wrong with its arrays", "[strings]") {
  on_every_backend([](Context& context) {
    const Column from = placed(context, PlainColumn{"word", Type::string, {std::string(617, 'x'), "y"}});
    const Numbers indices(context, Type::int32, {0, 0});
    const Numbers offsets = blank(context, Type::int64, 3);
    const Numbers chars = blank(context, Type::int8, 1234);
    const auto check = [&](const Input& rows, const Column& strings, const Output& ends, const Output& bytes,
                           const std::string& fault) {
      check_error([&] { gather_strings(context, rows, strings, ends, bytes); }, {"trommel::gather_strings", fault});
    };
    const Numbers too_short = blank(context, Type::int8, 1233);
    check(indices, from, offsets, too_short, "1234");
    CHECK_NOTHROW(too_short.bytes());
    check(Numbers(context, Type::int32, {1, 2}), from, offsets, chars, "indices[1]");
    check(indices, from, blank(context, Type::int64, 2), chars, "offsets");
    check(indices, from, blank(context, Type::int32, 3), chars, "offsets");
    check(indices, from, offsets, blank(context, Type::int32, 1234), "chars");
    check(indices, placed(context, five_words()), offsets, chars, "null");
    check(indices, column_of<int>(context, {1}), offsets, chars, "int32");
    check(rows_of(offsets, 0, 2), from, offsets, chars, "overlaps");
    check(Numbers(context, Type::int32, {1, 1}), from, offsets,
          Output(from.values.get(), 618, 1, Type::int8, from.memory), "overlaps");
  });
}

TEST_CASE("scatter replaces strings in a copy, and the last source wins", "[strings]") {
  std::mt19937_64 random(4);
  for (const PlainColumn& onto : varied_string_samples()) {
    const bool has_nulls = random() % 2 == 0;
    const PlainColumn from = taken(onto, draw_rows(random, onto.size() * 2 / 3 + 1, onto.size(), has_nulls ? 6 : 0));
    const auto targets = draw_rows(random, from.size(), onto.size(), 5);
    const PlainColumn expected = serial_scatter(targets, from, onto);
    on_every_backend([&](Context& context) {
      const Column before = placed(context, onto);
      CHECK(holds(context, scatter(context, column_of(context, targets), placed(context, from), before), expected));
      if (onto.size() < 100) CHECK(holds(context, before, onto));
    });
  }
}

TEST_CASE("scatter takes tables of every type and targets of every type", "[strings]") {
  std::mt19937_64 random(5);
  for (const Index size : table_sizes) {
    const PlainTable onto = draw_table(random, size);
    for (const Type type : index_types) {
      CAPTURE(size, name_of(type));
      const Index count = width_of(type) == 4 ? size / 2 : 2 * size;
      const PlainTable from = draw_table(random, count);
      const auto targets = draw_rows(random, count, size, is_signed_integer(type) ? 7 : 0);
      PlainTable expected;
      for (std::size_t c = 0; c < onto.size(); ++c) expected.push_back(serial_scatter(targets, from[c], onto[c]));
      on_every_backend([&](Context& context) {
        const Numbers placed_targets(context, type, targets);
        CHECK(holds(context, scatter(context, placed_targets, placed(context, from), placed(context, onto)), expected));
      });
    }
  }
}

TEST_CASE("scatter can fill the only null or make one, and keeps the name of its target", "[strings]") {
  const PlainColumn filling{"other", Type::string, {std::nullopt, "lost", "two"}};
  const PlainColumn full = serial_scatter({2, 2, 2}, filling, five_words());
  on_every_backend([&](Context& context) {
    const Column from = placed(context, filling);
    const Column filled = scatter(context, column_of<int>(context, {2, 2, 2}), from, placed(context, five_words()));
    CHECK(holds(context, filled, full));
    CHECK(holds(context, scatter(context, column_of<int>(context, {2, -1, -1}), from, filled), five_words()));
  });
}

TEST_CASE("scatter of columns in braces writes in place", "[strings]") {
  on_every_backend([](Context& context) {
    const Column from = column_of<int>(context, {7, 8});
    const Column to = column_of<int>(context, {1, 2, 3});
    scatter(context, column_of<int>(context, {2, 0}), {from}, {to});
    CHECK(values_of<int>(context, to) == std::vector{8, 2, 7});
    gather(context, column_of<int>(context, {1, 1, 0}), {from}, {to});
    CHECK(values_of<int>(context, to) == std::vector{8, 8, 7});
  });
}

TEST_CASE("scatter names what is wrong with its targets and columns", "[strings]") {
  on_every_backend([](Context& context) {
    const Column words = placed(context, five_words());
    const Column numbers = column_of<int>(context, {1, 2, 3, 4, 5});
    const Column targets = column_of<int>(context, {0, 1, 2, 3, 4});
    for (const Column& rows : {words, numbers}) {
      check_error([&] { return scatter(context, column_of<int>(context, {0, -1, 55, 66, 0}), rows, rows); },
                  {"trommel::scatter", "targets[2]", "55"});
      check_error([&] { return scatter(context, column_of<int>(context, {0, 0, 0, 0, -2}), rows, rows); }, {"-2"});
      check_error([&] { return scatter(context, column_of<int>(context, {0, 1}), rows, rows); }, {"2", "5"});
    }
    check_error([&] { return scatter(context, targets, words, numbers); }, {"trommel::scatter", "string", "int32"});
    check_error([&] { return scatter(context, targets, Table({words}), Table({words, numbers})); },
                {"trommel::scatter"});
  });
}

TEST_CASE("filter keeps the rows whose mask is neither zero nor null", "[strings]") {
  std::mt19937_64 random(6);
  for (const Index size : table_sizes) {
    const PlainTable table = draw_table(random, size);
    PlainTable masks{plain_numbers("none", Type::boolean, std::vector<Index>(size, 0)),
                     plain_numbers("all", Type::uint8, std::vector<Index>(size, 128)),
                     with_nulls(random, draw_numbers(random, Type::boolean, size, 0))};
    for (const Type type : {Type::boolean, Type::int16, Type::uint32, Type::int64}) {
      masks.push_back(draw_numbers(random, type, size, 0));  // some have only their top bit set
    }
    masks.back() = with_nulls(random, masks.back());
    for (const PlainColumn& mask : masks) {
      CAPTURE(size, mask.name);
      const PlainTable expected = taken(table, rows_kept_by(mask));
      on_every_backend([&](Context& context) {
        CHECK(holds(context, filter(context, placed(context, mask), placed(context, table)), expected));
      });
    }
  }
}

TEST_CASE("filter takes strings of any length, and an array as its mask", "[strings]") {
  std::mt19937_64 random(7);
  for (const PlainColumn& column : string_samples()) {
    const auto flags = draw_rows(random, column.size(), 3);
    const PlainColumn expected = taken(column, rows_kept_by(plain_numbers("mask", Type::int8, flags)));
    on_every_backend([&](Context& context) {
      const Numbers mask(context, Type::int8, flags, 3);
      CHECK(holds(context, filter(context, Input(mask), placed(context, column)), expected));
    });
  }
}

TEST_CASE("filter refuses a mask of the wrong length or type", "[strings]") {
  on_every_backend([](Context& context) {
    const Column words = placed(context, five_words());
    check_error([&] { return filter(context, column_of<int>(context, {1, 1, 1}), words); },
                {"trommel::filter", "mask", "3", "5"});
    check_error([&] { return filter(context, column_of(context, std::vector(5, 1.0)), words); }, {"mask", "double"});
    check_error([&] { return filter(context, words, Table({words})); }, {"mask", "string"});
  });
}

TEST_CASE("drop_nulls takes columns of every type, and shares a table without nulls", "[strings]") {
  std::mt19937_64 random(8);
  for (const Index size : table_sizes) {
    const PlainTable table = draw_table(random, size);
    std::vector<Index> whole = ascending(size);
    for (const PlainColumn& column : table) std::erase_if(whole, [&](Index row) { return !column.values[row]; });
    const PlainTable expected = taken(table, whole);
    on_every_backend([&](Context& context) {
      const Table kept = drop_nulls(context, placed(context, table));
      CHECK(holds(context, kept, expected));
      CHECK(drop_nulls(context, kept)["text?"].offsets == kept["text?"].offsets);
    });
  }
  const PlainTable only_nulls = taken(PlainTable{five_words()}, {2, 2});
  on_every_backend([&](Context& context) {
    CHECK(holds(context, drop_nulls(context, placed(context, only_nulls)), taken(only_nulls, {})));
  });
}

TEST_CASE("concatenate joins strings of any widths end to end", "[strings]") {
  check_concatenate(string_samples());
  PlainTable small;
  for (const PlainColumn& sample : varied_string_samples()) {
    if (sample.size() > 10'000 || sample.stride > 5000) continue;
    if (sample.size() <= 300) check_concatenate({sample, renamed(sample, "second"), taken(sample, {}), sample});
    if (sample.size() != 2000) small.push_back(sample);
  }
  check_concatenate(small);
  check_concatenate({five_words()});
  check_concatenate({as_fixed(five_words())});
  check_concatenate({as_fixed(five_words()), as_fixed(five_words(), 1)});
  check_concatenate({as_fixed(five_words()), five_words()});
}

TEST_CASE("concatenate joins tables whose nulls start at any bit", "[strings]") {
  std::mt19937_64 random(9);
  std::vector<PlainTable> parts;
  for (const Index size : {0, 1, 2, 5, 56, 64, 0, 31, 1, 1, 700, 3, 4099}) parts.push_back(draw_table(random, size));
  PlainTable expected;
  for (std::size_t c = 0; c < parts.front().size(); ++c) {
    PlainTable columns;
    for (const PlainTable& part : parts) columns.push_back(part[c]);
    expected.push_back(serial_concatenate(columns));
  }
  on_every_backend([&](Context& context) {
    std::vector<Table> tables;
    tables.reserve(parts.size());
    for (const PlainTable& part : parts) tables.push_back(placed(context, part));
    CHECK(holds(context, concatenate(context, tables), expected));
  });
}

TEST_CASE("concatenate refuses parts that differ in type or names", "[strings]") {
  on_every_backend([](Context& context) {
    const Column words = placed(context, five_words());
    const Column others = placed(context, renamed(five_words(), "other"));
    const Column numbers = column_of<int>(context, {1});
    check_error([&] { return concatenate(context, {words, numbers}); }, {"trommel::concatenate", "string", "int32"});
    check_error([&] { return concatenate(context, {numbers, column_of<Index>(context, {1})}); }, {"int32", "int64"});
    const auto check = [&](const Table& first, const Table& second, const std::string& fault) {
      check_error([&] { return concatenate(context, {first, second}); }, {"trommel::concatenate", fault});
    };
    check(Table({words}), Table({others}), "other");
    check(Table({words, others}), Table({others, words}), "other");
    check(Table({words}), Table({words, others}), "column");
  });
}

}  // namespace trommel::test
