// Runs the work on spans of common/spans.hpp, tile by tile.
#pragma once

#include "core/share_out.hpp"
#include "core/steps.hpp"
#include "cuda/spans.hpp"
#include "simd/strings.hpp"

namespace trommel::detail {

struct FindCut {
  Tiling tiling;
  Cut* cuts;

  KOKKOS_FUNCTION void operator()(Index tile) const { cuts[tile] = tiling.cut(tile); }
};

/// Neighbouring threads of a GPU make neighbouring items of a tile.
template <class Work>
struct MakeItems {
  static constexpr int lanes = 256;

  Work work;
  const Index* offsets;
  const Cut* cuts;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const SpanTile tile(work.starts, offsets, cuts[thread / lanes], cuts[thread / lanes + 1]);
    for (auto item = static_cast<int>(thread % lanes); item < work.items(tile); item += lanes) {
      work.make_item(tile, item);
    }
  }
};

template <class Space>
struct PortableSpans : Steps<Space> {
  template <class Work>
  void make_tiles(const char* label, const Work& work, const Tiling& tiling, const Cut* cuts) const {
    using Step = MakeItems<Work>;
    if constexpr (is_host<Space>) {
      share_out(this->exec, label, tiling.tiles(),
                [=](Index tile) { work.make_all(SpanTile(work.starts, tiling.offsets, cuts[tile], cuts[tile + 1])); });
    } else {
      for_each(this->exec, label, tiling.tiles() * Step::lanes, Step{work, tiling.offsets, cuts});
    }
  }
};

template <class Space>
struct CudaSpans : PortableSpans<Space> {
  template <class Work>
  void make_tiles(const char* /*label*/, const Work& work, const Tiling& tiling, const Cut* cuts) const {
    cuda::make_tiles(queue_of(*this), work, tiling, cuts);
  }
};

template <class Space>
struct SimdSpans : PortableSpans<Space> {
  using PortableSpans<Space>::make_tiles;

  void make_tiles(const char* label, const CopyBytes& work, const Tiling& tiling, const Cut* cuts) const {
    share_out(this->exec, label, tiling.tiles(), [&](Index tile) {
      simd::copy_strings(work, {work.starts, tiling.offsets, cuts[tile], cuts[tile + 1]}, tiling.total);
    });
  }
};

/// `offsets` rise from 0 to `total`. Does not wait.
template <class Work>
void fill_spans(Call& call, const char* label, const Work& work, const Index* offsets, Index spans, Index total) {
  if (total == 0) return;
  const auto frame = call.frame();
  with_steps<PortableSpans, CudaSpans, SimdSpans>(
      call, [&]<class Space, template <class> class Of>(const Of<Space>& steps) {
        // A host thread begins every tile with nothing prefetched.
        const Tiling tiling{offsets, spans, total, Work::span_cost, Work::tile_cost * (is_host<Space> ? 8 : 1)};
        Cut* cuts = call.take<Cut>(tiling.tiles() + 1);
        for_each(steps.exec, "trommel::cut_tiles", tiling.tiles() + 1, FindCut{tiling, cuts});
        steps.make_tiles(label, work, tiling, cuts);
      });
}

}  // namespace trommel::detail
