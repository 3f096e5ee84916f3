// Small pieces for messages.
#pragma once

#include <sstream>
#include <string>
#include <trommel/error.hpp>
#include <trommel/types.hpp>

namespace trommel::detail {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

/// A call's argument, or one element of a list. It is spelt out only for a message.
struct Argument {
  const char* name;
  Index element = -1;

  friend std::ostream& operator<<(std::ostream& out, const Argument& argument) {
    out << argument.name;
    return argument.element < 0 ? out : out << '[' << argument.element << ']';
  }
};

inline std::string in_quotes(std::string_view text) { return '"' + printable(text) + '"'; }

/// "1 field", "2 fields".
inline std::string counted(Index count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace trommel::detail
