// In a file of its own, which a CUDA build need not send through nvcc.
#include "json.hpp"

#include <nlohmann/json.hpp>

namespace trommel::cli {

std::string json_string(std::string_view text) { return nlohmann::json(text).dump(); }

}  // namespace trommel::cli
