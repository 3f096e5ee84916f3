// Columns whose cells are to be told equal or not: the keys of a join, and the ends of edges.
#pragma once

#include "input_file.hpp"

namespace trommel::cli {

struct Key {
  const InputFile& file;
  const Column& column;
};

inline bool is_text(Type type) { return type == Type::string || type == Type::fixed_string; }
inline bool is_float(Type type) { return type == Type::float32 || type == Type::float64; }

/// As in: the column "id" is read as double.
std::string how_read(const Column& column);

/// From where a floating type has gaps between integers, different ids may have been read as one. Other types pass.
void require_unrounded(Context& context, const Key& key);

/// Integers as they are, and floats as int64. The error for one that is not whole starts with `demand`.
Column as_integers(Context& context, const Key& key, const std::string& demand);

/// The text in the file, without blanks around it. Null where the column is, and where nothing is left.
Column as_trimmed_text(Context& context, const Key& key);

}  // namespace trommel::cli
