#include "csv/preamble.hpp"

#include <algorithm>
#include <cctype>

#include "common/scanner.hpp"
#include "csv/faults.hpp"

namespace trommel::detail {
namespace {

/// Reads physical lines, with no regard for quotes.
class Lines {
 public:
  Lines(const Source& source, Index offset) : source_(source), origin_(offset) {}

  [[nodiscard]] Index offset() const { return origin_ + static_cast<Index>(at_); }
  [[nodiscard]] bool done() const { return source_.ends_at(offset()); }

  /// The next line without its end, valid until the next call.
  std::string_view next() {
    std::size_t end = find_line_end();
    // The byte after a CR has to be in the buffer too.
    while (end >= buffer_.size() - std::min<std::size_t>(buffer_.size(), 1) && refill()) end = find_line_end();
    const std::string_view line = std::string_view(buffer_).substr(at_, end - at_);
    at_ = std::min(buffer_.size(), end + (buffer_.compare(end, 2, "\r\n") == 0 ? 2 : 1));
    return line;
  }

 private:
  /// Or the buffer's. find_first_of would make a call for each byte of a wide header.
  [[nodiscard]] std::size_t find_line_end() const {
    const std::string_view rest = std::string_view(buffer_).substr(at_);
    return at_ + (std::ranges::find_if(rest, [](char byte) { return byte == '\r' || byte == '\n'; }) - rest.begin());
  }

  bool refill() {
    if (source_.ends_at(origin_ + std::ssize(buffer_))) return false;
    const Index kept = std::ssize(buffer_) - static_cast<Index>(at_);
    if (kept >= csv::Text::longest) fail_on_long_record(source_, offset());
    origin_ = offset();
    at_ = 0;
    buffer_ = source_.read(origin_, std::clamp(4 * kept, Index{4} << 10, csv::Text::longest));
    return true;
  }

  const Source& source_;
  Index origin_;
  std::string buffer_;
  std::size_t at_ = 0;
};

/// Excel writes sep=; and also reads it in quotes.
std::optional<Delimiter> declared_delimiter(std::string_view line) {
  if (line.size() == 7 && line.starts_with('"') && line.ends_with('"')) line = line.substr(1, 5);
  if (line.size() != 5 || !Scanner{&line.front(), &line.back()}.is("sep=") ||
      std::isalnum(static_cast<unsigned char>(line.back())) != 0) {
    return std::nullopt;
  }
  return line.back();
}

bool is_comment(std::string_view line, const CsvOptions& options) {
  if (options.comment) return line.starts_with(*options.comment);
  // Excel writes #N/A for a missing value.
  return options.leading_comments && !line.starts_with("#N/A") && (line.starts_with('#') || line.starts_with('%'));
}

/// Some collections write the banner with a single %.
bool is_matrix_market_banner(std::string_view line) {
  return line.starts_with("%%MatrixMarket") || line.starts_with("%MatrixMarket");
}

/// Without a byte order mark, ASCII in UTF-16 would pass for UTF-8 with a NUL beside each character.
void refuse_utf16(const Source& source, std::string_view start) {
  const auto nul_at = [&](std::size_t i) { return start[i] == '\0' && start[i ^ 1] != '\0'; };
  const bool has_mark = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  if (has_mark ||
      (start.size() == 6 && ((nul_at(0) && nul_at(2) && nul_at(4)) || (nul_at(1) && nul_at(3) && nul_at(5))))) {
    source.fail_at(0, ": ", in_quotes(start), " is not UTF-8, and looks like UTF-16; set encoding (--encoding) to ",
                   has_mark ? "UTF-16" : "UTF-16LE or UTF-16BE");
  }
}

}  // namespace

Preamble read_preamble(const Source& source, const CsvOptions& options) {
  const std::string start = source.read(0, 6);
  if (options.delimiter != Delimiter('\0')) refuse_utf16(source, start);
  Lines lines(source, byte_order_mark_size(start));
  for (Index skipped = 0; skipped < options.skip_rows.value_or(0) && !lines.done(); ++skipped) lines.next();

  Preamble preamble;
  for (preamble.end = lines.offset(); !lines.done(); preamble.end = lines.offset()) {
    const std::string_view line = lines.next();
    if (line.find_first_not_of(" \t") == std::string_view::npos) {
      ++preamble.empty_lines;
    } else if (const auto declared = declared_delimiter(line); declared && !preamble.declared_delimiter) {
      preamble.declared_delimiter = declared;
    } else if (is_comment(line, options)) {
      require_utf8(source, preamble.end, line);
      preamble.is_matrix_market |= preamble.comments.empty() && is_matrix_market_banner(line);
      preamble.comments.emplace_back(line);
    } else {
      if (preamble.is_matrix_market) preamble.end = lines.offset();  // its size line is never data
      break;
    }
  }
  return preamble;
}

}  // namespace trommel::detail
