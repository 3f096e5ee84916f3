#pragma once

#include <deque>

#include "common/csv_blocks.hpp"
#include "core/call.hpp"
#include "csv/source.hpp"

namespace trommel::detail {

/// Part of a file in a space's memory, from the start of a record.
struct Chunk {
  csv::Text text;
  Index origin;  // the file position of the text's byte 0

  [[nodiscard]] Index end() const { return origin + text.end; }
};

/// Serves a file chunk by chunk. A chunk ends in mid-record, and where that record starts is known only once it has
/// been parsed. Chunks that are loaded ahead therefore overlap a little, and the rare longer record costs a reload.
template <class Loader>
class Chunks {
 public:
  Chunks(Call& call, Loader& loader, const Source& source, Index chunk_bytes)
      : call_(call), loader_(loader), source_(source), chunk_bytes_(std::min(chunk_bytes, source.size())) {
    for (char*& buffer : buffers_) buffer = call.take<char>(chunk_bytes_);
  }

  /// The next chunk, from the record at `from`. The one before becomes invalid.
  Chunk next(Index from) {
    call_.wait();  // kernels may still be reading the buffer that is filled next
    if (!loads_.empty() && loads_.front().offset > from) drop_loads();
    if (loads_.empty()) start(from);
    const Index overlap = std::min(chunk_bytes_ / 2, Index{64} << 10);
    while (loads_.size() < buffers_.size() && loads_.back().end < source_.size()) start(loads_.back().end - overlap);

    const Load load = std::move(loads_.front());
    loads_.pop_front();
    return await(load, from);
  }

  /// A chunk of any size, in the current frame of scratch memory.
  Chunk oversized(Index from, Index bytes) {
    call_.wait();
    drop_loads();
    const Index end = std::min(from + bytes, source_.size());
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
    const Index end = std::min(offset + chunk_bytes_, source_.size());
    loads_.push_back({buffer, offset, end, loader_.start(buffer, offset, end - offset)});
  }

  void drop_loads() {
    loader_.cancel();
    loads_.clear();
  }

  Chunk await(const Load& load, Index from) {
    loader_.await(load.ticket);
    const Index passed = (from - load.offset) / csv::block_bytes * csv::block_bytes;
    const Index origin = load.offset + passed;
    return {{load.buffer + passed, static_cast<std::uint32_t>(from - origin),
             static_cast<std::uint32_t>(load.end - origin), source_.lacks_line_end_at(load.end)},
            origin};
  }

  Call& call_;
  Loader& loader_;
  const Source& source_;
  Index chunk_bytes_;
  std::array<char*, Loader::lookahead + 1> buffers_{};
  std::size_t turn_ = 0;
  std::deque<Load> loads_;
};

}  // namespace trommel::detail
