// What every call that moves a list of columns refuses.
#include "support/moves.hpp"

namespace trommel::test {
namespace {

void check_refusal(Context& context, const Move& move, const Load& load, std::vector<std::string> parts) {
  CAPTURE(move.call, move.variant);
  parts.push_back("trommel::" + move.call);
  check_error([&] { move.run(context, load); }, parts);
}

void for_each_move(bool is_in_place, const std::function<void(Context&, const Move&)>& body) {
  on_every_backend([&](Context& context) {
    for (const Move& move : moves()) {
      if (move.is_in_place == is_in_place) body(context, move);
    }
  });
}

}  // namespace

TEST_CASE("Calls that copy columns refuse lists that do not match, before they write", "[rows]") {
  for_each_move(false, [](Context& context, const Move& move) {
    const Numbers from(context, Type::int32, ascending(20));
    const Numbers to = blank(context, Type::int32, 20);
    const Numbers other = blank(context, Type::int32, 20);
    const auto check = [&](const std::vector<Input>& inputs, const std::vector<Output>& outputs,
                           const std::vector<std::string>& parts) {
      check_refusal(context, move, {inputs, outputs, 20}, parts);
    };
    check({from}, {}, {"from has 1 column"});
    check({from, from}, {to, blank(context, Type::float32, 20)}, {"[1]", "int32", "float"});
    check({Guarded(context, Bytes(60), 3)}, {Guarded(context, Bytes(100), 5)}, {"[0]", "3", "5"});
    check({from, rows_of(from, 0, 19)}, {to, other}, {"from[1] has 19 rows", "20"});
    check({from}, {from}, {"to[0] overlaps from[0]"});
    check({from, from}, {to, to}, {"to[1] overlaps to[0]"});
    check({from, other}, {other, to}, {"to[0] overlaps from[1]"});
    CHECK(to.values() == padded({}, 20));
    CHECK(other.values() == padded({}, 20));
  });
}

TEST_CASE("Columns may touch, but not share a row", "[rows]") {
  for_each_move(false, [](Context& context, const Move& move) {
    const Numbers both = blank(context, Type::int8, 40);
    CHECK_NOTHROW(move.run(context, {{rows_of(both, 0, 20)}, {rows_of(both, 20, 20)}, 20}));
    check_refusal(context, move, {{rows_of(both, 0, 20)}, {rows_of(both, 19, 20)}, 20}, {"to[0] overlaps from[0]"});
    check_refusal(context, move, {{rows_of(both, 19, 20)}, {rows_of(both, 0, 20)}, 20}, {"to[0] overlaps from[0]"});
  });
}

TEST_CASE("Calls that work in place refuse columns that overlap or differ in length", "[rows]") {
  for_each_move(true, [](Context& context, const Move& move) {
    const Numbers column(context, Type::int32, ascending(20));
    check_refusal(context, move, {{}, {column, column}, 20}, {"columns[1] overlaps columns[0]"});
    check_refusal(context, move, {{}, {column, blank(context, Type::int8, 19)}, 20}, {"columns[1] has 19 rows", "20"});
    check_refusal(context, move, {{}, {column}, 21}, {"21", "20"});
    CHECK(column.values() == ascending(20));
  });
}

TEST_CASE("Indices and masks must be of a fit type and length, and apart from the outputs", "[rows]") {
  on_every_backend([](Context& context) {
    const Numbers from(context, Type::int32, {0, 1, 2});
    const Numbers to(context, Type::int32, {0, 1, 2});
    const Numbers four(context, Type::int32, {0, 0, 0, 0});
    const Numbers shorts(context, Type::int16, {0, 1, 2});
    const Numbers floats(context, Type::float32, {0, 1, 2});
    check_error([&] { gather(context, shorts, {from}, {to}); }, {"indices", "32 or 64 bits", "not int16"});
    check_error([&] { scatter(context, floats, {from}, {to}); }, {"targets", "not float"});
    check_error([&] { permute(context, shorts, {to}); }, {"order", "not int16"});
    check_error([&] { compact(context, floats, {}, {}); }, {"mask", "not float"});
    check_error([&] { remove_if(context, floats, {to}); }, {"mask", "not float"});

    check_error([&] { gather(context, four, {from}, {to}); }, {"to[0] has 3 rows", "needs 4"});
    check_error([&] { scatter(context, four, {from}, {to}); }, {"targets has 4 rows", "3"});
    check_error([&] { compact(context, four, {from}, {to}); }, {"mask has 4 rows", "3"});
    check_error([&] { partition_by(context, four, 1, {from}, {to}); }, {"destinations has 4 rows", "3"});

    check_error([&] { gather(context, to, {from}, {to}); }, {"to[0] overlaps indices"});
    check_error([&] { scatter(context, to, {from}, {to}); }, {"to[0] overlaps targets"});
    check_error([&] { compact(context, to, {from}, {to}); }, {"to[0] overlaps mask"});
    check_error([&] { partition_by(context, to, 3, {from}, {to}); }, {"to[0] overlaps destinations"});
  });
}

TEST_CASE("Views of rank 2 must agree in layout and components, and none may be strided", "[rows]") {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<int*> indices("indices", 4);
  const Kokkos::View<double**, Kokkos::LayoutRight> right("right", 4, 3);
  const Kokkos::View<double**, Kokkos::LayoutLeft> left("left", 4, 3);
  const Kokkos::View<double**, Kokkos::LayoutLeft> narrow("narrow", 4, 2);
  const Kokkos::View<Index**, Kokkos::LayoutLeft> integers("integers", 4, 3);
  const Kokkos::View<double*> x("x", 4);
  check_error([&] { gather(exec, indices, {right}, {left}); }, {"trommel::gather", "to[0]", "from[0]"});
  check_error([&] { gather(exec, indices, {left}, {narrow}); }, {"trommel::gather", "to[0]", "from[0]"});
  check_error([&] { gather(exec, indices, {left}, {integers}); }, {"double", "int64"});
  check_error([&] { gather(exec, indices, {Kokkos::subview(right, Kokkos::ALL, 1)}, {x}); }, {"\"right\" is strided"});
  check_error([&] { gather(exec, indices, {Kokkos::subview(right, Kokkos::ALL, std::pair(0, 2))}, {narrow}); },
              {"\"right\" is strided"});

  // One component of LayoutLeft is contiguous, and part of the whole.
  const auto last = Kokkos::subview(left, Kokkos::ALL, 2);
  CHECK_NOTHROW(gather(exec, indices, {last}, {x}));
  check_error([&] { permute(exec, indices, {left, last}); }, {"columns[1] overlaps columns[0]"});

  // Two ranges of its rows interleave in memory, yet share nothing.
  const auto top = Kokkos::subview(left, std::pair(0, 2), Kokkos::ALL);
  const auto bottom = Kokkos::subview(left, std::pair(2, 4), Kokkos::ALL);
  CHECK_NOTHROW(gather(exec, Kokkos::subview(indices, std::pair(0, 2)), {top}, {bottom}));
}

TEST_CASE("Columns must be in memory that the space can access", "[rows]") {
  on_every_backend([](Context& context) {
    const Numbers near = blank(context, Type::int32, 20);
    Output far = near;
    far.memory = context.memory() == Memory::host ? Memory::device : Memory::host;
    for (const Move& move : moves()) {
      check_refusal(context, move, {{blank(context, Type::int32, 20)}, {far}, 20}, {"[0] is in", "cannot access"});
    }
  });
}

}  // namespace trommel::test
