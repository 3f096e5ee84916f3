// The calls of sort.hpp for a View of any elements, with `key_of(element)` for their keys: an integer, bool, float or
// double. It is evaluated once for each element, in no particular order, before any moves.
//
// These are templates, so trommel.hpp leaves them out. Given an execution space, they are compiled for it alone; given
// a Context, for every space, and the functor then has to be callable on all.
#pragma once

#include <trommel/detail/kernels.hpp>
#include <trommel/sort.hpp>

namespace trommel {
namespace detail {

template <class KeyOf, class View>
concept KeyFunctor =
    !std::is_convertible_v<KeyOf, Input> && std::is_invocable_v<const KeyOf&, const typename View::value_type&>;

/// The step that holds the functor.
struct KeyMaker {
  Type type;
  std::function<void(const Launch&, Extent, void* keys)> make;
};

void sort_by_made_keys(const ContextRef&, const KeyMaker&, Output values, const std::vector<Output>& columns,
                       const SortOptions&);
void argsort_by_made_keys(const ContextRef&, const KeyMaker&, Input values, Output order, const SortOptions&);
Column argsort_by_made_keys(const ContextRef&, const KeyMaker&, Input values, const SortOptions&);

template <class T, class KeyOf, class Key>
struct MakeKey {
  const T* values;
  KeyOf key_of;
  Extent extent;
  Key* keys;

  KOKKOS_FUNCTION void operator()(Index row) const {
    if (row < extent.size()) keys[row] = key_of(values[row]);
  }
};

template <class Where, class View, class KeyOf>
KeyMaker key_maker_of(const View& values, const KeyOf& key_of) {
  using T = typename View::non_const_value_type;
  using Key = std::remove_cvref_t<std::invoke_result_t<const KeyOf&, const T&>>;
  static_assert(View::rank() == 1, "trommel: a key functor takes the elements of a View of rank 1");
  static_assert(type_of<Key>() != Type::opaque, "trommel: a key must be an integer, bool, float or double");
  const auto make = [&values, &key_of](const Launch& launch, Extent extent, void* keys) {
    const MakeKey<T, KeyOf, Key> make_key{values.data(), key_of, extent, static_cast<Key*>(keys)};
    with_kernels<Where>(launch,
                        [&](const auto& kernels) { for_each(kernels.exec, launch.label, extent.most, make_key); });
  };
  return {type_of<Key>(), make};
}

}  // namespace detail

template <class Where, class View, detail::KeyFunctor<View> KeyOf>
void sort(Where&& where, const View& values, const KeyOf& key_of, const SortOptions& options = {}) {
  detail::sort_by_made_keys(where, detail::key_maker_of<Where>(values, key_of), values, {}, options);
}

/// Sorts the values, and the rows of the columns with them.
template <class Where, class View, detail::KeyFunctor<View> KeyOf>
void sort_by_key(Where&& where, const View& values, const KeyOf& key_of, const std::vector<Output>& columns,
                 const SortOptions& options = {}) {
  detail::sort_by_made_keys(where, detail::key_maker_of<Where>(values, key_of), values, columns, options);
}

/// The row numbers, integers of 32 or 64 bits, by which `gather` would sort the values.
template <class Where, class View, detail::KeyFunctor<View> KeyOf>
void argsort(Where&& where, const View& values, const KeyOf& key_of, Output order, const SortOptions& options = {}) {
  detail::argsort_by_made_keys(where, detail::key_maker_of<Where>(values, key_of), values, order, options);
}

/// The same, as a new column of Index.
template <class Where, class View, detail::KeyFunctor<View> KeyOf>
Column argsort(Where&& where, const View& values, const KeyOf& key_of, const SortOptions& options = {}) {
  return detail::argsort_by_made_keys(where, detail::key_maker_of<Where>(values, key_of), values, options);
}

}  // namespace trommel
