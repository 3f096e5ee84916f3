#include "csv/random_text.hpp"

#include "csv/serial_parser.hpp"

namespace trommel::test {
namespace {

void add(std::vector<std::string>& pieces, const std::vector<std::string>& more) {
  pieces.insert(pieces.end(), more.begin(), more.end());
}

}  // namespace

CsvOptions as_text(CsvOptions options) {
  options.delimiter = options.delimiter.value_or(',');
  options.header = options.header.value_or(false);
  options.skip_rows = 0;
  options.leading_comments = false;
  options.default_type = Type::string;
  return options;
}

std::vector<CsvOptions> dialects() {
  return {as_text(),
          as_text({.delimiter = '\t', .comment = '#'}),
          as_text({.delimiter = ' ', .keep_empty_rows = true}),
          as_text({.delimiter = Delimiter::whitespace()}),
          as_text({.escape = '\\'}),
          as_text({.delimiter = ';', .quote = '\'', .escape = '^', .comment = '!', .keep_empty_rows = true}),
          as_text({.delimiter = '|', .quote = std::nullopt}),
          as_text({.delimiter = '\t', .quote = std::nullopt, .escape = '\\'}),
          as_text({.delimiter = Delimiter::whitespace(), .escape = '\\', .comment = '#'})};
}

std::vector<std::string> malformed_characters() {
  return {"\x80",
          "\xff",
          "\xc3",
          "\xc0\x80",
          "\xe6\x9d",
          "\xe0\x9f\x80",
          "\xed\xa0\x80",
          "\xf0\x9f\x98",
          "\xf0\x8f\xbf\xbf",
          "\xf4\x90\x80\x80",
          "\xf0\x9f\x98\x80\x80"};
}

std::string repeated(std::string_view text, Index times) {
  std::string all;
  for (Index i = 0; i < times; ++i) all += text;
  return all;
}

RandomText::RandomText(std::uint64_t seed, const CsvOptions& dialect, Quoting quoting, int columns)
    : random_(seed),
      dialect_(dialect),
      columns_(columns),
      splits_at_blanks_(dialect.delimiter == Delimiter::whitespace()),
      delimiter_(1, dialect.delimiter.value_or(',').byte),
      quote_(1, dialect.quote.value_or('"')),
      blanks_{""},
      bare_{"b", "7", "#", "é", "東", "😀", std::string(1, '\0')},
      quoted_(bare_),
      line_ends_{"\n", "\n", "\n", "\r\n", "\r\n", "\r", "\n\n", "\r\r\n", "\n" + delimiter_ + " \n"},
      damage_(malformed_characters()) {
  add(quoted_, {delimiter_, " ", "\n", "\r\n", "\r", quote_ + quote_, quote_ + quote_ + delimiter_});
  if (quoting == Quoting::stray) {
    for (const std::string blank : {" ", "\t"}) {
      if (blank != delimiter_ || splits_at_blanks_) blanks_.push_back(blank);
    }
    add(bare_, {quote_, quote_ + quote_});
    if (!splits_at_blanks_) add(bare_, {blanks_.back(), blanks_.back() + quote_});
  }
  if (dialect.escape) {
    const std::string escape(1, *dialect.escape);
    const Pieces escaped{escape + escape, escape + quote_, escape + delimiter_,
                         escape + "\nb",  escape + 'n',    escape + "é"};
    add(bare_, escaped);
    add(quoted_, escaped);
    add(damage_, {escape, escape + '\r'});
  }
  if (dialect.comment) {
    const std::string comment(1, *dialect.comment);
    add(quoted_, {'\n' + comment});
    add(line_ends_, {'\n' + comment + '\n', '\r' + comment + delimiter_ + quote_ + "é\r\n"});
  }
  for (int weight = 0; weight < 3; ++weight) add(damage_, {quote_, quote_, delimiter_, "\n", "z"});
}

std::string RandomText::run_of(const Pieces& pieces, Index most) {
  std::string run;
  for (Index left = below(most + 1); left > 0; --left) run += pick(pieces);
  return run;
}

std::string RandomText::field() {
  const Index most = below(20) == 0 ? 200 : 6;
  std::string text = run_of(blanks_, below(4) == 0 ? most : 0);
  if (dialect_.quote && below(2) == 0) {
    text += quote_ + run_of(quoted_, most) + quote_;
    text += pick(blanks_);
  } else if (splits_at_blanks_ || below(4) != 0) {
    text += 'x' + run_of(bare_, most);
  }
  return text;
}

std::string RandomText::record() {
  std::string text = field();
  for (int column = 1; column < columns_; ++column) text += delimiter_ + field();
  return text;
}

std::string RandomText::records(int count) { return damaged_records(count, 0); }

std::string RandomText::damaged_records(int count, int one_in) {
  std::string text = "c0";
  for (int column = 1; column < columns_; ++column) text += delimiter_ + 'c' + std::to_string(column);
  text += '\n';
  for (int written = 0; written < count;) {
    std::string line = record();
    if (one_in > 0 && below(one_in) == 0) {
      const Index at = below(std::ssize(line) + 1);
      line.insert(at, pick(damage_));
      const auto parts = parse_records(line + '\n', dialect_);
      if (!parts.empty() && parts.back().is_never_closed) continue;
      line += ' ';  // so that no escape takes the line end
    }
    text += line + pick(line_ends_);
    ++written;
  }
  return text;
}

}  // namespace trommel::test
