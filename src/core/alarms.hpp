#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "common/base.hpp"
#include "core/memory.hpp"

namespace trommel::detail {

/// The checks that ride along in a context's kernels, in the order of their calls, until their verdicts are taken.
class Alarms {
 public:
  /// Words the fault at a position.
  using Describe = std::function<std::string(Index position)>;

  /// Makes room for a call's alarms, which may take a wait, and returns the number of its first.
  std::size_t begin_call(const AnySpace& space);
  Alarm open(const AnySpace& space, Describe describe);

  /// Waits, closes the alarms from `first` on, and returns the first fault among them.
  std::optional<std::string> close(const AnySpace& space, std::size_t first);

  /// For the alarms of a call that has failed otherwise.
  void ignore(std::size_t first) noexcept;

  /// Closes all, and returns the first fault that has not been taken.
  std::optional<std::string> take_fault(const AnySpace& space);

  /// Allocates now what the first alarm would.
  void reserve(const AnySpace& space) { mailbox(space); }

  /// Closes all and frees their memory.
  void release(const AnySpace& space);

  /// A word that kernels write, and the host reads after a wait without a copy.
  Index* reply(const AnySpace& space) { return &mailbox(space).reply; }

 private:
  static constexpr std::size_t capacity = 1024;
  static constexpr std::size_t most_per_call = 8;

  struct Mailbox {
    Index reply;
    std::uint32_t is_raised[capacity];
  };

  Mailbox& mailbox(const AnySpace& space);
  void close_all(const AnySpace& space);

  Buffer firsts_;
  Buffer mailbox_;
  std::vector<Describe> open_;
  std::optional<std::string> untaken_;
};

}  // namespace trommel::detail
