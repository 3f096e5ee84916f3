#include "csv/streams.hpp"

#include <iconv.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <system_error>
#include <utility>
#include <vector>

#if TROMMEL_HAS_COMPRESSION
#include <fcntl.h>
#include <zlib.h>
#include <zstd.h>
#endif

namespace trommel::detail {
namespace {

/// The input of a decoder: the bytes from `begin` to `end` are yet to be used.
struct Backlog {
  Stream stream;
  std::vector<char> bytes = std::vector<char>(std::size_t{256} << 10);
  std::size_t begin = 0;
  std::size_t end = 0;

  /// Tells whether more has come.
  bool refill() {
    std::memmove(bytes.data(), bytes.data() + begin, end - begin);
    end -= std::exchange(begin, 0);
    const Index count = stream(bytes.data() + end, static_cast<Index>(bytes.size() - end));
    end += count;
    return count > 0;
  }
};

std::shared_ptr<void> open_converter(const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  return reinterpret_cast<std::intptr_t>(converter) == -1 ? nullptr : std::shared_ptr<void>(converter, iconv_close);
}

}  // namespace

void throw_from_errno() { throw StreamError(std::generic_category().message(errno)); }

Stream plain_stream(int descriptor) {
  return [=](char* to, Index size) -> Index {
    for (;;) {
      const ssize_t count = read(descriptor, to, size);
      if (count >= 0) return count;
      if (errno != EINTR) throw_from_errno();
    }
  };
}

#if TROMMEL_HAS_COMPRESSION

Stream gzip_stream(int descriptor) {
  gzFile opened = gzdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "rb");
  if (opened == nullptr) throw_from_errno();
  gzbuffer(opened, 256 << 10);
  return [file = std::shared_ptr<gzFile_s>(opened, gzclose)](char* to, Index size) -> Index {
    const int count = gzread(file.get(), to, static_cast<unsigned>(std::min<Index>(size, 1 << 30)));
    if (count > 0) return count;
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_ERRNO) throw_from_errno();
    if (status != Z_OK) {
      throw StreamError(status == Z_BUF_ERROR ? "the gzip archive is cut off" : "the gzip archive is damaged");
    }
    return 0;
  };
}

Stream zstd_stream(int descriptor) {
  const std::shared_ptr<ZSTD_DCtx> decoder(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!decoder) throw std::bad_alloc();
  // As `zstd --long` writes.
  ZSTD_DCtx_setParameter(decoder.get(), ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  return [decoder, backlog = Backlog{plain_stream(descriptor)}, is_in_frame = false](char* to,
                                                                                     Index size) mutable -> Index {
    ZSTD_outBuffer output{to, static_cast<std::size_t>(size), 0};
    while (output.pos == 0) {
      const bool is_drained = backlog.begin == backlog.end && !backlog.refill();
      if (is_drained && !is_in_frame) return 0;
      ZSTD_inBuffer input{backlog.bytes.data(), backlog.end, backlog.begin};
      const std::size_t status = ZSTD_decompressStream(decoder.get(), &output, &input);
      if (ZSTD_isError(status) != 0) {
        throw StreamError(std::string("the zstd archive is damaged: ") + ZSTD_getErrorName(status));
      }
      backlog.begin = input.pos;
      is_in_frame = status != 0;
      if (is_drained && is_in_frame && output.pos == 0) throw StreamError("the zstd archive is cut off");
    }
    return static_cast<Index>(output.pos);
  };
}

#else

Stream gzip_stream(int /*descriptor*/) {
  throw StreamError("this build lacks TROMMEL_ENABLE_COMPRESSION; decompress the file into a pipe");
}
Stream zstd_stream(int descriptor) { return gzip_stream(descriptor); }

#endif

bool is_known_encoding(const std::string& encoding) {
  // A suffix such as //IGNORE would lose text silently.
  return encoding.find('/') == std::string::npos && open_converter(encoding) != nullptr;
}

Stream converted_to_utf8(Stream stream, const std::string& encoding) {
  return [converter = open_converter(encoding), backlog = Backlog{std::move(stream)}, encoding](
             char* to, Index size) mutable -> Index {
    for (;;) {
      char* from = backlog.bytes.data() + backlog.begin;
      std::size_t left = backlog.end - backlog.begin;
      auto room = static_cast<std::size_t>(size);
      char* next = to;
      const bool is_invalid =
          iconv(converter.get(), &from, &left, &next, &room) == static_cast<std::size_t>(-1) && errno == EILSEQ;
      backlog.begin = backlog.end - left;
      if (next != to) return next - to;
      if (is_invalid) throw StreamError("the text is not " + encoding + "; set another encoding (--encoding)");
      if (backlog.refill()) continue;
      if (left > 0) throw StreamError("the text ends within a character of " + encoding);
      // Some encodings hold a character back, in case an accent follows.
      iconv(converter.get(), nullptr, nullptr, &next, &room);
      return next - to;
    }
  };
}

}  // namespace trommel::detail
