#pragma once

#include <string>
#include <string_view>

namespace trommel::cli {

/// `text` is UTF-8.
std::string json_string(std::string_view text);

}  // namespace trommel::cli
