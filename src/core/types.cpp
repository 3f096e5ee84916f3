#include <array>
#include <trommel/types.hpp>

namespace trommel {
namespace {

struct Description {
  std::string_view name;
  int width;
};

// In the order of the enumeration.
constexpr std::array<Description, 16> descriptions{{{"int8", 1},
                                                    {"int16", 2},
                                                    {"int32", 4},
                                                    {"int64", 8},
                                                    {"uint8", 1},
                                                    {"uint16", 2},
                                                    {"uint32", 4},
                                                    {"uint64", 8},
                                                    {"float", 4},
                                                    {"double", 8},
                                                    {"bool", 1},
                                                    {"date", 4},
                                                    {"timestamp", 8},
                                                    {"string", 0},
                                                    {"fixed_string", 0},
                                                    {"opaque", 0}}};

}  // namespace

std::string_view name_of(Type type) { return descriptions.at(static_cast<std::size_t>(type)).name; }

int width_of(Type type) { return descriptions.at(static_cast<std::size_t>(type)).width; }

}  // namespace trommel
