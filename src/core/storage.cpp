#include "core/storage.hpp"

#include <iomanip>

#include "core/free_memory.hpp"
#include "core/recycler.hpp"

namespace trommel::detail {
namespace {

/// The limit that so many bytes are beyond, in words.
std::optional<std::string> limit_passed(const Call& call, double bytes, std::optional<Index> most) {
  if (most && bytes > static_cast<double>(*most)) return concat("max_bytes is ", *most);
  constexpr double worth_asking = 1 << 28;  // it takes far longer than a small call
  if (bytes < worth_asking) return std::nullopt;
  const Index free = free_bytes(call.space());
  if (bytes <= static_cast<double>(free)) return std::nullopt;
  return concat("only ", free, " bytes of ", name_of(call.memory()), " are free");
}

}  // namespace

void require_memory(const Call& call, double bytes, const std::function<std::string()>& what,
                    std::optional<Index> most) {
  if (const auto limit = limit_passed(call, bytes, most)) {
    call.fail(what(), " needs at least ", std::fixed, std::setprecision(0), bytes, " bytes, but ", *limit);
  }
}

bool has_memory(const Call& call, double bytes, std::optional<Index> most) { return !limit_passed(call, bytes, most); }

Buffer make_buffer(Call& call, Storage storage, Index bytes) {
  if (storage == Storage::scratch) return unowned(call.take<char>(bytes));
  require_memory(call, static_cast<double>(bytes), [] { return "the result"; });
  if (call.memory() == Memory::host && bytes >= Recycler::least_bytes) {
    return call.helper<Recycler>([] { return std::make_shared<Recycler>(); }).take(call.space(), bytes);
  }
  return allocate(call.space(), "trommel::column", bytes);
}

Column make_column(Call& call, Storage storage, std::string name, Type type, Index rows, Index stride) {
  Column column;
  column.name = std::move(name);
  column.type = type;
  column.memory = call.memory();
  column.size = rows;
  column.stride = stride;
  if (type == Type::string) {
    column.offsets = make_buffer(call, storage, (rows + 1) * Index{sizeof(Index)});
  } else {
    column.values = make_buffer(call, storage, rows * column.width());
  }
  return column;
}

}  // namespace trommel::detail
