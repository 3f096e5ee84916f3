#include "support/cargo.hpp"

namespace trommel::test {

Verdict was_given(const Sources& sources, const Bytes& from, const Bytes& before, const Bytes& after, Index width) {
  const Index rows = std::ssize(after) / width;
  if (std::ssize(sources) > rows) return {"there are more sources than rows"};
  const Bytes zeros(width);
  for (Index row = 0; row < rows; ++row) {
    const Index source = row < std::ssize(sources) ? sources[row] : untouched;
    if (source == unspecified) continue;
    const std::uint8_t* expected = source == zeroed ? zeros.data() : &before[row * width];
    if (source >= 0) expected = &from[source * width];
    if (std::memcmp(&after[row * width], expected, width) != 0) {
      return {"row " + std::to_string(row) + " differs from its source, " + std::to_string(source)};
    }
  }
  return {};
}

Cargo::Cargo(Context& context, const std::vector<Shape>& shapes, Index from_rows, Index to_rows) {
  std::mt19937_64 random(from_rows);
  for (const auto& [width, from_shift, to_shift] : shapes) {
    first_from_.push_back(random_bytes(random, from_rows * width));
    first_to_.push_back(random_bytes(random, to_rows * width));
    from_.emplace_back(context, first_from_.back(), width, Type::opaque, from_shift);
    to_.emplace_back(context, first_to_.back(), width, Type::opaque, to_shift);
  }
}

Verdict Cargo::compare(const Sources& sources, const std::vector<Bytes>& origins) const {
  for (std::size_t c = 0; c < to_.size(); ++c) {
    const std::string column = "column " + std::to_string(c) + ": ";
    if (from_[c].bytes() != first_from_[c]) return {column + "the input has changed"};
    const Verdict verdict = was_given(sources, origins[c], first_to_[c], to_[c].bytes(), to_[c].width);
    if (!verdict) return {column + verdict.fault};
  }
  return {};
}

}  // namespace trommel::test
