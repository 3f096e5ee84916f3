#include "support/backends.hpp"
#include "support/graphs.hpp"
#include "support/harness.hpp"
#include "support/last_made.hpp"

namespace trommel::perf {
namespace {

struct Inputs {
  EdgeList edges;
  SymmetricRows rows;
  std::vector<int> labels;

  explicit Inputs(const std::string& shape)
      : edges(make_graph(shape, scale())), rows(edges), labels(serial_labels(edges)) {}
};

/// `label(first, second, labels)` is the call, on copies of the two arrays.
template <class First, class Label>
Trial trial_of(Context& context, const std::shared_ptr<const Inputs>& inputs, const std::vector<First>& first,
               const std::vector<int>& second, Label label) {
  const Column labels = make_column(context, "labels", Type::int32, inputs->edges.vertices);
  return {[=, a = test::column_of(context, first), b = test::column_of(context, second)] { label(a, b, labels); },
          [=, &context] { return test::values_of<int>(context, labels) == inputs->labels; },
          std::ssize(first) * Index{sizeof(First)} + (std::ssize(second) + labels.size) * Index{sizeof(int)}};
}

void add_shape(const std::string& shape, double target_ms) {
  for (const bool symmetric : {true, false}) {
    add_benchmark("components/" + shape + (symmetric ? "/symmetric" : "/rows"), [=](Context& context) {
      const auto inputs = last_made<Inputs>(shape);
      Trial trial = trial_of(context, inputs, inputs->rows.offsets, inputs->rows.neighbours,
                             [&context, symmetric](Input offsets, Input neighbours, Output labels) {
                               connected_components(context, {offsets, neighbours}, labels, {.symmetric = symmetric});
                             });
      if (symmetric) trial.cuda_target_ms = target_ms;
      return trial;
    });
  }
  add_benchmark("components/" + shape + "/edges", [=](Context& context) {
    const auto inputs = last_made<Inputs>(shape);
    return trial_of(context, inputs, inputs->edges.from, inputs->edges.to,
                    [&context](Input from, Input to, Output labels) {
                      connected_components(context, labels.size, from, to, labels);
                    });
  });
}

const Registration registration([] {
  add_shape("road", 0.85);
  add_shape("clusters", 0.57);
  add_shape("uniform", 0.58);
  add_shape("rmat", 0.66);
  add_shape("path", 0);
  add_shape("star", 0);
});

}  // namespace
}  // namespace trommel::perf
