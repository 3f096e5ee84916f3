#include "support/support.hpp"

namespace trommel::test {

TEST_CASE("Columns are found by name, exactly and then ignoring case", "[core]") {
  Context context{Kokkos::DefaultExecutionSpace()};
  const Table table = read_text(context, "x,X,Mass\n1,2,3\n");
  CHECK(table["X"].name == "X");
  CHECK(table["x"].name == "x");
  CHECK(table["MASS"].name == "Mass");
  check_error([&] { table["y"]; }, {R"("y")", R"("x", "X", "Mass")"});
  check_error([&] { Table({table["x"], make_column(context, "long", Type::int64, 2)}); }, {"long", "2 rows"});
}

TEST_CASE("A view shares a column's values, if type, nulls and space allow", "[core]") {
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  const Table table = read_text(context, "x,gappy,name\n1.5,1,a\n2.5,,b\n");
  const auto x = view<double>(exec, table["x"]);
  CHECK(x.data() == table["x"].values.get());
  CHECK(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x)(1) == 2.5);
  check_error([&] { view<float>(exec, table["x"]); }, {"holds double, not float"});
  check_error([&] { view<std::int64_t>(exec, table["gappy"]); }, {"1 null"});
  check_error([&] { sort(exec, table["name"]); }, {"holds strings"});
  if (context.memory() == Memory::device) {
    const Kokkos::DefaultHostExecutionSpace host;
    check_error([&] { view<double>(host, table["x"]); }, {"device memory"});
    check_error([&] { gather(host, x, {}, {}); }, {"indices is in device memory"});
    check_error([&] { static_cast<void>(table["x"].is_null(0)); }, {"to_host"});
  }
}

TEST_CASE("to_host copies the first rows, and counts their nulls", "[core]") {
  on_every_backend([](Context& context) {
    const Table head = to_host(context, read_text(context, "n,s\n1,\n2,bc\n,d\n"), 2);
    CHECK(head.rows() == 2);
    CHECK(head["n"].null_count == 0);
    CHECK(head["s"].null_count == 1);
    CHECK(head["s"].text(1) == "bc");
    check_error([&] { static_cast<void>(head["s"].text(2)); }, {"no row 2"});
  });
}

TEST_CASE("A strided View is refused", "[core]") {
  const Kokkos::View<int**, Kokkos::LayoutRight> pairs("pairs", 4, 2);
  check_error([&] { largest_component(Kokkos::DefaultExecutionSpace(), Kokkos::subview(pairs, Kokkos::ALL, 0)); },
              {"pairs", "strided"});
}

TEST_CASE("printable lets no control character through", "[core]") {
  CHECK(printable("a\x1b[2J\n\xff\xc2\x9b東") == "a\\x1B[2J\\n\\xFF\\xC2\\x9B東");
  CHECK(printable("東京都", 2) == "東京...");
}

}  // namespace trommel::test
