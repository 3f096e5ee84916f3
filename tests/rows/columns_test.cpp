// What a column may be, for every call that moves a list of them.
#include <future>

#include "support/moves.hpp"
#include "support/tiles.hpp"

namespace trommel::test {
namespace {

void check_all_moves(Context& context, const std::vector<Shape>& shapes, Index rows) {
  CAPTURE(rows);
  for (const Move& move : moves()) REQUIRE(moves_rightly(context, move, shapes, rows));
}

/// A View of rank 2 with random contents, of which a call gets the rows from `first` on.
template <class View>
class Matrix {
 public:
  Matrix(std::mt19937_64& random, Index rows, Index components) : view_("matrix", rows, components) {
    const auto mirror = Kokkos::create_mirror_view(view_);
    std::ranges::copy(random_bytes(random, mirror.span() * element_bytes),
                      reinterpret_cast<std::uint8_t*>(mirror.data()));
    Kokkos::deep_copy(view_, mirror);
  }

  [[nodiscard]] Output range(Index first, Index rows) const {
    return Kokkos::subview(view_, std::pair(first, first + rows), Kokkos::ALL);
  }

  [[nodiscard]] Index row_bytes() const { return view_.extent(1) * element_bytes; }

  /// Row by row, whatever the layout.
  [[nodiscard]] Bytes bytes() const {
    const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view_);
    Bytes bytes(mirror.size() * element_bytes);
    const Index components = mirror.extent(1);
    for (Index i = 0; i < static_cast<Index>(mirror.size()); ++i) {
      std::memcpy(&bytes[i * element_bytes], &mirror(i / components, i % components), element_bytes);
    }
    return bytes;
  }

 private:
  static constexpr Index element_bytes = sizeof(typename View::value_type);

  View view_;
};

template <class View>
void check_matrices(Context& context, Index rows, Index components, Index margin) {
  CAPTURE(rows, components, margin);
  std::mt19937_64 random(rows);
  for (const Move& move : moves()) {
    CAPTURE(move.call, move.variant);
    // With a margin, the two differ in alignment, and in LayoutLeft in the distance between components.
    const Matrix<View> from(random, rows + 2 * margin, components);
    const Matrix<View> to(random, rows + 5 * margin, components);
    const Index from_first = margin;
    const Index to_first = 2 * margin;
    const Bytes before = to.bytes();
    Sources sources = move.run(context, {{from.range(from_first, rows)}, {to.range(to_first, rows)}, rows});
    for (Index& source : sources) {
      if (source >= 0) source += move.is_in_place ? to_first : from_first;
    }
    sources.insert(sources.begin(), to_first, untouched);
    REQUIRE(was_given(sources, move.is_in_place ? before : from.bytes(), before, to.bytes(), to.row_bytes()));
  }
}

template <class Data, class Layout>
void check_layout(std::initializer_list<Index> component_counts) {
  on_every_backend([&](Context& context) {
    with_space(context, [&]<class Space>(const Space&) {
      using View = Kokkos::View<Data, Layout, typename Space::memory_space>;
      for (const Index components : component_counts) {
        for (const Index rows : {0, 1, 2, 4099}) {
          for (const Index margin : {0, 1}) check_matrices<View>(context, rows, components, margin);
        }
      }
    });
  });
}

Verdict move_repeatedly(const ContextRef& context, Index rows) {
  for (Index round = 0; round < 5; ++round) {
    for (const Move& move : moves()) {
      if (Verdict verdict = moves_rightly(*context, move, {{8}, {3}}, rows + round); !verdict) return verdict;
    }
  }
  return {};
}

}  // namespace

TEST_CASE("Rows of every width up to 300 bytes move, however they are aligned", "[rows]") {
  on_every_backend([](Context& context) {
    for (Index width = 1; width <= 300; ++width) {
      CAPTURE(width);
      check_all_moves(context, {{width}}, 67);
      check_all_moves(context, {{width, width, 2 * width}}, 150);  // as in sub-ranges
      check_all_moves(context, {{width, width % 13, 1 + width % 15}}, 41);
    }
  });
}

TEST_CASE("Rows move between any two alignments", "[rows]") {
  on_every_backend([](Context& context) {
    for (const Index width : {4, 16, 37, 272}) {
      CAPTURE(width);
      std::vector<Shape> shapes;
      shapes.reserve(256);
      for (Index pair = 0; pair < 256; ++pair) shapes.push_back({width, pair / 16, pair % 16});
      check_all_moves(context, shapes, 35);
    }
  });
}

TEST_CASE("Wide rows move over several tiles", "[rows]") {
  on_every_backend([](Context& context) {
    for (const Index width : {3, 12, 24, 33, 100, 255, 256, 257}) {
      CAPTURE(width);
      check_all_moves(context, {{width, 0, width}}, 8300);
    }
  });
}

TEST_CASE("Rows of kilobytes move", "[rows]") {
  on_every_backend([](Context& context) {
    for (const Index width : {1023, 4096, 65'536, 65'537}) {
      CAPTURE(width);
      check_all_moves(context, {{width}, {4}}, 1);
      check_all_moves(context, {{width}, {4}, {width, 5, 10}}, 3 + 500'000 / width);
    }
  });
}

TEST_CASE("Any number of columns move in one call", "[rows]") {
  on_every_backend([](Context& context) {
    for (const Index columns : {40, 150}) {
      CAPTURE(columns);
      const std::vector<Shape> usual = usual_shapes();
      std::vector<Shape> shapes(columns);
      for (Index c = 0; c < columns; ++c) shapes[c] = usual[c % usual.size()];
      check_all_moves(context, shapes, 4200);
    }
  });
}

TEST_CASE("Views of vectors move in either layout, whole or in part", "[rows]") {
  check_layout<double* [3], Kokkos::LayoutRight>({3});
  check_layout<double* [3], Kokkos::LayoutLeft>({3});
}

TEST_CASE("Views of strings move in either layout, whole or in part", "[rows]") {
  check_layout<char**, Kokkos::LayoutRight>({1, 2, 45});
  check_layout<char**, Kokkos::LayoutLeft>({1, 2, 45});
}

TEST_CASE("A Column of fixed-width strings goes with a View of them", "[rows]") {
  on_every_backend([](Context& context) {
    Column names = column_of<char>(context, {'a', 'b', 0, 'c', 'd', 'e', 'f', 0, 0});
    names.type = Type::fixed_string;
    names.size = names.stride = 3;
    with_space(context, [&]<class Space>(const Space&) {
      const Kokkos::View<char**, Kokkos::LayoutRight, typename Space::memory_space> picked("picked", 3, 3);
      gather(context, column_of<int>(context, {2, -1, 1}), {names}, {picked});
      gather(context, column_of<int>(context, {2, 1, 0}), {picked}, {names});
    });
    CHECK(cells_of(to_host(context, Table({names})).columns().front()) == Cells{"cde", "", "f"});
  });
}

TEST_CASE("Two threads move rows at once, each on an instance of its own", "[rows]") {
  if (Kokkos::DefaultHostExecutionSpace().concurrency() < 2) SKIP("one thread cannot be split into two instances");
  on_every_backend([](Context& whole) {
    with_space(whole, [&](const auto& exec) {
      const auto halves = Kokkos::Experimental::partition_space(exec, std::vector{1, 1});
      Context first(halves[0], {.path = whole.path()});
      Context second(halves[1], {.path = whole.path()});
      auto with_context = std::async(std::launch::async, [&] { return move_repeatedly(first, 20'000); });
      CHECK(move_repeatedly(second, 17'000));
      CHECK(with_context.get());

      auto bare = std::async(std::launch::async, [&] { return move_repeatedly(halves[0], 9000); });
      CHECK(move_repeatedly(halves[1], 10'000));
      CHECK(bare.get());
    });
  });
}

}  // namespace trommel::test
