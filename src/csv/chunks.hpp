// Two ways to serve a text chunk by chunk in a space's memory. A chunk starts at a record and ends anywhere.
#pragma once

#include <deque>

#include "common/csv_blocks.hpp"
#include "core/call.hpp"
#include "csv/source.hpp"

namespace trommel::detail {

struct Chunk {
  csv::Text text;
  Index origin;  // the file position of the text's byte 0

  /// The bytes from `from` to `end` of a source, which lie at `first` and on.
  static Chunk at(const char* first, const Source& source, Index from, Index end) {
    const auto passed = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(first) % csv::block_bytes);
    return {{first - passed, passed, static_cast<std::uint32_t>(passed + end - from), source.ends_at(end)},
            from - passed};
  }

  [[nodiscard]] Index end() const { return origin + text.end; }
};

/// Enough, as a rule, to finish the record that a chunk ends in.
constexpr Index chunk_overlap = Index{64} << 10;

/// For text that the space can read where it is.
class ResidentChunks {
 public:
  /// Little past `end` is likely to be needed.
  ResidentChunks(const char* text, const Source& source, Index end, Index chunk_bytes)
      : text_(text), source_(source), end_(end), chunk_bytes_(chunk_bytes) {}

  [[nodiscard]] Chunk next(Index from) const { return oversized(from, std::min(chunk_bytes_, end_ - from)); }
  [[nodiscard]] Chunk oversized(Index from, Index bytes) const {
    return Chunk::at(text_ + from, source_, from, source_.reach(from + bytes));
  }

 private:
  const char* text_;
  const Source& source_;
  Index end_;
  Index chunk_bytes_;
};

/// Where a chunk's last record starts is known only once it has been parsed. Chunks that are loaded ahead therefore
/// overlap a little, and the rare longer record costs a reload.
template <class Loader>
class LoadedChunks {
 public:
  LoadedChunks(Call& call, Loader& loader, const Source& source, Index end, Index chunk_bytes)
      : call_(call), loader_(loader), source_(source), end_(end), chunk_bytes_(chunk_bytes) {
    for (char*& buffer : buffers_) buffer = call.take<char>(chunk_bytes_);
  }

  /// The next chunk, from the record at `from`. The one before becomes invalid.
  Chunk next(Index from) {
    call_.wait();  // kernels may still be reading the buffer that is filled next
    if (!loads_.empty() && loads_.front().offset > from) drop_loads();
    if (loads_.empty()) start(from);
    const Index overlap = std::min(chunk_bytes_ / 2, chunk_overlap);
    while (loads_.size() < buffers_.size() && loads_.back().end < end_) start(loads_.back().end - overlap);

    const Load load = std::move(loads_.front());
    loads_.pop_front();
    return await(load, from);
  }

  /// A chunk of any size, in the current frame of scratch memory.
  Chunk oversized(Index from, Index bytes) {
    call_.wait();
    drop_loads();
    const Index end = source_.reach(from + bytes);
    char* buffer = call_.take<char>(end - from);
    return await({buffer, from, end, loader_.start(buffer, from, end - from)}, from);
  }

 private:
  struct Load {
    char* buffer;
    Index offset;
    Index end;
    typename Loader::Ticket ticket;
  };

  void start(Index offset) {
    char* buffer = buffers_.at(turn_++ % buffers_.size());
    const Index end = std::min(offset + chunk_bytes_, end_);
    loads_.push_back({buffer, offset, end, loader_.start(buffer, offset, end - offset)});
  }

  void drop_loads() {
    loader_.cancel();
    loads_.clear();
  }

  Chunk await(const Load& load, Index from) {
    loader_.await(load.ticket);
    return Chunk::at(load.buffer + (from - load.offset), source_, from, load.end);
  }

  Call& call_;
  Loader& loader_;
  const Source& source_;
  Index end_;
  Index chunk_bytes_;
  std::array<char*, Loader::lookahead + 1> buffers_{};
  std::size_t turn_ = 0;
  std::deque<Load> loads_;
};

}  // namespace trommel::detail
