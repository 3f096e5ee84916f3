#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace trommel {

/// What every call throws for bad input. The message names the call, the argument and the first offender.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// `text` made safe for a terminal, as error messages show it: control characters and bytes that are not UTF-8
/// become escapes, and whatever follows `max_characters` becomes "...".
std::string printable(std::string_view text, std::size_t max_characters = 60);

}  // namespace trommel
