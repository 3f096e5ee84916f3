#include <algorithm>

#include "support/support.hpp"

namespace trommel::test {
namespace {

template <class Key, class First, class Second>
void check_encode(Context& context, const std::vector<First>& first, const std::vector<Second>& second) {
  std::vector<Key> dictionary(first.begin(), first.end());
  dictionary.insert(dictionary.end(), second.begin(), second.end());
  std::sort(dictionary.begin(), dictionary.end());
  dictionary.erase(std::unique(dictionary.begin(), dictionary.end()), dictionary.end());
  const auto codes_of = [&](const auto& keys) {
    std::vector<int> codes;
    codes.reserve(keys.size());
    for (const Key key : keys) {
      codes.push_back(
          static_cast<int>(std::lower_bound(dictionary.begin(), dictionary.end(), key) - dictionary.begin()));
    }
    return codes;
  };

  const Encoded encoded = encode(context, {column_of(context, first), column_of(context, second)});
  REQUIRE(values_of<Key>(context, encoded.dictionary) == dictionary);
  REQUIRE(values_of<int>(context, encoded.codes[0]) == codes_of(first));
  REQUIRE(values_of<int>(context, encoded.codes[1]) == codes_of(second));
}

constexpr Index least = std::numeric_limits<Index>::min();
constexpr Index greatest = std::numeric_limits<Index>::max();

}  // namespace

TEST_CASE("encode ranks dense and scattered keys alike", "[strings]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    for (const Index size : boundary_sizes()) {
      for (const Index reach : {Index{0}, size, size << 20, greatest}) {
        CAPTURE(size, reach);
        const auto keys = random_integers(random, size, -reach, reach);
        check_encode<Index>(context, keys, std::vector(keys.rbegin(), keys.rbegin() + size / 2));
      }
    }
  });
}

TEST_CASE("encode takes every integer type to its extremes", "[strings]") {
  on_every_backend([](Context& context) {
    const std::uint64_t top = ~std::uint64_t{0};
    check_encode<Index, Index, Index>(context, {greatest, 0, least}, {least, -1});
    check_encode<Index, Index, Index>(context, {greatest, greatest - 1}, {});
    check_encode<Index, int, unsigned>(context, {-1, 7}, {~0U, 7});
    check_encode<std::uint64_t, std::uint64_t, Index>(context, {top, 3}, {0, greatest, 3});
    check_encode<std::uint64_t, std::uint64_t, int>(context, {top, top - 2}, {});
    check_error([&] { encode(context, {column_of(context, std::vector{top}), column_of<int>(context, {1, -4})}); },
                {"trommel::encode", "keys[1] holds -4"});
    check_error([&] { encode(context, {column_of<double>(context, {1})}); }, {"keys[0]", "not double"});
  });
}

TEST_CASE("encode outgrows its first hash table", "[strings]") {
  std::mt19937_64 random(2);
  const auto keys = random_integers(random, 1'100'000, least, greatest);
  on_every_backend([&](Context& context) { check_encode<Index, Index, Index>(context, keys, {keys.front()}); });
}

}  // namespace trommel::test
