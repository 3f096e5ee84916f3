// The oracle for the tokenizer: one byte at a time, from the rules as the manual states them.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace trommel::test {

struct ParsedText {
  std::vector<std::vector<std::optional<std::string>>> rows;
  std::int64_t empty_lines = 0;
  std::optional<std::int64_t> bad_line;  // of the first bad record; the rows stop before it
};

class SerialParser {
 public:
  /// Without a delimiter, runs of blanks separate the fields.
  SerialParser(std::string_view text, std::optional<char> delimiter) : text_(text), delimiter_(delimiter) {}

  ParsedText parse() {
    while (at_ < text_.size() && !parsed_.bad_line) parse_record();
    return parsed_;
  }

 private:
  [[nodiscard]] bool at_line_end() const { return at_ == text_.size() || text_[at_] == '\r' || text_[at_] == '\n'; }
  [[nodiscard]] bool at_blank() const {
    return !at_line_end() && (text_[at_] == ' ' || text_[at_] == '\t') && text_[at_] != delimiter_;
  }
  [[nodiscard]] bool at_field_end() const {
    return at_line_end() || (delimiter_ ? text_[at_] == delimiter_ : at_blank());
  }

  bool accept(std::string_view expected) {
    if (!text_.substr(at_).starts_with(expected)) return false;
    at_ += expected.size();
    return true;
  }

  void skip_blanks() {
    while (at_blank()) ++at_;
  }

  [[nodiscard]] std::int64_t line_at(std::size_t position) const {
    std::int64_t line = 1;
    for (std::size_t i = 0; i < position; ++i) {
      if (text_[i] == '\r' || (text_[i] == '\n' && (i == 0 || text_[i - 1] != '\r'))) ++line;
    }
    return line;
  }

  void parse_record() {
    const std::size_t begin = at_;
    std::vector<std::optional<std::string>> fields;
    do {
      if (!delimiter_) skip_blanks();
      if (delimiter_ || !at_line_end()) fields.push_back(parse_field());
    } while (!at_line_end() && (!delimiter_ || accept({&*delimiter_, 1})));
    const std::string fillers = std::string(" \t") + delimiter_.value_or(' ');
    const bool is_empty = text_.substr(begin, at_ - begin).find_first_not_of(fillers) == std::string_view::npos;
    if (!accept("\r\n") && !accept("\r")) accept("\n");

    if (parsed_.bad_line) return;
    if (is_empty) {
      ++parsed_.empty_lines;
    } else if (!parsed_.rows.empty() && fields.size() != parsed_.rows.front().size()) {
      parsed_.bad_line = line_at(begin);
    } else {
      parsed_.rows.push_back(fields);
    }
  }

  std::optional<std::string> parse_field() {
    const std::size_t begin = at_;
    skip_blanks();
    if (accept("\"")) return parse_quoted(begin);
    while (!at_field_end()) ++at_;
    if (at_ == begin) return std::nullopt;
    return std::string(text_.substr(begin, at_ - begin));
  }

  std::string parse_quoted(std::size_t begin) {
    std::string value;
    for (;;) {
      if (accept("\"\"")) {
        value += '"';
      } else if (accept("\"")) {
        break;
      } else if (at_ < text_.size()) {
        value += text_[at_++];
      } else {
        parsed_.bad_line = line_at(begin);  // never closed, which outranks any other fault of the record
        return value;
      }
    }
    if (delimiter_) skip_blanks();
    if (!at_field_end() && !parsed_.bad_line) parsed_.bad_line = line_at(begin);
    while (!at_field_end()) ++at_;
    return value;
  }

  std::string_view text_;
  std::optional<char> delimiter_;
  std::size_t at_ = 0;
  ParsedText parsed_;
};

}  // namespace trommel::test
