#pragma once

#include <algorithm>
#include <optional>
#include <ranges>

#include "common/base.hpp"
#include "core/text.hpp"

namespace trommel::detail {

/// The position of that name, or else of the only one that it equals when case is ignored.
template <std::ranges::random_access_range Names>
std::optional<std::size_t> find_name(const Names& names, std::string_view name) {
  auto found = std::ranges::find(names, name);
  const auto is_similar = [&](std::string_view other) {
    return std::ranges::equal(other, name, {}, lower_case, lower_case);
  };
  if (found == names.end() && std::ranges::count_if(names, is_similar) == 1) {
    found = std::ranges::find_if(names, is_similar);
  }
  return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

/// The message for a name that was not found.
template <std::ranges::random_access_range Names>
std::string missing_name(const Names& names, std::string_view name) {
  constexpr Index most_listed = 50;
  std::string message = "no column is named " + in_quotes(name);
  for (Index i = 0; i < std::min<Index>(std::ssize(names), most_listed); ++i) {
    message += (i == 0 ? "; the columns are " : ", ") + in_quotes(names[i]);
  }
  return std::ssize(names) > most_listed ? message + ", ..." : message;
}

}  // namespace trommel::detail
