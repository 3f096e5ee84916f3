// Strings of variable width, moved by a random permutation.
#include "support/checks.hpp"
#include "support/cuda_peers.hpp"
#include "support/spellings.hpp"

namespace trommel::perf {
namespace {

struct Work {
  Index rows;
  Text text;
  Index length;
};

/// Arrays of the size of some strings', and the same as a column.
struct Room {
  Column offsets;
  Column chars;
  Column strings;

  Room(Context& context, const Column& like)
      : offsets(make_column(context, "offsets", Type::int64, like.size + 1)),
        chars(make_column(context, "chars", Type::uint8, characters_of(context, like))),
        strings(like) {
    strings.offsets = offsets.values;
    strings.values = chars.values;
  }
};

Trial into_room(Context& context, const Column& indices, const Column& from, Index bytes) {
  const Room to(context, from);
  return {.run = [=, &context] { gather_strings(context, indices, from, to.offsets, to.chars); },
          .is_right = [=, &context] { return is_gathered(context, indices, from, to.strings); },
          .bytes = bytes,
          .enough_seconds = 0.1};
}

Trial into_new_column(Context& context, const Column& indices, const Column& from, Index bytes) {
  return trial_making(
      [=, &context] { return std::vector{gather(context, indices, from)}; },
      [=, &context](const std::vector<Column>& to) { return is_gathered(context, indices, from, to[0]); }, bytes);
}

void add_gather(const std::string& name, const Work& work, decltype(&into_room) make_trial = into_room) {
  add_benchmark("gather_strings/" + name, [=](Context& context) {
    const Column indices = draw_ids(context, work.rows, {});
    const Column from =
        spell(context, "text", draw_ids(context, work.rows, {Draw::Order::ascending}), work.text, work.length);
    Trial trial = make_trial(context, indices, from, bytes_of(context, {indices, from, from}));
    add_cuda_peer(context, trial, [&](auto stream) {
      const Column to = Room(context, from).strings;
      return Peer{.name = "CUB",
                  .run = cccl::gather_strings(stream, data_of<int>(indices.values), strings_of(from), strings_of(to)),
                  .is_right = [=, &context] { return is_gathered(context, indices, from, to); }};
    });
    return trial;
  });
}

const Registration registration([] {
  const Index rows = Index{4} << scale();
  add_gather("mean-32", {rows, Text::bytes, 32});
  add_gather("mean-32-and-1MB", {rows, Text::bytes_and_huge, 32});
  add_gather("mean-32-allocating", {rows, Text::bytes, 32}, into_new_column);
  add_gather("mean-8", {rows, Text::bytes, 8});
  add_gather("mean-200", {rows / 7, Text::bytes, 200});
  add_gather("lognormal", {rows / 3, Text::lognormal, 40});
  add_gather("1000", {1000, Text::bytes, 32});
});

}  // namespace
}  // namespace trommel::perf
