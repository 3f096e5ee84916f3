#pragma once

#include <span>
#include <trommel/options.hpp>

#include "common/integers.hpp"
#include "core/text.hpp"
#include "core/workspace.hpp"

namespace trommel::detail {

/// One public call in progress: its region in Kokkos Tools, its scratch memory, and the checks and errors that name it.
class Call {
 public:
  Call(const ContextRef& context, const char* name, Check check = Check::now);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  [[nodiscard]] const AnySpace& space() const { return context_.space(); }
  [[nodiscard]] Path path() const { return context_.path(); }
  [[nodiscard]] Memory memory() const { return context_.memory(); }
  [[nodiscard]] const char* name() const { return name_; }
  void wait() const { context_.fence(); }

  /// Whether the caller allows a wait that only buys speed.
  [[nodiscard]] bool may_wait() const { return check_ == Check::now; }

  void note_tuned_steps() { has_tuned_steps_ = true; }
  [[nodiscard]] bool has_tuned_steps() const { return has_tuned_steps_; }

  /// Uninitialised scratch memory, until the innermost frame or the call ends.
  template <class T>
  T* take(Index count) {
    return static_cast<T*>(workspace().scratch.take(space(), count * Index{sizeof(T)}));
  }

  /// The same, with every byte set.
  template <class T>
  T* take_filled(Index count, unsigned char byte) {
    T* taken = take<T>(count);
    fill(space(), taken, byte, count * Index{sizeof(T)});
    return taken;
  }

  /// A copy of `values` at `to`, or else in scratch memory. Waits.
  template <class T>
  T* upload(const std::vector<T>& values, T* to = nullptr) {
    if (to == nullptr) to = take<T>(std::ssize(values));
    if (values.empty()) return to;
    copy_from_host(space(), static_cast<void*>(to), static_cast<const void*>(values.data()),
                   std::ssize(values) * Index{sizeof(T)});
    wait();
    return to;
  }

  /// What kernels left at `data`. These wait.
  template <class T>
  void fetch(const T* data, std::span<T> into) const {
    copy_to_host(space(), into.data(), data, static_cast<Index>(into.size_bytes()));
    wait();
  }
  template <class T>
  T fetch(const T* data) const {
    T value{};
    fetch(data, std::span(&value, 1));
    return value;
  }

  [[nodiscard]] Scratch::Frame frame() { return Scratch::Frame(workspace().scratch); }

  /// A check for this call's kernels to make. `describe` may outlive the call, unless the verdict is wanted now.
  Alarm alarm(Alarms::Describe describe);

  /// One for the elements of an array of integers. `limit` says what they are held against, as "but ...".
  Alarm alarm_for_range(const char* argument, const Input& array, std::function<std::string()> limit);

  /// Ends a call that may have alarms: waits for their verdict and throws it, or leaves that to Context::check.
  void conclude();

  /// A word for a kernel to write, and the host to read after a wait.
  Index* reply() { return workspace().alarms.reply(space()); }

  /// Host memory for copies to and from the space. There is one such buffer: the next request may replace it.
  char* staging(Index bytes);

  /// The context's one object of type T, which `make` returns in a shared_ptr the first time.
  template <class T, class Make>
  T& helper(Make make) {
    std::shared_ptr<void>& slot = workspace().helpers[typeid(T)];
    if (!slot) slot = make();
    return *static_cast<T*>(slot.get());
  }

  /// An uninitialised fixed-width column for a result.
  [[nodiscard]] Column make_column(std::string name, Type type, Index size, Index stride = 0) const;

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw Error(concat(name_, ": ", parts...));
  }

  void require_accessible(std::string_view argument, Memory memory) const;

  /// An accessible array of 32- or 64-bit integers.
  void require_indices(std::string_view argument, const Input& array) const;

  /// An array of integers whose type reaches `greatest`.
  void require_to_hold(std::string_view argument, const Output& array, Index greatest) const;

  void require_apart(std::string_view written_name, const Output& written, std::string_view other_name,
                     const Input& other) const;

  /// Element `i` of an array of integers, widened, or in digits for a message. These wait.
  [[nodiscard]] std::uint64_t fetch_word(const Input& array, Index i) const;
  [[nodiscard]] std::string fetch_integer(const Input& array, Index i) const;

 private:
  Workspace& workspace() { return *context_.workspace_; }

  Context& context_;
  const char* name_;
  Check check_;
  std::size_t first_alarm_ = 0;
  bool has_alarms_ = false;
  bool has_tuned_steps_ = false;
  std::optional<Scratch::Frame> frame_;
};

inline Integers as_integers(const Input& array) {
  return {array.data, array.width == 8, is_signed_integer(array.type)};
}

/// Calls `body` with the unsigned type of `width` bytes, 4 or 8.
template <class Body>
decltype(auto) with_word_type(Index width, Body body) {
  if (width == 4) return body(std::type_identity<std::uint32_t>());
  return body(std::type_identity<std::uint64_t>());
}

/// The same for 1, 2, 4 or 8.
template <class Body>
decltype(auto) with_unsigned_type(Index width, Body body) {
  if (width == 1) return body(std::type_identity<std::uint8_t>());
  if (width == 2) return body(std::type_identity<std::uint16_t>());
  return with_word_type(width, body);
}

}  // namespace trommel::detail
