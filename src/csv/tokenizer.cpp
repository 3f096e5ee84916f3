#include "csv/tokenizer.hpp"

#include "csv/chunks.hpp"
#include "csv/faults.hpp"
#include "csv/options.hpp"
#include "csv/steps.hpp"

namespace trommel::detail {
namespace {

/// Answers one question about the marks on one thread.
template <class Question>
struct Answer {
  Question question;
  typename Question::Result* result;
  KOKKOS_FUNCTION void operator()(Index /*only*/) const { *result = question(); }
};

template <class Question>
auto ask(Call& call, const Question& question) {
  const auto frame = call.frame();
  auto* result = call.take<typename Question::Result>(1);
  for_each(call, "trommel::locate", 1, Answer<Question>{question, result});
  return call.fetch(result);
}

struct RecordsStartingBefore {
  using Result = std::uint32_t;
  csv::Marks marks;
  std::uint32_t position;
  KOKKOS_FUNCTION Result operator()() const { return 1 + marks.record_ends().rank(position - 1); }
};

struct LocationOfRecord {
  using Result = Location;
  csv::Marks marks;
  const std::uint32_t* start;
  KOKKOS_FUNCTION Result operator()() const {
    const std::uint32_t position = min_of(*start, marks.text.end);
    return {position, marks.lines_before(position)};
  }
};

struct LocationOfUnendedField {
  using Result = Location;
  csv::Marks marks;
  std::uint32_t fields;
  KOKKOS_FUNCTION Result operator()() const {
    const std::uint32_t position = fields == 0 ? marks.text.begin : marks.field_ends().find(0, fields - 1) + 1;
    return {position, marks.lines_before(position)};
  }
};

Location operator+(Location origin, Location within) {
  return {origin.offset + within.offset, origin.line + within.line};
}

csv::Marks mark(Call& call, const csv::Text& text, const csv::Dialect& dialect) {
  const std::uint32_t strips = csv::Marks::strips_for(text);
  const Index blocks = Index{strips} * csv::strip_blocks;
  const auto bitmap = [&] { return call.take<std::uint64_t>(blocks + 1); };
  const csv::Marks marks{text,
                         dialect,
                         strips,
                         bitmap(),
                         bitmap(),
                         bitmap(),
                         call.take<csv::Oddities>(blocks),
                         call.take<csv::Counts>(strips + 1),
                         call.take<csv::StateMap>(strips),
                         call.take<csv::State>(strips)};
  with_csv_steps(call, [&](const auto& steps) {
    steps.guess_strips(marks);
    if (strips > 1) {
      steps.scan_maps(marks);
      steps.correct_strips(marks);
    }
    steps.scan_counts(marks);
  });
  return marks;
}

class Walker {
 public:
  Walker(Call& call, const Source& source, const Walk& walk,
         const std::function<std::optional<Location>(const Tokens&)>& visit)
      : call_(call), source_(source), walk_(walk), visit_(visit), at_(walk.from) {}

  template <class Chunks>
  Location run(Chunks chunks) {
    Index too_few_bytes = 0;  // those of the last chunk, if no record ended in it
    while (at_.offset < walk_.wanted.end && !has_stopped_) {
      const auto frame = call_.frame();
      const Index from = at_.offset;
      source_.remember(at_);
      if (too_few_bytes == csv::Text::longest) fail_on_long_record(source_, from);
      const Chunk chunk = too_few_bytes == 0 ? chunks.next(from)
                                             : chunks.oversized(from, std::min(2 * too_few_bytes, csv::Text::longest));
      parse(chunk);
      too_few_bytes = at_.offset == from ? chunk.end() - from : 0;
    }
    return at_;
  }

 private:
  /// Moves on past the chunk's whole records.
  void parse(const Chunk& chunk) {
    const csv::Marks marks = mark(call_, chunk.text, walk_.dialect);
    const Location origin{chunk.origin, at_.line};
    const csv::Counts totals = call_.fetch(marks.counts + marks.strips);
    if (totals.records == 0) {
      if (!chunk.text.is_last) return;
      const Location field = origin + ask(call_, LocationOfUnendedField{marks, totals.fields});
      source_.remember(field);
      fail_on_open_quote(source_, field.offset);
    }

    const csv::RecordLister lister{marks, walk_.columns, totals.records, call_.take<std::uint32_t>(totals.records + 1),
                                   call_.take_filled<csv::Listing>(1, 0)};
    with_csv_steps(call_, [&](const auto& steps) { steps.list_records(lister); });
    const csv::Listing listing = call_.fetch(lister.listing);
    Location next = origin + Location{std::min(listing.end, chunk.text.end), listing.lines};

    Tokens tokens{marks,
                  origin,
                  lister.starts,
                  totals.records,
                  totals.records,
                  next.offset,
                  totals.dropped != 0,
                  (listing.is_ragged == 0 || walk_.columns == 0) && totals.odd_blocks == 0};
    const auto records_before = [&](Index offset) {
      if (offset <= at_.offset || offset >= tokens.end) return offset <= at_.offset ? 0 : totals.records;
      return ask(call_, RecordsStartingBefore{marks, static_cast<std::uint32_t>(offset - origin.offset)});
    };
    const std::uint32_t first = records_before(walk_.wanted.begin);
    const std::uint32_t end = records_before(walk_.wanted.end);
    if (end < totals.records) next = location_of(call_, tokens, end);
    tokens.starts += first;
    tokens.records = end - first;

    const std::optional<Location> stop = first < end ? visit_(tokens) : std::nullopt;
    has_stopped_ = stop.has_value();
    at_ = stop.value_or(next);
  }

  Call& call_;
  const Source& source_;
  const Walk& walk_;
  const std::function<std::optional<Location>(const Tokens&)>& visit_;
  Location at_;
  bool has_stopped_ = false;
};

}  // namespace

const char* bytes_of(const Call& call, const Input& text) {
  if (text.width != 1 || text.planes != 1) call.fail("the text must be bytes, not ", name_of(text.type));
  return text.as<char>();
}

std::unique_ptr<Source> open_source(const Call& call, const CsvInput& input, const std::string& encoding) {
  if (const auto* file = std::get_if<std::filesystem::path>(&input.origin)) {
    return std::make_unique<Source>(call.name(), *file, encoding);
  }
  const auto& text = std::get<Input>(input.origin);
  const char* bytes = bytes_of(call, text);
  Source::Read read = [=](char* to, Index offset, Index size) { std::copy_n(bytes + offset, size, to); };
  if (text.memory == Memory::device) {
    call.require_accessible("the text", text.memory);
    const auto download = [bytes, space = call.space()](char* to, Index offset, Index size) {
      copy_to_host(space, to, bytes + offset, size);
      wait_for(space);
    };
    // Detection reads the start in several steps, each of which would wait for the device.
    const Index kept = std::min(text.size, Index{32} << 10);
    std::vector<char> start(kept);
    download(start.data(), 0, kept);
    read = [download, start = std::move(start)](char* to, Index offset, Index size) {
      if (offset + size > std::ssize(start)) return download(to, offset, size);
      std::copy_n(start.data() + offset, size, to);
    };
  }
  call.wait();
  return std::make_unique<Source>(call.name(), Source::Resident{bytes, text.memory}, text.size, std::move(read),
                                  encoding);
}

csv::Dialect dialect_of(const Call& call, const CsvSyntax& syntax) {
  const CsvOptions options{
      .delimiter = syntax.delimiter, .quote = syntax.quote, .escape = syntax.escape, .comment = syntax.comment};
  validate(call.name(), options);
  return dialect_of(options, syntax.delimiter);
}

Location walk_records(Call& call, const Source& source, const Walk& walk,
                      const std::function<std::optional<Location>(const Tokens&)>& visit) {
  const auto frame = call.frame();
  const Index end = source.reach(walk.wanted.end + chunk_overlap);
  const Index bytes = std::max<Index>(end - walk.from.offset, 0);
  const auto resident = source.resident();
  const bool is_resident = resident && can_access(call.memory(), resident->memory);
  if (resident && resident->memory == Memory::device) call.require_accessible("the text", Memory::device);

  Walker walker(call, source, walk, visit);
  Location reached{};
  with_csv_steps(call, [&](const auto& steps) {
    const Index usual_bytes = std::min(steps.chunk_bytes(is_resident), std::max(walk.likely_bytes, chunk_overlap));
    const Index chunk_bytes = std::min(walk.chunk_bytes > 0 ? walk.chunk_bytes : usual_bytes, bytes);
    if (is_resident) {
      reached = walker.run(ResidentChunks(resident->data, source, end, chunk_bytes));
    } else {
      steps.with_loader(source, std::min(bytes, walk.likely_bytes), chunk_bytes, [&](auto& loader) {
        reached = walker.run(LoadedChunks(call, loader, source, end, chunk_bytes));
      });
    }
  });
  return reached;
}

Location location_of(Call& call, const Tokens& tokens, std::uint32_t record) {
  return tokens.origin + ask(call, LocationOfRecord{tokens.marks, tokens.starts + record});
}

}  // namespace trommel::detail
