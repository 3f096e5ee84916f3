#include "core/call.hpp"

namespace trommel::detail {

Call::Call(const ContextRef& context, const char* name) : context_(*context), name_(name) {
  Kokkos::Profiling::pushRegion(name);
  frame_.emplace(workspace().scratch);
}

Call::~Call() {
  frame_.reset();
  workspace().scratch.settle(space());
  Kokkos::Profiling::popRegion();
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

void Call::require_apart(std::string_view written_name, const Output& written, std::string_view other_name,
                         const Input& other) const {
  const auto written_at = reinterpret_cast<std::intptr_t>(written.data);
  const auto other_at = reinterpret_cast<std::intptr_t>(other.data);
  if (std::max(written_at, other_at) <
      std::min(written_at + written.size * written.width, other_at + other.size * other.width)) {
    fail(written_name, " overlaps ", other_name);
  }
}

std::uint64_t Call::fetch_word(const Input& array, Index i) const {
  if (array.width == 8) return fetch(array.as<std::uint64_t>() + i);
  const std::uint32_t narrow = fetch(array.as<std::uint32_t>() + i);
  return Integers{&narrow, false, is_signed_integer(array.type)}[0];
}

std::string Call::fetch_integer(const Input& array, Index i) const {
  const std::uint64_t word = fetch_word(array, i);
  return is_signed_integer(array.type) ? std::to_string(static_cast<Index>(word)) : std::to_string(word);
}

}  // namespace trommel::detail
