#pragma once

#include <string>
#include <string_view>

namespace trommel::cli {

/// `text` is UTF-8.
std::string json_string(std::string_view text);

/// Digits that read back to the same bits, with a point or an exponent. `number` is finite.
std::string json_number(double number);

}  // namespace trommel::cli
