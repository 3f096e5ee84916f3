#pragma once

#include <Kokkos_Core.hpp>
#include <memory>
#include <optional>
#include <trommel/types.hpp>
#include <variant>

namespace trommel {
namespace detail {

template <class Variant, class... Spaces>
struct Distinct {
  using type = Variant;
};
template <class... Kept, class Next, class... Rest>
struct Distinct<std::variant<Kept...>, Next, Rest...>
    : Distinct<
          std::conditional_t<(std::is_same_v<Kept, Next> || ...), std::variant<Kept...>, std::variant<Kept..., Next>>,
          Rest...> {};

/// An instance of any execution space that the library is compiled for: all that Kokkos has enabled.
using AnySpace = Distinct<std::variant<Kokkos::DefaultExecutionSpace>,
#ifdef KOKKOS_ENABLE_SERIAL
                          Kokkos::Serial,
#endif
                          Kokkos::DefaultHostExecutionSpace>::type;

class Call;
struct Workspace;

}  // namespace detail

template <class Space>
concept ExecutionSpace = Kokkos::is_execution_space_v<Space>;

/// Which implementation of an algorithm's steps runs. The results are the same.
enum class Path : std::uint8_t {
  automatic,  ///< tuned steps where the back end has them
  portable,   ///< Kokkos patterns only
  tuned       ///< tuned steps, or an Error where there are none
};

struct ContextOptions {
  Path path = Path::automatic;
};

/// An execution space instance, a path, and scratch memory that calls reuse.
/// One thread may use it at a time. Destroy it before Kokkos::finalize.
class Context {
 public:
  template <ExecutionSpace Space>
  explicit Context(const Space& exec, ContextOptions options = {}) : Context(options, exec) {}

  Context(Context&&) noexcept;
  Context& operator=(Context&&) noexcept;
  ~Context();

  [[nodiscard]] const detail::AnySpace& space() const { return space_; }
  [[nodiscard]] Path path() const { return path_; }

  /// The memory that results are returned in.
  [[nodiscard]] Memory memory() const;

  /// Waits for the work on this context's instance.
  void fence() const;

  /// Throws the first fault of the calls that were given Check::later since the last check. Waits only if one has a
  /// verdict outstanding, so it is no fence.
  void check();

  /// Scratch memory held, not counting pinned staging buffers.
  [[nodiscard]] Index scratch_bytes() const;

  /// Allocates now what calls with up to `bytes` of scratch need, so that none of them allocates.
  void reserve(Index bytes);

  /// Frees all that the context holds. It stays usable, and remembers a fault that `check` has yet to throw.
  void release_scratch();

 private:
  friend class ContextRef;
  friend class detail::Call;

  Context(ContextOptions options, detail::AnySpace space);

  detail::AnySpace space_;
  Path path_;
  std::unique_ptr<detail::Workspace> workspace_;
};

/// The first parameter of every call: a Context, or a bare instance, which borrows cached scratch memory.
class ContextRef {
 public:
  ContextRef(Context& context) : context_(&context) {}

  template <ExecutionSpace Space>
  ContextRef(const Space& exec) : borrowed_(borrow(exec)), context_(&*borrowed_) {}

  ContextRef(const ContextRef&) = delete;
  ContextRef& operator=(const ContextRef&) = delete;
  ~ContextRef();

  Context& operator*() const { return *context_; }
  Context* operator->() const { return context_; }

 private:
  friend class detail::Call;

  static Context borrow(const detail::AnySpace& space);

  std::optional<Context> borrowed_;
  Context* context_;
};

/// Frees the scratch memory cached for bare instances. Kokkos::finalize does so too.
void release_scratch();

}  // namespace trommel
