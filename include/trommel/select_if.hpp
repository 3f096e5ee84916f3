// The calls of select.hpp with a predicate, which is evaluated once for each row, in no particular order.
//
// These are templates, so trommel.hpp leaves them out. Given an execution space, they are compiled for it alone; given
// a Context, for every space, and the predicate then has to be callable on all.
#pragma once

#include <trommel/detail/kernels.hpp>
#include <trommel/select.hpp>

namespace trommel {
namespace detail {

template <class Predicate>
concept RowPredicate = !std::is_convertible_v<Predicate, Input> && std::is_invocable_v<const Predicate&, Index>;

template <class Predicate, class View>
concept ValuePredicate = std::is_invocable_v<const Predicate&, const typename View::value_type&>;

/// The steps that hold a predicate. The first sets a bit for each row kept, and the second copies
/// those rows at once, if the path can.
using Marker = std::function<void(const Launch&, Extent, std::uint64_t* bits)>;
using Copier = std::function<bool(const Launch&, Extent, Index* count)>;

Index compact_marked(const ContextRef&, const Marker&, const std::vector<Input>& from, const std::vector<Output>& to,
                     const SelectOptions&);
Index remove_unmarked(const ContextRef&, const Marker&, const std::vector<Output>& columns, const RemoveOptions&);
Index list_marked(const ContextRef&, const Marker&, Index rows, Output indices, const SelectOptions&);
Index copy_marked(const ContextRef&, const Marker&, const Copier&, Input from, Output to, const SelectOptions&);

template <class Where, class Keep>
Marker marker_of(const Keep& keep) {
  return [&keep](const Launch& launch, Extent extent, std::uint64_t* bits) {
    with_kernels<Where>(launch, [&](const auto& kernels) { kernels.mark(keep, extent, bits); });
  };
}

template <class Predicate>
struct Unless {
  Predicate predicate;
  KOKKOS_FUNCTION bool operator()(Index row) const { return !predicate(row); }
};

template <class T, class Predicate>
struct OfValue {
  const T* values;
  Predicate predicate;
  KOKKOS_FUNCTION bool operator()(Index row) const { return static_cast<bool>(predicate(values[row])); }
};

}  // namespace detail

/// Copies the elements for which `keep(element)` holds to the front of `to`, in order. The tuned paths take one pass,
/// and may have written part of a `to` that proves too short.
template <class Where, class From, class To, detail::ValuePredicate<From> Keep>
Index copy_if(Where&& where, const From& from, const To& to, const Keep& keep, const SelectOptions& options = {}) {
  using T = typename From::non_const_value_type;
  static_assert(From::rank() == 1 && To::rank() == 1 && std::is_same_v<T, typename To::value_type>,
                "trommel::copy_if: pass Views of rank 1 and of one element type");
  const detail::OfValue<T, Keep> keep_row{from.data(), keep};
  const auto copier = [&](const detail::Launch& launch, Extent extent, Index* count) {
    const detail::CopyIf<T, Keep> copy{from.data(), to.data(), static_cast<Index>(to.size()), keep, count};
    bool is_fused = false;
    detail::with_kernels<Where>(launch, [&](const auto& kernels) { is_fused = kernels.copy_if(copy, extent); });
    return is_fused;
  };
  return detail::copy_marked(where, detail::marker_of<Where>(keep_row), copier, from, to, options);
}

/// Lists the numbers below `rows` for which `keep(row)` holds, ascending, as integers of 32 or 64 bits.
template <class Where, detail::RowPredicate Keep>
Index indices_if(Where&& where, Index rows, Output indices, const Keep& keep, const SelectOptions& options = {}) {
  return detail::list_marked(where, detail::marker_of<Where>(keep), rows, indices, options);
}

/// With `keep(row)` in place of the mask.
template <class Where, detail::RowPredicate Keep>
Index compact(Where&& where, const Keep& keep, const std::vector<Input>& from, const std::vector<Output>& to,
              const SelectOptions& options = {}) {
  return detail::compact_marked(where, detail::marker_of<Where>(keep), from, to, options);
}

/// With `remove(row)` in place of the mask. It may read the columns: no row moves until all have been judged.
template <class Where, detail::RowPredicate Remove>
Index remove_if(Where&& where, const Remove& remove, const std::vector<Output>& columns,
                const RemoveOptions& options = {}) {
  const detail::Unless<Remove> keep{remove};
  return detail::remove_unmarked(where, detail::marker_of<Where>(keep), columns, options);
}

/// Removes the elements of one View for which `remove(element)` holds.
template <class Where, class View, detail::ValuePredicate<View> Remove>
Index remove_if(Where&& where, const View& values, const Remove& remove, const RemoveOptions& options = {}) {
  static_assert(View::rank() == 1, "trommel::remove_if: pass a View of rank 1, or a predicate on rows and a list");
  return remove_if(where, detail::OfValue<typename View::value_type, Remove>{values.data(), remove}, {values}, options);
}

}  // namespace trommel
