#include "peers/cccl.hpp"
#include "support/arrays.hpp"

namespace trommel::perf {
namespace {

template <class In, class Out>
struct KokkosSum {
  const In* in;
  Out* out;

  KOKKOS_FUNCTION void operator()(Index i, Out& sum, bool is_final) const {
    if (is_final) out[i] = sum;
    sum += in[i];
  }
};

template <class In, class Out>
struct IsSummed {
  const In* in;
  const Out* out;

  KOKKOS_FUNCTION bool operator()(Index i) const { return out[i] == (i == 0 ? 0 : out[i - 1] + in[i - 1]); }
};

template <class In, class Out>
void add_sum(const std::string& name, Index size, double target_ms = 0) {
  add_benchmark_on_space("scan/" + name, [=]<class Space>(Context& context, const Space& exec) {
    const auto in = random_below<In>(exec, size, 8);
    const auto out = blank<Out>(exec, size);
    Trial trial{[=, &context] { exclusive_scan(context, in, out); },
                [=] { return holds_for_all(exec, size, IsSummed<In, Out>{in.data(), out.data()}); },
                size * Index{sizeof(In) + sizeof(Out)}, target_ms};
    trial.peers.push_back(
        {"Kokkos",
         [=] { Kokkos::parallel_scan(detail::range(exec, size), KokkosSum<In, Out>{in.data(), out.data()}); }});
    if constexpr (CudaSpace<Space> && std::is_same_v<Out, std::uint32_t>) {
      trial.peers.push_back({"CUB", cccl::exclusive_sum(exec.cuda_stream(), in.data(), out.data(), size)});
    }
    return trial;
  });
}

struct IsSumOfRun {
  const int* keys;
  const double* sums;
  Index run_length;

  KOKKOS_FUNCTION bool operator()(Index run) const {
    return keys[run] == run && sums[run] == static_cast<double>(run_length);
  }
};

struct NumberRuns {
  int* keys;
  Index run_length;

  KOKKOS_FUNCTION void operator()(Index i) const { keys[i] = static_cast<int>(i / run_length); }
};

void add_reduce_by_key(Index size, Index run_length) {
  add_benchmark_on_space("reduce_by_key/" + std::to_string(run_length), [=](Context& context, const auto& exec) {
    const Index runs = size / run_length;
    const auto keys = blank<int>(exec, size);
    const auto values = blank<double>(exec, size);
    const auto unique_keys = blank<int>(exec, runs);
    const auto sums = blank<double>(exec, runs);
    Kokkos::parallel_for(detail::range(exec, size), NumberRuns{keys.data(), run_length});
    Kokkos::deep_copy(exec, values, 1);
    return Trial{[=, &context] { reduce_by_key(context, keys, unique_keys, {values}, {sums}); },
                 [=] { return holds_for_all(exec, runs, IsSumOfRun{unique_keys.data(), sums.data(), run_length}); },
                 (size + runs) * Index{sizeof(int) + sizeof(double)}};
  });
}

const Registration registration([] {
  const Index large = Index{16} << scale();
  add_sum<std::uint32_t, std::uint32_t>("uint32", large, 0.80);
  add_sum<std::uint32_t, std::uint32_t>("uint32-odd-size", large / 7 + 3);
  add_sum<std::uint32_t, std::uint32_t>("uint32-1000", 1000);
  add_sum<std::uint8_t, Index>("bytes-to-int64", large / 2);
  add_sum<double, double>("double", large / 2);
  add_reduce_by_key(large / 2, 32);
});

}  // namespace
}  // namespace trommel::perf
