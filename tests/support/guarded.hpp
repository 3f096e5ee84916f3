// Arrays in a context's memory that lie between guard bytes, at any alignment.
#pragma once

#include "support/support.hpp"
#include "support/verdict.hpp"

namespace trommel::test {

using Bytes = std::vector<std::uint8_t>;

Bytes random_bytes(std::mt19937_64& random, Index size);

/// Rows of any width, which start `shift` bytes after an aligned address.
class Guarded : public Output {
 public:
  Guarded(Context& context, const Bytes& bytes, Index width, Type type = Type::opaque, Index shift = 0);

  /// What the array holds now. Throws if a guard byte has changed.
  [[nodiscard]] Bytes bytes() const;

 private:
  Context* context_;
  Index start_;
  Column buffer_;
};

/// Elements of type T, which start `skipped` elements after an aligned address.
template <class T>
class Elements : public Guarded {
 public:
  Elements(Context& context, const std::vector<T>& values, Index skipped = 0)
      : Guarded(context, bytes_of(values), sizeof(T), type_of<T>(), skipped * sizeof(T)) {}

  [[nodiscard]] std::vector<T> values() const {
    const Bytes held = bytes();
    std::vector<T> values(size);
    std::ranges::copy(held, reinterpret_cast<std::uint8_t*>(values.data()));
    return values;
  }

  template <class Space>
  [[nodiscard]] auto view(const Space& /*exec*/) const {
    return Kokkos::View<T*, typename Space::memory_space>(as<T>(), size);
  }

 private:
  static Bytes bytes_of(const std::vector<T>& values) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
    return {first, first + values.size() * sizeof(T)};
  }
};

/// Whole numbers in a type chosen at run time, so that a loop over types instantiates nothing.
/// Integers keep their low bits: -1 is an unsigned type's greatest value.
class Numbers : public Guarded {
 public:
  Numbers(Context& context, Type type, const std::vector<Index>& values, Index skipped = 0);

  [[nodiscard]] std::vector<Index> values() const;
};

inline constexpr std::array integer_types{Type::int8,  Type::int16,  Type::int32,  Type::int64,
                                          Type::uint8, Type::uint16, Type::uint32, Type::uint64};
inline constexpr std::array index_types{Type::int32, Type::int64, Type::uint32, Type::uint64};

/// What an output holds before a call, and must keep wherever the call has nothing to write.
constexpr Index unwritten = 77;

Numbers blank(Context& context, Type type, Index size, Index skipped = 0);

/// `values`, and then `unwritten` up to `size`.
std::vector<Index> padded(std::vector<Index> values, Index size);

/// 0, 1 and so on.
std::vector<Index> ascending(Index size);

/// One Index, for the options `size` and `count`.
inline Numbers counter(Context& context, Index value = unwritten) { return {context, Type::int64, {value}}; }

/// The `count` rows of `array` from `first` on.
Output rows_of(const Output& array, Index first, Index count);

/// Calls `body` with the context's instance, whose type the calls that take Views need.
template <class Body>
auto with_space(const Context& context, const Body& body) {
  return std::visit(body, context.space());
}

}  // namespace trommel::test
