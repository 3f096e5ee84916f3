// Portable steps whose threads share memory. Such a functor names its `Memory`, its number of `lanes` and how many
// `teams_per_core` of a GPU it wants registers left for. It is called with a team and that memory.
#pragma once

#include <trommel/detail/for_each.hpp>

#include "common/base.hpp"

namespace trommel::detail {

/// The host's team is one thread, with the memory on its stack: a TeamPolicy would allocate.
struct TeamOfOne {
  Index number;

  [[nodiscard]] KOKKOS_FUNCTION Index league_rank() const { return number; }
  [[nodiscard]] KOKKOS_FUNCTION static int team_rank() { return 0; }
  [[nodiscard]] KOKKOS_FUNCTION static int team_size() { return 1; }
  KOKKOS_FUNCTION static void team_barrier() {}
};

/// Deals the numbers below `count` to the lanes.
template <class Team, class Body>
KOKKOS_FORCEINLINE_FUNCTION void in_team(const Team& team, Index count, const Body& body) {
  for (int i = team.team_rank(); i < static_cast<int>(count); i += team.team_size()) body(i);
}

template <class Functor>
struct WithStackMemory {
  Functor functor;

  void operator()(Index number) const {
    typename Functor::Memory memory;
    functor(TeamOfOne{number}, memory);
  }
};

template <class Functor>
struct WithTeamMemory {
  using Memory = typename Functor::Memory;
  Functor functor;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    functor(team, *static_cast<Memory*>(team.team_scratch(0).get_shmem_aligned(sizeof(Memory), alignof(Memory))));
  }
};

template <class Space, class Functor>
void for_each_team(const Space& exec, const char* label, Index count, const Functor& functor) {
  if constexpr (is_host<Space>) {
    for_each(exec, label, count, WithStackMemory<Functor>{functor});
  } else if (count > 0) {
    using Memory = typename Functor::Memory;
    // As one large team, for its registers: Kokkos refuses a number of teams whose memory does not fit a core.
    using Bounds = Kokkos::LaunchBounds<Functor::lanes * Functor::teams_per_core, 1>;
    Kokkos::TeamPolicy<Space, Bounds> teams(exec, static_cast<int>(count), Functor::lanes);
    teams.set_scratch_size(0, Kokkos::PerTeam(sizeof(Memory) + alignof(Memory)));
    // Otherwise a large functor goes through constant memory, whose reuse waits for the launch before.
    const auto light = Kokkos::Experimental::require(teams, Kokkos::Experimental::WorkItemProperty::HintLightWeight);
    Kokkos::parallel_for(label, light, WithTeamMemory<Functor>{functor});
  }
}

}  // namespace trommel::detail
