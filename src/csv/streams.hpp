// Bytes that come only in order: from a pipe, an archive or another encoding.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <trommel/types.hpp>

namespace trommel::detail {

/// Fills up to `size` bytes, which is at least 16, and returns how many; 0 at the end.
using Stream = std::function<Index(char* to, Index size)>;

/// A cause, which the Source words into an Error. All the bytes before it have been returned.
struct StreamError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] void throw_from_errno();

/// These read a descriptor that stays the caller's.
Stream plain_stream(int descriptor);
Stream gzip_stream(int descriptor);
Stream zstd_stream(int descriptor);

Stream converted_to_utf8(Stream stream, const std::string& encoding);
bool is_known_encoding(const std::string& encoding);

}  // namespace trommel::detail
