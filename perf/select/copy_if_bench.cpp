#include <Kokkos_StdAlgorithms.hpp>
#include <trommel/select_if.hpp>

#include "peers/cccl.hpp"
#include "support/arrays.hpp"

namespace trommel::perf {
namespace {

struct IsOdd {
  KOKKOS_FUNCTION bool operator()(std::uint32_t value) const { return value % 2 != 0; }
};

void add_copy_if(const std::string& name, Index size, double target_ms = 0) {
  add_benchmark_on_space("copy_if/" + name, [=]<class Space>(Context& context, const Space& exec) {
    namespace standard = Kokkos::Experimental;
    const auto from = random_below<std::uint32_t>(exec, size, std::uint64_t{1} << 32);
    const auto to = blank<std::uint32_t>(exec, size);
    const auto is_right = [=] {
      const auto expected = blank<std::uint32_t>(exec, size);
      standard::copy_if(exec, from, expected, IsOdd());
      return standard::equal(exec, to, expected);
    };
    Trial trial{[=, &context] { copy_if(context, from, to, IsOdd()); }, is_right, size * 6, target_ms};
    trial.peers.push_back({"Kokkos", [=] { standard::copy_if(exec, from, to, IsOdd()); }});
    if constexpr (CudaSpace<Space>) {
      trial.peers.push_back({"CUB", cccl::copy_odd(exec.cuda_stream(), from.data(), to.data(), size)});
    }
    return trial;
  });
}

const Registration registration([] {
  const Index large = Index{16} << scale();
  add_copy_if("uint32", large, 0.65);
  add_copy_if("uint32-odd-size", large / 7 + 3);
  add_copy_if("uint32-1000", 1000);
});

}  // namespace
}  // namespace trommel::perf
