#include "spellings.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <trommel/error.hpp>

namespace trommel::cli {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view wanted) {
  throw UsageError('"' + printable(text) + "\" is not " + std::string(wanted));
}

/// What stands before and after `position`, or all of `text` and nothing.
std::pair<std::string_view, std::optional<std::string_view>> split_at(std::string_view text, std::size_t position) {
  if (position == std::string_view::npos) return {text, std::nullopt};
  return {text.substr(0, position), text.substr(position + 1)};
}

/// The parts between each `mark`, which a backslash makes ordinary.
std::vector<std::string> split_unescaped(std::string_view text, char mark) {
  std::vector<std::string> parts(1);
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text.starts_with(mark)) {
      parts.emplace_back();
    } else {
      if (text.starts_with(std::string{'\\', mark})) text.remove_prefix(1);
      parts.back() += text.front();
    }
  }
  return parts;
}

/// The types that a name alone declares.
std::vector<Type> plain_types() {
  std::vector<Type> types;
  for (int i = 0; i <= static_cast<int>(Type::string); ++i) types.push_back(static_cast<Type>(i));
  return types;
}

}  // namespace

Index parse_count(std::string_view text) {
  Index count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size()) refuse(text, "a whole number within int64");
  return count;
}

char parse_character(std::string_view text) {
  const std::map<std::string_view, char> names{{"tab", '\t'}, {"\\t", '\t'},  {"comma", ','}, {"semicolon", ';'},
                                               {"bar", '|'},  {"space", ' '}, {"point", '.'}};
  if (const auto named = names.find(text); named != names.end()) return named->second;
  if (text.size() != 1) refuse(text, "one ASCII character, or tab, comma, semicolon, bar, space or point");
  return text.front();
}

Delimiter parse_delimiter(std::string_view text) {
  return text == "whitespace" ? Delimiter::whitespace() : parse_character(text);
}

std::vector<std::string> parse_names(std::string_view text) { return split_unescaped(text, ','); }

std::vector<Ordering> parse_orderings(std::string_view text) {
  std::vector<Ordering> orderings;
  for (const std::string& part : parse_names(text)) {
    const auto [name, suffix] = split_at(part, part.rfind(':'));
    std::string direction(suffix.value_or(""));
    std::ranges::transform(direction, direction.begin(), [](unsigned char c) { return std::tolower(c); });
    orderings.push_back({direction == "asc" || direction == "desc" ? std::string(name) : part, direction == "desc"});
    if (orderings.back().column.empty()) refuse(text, "a list of COL or COL:desc");
  }
  return orderings;
}

std::vector<KeyNames> parse_key_names(std::string_view text) {
  std::vector<KeyNames> keys;
  for (const std::string& part : parse_names(text)) {
    const std::vector<std::string> names = split_unescaped(part, '=');
    if (names.size() > 2 || names.front().empty() || names.back().empty()) {
      refuse(text, R"(a list of COL or LCOL=RCOL; \= and \, stand for those signs in a name)");
    }
    keys.push_back({names.front(), names.back()});
  }
  return keys;
}

CsvType parse_type(std::string_view text) {
  for (const Type type : plain_types()) {
    if (text == name_of(type)) return type;
  }
  const auto [unit, widths] = split_at(text, text.find(':'));
  if (!widths || (unit != "bytes" && unit != "chars")) refuse(text, "one of the types " + type_spellings());
  const auto [limit, stride] = split_at(*widths, widths->find(':'));
  const auto fixed = unit == "bytes" ? CsvType::fixed_bytes : CsvType::fixed_characters;
  return fixed(parse_count(limit), stride ? parse_count(*stride) : 0);
}

std::pair<std::string, CsvType> parse_named_type(std::string_view text) {
  const auto [name, type] = split_at(text, text.rfind('='));
  if (!type) refuse(text, "NAME=TYPE");
  return {std::string(name), parse_type(*type)};
}

std::string type_spellings() {
  std::string spellings;
  for (const Type type : plain_types()) spellings += std::string(name_of(type)) + ", ";
  return spellings + "bytes:LIMIT[:STRIDE] and chars:LIMIT[:STRIDE]";
}

ByteRange parse_byte_range(std::string_view text) {
  const auto [begin, end] = split_at(text, text.find(':'));
  if (!end) refuse(text, "BEGIN:END");
  return {parse_count(begin), parse_count(*end)};
}

}  // namespace trommel::cli
