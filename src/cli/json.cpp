// In a file of its own, which a CUDA build need not send through nvcc.
#include "json.hpp"

#include <nlohmann/json.hpp>

namespace trommel::cli {

std::string json_string(std::string_view text) { return nlohmann::json(text).dump(); }

std::string json_number(double number) { return nlohmann::json(number).dump(); }

}  // namespace trommel::cli
