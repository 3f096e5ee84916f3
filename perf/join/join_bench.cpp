// The row pairs of inner joins of a long side and a short one, both in random order.
#include "support/checks.hpp"
#include "support/cuda_peers.hpp"
#include "support/spellings.hpp"

namespace trommel::perf {
namespace {

using Keys = std::vector<Column>;
using SpellKeys = Keys (*)(Context&, const Column& ids);

Keys int32_keys(Context& /*context*/, const Column& ids) { return {ids}; }
Keys int64_keys(Context& context, const Column& ids) { return {spell(context, "key", ids, Numeral::scattered)}; }
Keys string_keys(Context& context, const Column& ids) { return {spell(context, "key", ids, Text::key)}; }
Keys two_keys(Context& context, const Column& ids) {
  return {spell(context, "low", ids, Numeral::low_part), spell(context, "high", ids, Numeral::high_part)};
}

struct Side {
  Index rows;
  Draw draw{};
};

/// Only the peer needs it.
[[maybe_unused]] cccl::JoinSide side_of(const Column& keys) {
  if (keys.type == Type::string) return {strings_of(keys), keys.size};
  if (keys.type == Type::int32) return {data_of<const std::int32_t>(keys.values), keys.size};
  return {data_of<const std::int64_t>(keys.values), keys.size};
}

void add_join(const std::string& name, const Side& left_side, const Side& right_side, SpellKeys spell_keys) {
  add_benchmark("join/" + name, [=](Context& context) {
    const JoinIds ids{draw_ids(context, left_side.rows, left_side.draw),
                      draw_ids(context, right_side.rows, right_side.draw)};
    const Keys left = spell_keys(context, ids.left);
    const Keys right = spell_keys(context, ids.right);
    const Index matches = count_matches(context, ids);
    const auto is_right = [=, &context](const std::vector<Column>& pairs) {
      return is_joined(context, ids, {pairs[0], pairs[1]});
    };
    Trial trial = trial_making(
        [=, &context] {
          const RowPairs pairs = join(context, std::vector<ColumnRef>(left.begin(), left.end()),
                                      std::vector<ColumnRef>(right.begin(), right.end()));
          return std::vector{pairs.left, pairs.right};
        },
        is_right, bytes_of(context, left) + bytes_of(context, right) + 2 * matches * Index{sizeof(int)});
    if (left.size() > 1) return trial;
    add_cuda_peer(context, trial, [&](auto stream) {
      const std::vector pairs{make_column(context, "left", Type::int32, matches),
                              make_column(context, "right", Type::int32, matches)};
      return Peer{.name = "CUB",
                  .run = cccl::inner_join(stream, side_of(left[0]), side_of(right[0]),
                                          {data_of<int>(pairs[0].values), data_of<int>(pairs[1].values), matches}),
                  .is_right = [=] { return is_right(pairs); }};
    });
    return trial;
  });
}

void add_both_ways(const std::string& name, const Side& longer, const Side& shorter, SpellKeys spell_keys) {
  add_join(name + "/long-left", longer, shorter, spell_keys);
  add_join(name + "/long-right", shorter, longer, spell_keys);
}

const Registration registration([] {
  const Index few = Index{1} << scale();
  const Index many = 8 * few;
  const Side mostly_matching{many, {Draw::Order::uniform, few * 10 / 9}};
  add_both_ways("unique", mostly_matching, {few}, int64_keys);
  add_both_ways("dense", mostly_matching, {few}, int32_keys);
  // A quarter of the long side matches, eight times.
  add_both_ways("duplicates", {many, {Draw::Order::uniform, few / 2}}, {few, {.limit = few / 8}}, int64_keys);
  add_both_ways("zipf", {many, {Draw::Order::zipf, few}}, {few}, int64_keys);
  add_both_ways("strings", mostly_matching, {few}, string_keys);
  // One key gives as many pairs as the long side has rows, and the others a sixteenth of that.
  const Index hot_rows = Index{1} << scale() / 2;
  add_both_ways("hot", {many, {Draw::Order::uniform, 16 * few, many / hot_rows}}, {few, {.hot_rows = hot_rows}},
                int64_keys);
  add_both_ways("two_keys", mostly_matching, {few}, two_keys);
  add_join("1000", {1000, {Draw::Order::uniform, 1111}}, {1000}, int64_keys);
});

}  // namespace
}  // namespace trommel::perf
