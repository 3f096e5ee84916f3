#include "cell_text.hpp"

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>

namespace trommel::cli {
namespace {

using Digits = std::array<char, 40>;

template <class Real>
CellText real_text(Real number) {
  if (std::isnan(number)) return {"NaN", true};
  if (std::isinf(number)) return {number < 0 ? "-Infinity" : "Infinity", true};
  const bool is_moderate = number == 0 || (std::abs(number) >= static_cast<Real>(1e-4) && std::abs(number) < 1e16);
  const auto format = is_moderate ? std::chars_format::fixed : std::chars_format::scientific;
  Digits digits{};
  const std::string text(digits.data(),
                         std::to_chars(digits.data(), digits.data() + digits.size(), number, format).ptr);
  return {text.find_first_of(".e") == std::string::npos ? text + ".0" : text};
}

std::string date_text(std::chrono::days day) {
  const std::chrono::year_month_day date{std::chrono::sys_days(day)};
  Digits digits{};
  std::snprintf(digits.data(), digits.size(), "%.4d-%02u-%02u", static_cast<int>(date.year()),
                static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  return digits.data();
}

std::string timestamp_text(std::chrono::microseconds moment) {
  const auto day = std::chrono::floor<std::chrono::days>(moment);
  const std::chrono::hh_mm_ss time(moment - day);
  Digits digits{};
  std::snprintf(digits.data(), digits.size(), "T%02d:%02d:%02d.%06d", static_cast<int>(time.hours().count()),
                static_cast<int>(time.minutes().count()), static_cast<int>(time.seconds().count()),
                static_cast<int>(time.subseconds().count()));
  std::string text = date_text(day) + digits.data();
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

CellText cell_text(const Column& column, Index row) {
  if (column.is_null(row)) return {"null"};
  // clang-format off
  switch (column.type) {
    case Type::int8:      return {std::to_string(column.value<std::int8_t>(row))};
    case Type::int16:     return {std::to_string(column.value<std::int16_t>(row))};
    case Type::int32:     return {std::to_string(column.value<std::int32_t>(row))};
    case Type::int64:     return {std::to_string(column.value<std::int64_t>(row))};
    case Type::uint8:     return {std::to_string(column.value<std::uint8_t>(row))};
    case Type::uint16:    return {std::to_string(column.value<std::uint16_t>(row))};
    case Type::uint32:    return {std::to_string(column.value<std::uint32_t>(row))};
    case Type::uint64:    return {std::to_string(column.value<std::uint64_t>(row))};
    case Type::float32:   return real_text(column.value<float>(row));
    case Type::float64:   return real_text(column.value<double>(row));
    case Type::boolean:   return {column.value<bool>(row) ? "true" : "false"};
    case Type::date:      return {date_text(std::chrono::days(column.value<std::int32_t>(row))), true};
    case Type::timestamp: return {timestamp_text(std::chrono::microseconds(column.value<std::int64_t>(row))), true};
    default:              return {std::string(column.text(row)), true};
  }
  // clang-format on
}

}  // namespace trommel::cli
