#pragma once

#include <filesystem>
#include <trommel/csv_options.hpp>
#include <trommel/output_file.hpp>
#include <trommel/table.hpp>

namespace trommel {

/// What a reader reads: a file, or text in memory, which must outlive the reading.
struct CsvInput {
  std::variant<std::filesystem::path, Input> origin;

  /// "-" is standard input. A name that ends in .gz or .zst is decompressed.
  template <std::convertible_to<std::filesystem::path> File>
  CsvInput(const File& file) : origin(std::filesystem::path(file)) {}

  /// Bytes in host memory, or in the memory of the space that reads them.
  CsvInput(const Input& text) : origin(text) {}
  template <class T, class... Properties>
  CsvInput(const Kokkos::View<T, Properties...>& text) : CsvInput(Input(text)) {
    static_assert(sizeof(*text.data()) == 1, "trommel: CSV text must be a View of bytes");
  }

  static CsvInput text(std::string_view text) {
    return Input(text.data(), std::ssize(text), 1, type_of<char>(), Memory::host);
  }
};

struct CsvTable : Table {
  CsvReport report;
};

/// Reads typed columns into the context's memory: exactly, or not at all, with the line and the cause.
/// Waits for the instance. Scratch: up to 4 chunks, plus 18 bytes for each record of one. A chunk is 32 MiB on a GPU
/// (1.25 GiB of text that is already there, and not copied), and 2 MiB for each host thread.
CsvTable read_csv(const ContextRef& context, const CsvInput& input, const CsvOptions& options = {});

/// Reads a file of any size in tables of one schema, which the first 1,000 records and the options settle.
class CsvBatchReader {
 public:
  /// A batch holds the records that start within `batch_bytes` of text.
  CsvBatchReader(const ContextRef& context, const CsvInput& input, const CsvOptions& options = {},
                 Index batch_bytes = Index{256} << 20);
  CsvBatchReader(CsvBatchReader&&) noexcept;
  CsvBatchReader& operator=(CsvBatchReader&&) noexcept;
  ~CsvBatchReader();

  /// The next batch, or nothing after the last. There is at least one, and any may be without rows.
  /// Waits, and takes scratch, as read_csv does.
  std::optional<CsvTable> next(const ContextRef& context);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct CsvWriteOptions {
  char delimiter = ',';
  bool header = true;
};

/// Writes a table so that read_csv gives back every row and value. The file appears whole or not at all; "-" is
/// standard output. Waits for the instance. Scratch: up to 10 MiB, or 72 MiB with strings, and 40 bytes a column.
void write_csv(const ContextRef& context, const Table& table, const std::filesystem::path& file,
               CsvWriteOptions options = {});

/// The same, appended to a file that the caller commits.
void write_csv(const ContextRef& context, const Table& table, OutputFile& file, CsvWriteOptions options = {});

}  // namespace trommel
