#include "support/guarded.hpp"

namespace trommel::test {
namespace {

constexpr Index guard_bytes = 256;
constexpr std::uint8_t guard = 0xa5;

Bytes between_guards(const Bytes& bytes, Index start) {
  Bytes all(start + bytes.size() + guard_bytes, guard);
  std::ranges::copy(bytes, all.begin() + start);
  return all;
}

/// Calls `body` with a value of the C++ type that `type` stands for.
template <class Body>
auto with_type(Type type, const Body& body) {
  if (type == Type::float32) return body(float{});
  if (type == Type::float64) return body(double{});
  const bool is_signed = is_signed_integer(type);
  switch (width_of(type)) {
    case 1:
      return is_signed ? body(std::int8_t{}) : body(std::uint8_t{});
    case 2:
      return is_signed ? body(std::int16_t{}) : body(std::uint16_t{});
    case 4:
      return is_signed ? body(std::int32_t{}) : body(std::uint32_t{});
    default:
      return body(Index{});
  }
}

Bytes encoded(Type type, const std::vector<Index>& values) {
  return with_type(type, [&]<class T>(T) {
    Bytes bytes(values.size() * sizeof(T));
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto value = static_cast<T>(values[i]);
      std::memcpy(&bytes[i * sizeof(T)], &value, sizeof(T));
    }
    return bytes;
  });
}

}  // namespace

Bytes random_bytes(std::mt19937_64& random, Index size) {
  Bytes bytes(size + 8);
  for (Index at = 0; at < size; at += 8) {
    const std::uint64_t word = random();
    std::memcpy(&bytes[at], &word, 8);
  }
  bytes.resize(size);
  return bytes;
}

Guarded::Guarded(Context& context, const Bytes& bytes, Index width, Type type, Index shift)
    : Output(nullptr, std::ssize(bytes) / width, width, type, context.memory()),
      context_(&context),
      start_(guard_bytes + shift),
      buffer_(column_of(context, between_guards(bytes, start_))) {
  data = static_cast<char*>(buffer_.values.get()) + start_;
}

Bytes Guarded::bytes() const {
  Bytes all = values_of<std::uint8_t>(*context_, buffer_);
  if (std::count(all.begin(), all.begin() + start_, guard) != start_) {
    throw std::logic_error("a call wrote before an array's start");
  }
  if (std::count(all.end() - guard_bytes, all.end(), guard) != guard_bytes) {
    throw std::logic_error("a call wrote beyond an array's end");
  }
  all.resize(all.size() - guard_bytes);
  all.erase(all.begin(), all.begin() + start_);
  return all;
}

Numbers::Numbers(Context& context, Type type, const std::vector<Index>& values, Index skipped)
    : Guarded(context, encoded(type, values), width_of(type), type, skipped * width_of(type)) {}

std::vector<Index> Numbers::values() const {
  const Bytes held = bytes();
  return with_type(type, [&]<class T>(T value) {
    std::vector<Index> values(size);
    for (Index i = 0; i < size; ++i) {
      std::memcpy(&value, &held[i * sizeof(T)], sizeof(T));
      values[i] = static_cast<Index>(+value);
    }
    return values;
  });
}

Numbers blank(Context& context, Type type, Index size, Index skipped) {
  return {context, type, padded({}, size), skipped};
}

std::vector<Index> padded(std::vector<Index> values, Index size) {
  values.resize(size, unwritten);
  return values;
}

std::vector<Index> ascending(Index size) {
  std::vector<Index> values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Output rows_of(const Output& array, Index first, Index count) {
  return {array.as<char>() + first * array.width, count, array.width, array.type, array.memory};
}

}  // namespace trommel::test
