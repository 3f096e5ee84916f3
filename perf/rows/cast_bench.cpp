#include <numeric>

#include "support/backends.hpp"
#include "support/harness.hpp"

namespace trommel::perf {
namespace {

template <class From, class To>
void add_pair() {
  const std::string name = std::string(name_of(type_of<From>())) + '-' + std::string(name_of(type_of<To>()));
  add_benchmark("cast/" + name, [](Context& context) {
    std::vector<From> values(Index{16} << scale());
    std::iota(values.begin(), values.end(), 0);
    const Column to = make_column(context, "to", type_of<To>(), std::ssize(values));
    return Trial{[=, &context, from = test::column_of(context, values)] { cast(context, from, to); },
                 [=, &context] { return std::ranges::equal(test::values_of<To>(context, to), values); },
                 to.size * Index{sizeof(From) + sizeof(To)}};
  });
}

const Registration registration([] {
  add_pair<std::int64_t, std::int32_t>();
  add_pair<std::int32_t, double>();
  add_pair<double, std::int64_t>();
});

}  // namespace
}  // namespace trommel::perf
