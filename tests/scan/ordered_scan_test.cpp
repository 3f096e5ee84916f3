#include <trommel/detail/ordered_scan.hpp>

#include "support/support.hpp"

namespace trommel::test {
namespace {

/// Maps x -> a x + b modulo 2^32, with a in the high half of a word. They do not commute.
struct ComposeAffine {
  using Value = std::uint64_t;

  [[nodiscard]] KOKKOS_FUNCTION static Value identity() { return Value{1} << 32; }
  [[nodiscard]] KOKKOS_FUNCTION static Value combine(Value first, Value second) {
    const Value scale = second >> 32;
    return (first >> 32) * scale << 32 | static_cast<std::uint32_t>(first * scale + second);
  }
};

}  // namespace

TEST_CASE("The ordered scan keeps the order of an operator that does not commute", "[scan]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    for (const Index size : boundary_sizes()) {
      CAPTURE(size);
      // An odd scale forgets nothing. The last element is to receive the total.
      auto maps = random_integers<std::uint64_t>(random, size + 1, 0, ~std::uint64_t{0});
      for (std::uint64_t& map : maps) map |= ComposeAffine::identity();
      std::vector<std::uint64_t> expected(maps.size());
      std::exclusive_scan(maps.begin(), maps.end(), expected.begin(), ComposeAffine::identity(),
                          ComposeAffine::combine);

      const Column column = column_of(context, maps);
      std::visit(
          [&](const auto& exec) {
            const Column workspace = make_column(context, "", Type::uint64, detail::scan_workspace(exec, size));
            std::uint64_t* values = view<std::uint64_t>(exec, column).data();
            detail::ordered_scan(exec, "test", size, detail::InPlace<ComposeAffine>{{}, values},
                                 view<std::uint64_t>(exec, workspace).data(), values + size);
            exec.fence();
          },
          context.space());
      REQUIRE(values_of<std::uint64_t>(context, column) == expected);
    }
  });
}

}  // namespace trommel::test
