#include "csv/options.hpp"

#include <array>
#include <ranges>
#include <unordered_set>

#include "core/text.hpp"
#include "csv/powers_of_five.hpp"
#include "csv/streams.hpp"

namespace trommel {
namespace detail {
namespace {

constexpr Index longest_null = 127;
constexpr Index longest_fixed_string = Index{1} << 30;

class Validator {
 public:
  Validator(std::string_view call, const CsvOptions& options) : call_(call), options_(options) {}

  void check() const {
    check_characters();
    check_marks();
    check_date_format();
    check_columns();
    check_extent();
    if (!options_.encoding.empty() && !is_known_encoding(options_.encoding)) {
      fail("the encoding ", in_quotes(options_.encoding), " is unknown; iconv -l lists the names");
    }
  }

 private:
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw Error(concat(call_, ": ", parts...));
  }

  void check_characters() const {
    const auto& delimiter = options_.delimiter;
    const std::array<std::pair<std::string_view, std::optional<char>>, 4> roles{
        {{"delimiter", delimiter ? std::optional(delimiter->byte) : std::nullopt},
         {"quote", options_.quote},
         {"escape", options_.escape},
         {"comment", options_.comment}}};
    for (std::size_t i = 0; i < roles.size(); ++i) {
      const auto& [name, character] = roles.at(i);
      if (!character) continue;
      const char byte = *character;
      const std::string shown = in_quotes({&byte, 1});
      if (byte == '\r' || byte == '\n' || (byte & 0x80) != 0 || (i > 0 && (csv::is_blank(byte) || byte == '\0'))) {
        fail("the ", name, " cannot be ", shown);
      }
      for (std::size_t later = i + 1; later < roles.size(); ++later) {
        if (roles.at(later).second == byte) {
          fail("the ", name, " cannot be ", shown, ", which is the ", roles.at(later).first);
        }
      }
    }
  }

  void check_marks() const {
    if (options_.decimal && options_.decimal != '.' && options_.decimal != ',') {
      fail("decimal must be a point or a comma");
    }
    if (options_.thousands && std::string_view(".,' _").find(*options_.thousands) == std::string_view::npos) {
      fail("thousands must be a point, a comma, an apostrophe, a space or an underscore");
    }
    if (options_.thousands && options_.thousands == options_.decimal) fail("decimal and thousands are the same mark");
    for (const std::string& null : options_.nulls.value_or(std::vector<std::string>())) {
      if (std::ssize(null) > longest_null) {
        fail("the null ", in_quotes(null), " is longer than ", longest_null, " bytes");
      }
    }
  }

  void check_date_format() const {
    const std::string& format = options_.date_format;
    std::string parts;
    for (std::size_t at = format.find('%'); at != std::string::npos; at = format.find('%', at + 2)) {
      parts += format[at + 1];
      if (std::string_view("YymbBdHIpMSfz%").find(parts.back()) == std::string_view::npos) {
        fail("date_format has the unknown part ", in_quotes(format.substr(at, 2)));
      }
    }
    const auto has_any = [&](const char* letters) { return parts.find_first_of(letters) != std::string::npos; };
    if (!format.empty() && (!has_any("Yy") || format.find('\0') != std::string::npos)) {
      fail("date_format needs %Y or %y, and no NUL");
    }
    if (has_any("I") != has_any("p")) fail("date_format needs both %I and %p, or neither");
    if (has_any("MSf") && !has_any("HI")) fail("date_format has minutes or seconds but no hour; the month is %m");
  }

  void check_type(const CsvType& type) const {
    if (type.type == Type::opaque) fail("no column can be read as opaque");
    if (type.type != Type::fixed_string) return;
    if (type.limit < 1 || type.limit > longest_fixed_string || stride_of(type) > longest_fixed_string) {
      fail("a fixed-width string needs a limit from 1, and rows of at most ", longest_fixed_string, " bytes");
    }
    if (stride_of(type) < type.limit) fail("a stride of ", type.stride, " bytes cannot hold a limit of ", type.limit);
  }

  void check_columns() const {
    for (const auto& [name, type] : options_.types) check_type(type);
    if (options_.default_type) check_type(*options_.default_type);
    check_distinct("names", options_.names);
    check_distinct("columns", options_.columns);
    check_distinct("types", std::views::keys(options_.types));
  }

  void check_distinct(std::string_view option, const auto& names) const {
    std::unordered_set<std::string_view> seen;
    for (const std::string& name : names) {
      if (!name.empty() && !seen.insert(name).second) fail(option, " has ", in_quotes(name), " twice");
    }
  }

  void check_extent() const {
    if (options_.skip_rows.value_or(0) < 0) fail("skip_rows is negative");
    if (options_.row_limit.value_or(0) < 0) fail("row_limit is negative");
    if (const auto& range = options_.byte_range; range && (range->begin < 0 || range->end < range->begin)) {
      fail("byte_range cannot run from ", range->begin, " to ", range->end);
    }
    if (options_.chunk_bytes < 0 || options_.chunk_bytes > csv::Text::longest) {
      fail("chunk_bytes must be from 0 to ", csv::Text::longest);
    }
  }

  std::string_view call_;
  const CsvOptions& options_;
};

}  // namespace

void validate(std::string_view call, const CsvOptions& options) { Validator(call, options).check(); }

csv::Dialect dialect_of(const CsvOptions& options, Delimiter delimiter) {
  return {.delimiter = delimiter.byte,
          .quote = options.quote.value_or(csv::absent),
          .escape = options.escape.value_or(csv::absent),
          .comment = options.comment.value_or(csv::absent),
          .whitespace = delimiter.runs_of_blanks};
}

Index stride_of(const CsvType& type) {
  constexpr Index longest_character = 4;
  return type.stride != 0 ? type.stride : type.limit * (type.counts_characters ? longest_character : 1);
}

Spellings::Spellings(const CsvOptions& options)
    : marks{options.decimal.value_or(options.thousands == '.' ? ',' : '.'), options.thousands.value_or('\0')},
      date_format(options.date_format.begin(), options.date_format.end()) {
  if (!date_format.empty()) date_format.push_back('\0');
  if (!options.nulls) return;
  for (const std::string& null : *options.nulls) {
    if (null.empty()) continue;  // which is always null
    nulls.push_back(static_cast<char>(null.size()));
    nulls.insert(nulls.end(), null.begin(), null.end());
    const bool may_be_value = null.find_first_of("0123456789") != std::string::npos || lower_case(null.back()) == 'e';
    if (may_be_value && null.size() < 32) quick_sizes &= ~(1U << null.size());
  }
  nulls.push_back('\0');
}

csv::Notation Spellings::on_host() const {
  return {marks, date_format.empty() ? nullptr : date_format.data(), nulls.empty() ? nullptr : nulls.data(),
          powers_of_five().data()};
}

}  // namespace detail

void validate(const CsvOptions& options) { detail::validate("trommel::validate", options); }

std::string_view name_of(BadReason reason) {
  constexpr std::array names{"bad_quoting", "invalid_utf8", "field_count", "bad_value", "too_long"};
  return names.at(static_cast<std::size_t>(reason));
}

}  // namespace trommel
