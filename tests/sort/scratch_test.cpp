#include "sort/drawn_keys.hpp"

namespace trommel::test {

TEST_CASE("Sorts take two copies of keys and row numbers, 5% more, and one column", "[sort]") {
  constexpr Index rows = 1'000'000;
  constexpr Index widest = 16;
  for (const Type type : {Type::uint16, Type::uint64}) {
    const Keys keys = draw("uniform", type, rows);
    const Index width = keys.width();
    on_every_backend([&](Context& context) {
      const auto check = [&](const char* call, Index number_width, Index column_width,
                             const std::function<void(const Output&)>& body) {
        CAPTURE(call, width);
        context.release_scratch();
        body(keys.placed(context));
        const Index copies = 2 * rows * (width + number_width);
        CHECK(context.scratch_bytes() <= copies + copies / 20 + rows * column_width + sort_scratch_bytes(0, width));
        CHECK(context.scratch_bytes() <= sort_scratch_bytes(rows, width, column_width));
      };
      const Column words = make_column(context, "", Type::int64, rows);
      const Guarded wide(context, Bytes(rows * widest), widest);
      const Numbers offsets(context, Type::int32, {0, 10, rows / 2, rows});
      check("sort", 0, 0, [&](const Output& placed) { sort(context, placed); });
      check("argsort", 8, 0, [&](const Output& placed) { argsort(context, placed, words); });
      check("sort_by_key", 4, widest, [&](const Output& placed) { sort_by_key(context, placed, {words, wide}); });
      check("segmented_sort", 4, 8, [&](const Output& placed) { segmented_sort(context, offsets, placed, {words}); });
    });
  }
}

TEST_CASE("Context::reserve keeps what it has, and release_scratch frees it", "[sort]") {
  on_every_backend([](Context& context) {
    context.reserve(5'000'000);
    const Index held = context.scratch_bytes();
    CHECK(held >= 5'000'000);
    context.reserve(0);
    context.reserve(5'000'000);
    CHECK(context.scratch_bytes() == held);
    context.release_scratch();
    CHECK(context.scratch_bytes() == 0);
  });
}

}  // namespace trommel::test
