#include "sort/trials.hpp"

namespace trommel::test {
namespace {

Trial of_segments(const std::string& distribution, Type type, const std::vector<Index>& offsets,
                  const SortOptions& options = {}, Index rows_beyond = 0) {
  const Type offset_type = index_types.at((offsets.size() + offsets.back()) % index_types.size());
  return {draw(distribution, type, offsets.back() + rows_beyond), options, offsets, offset_type};
}

/// Segments of every order of magnitude up to `longest`, most of them short.
std::vector<Index> skewed_offsets(Index rows, Index longest) {
  std::mt19937_64 random(rows);
  std::vector<Index> offsets{0};
  while (offsets.back() < rows) {
    const Index limit = std::max<Index>(longest >> random() % 16, 2);
    offsets.push_back(offsets.back() + static_cast<Index>(random() % limit));
  }
  return offsets;
}

std::vector<Form> segmented_forms() { return {keys_alone(), with_column(4), with_column(8)}; }

}  // namespace

TEST_CASE("segmented_sort sorts each segment by itself, with offsets of every type", "[sort]") {
  on_every_backend([](Context& context) {
    for (const Type type : index_types) {
      const Numbers keys(context, Type::int32, {5, 3, 5, 9, 1, -2, 8, 0});
      const Numbers ids(context, Type::int16, ascending(8));
      segmented_sort(context, Numbers(context, type, {0, 3, 3, 4, 6}), keys, {ids});
      CHECK(keys.values() == std::vector<Index>{3, 5, 5, 9, -2, 1, 8, 0});
      CHECK(ids.values() == std::vector<Index>{1, 0, 2, 3, 5, 4, 6, 7});
    }
  });
}

TEST_CASE("segmented_sort takes segments of one length", "[sort]") {
  std::vector<Trial> trials;
  for (const Index length : {1, 2, 16, 17, 32, 33, 100, 1000, 20'000}) {
    const auto offsets = offsets_of({length}, 20'000 / length + 2);
    trials.push_back(of_segments("uniform", Type::uint32, offsets));
    trials.push_back(of_segments("hashed Zipf", Type::int64, offsets));
    trials.push_back(of_segments("Zipf", Type::uint32, offsets));
    trials.push_back(of_segments("AND of six", Type::uint64, offsets));
  }
  check_all(trials, segmented_forms());
}

TEST_CASE("segmented_sort takes segments around a tile", "[sort]") {
  std::vector<Index> lengths;
  for (Index tile = 512; tile <= 8192; tile += 512) lengths.insert(lengths.end(), {tile - 1, tile, tile + 1});
  const auto offsets = offsets_of(lengths);
  check_all({of_segments("uniform", Type::int32, offsets), of_segments("each 50 times", Type::uint64, offsets)},
            segmented_forms());
}

TEST_CASE("segmented_sort takes any mix of lengths", "[sort]") {
  const auto giants = offsets_of({3, 300'007, 0, 1, 100, 20'011, 16, 1000, 70'001, 2});
  check_by_turns({of_segments("uniform", Type::uint64, giants), of_segments("Zipf", Type::int32, giants),
                  of_segments("normal numbers", Type::float32, skewed_offsets(300'000, 40'000)),
                  of_segments("uniform", Type::uint32, offsets_of({300'007}))},
                 {with_column(4), with_several_columns(), keys_alone(), with_column(8)});
  check_all({of_segments("uniform", Type::uint32, offsets_of({1, 9000, 0, 2}, 5))},
            {{.skipped = 1}, {.columns = usual_shapes(), .skipped = 3}, with_column(1)});
}

TEST_CASE("segmented_sort takes empty segments, alone and in long runs", "[sort]") {
  std::vector<Index> gaps(20'000);
  gaps[9000] = 50;
  gaps[9001] = 10'000;
  gaps[9003] = 7;
  std::vector<Trial> trials;
  for (const Index beyond : {0, 100}) {
    for (const auto& offsets : {offsets_of({}), offsets_of({0}), offsets_of({0}, 20'000), offsets_of(gaps, 2)}) {
      trials.push_back(of_segments("uniform", Type::int32, offsets, {}, beyond));
    }
  }
  check_all(trials, {keys_alone(), with_column(4), with_several_columns()});
}

TEST_CASE("segmented_sort leaves the rows beyond the last offset alone", "[sort]") {
  std::vector<Trial> trials;
  for (const auto& offsets : {offsets_of({1}), offsets_of({16}, 30), offsets_of({100, 20'011})}) {
    for (const Index beyond : {1, 20'000}) {
      trials.push_back(of_segments("uniform", Type::int64, offsets, {.check = Check::later}, beyond));
    }
  }
  check_all(trials, {keys_alone(), with_column(8), with_several_columns()});
}

TEST_CASE("segmented_sort takes every type, direction and range of bits", "[sort]") {
  const auto offsets = offsets_of({5, 0, 16, 100, 1, 1000, 9001, 31});
  std::vector<Trial> trials;
  for (const Type type : key_types) {
    trials.push_back(of_segments("extremes", type, offsets));
    trials.push_back(of_segments("uniform", type, offsets, {.descending = true}));
    if (!is_integer(type)) continue;
    trials.push_back(of_segments("uniform", type, offsets, {.first_bit = 2, .bits = 4 * width_of(type)}));
    trials.push_back(of_segments("uniform", type, offsets, {.descending = true, .first_bit = 5}));
  }
  trials.push_back(of_segments("uniform", Type::int32, offsets, {.bits = 0}));
  check_all(trials, {keys_alone(), with_column(4)});
}

TEST_CASE("segmented_sort takes every distribution", "[sort]") {
  const auto offsets = skewed_offsets(30'000, 16'000);
  std::vector<Trial> trials;
  for (const std::string& name : distributions()) {
    for (const Type type : {Type::uint32, Type::float64}) trials.push_back(of_segments(name, type, offsets));
  }
  check_by_turns(trials, segmented_forms());
}

}  // namespace trommel::test
