// The values of flags, from the words that stand for them. These throw UsageError with what to write instead.
#pragma once

#include <trommel/csv_options.hpp>

#include "arguments.hpp"

namespace trommel::cli {

Index parse_count(std::string_view text);

/// One byte, or a name such as "tab".
char parse_character(std::string_view text);
Delimiter parse_delimiter(std::string_view text);

/// Names between commas. A comma in a name is written "\,".
std::vector<std::string> parse_names(std::string_view text);

/// Names as above, each perhaps followed by ":asc" or ":desc". Any other colon is part of the name.
std::vector<Ordering> parse_orderings(std::string_view text);

/// The same, each being "NAME" or "LEFT=RIGHT". An equals sign in a name is written "\=".
std::vector<KeyNames> parse_key_names(std::string_view text);

/// "int32", "bytes:16", "chars:8:32".
CsvType parse_type(std::string_view text);
std::pair<std::string, CsvType> parse_named_type(std::string_view text);
std::string type_spellings();

ByteRange parse_byte_range(std::string_view text);

}  // namespace trommel::cli
