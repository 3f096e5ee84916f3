// Keys alone and with 32-bit values, by size and by distribution.
#include "sort/restored_rows.hpp"

namespace trommel::perf {
namespace {

struct Work {
  Index rows;
  Shape shape = Shape::uniform;
  std::optional<int> bits{};  // that every sort is told, if it can be
  double keys_target_ms = 0;
  double pairs_target_ms = 0;
};

template <class Key>
void add_sorts(const std::string& name, const Work& work) {
  for (const bool has_values : {false, true}) {
    const std::string family = has_values ? "sort/pairs/" : "sort/keys/";
    add_benchmark_on_space(family + name, [=]<class Space>(Context& context, const Space& exec) {
      const RestoredRows<Key, Space> rows(exec, work.rows, work.shape, has_values);
      const SortOptions options{.bits = work.bits};
      Trial trial = has_values ? rows.trial([=, &context] { sort_by_key(context, rows.keys, {rows.values}, options); },
                                            work.pairs_target_ms)
                               : rows.trial([=, &context] { sort(context, rows.keys, options); }, work.keys_target_ms);
      trial.peers = rows.peers(work.bits.value_or(8 * sizeof(Key)));
      return trial;
    });
  }
}

void add_size(const std::string& name, Index rows) {
  add_sorts<std::uint32_t>("size/u32-" + name, {rows});
  add_sorts<std::uint64_t>("size/u64-" + name, {rows});
}

const Registration registration([] {
  const Index rows = Index{16} << scale();
  add_sorts<std::uint32_t>("u32", {.rows = rows, .keys_target_ms = 6.41 / 1.2, .pairs_target_ms = 8.83 / 1.2});
  add_sorts<std::uint64_t>("u64", {.rows = rows, .keys_target_ms = 16.9 / 2, .pairs_target_ms = 24.7 / 2});

  add_sorts<float>("shape/float-uniform", {rows});
  add_sorts<double>("shape/double-uniform", {rows});
  add_sorts<double>("shape/double-normal", {rows, Shape::normal});
  add_sorts<std::uint64_t>("shape/u64-morton", {rows, Shape::morton});
  for (const auto& [name, shape] : {std::pair<std::string, Shape>{"zipf", Shape::zipf},
                                    {"few-distinct", Shape::few_distinct},
                                    {"nearly-sorted", Shape::nearly_sorted},
                                    {"all-equal", Shape::all_equal},
                                    {"sparse-bits", Shape::sparse_bits}}) {
    add_sorts<std::uint32_t>("shape/u32-" + name, {rows, shape});
    add_sorts<std::uint64_t>("shape/u64-" + name, {rows, shape});
  }
  add_sorts<std::uint32_t>("shape/u32-20-bits-untold", {rows, Shape::cells});
  add_sorts<std::uint32_t>("shape/u32-20-bits-told", {rows, Shape::cells, cell_bits});

  for (const int power : {8, 11, 14, 17, 20, 22, 24, 26, 30}) {
    if (power <= scale() + 6) add_size("2^" + std::to_string(power), Index{1} << power);
  }
  for (const Index size : {Index{1000}, Index{50'000}, Index{400'000}, rows / 7 + 3}) {
    add_size(std::to_string(size), size);
  }
  for (const int power : {11, 17, 20}) {
    const std::string size = "-2^" + std::to_string(power);
    add_sorts<float>("few-rows/float-uniform" + size, {Index{1} << power});
    add_sorts<std::uint32_t>("few-rows/u32-zipf" + size, {Index{1} << power, Shape::zipf});
    add_sorts<std::uint64_t>("few-rows/u64-morton" + size, {Index{1} << power, Shape::morton});
  }
});

}  // namespace
}  // namespace trommel::perf
