#include "csv/preamble.hpp"

#include "common/number.hpp"
#include "csv/faults.hpp"

namespace trommel::detail {
namespace {

/// Reads physical lines, with no regard for quotes.
class Lines {
 public:
  Lines(const Source& source, Index offset) : source_(source), origin_(offset) {}

  [[nodiscard]] Index offset() const { return origin_ + static_cast<Index>(at_); }
  [[nodiscard]] bool done() const { return offset() == source_.size(); }

  /// The next line without its end, valid until the next call.
  std::string_view next() {
    std::size_t end = buffer_.find_first_of("\r\n", at_);
    // The byte after a CR has to be in the buffer too.
    while (end >= buffer_.size() - std::min<std::size_t>(buffer_.size(), 1) && refill()) {
      end = buffer_.find_first_of("\r\n");
    }
    end = std::min(end, buffer_.size());
    const std::string_view line = std::string_view(buffer_).substr(at_, end - at_);
    at_ = std::min(buffer_.size(), end + (buffer_.compare(end, 2, "\r\n") == 0 ? 2 : 1));
    return line;
  }

 private:
  bool refill() {
    if (origin_ + std::ssize(buffer_) == source_.size()) return false;
    const Index kept = std::ssize(buffer_) - static_cast<Index>(at_);
    if (kept >= csv::Text::longest) fail_on_long_record(source_, offset());
    origin_ = offset();
    at_ = 0;
    buffer_ = source_.read(origin_, std::clamp(4 * kept, Index{16} << 10, csv::Text::longest));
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
  if (line.size() != 5 || !Scanner{&line.front(), &line.back()}.is("sep=")) return std::nullopt;
  return line.back();
}

/// Some collections write the banner with a single %.
bool is_matrix_market_banner(std::string_view line) {
  return line.starts_with("%%MatrixMarket") || line.starts_with("%MatrixMarket");
}

/// Without a byte order mark, ASCII in UTF-16 would pass for UTF-8 with a NUL beside each character.
void refuse_utf16(const Source& source) {
  const std::string start = source.read(0, 6);
  const auto nul_at = [&](std::size_t i) { return start[i] == '\0' && start[i ^ 1] != '\0'; };
  if (start.size() == 6 && ((nul_at(0) && nul_at(2) && nul_at(4)) || (nul_at(1) && nul_at(3) && nul_at(5)))) {
    source.fail_at(0, ": ", in_quotes(start), " looks like UTF-16; convert the file to UTF-8 (with iconv, say)");
  }
}

}  // namespace

Preamble read_preamble(const Source& source, const CsvOptions& options) {
  if (options.delimiter != Delimiter('\0')) refuse_utf16(source);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  Lines lines(source, source.read(0, 3) == byte_order_mark ? 3 : 0);
  for (Index skipped = 0; skipped < options.skip_rows.value_or(0) && !lines.done(); ++skipped) lines.next();

  Preamble preamble;
  for (preamble.end = lines.offset(); !lines.done(); preamble.end = lines.offset()) {
    const std::string_view line = lines.next();
    if (line.find_first_not_of(" \t") == std::string_view::npos) {
      ++preamble.empty_lines;
    } else if (const auto declared = declared_delimiter(line); declared && !preamble.declared_delimiter) {
      preamble.declared_delimiter = declared;
    } else if (options.leading_comments && (line.starts_with('#') || line.starts_with('%'))) {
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
