#include "core/call.hpp"

#include <utility>

#include "core/number_types.hpp"

namespace trommel::detail {

Call::Call(const ContextRef& context, const char* name, Check check) : context_(*context), name_(name), check_(check) {
  if (check == Check::later && context.borrowed_) fail("Check::later needs a Context, whose check() gives the verdict");
  Kokkos::Profiling::pushRegion(name);
  frame_.emplace(workspace().scratch);
}

Call::~Call() {
  if (has_alarms_) workspace().alarms.ignore(first_alarm_);
  frame_.reset();
  workspace().scratch.settle(space());
  Kokkos::Profiling::popRegion();
}

Alarm Call::alarm(Alarms::Describe describe) {
  Alarms& alarms = workspace().alarms;
  if (!std::exchange(has_alarms_, true)) first_alarm_ = alarms.begin_call(space());
  return alarms.open(space(), [name = name_, describe = std::move(describe)](Index position) {
    return concat(name, ": ", describe(position));
  });
}

Alarm Call::alarm_for_range(const char* argument, const Input& array, std::function<std::string()> limit) {
  // By a later check, the array may be gone.
  const Call* running = check_ == Check::now ? this : nullptr;
  return alarm([=, limit = std::move(limit)](Index i) {
    return running != nullptr ? concat(argument, '[', i, "] is ", running->fetch_integer(array, i), ", but ", limit())
                              : concat(argument, '[', i, "] is out of range: ", limit());
  });
}

void Call::conclude() {
  if (!std::exchange(has_alarms_, false) || check_ == Check::later) return;
  if (const auto fault = workspace().alarms.close(space(), first_alarm_)) throw Error(*fault);
}

char* Call::staging(Index bytes) {
  Workspace& kept = workspace();
  if (bytes > kept.staging_bytes) {
    kept.staging.reset();
    kept.staging_bytes = 0;
    kept.staging = allocate(space(), "trommel::staging", bytes, Place::staging);
    kept.staging_bytes = bytes;
  }
  return static_cast<char*>(kept.staging.get());
}

Column Call::make_column(std::string name, Type type, Index size, Index stride) const {
  Column column;
  column.name = std::move(name);
  column.type = type;
  column.memory = memory();
  column.size = size;
  column.stride = stride;
  if (column.width() <= 0) fail("the type must have a fixed width, and ", name_of(type), " has none");
  if (size < 0 || size > std::numeric_limits<Index>::max() / column.width()) fail("no column can have ", size, " rows");
  column.values = allocate(space(), "trommel::column", size * column.width());
  return column;
}

void Call::require_accessible(std::string_view argument, Memory memory) const {
  if (can_access(this->memory(), memory)) return;
  const char* space_name = std::visit([](const auto& exec) { return exec.name(); }, space());
  fail(argument, " is in ", name_of(memory), ", which ", space_name, " cannot access");
}

void Call::require_indices(std::string_view argument, const Input& array) const {
  require_accessible(argument, array.memory);
  if (!is_integer(array.type) || array.width < 4) {
    fail(argument, " must hold integers of 32 or 64 bits, not ", name_of(array.type));
  }
}

void Call::require_to_hold(std::string_view argument, const Output& array, Index greatest) const {
  if (greatest > 0 && static_cast<std::uint64_t>(greatest) > greatest_of(array.type)) {
    fail(argument, " holds ", name_of(array.type), ", but may have to hold ", greatest);
  }
}

void Call::require_apart(std::string_view written_name, const Output& written, std::string_view other_name,
                         const Input& other) const {
  const auto span_of = [](const Input& array, Index plane) {
    const auto begin = reinterpret_cast<std::intptr_t>(array.plane(plane));
    return std::pair(begin, begin + array.size * array.width);
  };
  // Two ranges of rows of one LayoutLeft View interleave. Each array's planes ascend, so a merge compares enough.
  for (Index mine = 0, theirs = 0; mine < written.planes && theirs < other.planes;) {
    const auto [begin, end] = span_of(written, mine);
    const auto [other_begin, other_end] = span_of(other, theirs);
    if (std::max(begin, other_begin) < std::min(end, other_end)) fail(written_name, " overlaps ", other_name);
    ++(end < other_end ? mine : theirs);
  }
}

std::uint64_t Call::fetch_word(const Input& array, Index i) const {
  return with_unsigned_type(array.width, [&]<class Word>(std::type_identity<Word>) -> std::uint64_t {
    const Word word = this->fetch(array.as<Word>() + i);
    return is_signed_integer(array.type) ? static_cast<std::uint64_t>(static_cast<std::make_signed_t<Word>>(word))
                                         : word;
  });
}

std::string Call::fetch_integer(const Input& array, Index i) const {
  const std::uint64_t word = fetch_word(array, i);
  return is_signed_integer(array.type) ? std::to_string(static_cast<Index>(word)) : std::to_string(word);
}

}  // namespace trommel::detail
