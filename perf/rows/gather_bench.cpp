// Fixed-width strings, moved by a random permutation.
#include <cstring>

#include "peers/cccl.hpp"
#include "support/arrays.hpp"
#include "support/ids.hpp"

namespace trommel::perf {
namespace {

struct IsMoved {
  const int* indices;
  const char* in_order;
  const char* shuffled;
  Index width;

  KOKKOS_FUNCTION bool operator()(Index row) const {
    bool is_same = true;
    for (Index at = 0; at < width; ++at) is_same &= in_order[row * width + at] == shuffled[indices[row] * width + at];
    return is_same;
  }
};

enum class Move : std::uint8_t { gather, scatter, scatter_unique };

/// The loop that a code would have for a width that is known only at run time.
template <class Space>
void move_plainly(const Space& exec, bool scatters, const int* indices, const char* from, char* to, Index rows,
                  Index width) {
  on_each_thread(exec, rows, [=](Index /*thread*/, Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      std::memcpy(to + (scatters ? indices[row] : row) * width, from + (scatters ? row : indices[row]) * width, width);
    }
  });
}

void add_move(const std::string& name, Move move, Index rows, int width, double target_ms = 0) {
  add_benchmark_on_space(name, [=]<class Space>(Context& context, const Space& exec) {
    using Strings = Kokkos::View<char**, Kokkos::LayoutRight, Space>;
    const bool scatters = move != Move::gather;
    const auto words = random_below<std::uint64_t>(exec, rows * width / 8 + 1, ~std::uint64_t{0});
    const Strings from(reinterpret_cast<char*>(words.data()), rows, width);
    const Strings to(Kokkos::view_alloc(exec, "to"), rows, width);
    const Column order = draw_ids(context, rows, {});
    const auto indices = view<int>(exec, order);

    const IsMoved is_moved{indices.data(), (scatters ? from : to).data(), (scatters ? to : from).data(), width};
    Trial trial{[=, &context, kept_alive = std::pair(words, order)] {
                  scatters ? scatter(context, indices, {from}, {to}, {.unique = move == Move::scatter_unique})
                           : gather(context, indices, {from}, {to});
                },
                [=] { return holds_for_all(exec, rows, is_moved); }, rows * (2 * Index{width} + Index{sizeof(int)}),
                target_ms};
    if (move == Move::scatter) return trial;  // no peer lets the last source win
    if constexpr (CudaSpace<Space>) {
      trial.peers.push_back({"Thrust", cccl::move_rows(exec.cuda_stream(), scatters, indices.data(), from.data(),
                                                       to.data(), rows, width)});
    } else if constexpr (is_host<Space>) {
      trial.peers.push_back(
          {"loop", [=] { move_plainly(exec, scatters, indices.data(), from.data(), to.data(), rows, width); }});
    }
    return trial;
  });
}

const Registration registration([] {
  constexpr std::array targets_ms{10.0, 4.8, 4.3, 2.6, 2.0, 1.7, 1.55};
  for (std::size_t w = 0; w < cccl::widths.size(); ++w) {
    const int width = cccl::widths[w];
    const Index rows = (Index{128} << scale()) / width;
    add_move("gather/" + std::to_string(width), Move::gather, rows, width, targets_ms[w]);
    add_move("scatter-unique/" + std::to_string(width), Move::scatter_unique, rows, width, 1.5 * targets_ms[w]);
    add_move("scatter/" + std::to_string(width), Move::scatter, rows, width, 3 * targets_ms[w]);
  }
  add_move("gather/25-1000", Move::gather, 1000, 25);
});

}  // namespace
}  // namespace trommel::perf
