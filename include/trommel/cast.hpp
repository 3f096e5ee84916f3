// Exact conversion between integers, floats, doubles and bool. A value that the new type cannot hold is an Error, which
// names the first. These calls wait for that verdict, and need no scratch to speak of.
#pragma once

#include <trommel/table.hpp>

namespace trommel {

/// to[i] = from[i].
void cast(const ContextRef& context, Input from, Output to);

/// A new column in the context's memory, even if the type is the same. A column's name and nulls are kept.
Column cast(const ContextRef& context, const Column& from, Type type);
Column cast(const ContextRef& context, Input from, Type type);

template <class T, class ColumnOrView>
Column cast(const ContextRef& context, const ColumnOrView& from) {
  static_assert(type_of<T>() != Type::opaque, "trommel::cast: T must be an integer type, bool, float or double");
  return cast(context, from, type_of<T>());
}

}  // namespace trommel
