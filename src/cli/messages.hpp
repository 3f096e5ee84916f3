#pragma once

#include <iostream>
#include <trommel/error.hpp>

namespace trommel::cli {

inline std::ostream& note() { return std::cerr << "note: "; }

/// Messages of the library begin with the name of a call, which means nothing to the user of a command.
inline std::string_view message_of(const std::exception& error) {
  const std::string_view message = error.what();
  return message.starts_with("trommel:") ? message.substr(message.find(' ') + 1) : message;
}

inline std::string in_quotes(std::string_view name) { return '"' + printable(name) + '"'; }

}  // namespace trommel::cli
