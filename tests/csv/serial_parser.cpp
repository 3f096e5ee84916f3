#include "csv/serial_parser.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace trommel::test {
namespace {

/// The bytes of the character that `text` starts with; 0 if it is not UTF-8.
int character_size(std::string_view text) {
  const int size = std::countl_one(static_cast<unsigned char>(text[0]));
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > std::ssize(text)) return 0;
  int code = text[0] & (0x7f >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code * 64 + (byte & 0x3f);
  }
  const bool is_shortest = code >= std::array{0x80, 0x800, 0x10000}.at(size - 2);
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return is_shortest && !is_surrogate && code <= 0x10ffff ? size : 0;
}

class Parser {
 public:
  Parser(std::string_view text, const CsvOptions& options)
      : text_(text), options_(options), delimiter_(options.delimiter.value_or(',')) {}

  std::vector<ParsedRecord> parse() {
    if (text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
    while (!at_end()) {
      if (at(options_.comment)) {
        while (!at_line_end()) step();
      } else {
        parse_record();
      }
      accept('\r');
      accept('\n');
    }
    return std::move(records_);
  }

 private:
  [[nodiscard]] bool at_end() const { return at_ == std::ssize(text_); }
  [[nodiscard]] bool at(std::optional<char> byte) const { return !at_end() && text_[at_] == byte; }
  [[nodiscard]] bool at_line_end() const { return at_end() || at('\r') || at('\n'); }
  [[nodiscard]] bool at_space_or_tab() const { return at(' ') || at('\t'); }
  [[nodiscard]] bool at_delimiter() const {
    return delimiter_.runs_of_blanks ? at_space_or_tab() : at(delimiter_.byte);
  }
  [[nodiscard]] bool at_blank() const { return at_space_or_tab() && !at_delimiter(); }
  [[nodiscard]] bool at_field_end() const { return at_line_end() || at_delimiter(); }

  char step() {
    const char byte = text_[at_++];
    if (byte == '\n' || (byte == '\r' && !at('\n'))) ++line_;
    return byte;
  }

  bool accept(std::optional<char> byte) {
    if (!at(byte)) return false;
    step();
    return true;
  }

  void note_fault(BadReason reason) {
    ParsedRecord& record = records_.back();
    if (!record.fault) record.fault = {record.line, record.offset, std::ssize(record.fields), reason};
  }

  void parse_record() {
    ParsedRecord& record = records_.emplace_back(ParsedRecord{at_, line_});
    if (delimiter_.runs_of_blanks) {
      while (!at_line_end()) {
        if (!accept(' ') && !accept('\t')) record.fields.push_back(parse_field());
      }
    } else {
      do {
        record.fields.push_back(parse_field());
      } while (accept(delimiter_.byte));
    }
    if (!record.is_never_closed) record.last_line = line_;
    record.is_empty = std::ranges::all_of(text_.substr(record.offset, at_ - record.offset), [&](char byte) {
      return byte == ' ' || byte == '\t' || byte == delimiter_.byte;
    });
  }

  ParsedField parse_field() {
    ParsedField field{at_};
    while (at_blank()) field.text += step();
    if (accept(options_.quote)) {
      field.text = parse_quoted();
      while (at_blank()) step();
      if (!at_field_end()) note_fault(BadReason::bad_quoting);
    }
    while (!at_field_end()) take_character(field.text);
    field.end = at_;
    return field;
  }

  std::string parse_quoted() {
    const Index opening_line = line_;
    std::string value;
    while (!at_end()) {
      if (accept(options_.quote) && !at(options_.quote)) return value;
      take_character(value);
    }
    records_.back().is_never_closed = true;
    records_.back().last_line = opening_line;
    return value;
  }

  void take_character(std::string& value) {
    if (at(options_.escape)) {
      const char escape = step();
      const bool is_special = at(options_.quote) || at_delimiter() || at('\n') || at(escape);
      value += is_special ? step() : escape;
      return;
    }
    const int size = character_size(text_.substr(at_));
    if (size == 0) note_fault(BadReason::invalid_utf8);
    for (int byte = 0; byte < std::max(size, 1); ++byte) value += step();
  }

  std::string_view text_;
  const CsvOptions& options_;
  Delimiter delimiter_;
  Index at_ = 0;
  Index line_ = 1;
  std::vector<ParsedRecord> records_;
};

std::optional<BadRecord> fault_of(const ParsedRecord& record, Index width) {
  const Index found = std::ssize(record.fields);
  if (record.fault || record.is_empty || found == width) return record.fault;
  return BadRecord{record.line, record.offset, std::min(found, width), BadReason::field_count};
}

std::vector<Index> selected_columns(const CsvOptions& options, Index width) {
  std::vector<Index> selected(options.columns.empty() ? width : std::ssize(options.columns));
  for (Index c = 0; c < std::ssize(selected); ++c) {
    selected[c] = options.columns.empty() ? c : std::stoll(options.columns[c].substr(1));
  }
  return selected;
}

std::optional<std::string> cell_of(const ParsedRecord& record, Index column) {
  if (record.is_empty || record.fields[column].begin == record.fields[column].end) return std::nullopt;
  return record.fields[column].text;
}

}  // namespace

std::vector<ParsedRecord> parse_records(std::string_view text, const CsvOptions& options) {
  return Parser(text, options).parse();
}

ParsedTable parse_table(std::string_view text, const CsvOptions& options) {
  const std::vector<ParsedRecord> records = parse_records(text, options);
  const auto first = std::ranges::find(records, false, &ParsedRecord::is_empty);
  const Index width = first == records.end() ? 0 : std::ssize(first->fields);
  const std::vector<Index> selected = selected_columns(options, width);
  const ByteRange range = options.byte_range.value_or(ByteRange{0, std::ssize(text)});

  ParsedTable table;
  table.columns.resize(selected.size());
  Index rows = 0;
  for (auto record = records.begin(); record != records.end() && rows != options.row_limit; ++record) {
    if (record->offset < range.begin || record->offset >= range.end) continue;
    const auto fault = fault_of(*record, width);
    if (record->is_never_closed || (fault && options.on_bad_record == OnBadRecord::fail)) {
      table.refused = *record;
      break;
    }
    if (fault) {
      table.bad_records.push_back(*fault);
    } else if (record->is_empty && (!options.keep_empty_rows || record < first)) {
      ++table.empty_lines;
    } else if (record != first || options.header != true) {
      for (std::size_t c = 0; c < selected.size(); ++c) table.columns[c].push_back(cell_of(*record, selected[c]));
      ++rows;
    }
  }
  return table;
}

}  // namespace trommel::test
