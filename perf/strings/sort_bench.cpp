// The order of strings, by how much of them has to be read.
#include "support/checks.hpp"
#include "support/cuda_peers.hpp"
#include "support/spellings.hpp"

namespace trommel::perf {
namespace {

void add_sort(const std::string& name, Index rows, const Draw& draw, Text text, Index length = 0) {
  add_benchmark("sort_strings/" + name, [=](Context& context) {
    const Column keys = spell(context, "keys", draw_ids(context, rows, draw), text, length);
    const auto is_right = [=, &context](const std::vector<Column>& order) {
      return is_sorted_order(context, order[0], Table({keys}), {"keys"});
    };
    Trial trial = trial_making([=, &context] { return std::vector{argsort(context, keys)}; }, is_right,
                               bytes_of(context, {keys}) + rows * Index{sizeof(Index)});
    add_cuda_peer(context, trial, [&](auto stream) {
      const Column order = make_column(context, "order", Type::int32, rows);
      return Peer{.name = "Thrust",
                  .run = cccl::sort_strings(stream, strings_of(keys), data_of<int>(order.values)),
                  .is_right = [=] { return is_right({order}); }};
    });
    return trial;
  });
}

const Registration registration([] {
  const Index rows = Index{2} << scale();
  add_sort("words", rows, zipf_words, Text::word);
  add_sort("urls", rows, {}, Text::url);
  add_sort("fixed-16", rows, {}, Text::fixed_width, 16);
  add_sort("all-equal", rows, {.limit = 1}, Text::prefixed_word, 16);
  add_sort("prefix-200", rows / 8, {}, Text::prefixed_word, 200);  // fewer, or the peer takes seconds
  add_sort("1000", 1000, zipf_words, Text::word);
});

}  // namespace
}  // namespace trommel::perf
