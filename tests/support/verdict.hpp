// Comparisons that report the first difference instead of printing both arrays. Any thread may make them.
#pragma once

#include <algorithm>
#include <catch2/catch_tostring.hpp>
#include <ostream>
#include <string>
#include <vector>

namespace trommel::test {

/// True, or else what is wrong.
struct Verdict {
  std::string fault;

  explicit operator bool() const { return fault.empty(); }
  friend std::ostream& operator<<(std::ostream& out, const Verdict& verdict) { return out << verdict.fault; }
};

template <class T>
Verdict same(const std::vector<T>& found, const std::vector<T>& expected) {
  using std::to_string;
  if (found.size() != expected.size()) return {to_string(found.size()) + " values, not " + to_string(expected.size())};
  const auto [wrong, right] = std::ranges::mismatch(found, expected);
  if (wrong == found.end()) return {};
  return {"value " + to_string(wrong - found.begin()) + " is " + Catch::StringMaker<T>::convert(*wrong) + ", not " +
          Catch::StringMaker<T>::convert(*right)};
}

}  // namespace trommel::test
