// The one place where a path is chosen.
//
// An algorithm is a function of its `steps`. A family has a class of portable steps, and a class of tuned ones that
// derives from it and hides the steps that it replaces. The tuned class is a template over the space too, and its
// members are compiled only for a space that it serves, so a build without that back end needs no #ifdef.
#pragma once

#include <trommel/detail/cuda/queue.hpp>
#include <trommel/detail/for_each.hpp>
#include <trommel/detail/launch.hpp>

#include "core/call.hpp"
#include "simd/built.hpp"

namespace trommel::detail {

/// The base of every class of steps.
template <class Space>
struct Steps {
  Call& call;
  const Space& exec;
};

/// Returns `algorithm(steps)`, with the steps that the call's space and path select. `Simd` is for host spaces.
/// A call on the tuned path fails unless its first steps are tuned; those that it borrows later may be portable.
template <template <class> class Portable, template <class> class Cuda, template <class> class Simd = Portable,
          class Algorithm>
auto with_steps(Call& call, Algorithm algorithm) {
  return std::visit(
      [&]<class Space>(const Space& exec) {
        const Steps<Space> base{call, exec};
        constexpr bool has_simd = is_host<Space> && simd::is_built && !std::is_same_v<Simd<Space>, Portable<Space>>;
        if constexpr (CudaSpace<Space> || has_simd) {
          using Tuned = std::conditional_t<CudaSpace<Space>, Cuda<Space>, Simd<Space>>;
          call.note_tuned_steps();
          if (call.path() != Path::portable) return algorithm(Tuned{{base}});
        } else if (call.path() == Path::tuned && !call.has_tuned_steps()) {
          call.fail("there is no tuned path on ", Space::name());
        }
        return algorithm(Portable<Space>{base});
      },
      call.space());
}

/// For the steps that a functor is compiled into, in the library or by its caller. They are tuned on every space.
inline Launch launch_of(Call& call, const char* label) {
  if (call.path() != Path::portable) call.note_tuned_steps();
  return {call.space(), call.path() != Path::portable, label, [&call](Index bytes) { return call.take<char>(bytes); }};
}

/// Runs a portable step on the call's space.
template <class Functor>
void for_each(const Call& call, const char* label, Index size, const Functor& functor) {
  std::visit([&](const auto& exec) { for_each(exec, label, size, functor); }, call.space());
}

/// What a CUDA step needs of a call, in terms that know nothing of Kokkos.
template <CudaSpace Space>
cuda::Queue queue_of(const Steps<Space>& steps) {
  Call& call = steps.call;
  return {steps.exec.cuda_device(), steps.exec.cuda_stream(), [&call](Index bytes) { return call.take<char>(bytes); }};
}

}  // namespace trommel::detail
