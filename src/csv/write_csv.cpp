// A batch of cells at a time: cut them into pieces, measure those, scan the lengths, and spell each into its place.
#include <algorithm>
#include <trommel/csv.hpp>

#include "csv/downloader.hpp"
#include "csv/powers_of_five.hpp"
#include "csv/write_steps.hpp"
#include "scan/scan.hpp"

namespace trommel {

using namespace detail;

namespace {

/// The cells of a batch, and the pieces that are spelled at once: megabytes of text, beside which launches are cheap.
constexpr Index batch_size = Index{1} << 18;

void require_delimiter(const Call& call, char delimiter) {
  constexpr std::string_view taken = "\"\r\n+-.:0123456789abcdefghijklmnopqrstuvwxyz";
  if (static_cast<unsigned char>(delimiter) >= 0x80 || taken.find(lower_case(delimiter)) != std::string_view::npos) {
    call.fail("the delimiter cannot be ", in_quotes({&delimiter, 1}),
              "; it must be ASCII, and no letter, digit, quote, line end or one of + - . :");
  }
}

std::vector<WrittenColumn> written_columns(const Call& call, const Table& table) {
  std::vector<WrittenColumn> columns;
  for (const Column& column : table.columns()) {
    call.require_accessible("the table", column.memory);
    if (column.type == Type::opaque) call.fail("the column ", in_quotes(column.name), " is opaque, and has no text");
    columns.push_back({column.type, column.values.get(), static_cast<const Index*>(column.offsets.get()), column.stride,
                       column.null_count > 0 ? static_cast<const std::uint32_t*>(column.validity.get()) : nullptr});
  }
  return columns;
}

/// The first that is not text, if there is one: there, "" reads as null.
Index column_to_mark(const std::vector<WrittenColumn>& columns) {
  const auto typed = std::ranges::find_if_not(columns, &WrittenColumn::is_text);
  return typed == columns.end() ? 0 : typed - columns.begin();
}

std::string header_of(const Call& call, const Table& table, char delimiter) {
  std::string header;
  for (const Column& column : table.columns()) {
    const spell::String name{column.name.data(), column.name.data() + column.name.size()};
    for (spell::Piece piece{0, name.piece_count()}; piece.position < piece.count; ++piece.position) {
      char text[WrittenTable::longest_string_piece];
      spell::Writer out{text};
      if (!spell::string(out, name, piece, delimiter)) call.fail("the name ", in_quotes(column.name), " is not UTF-8");
      header.append(text, out.at);
    }
    header += &column == &table.columns().back() ? '\n' : delimiter;
  }
  return header;
}

class RowWriter {
 public:
  RowWriter(Call& call, const Table& table, const std::vector<WrittenColumn>& columns, char delimiter, OutputFile& file)
      : call_(call),
        table_(table),
        written_{call.upload(columns), std::ssize(columns), column_to_mark(columns), delimiter, powers_of_five(call)},
        cells_(table.rows() * std::ssize(columns)),
        has_text_(std::ranges::any_of(columns, &WrittenColumn::is_text)),
        // A slice holds a batch without strings. Pinning is slow, so a small table gets less.
        downloader_(call, file, std::clamp(cells_, batch_size / 8, batch_size) * WrittenTable::longest_value) {}

  void write_all() {
    for (Index first = 0; first < cells_; first += batch_size) {
      const auto frame = call_.frame();
      const CellBatch batch = cut_into_pieces(first, std::min(batch_size, cells_ - first));
      for (Index piece = 0; piece < batch.pieces; piece += batch_size) {
        write_pieces(batch, piece, std::min(batch_size, batch.pieces - piece));
      }
    }
    downloader_.finish();
  }

 private:
  CellBatch cut_into_pieces(Index first, Index cells) {
    CellBatch batch{written_, {first / written_.column_count, first % written_.column_count}, cells, cells, nullptr};
    if (!has_text_) return batch;
    batch.first_pieces = call_.take<Index>(cells + 1);
    for_each(call_, "trommel::count_pieces", cells, CountPieces{batch});
    exclusive_sum(call_, batch.first_pieces, cells);
    batch.pieces = call_.fetch(batch.first_pieces + cells);
    return batch;
  }

  void write_pieces(const CellBatch& batch, Index first, Index count) {
    const auto frame = call_.frame();
    auto* bad_cell = call_.take_filled<FirstFault>(1, 0xff);
    auto* starts = call_.take<std::uint32_t>(count + 1);
    // The most that it can be, so that each batch finds the scratch of the one before large enough.
    char* text =
        call_.take<char>(count * (has_text_ ? WrittenTable::longest_string_piece : WrittenTable::longest_value));

    for_each(call_, "trommel::measure_pieces", count, MeasurePieces{batch, first, starts, bad_cell});
    if (const FirstFault bad = call_.fetch(bad_cell); bad.found()) refuse(batch.cell(bad.index()));
    exclusive_sum(call_, starts, count);
    for_each(call_, "trommel::spell_pieces", count, SpellPieces{batch, first, starts, text});
    downloader_.write(text, call_.fetch(starts + count));
  }

  [[noreturn]] void refuse(WrittenCell cell) const {
    const Column& column = table_.columns()[cell.column];
    const std::string place = concat("row ", cell.row, " of the column ", in_quotes(column.name));
    if (column.type != Type::date && column.type != Type::timestamp) call_.fail(place, " is not UTF-8");
    const Input values(column.values.get(), column.size, column.width(), stored_as(column.type), column.memory);
    call_.fail(place, " is ", call_.fetch_integer(values, cell.row),
               column.type == Type::date ? " days" : " microseconds", " from 1970, outside the years 0000 to 9999");
  }

  Call& call_;
  const Table& table_;
  WrittenTable written_;
  Index cells_;
  bool has_text_;
  Downloader downloader_;
};

}  // namespace

void write_csv(const ContextRef& context, const Table& table, OutputFile& file, CsvWriteOptions options) {
  Call call(context, "trommel::write_csv");
  require_delimiter(call, options.delimiter);
  const std::vector<WrittenColumn> columns = written_columns(call, table);
  if (options.header) file.write(header_of(call, table, options.delimiter));
  RowWriter(call, table, columns, options.delimiter, file).write_all();
}

void write_csv(const ContextRef& context, const Table& table, const std::filesystem::path& file,
               CsvWriteOptions options) {
  OutputFile output(file);
  write_csv(context, table, output, options);
  output.commit();
}

}  // namespace trommel
