#include <limits>

#include "sort/trials.hpp"

namespace trommel::test {
namespace {

std::vector<Trial> of_every_distribution(Type type, Index size, const SortOptions& options = {}) {
  std::vector<Trial> trials;
  for (const std::string& name : distributions()) trials.emplace_back(draw(name, type, size), options);
  return trials;
}

std::vector<Index> order_of(Context& context, const Keys& keys, const SortOptions& options = {}) {
  return values_of<Index>(context, argsort(context, keys.placed(context), options));
}

}  // namespace

TEST_CASE("The two zeros are equal, and NaNs are equal and greater than infinity", "[sort]") {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  on_every_backend([&](Context& context) {
    for (const Type type : {Type::float32, Type::float64}) {
      const Keys keys = keys_of(type, {nan, 0.0, infinity, -0.0, -nan, -infinity, 0.0, nan, -1});
      CHECK(order_of(context, keys) == std::vector<Index>{5, 8, 1, 3, 6, 2, 0, 4, 7});
      CHECK(order_of(context, keys, {.descending = true}) == std::vector<Index>{0, 4, 7, 2, 1, 3, 6, 8, 5});
    }
  });
}

TEST_CASE("The sign bit counts as a sign only within the range of bits", "[sort]") {
  on_every_backend([](Context& context) {
    const Keys keys = keys_of(Type::int8, {0x13, -1, 0x02, -128, 0x11});
    CHECK(order_of(context, keys, {.bits = 4}) == std::vector<Index>{3, 4, 2, 0, 1});
    CHECK(order_of(context, keys, {.first_bit = 4}) == std::vector<Index>{3, 1, 2, 0, 4});
    CHECK(order_of(context, keys, {.first_bit = 4, .bits = 3}) == std::vector<Index>{2, 3, 0, 4, 1});
    CHECK(order_of(context, keys, {.descending = true, .bits = 0}) == ascending(5));
  });
}

TEST_CASE("Sorts take keys of every type and their extreme values, in both directions", "[sort]") {
  for (const Type type : key_types) {
    std::vector<Trial> trials;
    for (const Index size : {0, 1, 2, 700, 12'345}) {
      for (const bool descending : {false, true}) {
        trials.emplace_back(draw("uniform", type, size), SortOptions{.descending = descending});
        trials.emplace_back(draw("extremes", type, size), SortOptions{.descending = descending});
      }
    }
    check_all(trials, usual_forms());
  }
}

TEST_CASE("Sorts take dates and timestamps", "[sort]") {
  check_all({draw("around zero", Type::date, 3000), draw("uniform", Type::timestamp, 3000)}, usual_forms());
}

TEST_CASE("Sorts take every size around a warp and a tile", "[sort]") {
  std::vector<Index> boundaries{4, 16, 32, 64, 128, 256, 16'384};
  for (Index tile = 512; tile <= 8192; tile += 512) boundaries.push_back(tile);
  for (const Type type : {Type::uint32, Type::int64}) {
    std::vector<Trial> trials;
    for (const Index boundary : boundaries) {
      trials.emplace_back(draw("each 50 times", type, boundary - 1));
      trials.emplace_back(draw("uniform", type, boundary));
      trials.emplace_back(draw("uniform", type, boundary + 1));
    }
    check_all(trials, {keys_alone(), with_column(4), with_column(8)});
  }
}

TEST_CASE("Sorts take every distribution within a tile", "[sort]") {
  for (const Type type : key_types) check_all(of_every_distribution(type, 1001), {keys_alone(), with_column(4)});
}

TEST_CASE("Sorts take every distribution over a few tiles", "[sort]") {
  check_all(of_every_distribution(Type::uint32, 20'011), usual_forms());
  check_all(of_every_distribution(Type::int64, 20'012, {.descending = true}), usual_forms());
  check_all(of_every_distribution(Type::float32, 20'013, {.descending = true}), {keys_alone(), with_column(8)});
  check_all(of_every_distribution(Type::float64, 20'014), {keys_alone(), with_column(4)});
  check_by_turns(of_every_distribution(Type::int16, 20'015), usual_forms());
}

TEST_CASE("Sorts take every distribution over many tiles", "[sort]") {
  check_all(of_every_distribution(Type::uint64, 300'007), {keys_alone(), with_column(4)});
  check_by_turns(of_every_distribution(Type::int32, 300'008), usual_forms());
}

TEST_CASE("Sorts take floats and narrow keys over many tiles", "[sort]") {
  constexpr Index size = 300'009;
  const SortOptions descending{.descending = true};
  check_all(
      {draw("normal numbers", Type::float64, size), Trial(draw("uniform numbers", Type::float32, size), descending),
       Trial(draw("extremes", Type::float64, size), descending), draw("extremes", Type::float32, size),
       draw("uniform", Type::int8, size), Trial(draw("uniform", Type::uint16, size), descending),
       draw("uniform", Type::boolean, size)},
      {keys_alone(), as_order(Type::int64)});
}

TEST_CASE("Sorts that CUDA leaves to CUB take both directions and every form", "[sort]") {
  constexpr Index size = 200'001;
  std::vector<Trial> trials;
  for (const bool descending : {false, true}) {
    trials.emplace_back(draw("hashed Zipf", Type::uint32, size), SortOptions{.descending = descending, .bits = 27});
    trials.emplace_back(draw("hashed Zipf", Type::int32, size), SortOptions{.descending = descending, .first_bit = 3});
    trials.emplace_back(draw("normal numbers", Type::float32, size), SortOptions{.descending = descending});
  }
  check_all(trials, usual_forms());
}

TEST_CASE("Sorts of wide keys that CUDA leaves to CUB", "[.][large][sort]") {
  constexpr Index size = Index{1} << 24;
  check_by_turns({draw("AND of three", Type::uint64, size),
                  Trial(draw("AND of three", Type::int64, size), {.descending = true, .first_bit = 2})},
                 {as_order(Type::int32), with_column(8)});
}

TEST_CASE("Sorts take keys that a sample of them misses", "[sort]") {
  check_all({draw("close, with outliers", Type::uint64, 600'011), draw("all equal but one", Type::int64, 600'011)},
            {with_column(4)});
}

TEST_CASE("Sorts take millions of rows", "[sort]") {
  check_all({draw("uniform", Type::uint64, 5'000'011)}, {with_column(4)});
  check_all({draw("uniform", Type::int32, 4'500'007)}, {keys_alone()});
  check_all({draw("hashed Zipf", Type::uint32, 3'000'017)}, {as_order(Type::uint32)});
  check_all({draw("normal numbers", Type::float64, 3'000'001)}, {keys_alone()});
}

TEST_CASE("Sorts ignore the bits outside a range, and keep them", "[sort]") {
  for (const Type type : integer_types) {
    const int all = 8 * width_of(type);
    const std::vector<SortOptions> ranges{{.bits = 0},
                                          {.bits = 1},
                                          {.bits = all - 1},
                                          {.bits = all},
                                          {.first_bit = 1},
                                          {.first_bit = all - 1},
                                          {.first_bit = all - 3, .bits = 3},
                                          {.first_bit = 3, .bits = 0},
                                          {.first_bit = all / 4 + 1, .bits = all / 2 + 1}};
    std::vector<Trial> trials;
    for (SortOptions options : ranges) {
      for (const Index size : {900, 10'007}) {
        options.descending = trials.size() % 3 == 0;
        trials.emplace_back(draw("uniform", type, size), options);
      }
    }
    check_all(trials, {keys_alone(), as_order(Type::int32)});
  }
  const Keys many = draw("uniform", Type::int64, 300'007);
  check_all({Trial(many, {.bits = 20}), Trial(many, {.descending = true, .first_bit = 27, .bits = 10})},
            {keys_alone(), with_column(8)});
}

TEST_CASE("sort_by_key moves any list of columns", "[sort]") {
  std::vector<Form> forms{{.columns = usual_shapes()},
                          {.columns = {{4}, {4}}},
                          {.columns = {{4, 0, 1}}},  // of a word's width, but not aligned like one
                          {.columns = {{8, 0, 4}}},
                          {.columns = std::vector<Shape>(20, {2})}};
  for (const Index width : {1, 2, 3, 12, 16, 24, 301}) forms.push_back(with_column(width));
  check_all({draw("uniform", Type::int32, 0), draw("uniform", Type::int32, 1), draw("Zipf", Type::uint8, 777),
             draw("each 50 times", Type::float64, 20'011)},
            forms);
  check_all({draw("each 50 times", Type::uint32, 300'007)}, {with_several_columns()});
}

TEST_CASE("sort_by_key takes an empty list of columns", "[sort]") {
  on_every_backend([](Context& context) {
    const Numbers keys(context, Type::int32, {3, -1, 2});
    sort_by_key(context, keys, {});
    CHECK(keys.values() == std::vector<Index>{-1, 2, 3});
  });
}

TEST_CASE("sort_by_key moves a range of rows in LayoutLeft", "[sort]") {
  constexpr Index size = 10'000;
  constexpr Index first = 3;
  constexpr Index rows = size + 10;
  const Keys keys = draw("each 50 times", Type::int32, size);
  const Sources sources = serial_sort(keys, {}, {0, size});
  for (const Index components : {1, 3}) {
    auto expected = ascending(components * rows);
    for (Index start = first; start < components * rows; start += rows) {
      for (Index row = 0; row < size; ++row) expected[start + row] = start + sources[row];
    }
    on_every_backend([&](Context& context) {
      const Numbers cells(context, Type::int64, ascending(components * rows));
      const Output range = with_space(context, [&]<class Space>(const Space&) {
        const Kokkos::View<Index**, Kokkos::LayoutLeft, Space> all(cells.as<Index>(), rows, components);
        return Output(Kokkos::subview(all, std::pair(first, first + size), Kokkos::ALL));
      });
      sort_by_key(context, keys.placed(context), {range});
      CHECK(same(cells.values(), expected));
    });
  }
}

TEST_CASE("argsort writes an order of every type, also into a longer array", "[sort]") {
  const Keys keys = draw("each 50 times", Type::uint64, 20'011);
  const Sources sources = serial_sort(keys, {}, {0, keys.size()});
  on_every_backend([&](Context& context) {
    for (const Type type : index_types) {
      CAPTURE(name_of(type));
      const Numbers order = blank(context, type, keys.size() + 5);
      argsort(context, keys.placed(context), order);
      CHECK(same(order.values(), padded(sources, keys.size() + 5)));
    }
    CHECK(same(order_of(context, keys), sources));
    CHECK(order_of(context, keys_of(Type::int32, {})).empty());
  });
}

TEST_CASE("Sorts take sub-ranges at any alignment", "[sort]") {
  std::vector<Trial> trials;
  for (const Type type : {Type::uint8, Type::int16, Type::float32, Type::uint64}) {
    for (const Index size : {5, 1000, 40'003}) trials.emplace_back(draw("uniform", type, size));
  }
  check_all(trials, {{.skipped = 1},
                     {.columns = {{4, 0, 4}}, .skipped = 2},
                     {.columns = {{4, 0, 12}}},
                     {.columns = {{8, 0, 8}}, .skipped = 3},
                     {.order = Type::int32, .skipped = 1}});
}

TEST_CASE("Sorts leave the rows beyond `size` alone", "[sort]") {
  std::vector<Form> forms = usual_forms();
  forms.push_back(with_several_columns());
  const Keys few = draw("uniform", Type::int16, 500);
  const Keys many = draw("uniform", Type::float64, 30'000);
  std::vector<Trial> trials;
  for (const Check check : {Check::now, Check::later}) {
    const SortOptions options{.descending = check == Check::later, .check = check};
    for (const Index size : {0, 1, 499, 500}) trials.emplace_back(few, options, size);
    for (const Index size : {0, 700, 20'011, 30'000}) trials.emplace_back(many, options, size);
  }
  check_all(trials, forms);
  const Keys very_many = draw("uniform", Type::uint32, 400'000);
  check_by_turns({Trial(very_many, {}, 300'007), Trial(very_many, {}, 2)}, {with_column(4)});
}

TEST_CASE("Sorts take Views on a bare instance", "[sort]") {
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  const Elements<float> keys(context, {9, 2.5, -1, 2.5, -7});
  const Elements<int> ids(context, {0, 1, 2, 3, 4});
  const auto middle = [&](const auto& array) { return Kokkos::subview(array.view(exec), std::pair(1, 4)); };
  const Kokkos::View<const float*> read_only = keys.view(exec);
  CHECK(values_of<Index>(context, argsort(exec, read_only)) == std::vector<Index>{4, 2, 1, 3, 0});
  sort_by_key(exec, middle(keys), {middle(ids)});
  CHECK(ids.values() == std::vector{0, 2, 1, 3, 4});
  trommel::sort(exec, keys.view(exec), {.descending = true});
  CHECK(keys.values() == std::vector<float>{9, 2.5, 2.5, -1, -7});
}

}  // namespace trommel::test
