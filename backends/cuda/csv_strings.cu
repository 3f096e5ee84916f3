// A warp copies the cells of one group and column, whose text is adjacent in the result. The aligned vectors that the
// cells overlap are dealt evenly among the lanes, however uneven the cells. Each lane packs the bytes that it keeps
// into shared memory, from where they leave as whole vectors.
#include "common/csv_strings.hpp"
#include "cuda/csv.hpp"
#include "cuda/runtime.cuh"
#include "cuda/warp.cuh"

namespace trommel::cuda {
namespace {

using namespace csv;

constexpr std::uint32_t vector_bytes = sizeof(uint4);

/// Bytes on their way to `to`. They lie in the buffer as they will in the result's vectors.
class Packer {
 public:
  using Buffer = uint4[warp_size + 2];

  __device__ Packer(Buffer& buffer, char* to)
      : buffer_(buffer),
        foreign_(reinterpret_cast<std::uintptr_t>(to) % vector_bytes),
        filled_(foreign_),
        to_(to - foreign_) {}

  /// Appends each lane's bytes that have a bit in `kept`.
  __device__ void append(const uint4& vector, unsigned kept) {
    const unsigned so_far = warp_inclusive_sum(__popc(kept));
    char* at = bytes() + filled_ + so_far - __popc(kept);
    const unsigned words[] = {vector.x, vector.y, vector.z, vector.w};
#pragma unroll
    for (unsigned i = 0; i < vector_bytes; ++i) {
      if ((kept >> i & 1) != 0) *at++ = static_cast<char>(words[i / 4] >> i % 4 * 8);
    }
    filled_ += last_lanes(so_far);
    __syncwarp();
    flush_vectors();
  }

  __device__ void finish() {
    store_bytes(filled_);
    __syncwarp();
  }

 private:
  [[nodiscard]] __device__ char* bytes() const { return reinterpret_cast<char*>(buffer_); }

  __device__ void store_bytes(unsigned end) const {
    const auto mine = static_cast<unsigned>(lane());
    if (mine >= foreign_ && mine < end) to_[mine] = bytes()[mine];
  }

  __device__ void flush_vectors() {
    const unsigned whole = filled_ / vector_bytes;
    if (whole == 0) return;
    const auto mine = static_cast<unsigned>(lane());
    if (foreign_ != 0) store_bytes(vector_bytes);
    if (mine < whole && (mine > 0 || foreign_ == 0)) reinterpret_cast<uint4*>(to_)[mine] = buffer_[mine];
    const uint4 rest = buffer_[whole];
    __syncwarp();
    if (mine == 0) buffer_[0] = rest;
    __syncwarp();
    to_ += std::size_t{whole} * vector_bytes;
    filled_ %= vector_bytes;
    foreign_ = 0;
  }

  uint4* buffer_;
  unsigned foreign_;  // bytes of the first vector that another warp writes
  unsigned filled_;
  char* to_;
};

/// Reads nothing outside the text.
__device__ __noinline__ uint4 load_outer_vector(Text text, std::uint32_t at) {
  uint4 vector{};
  for (std::uint32_t i = 0; i < vector_bytes; ++i) {
    reinterpret_cast<char*>(&vector)[i] = at + i < text.begin ? '\0' : text[at + i];
  }
  return vector;
}

/// Copies the lanes' cells, one after the other.
__device__ __forceinline__ void copy_cells(const Batch& batch, Span mine, Packer packer) {
  const Text& text = batch.marks.text;
  const unsigned vectors = mine.size() == 0 ? 0 : (mine.end - 1) / vector_bytes - mine.begin / vector_bytes + 1;
  const unsigned so_far = warp_inclusive_sum(vectors);
  const unsigned total = last_lanes(so_far);
  const unsigned shift = mine.begin / vector_bytes - (so_far - vectors);  // from a vector's number to its place

  for (unsigned first = 0; first < total; first += warp_size) {
    const unsigned number = first + lane();
    int owner = 0;
    for (int step = warp_size / 2; step > 0; step /= 2) {
      owner += __shfl_sync(all_lanes, so_far, owner + step - 1) <= number ? step : 0;
    }
    const Span cell{__shfl_sync(all_lanes, mine.begin, owner), __shfl_sync(all_lanes, mine.end, owner)};
    const std::uint32_t at = (number + __shfl_sync(all_lanes, shift, owner)) * vector_bytes;

    uint4 vector{};
    unsigned kept = 0;
    if (number < total) {
      const bool is_inner = at >= text.begin && at + vector_bytes <= text.end;
      vector = is_inner ? *reinterpret_cast<const uint4*>(text.data + at) : load_outer_vector(text, at);
      kept = ~(~0U << min_of(cell.end - at, vector_bytes)) & ~0U << (max_of(cell.begin, at) - at);
      if (batch.has_dropped_bytes) {
        kept &= ~reinterpret_cast<const std::uint16_t*>(batch.marks.dropped_words)[at / vector_bytes];
      }
    }
    packer.append(vector, kept);
  }
  packer.finish();
}

/// Up to here, a lane is done with its own cell sooner than the warp can deal out the vectors.
constexpr unsigned short_bytes = 24;

/// The cells have no dropped bytes, and whole words of text around them.
__device__ __forceinline__ void copy_short_cells(const char* text, Span mine, unsigned longest, char* to) {
  const auto* words = reinterpret_cast<const std::uint32_t*>(text) + mine.begin / 4;
  const unsigned skew = mine.begin % 4;
  std::uint32_t next = mine.size() > 0 ? words[0] : 0;
#pragma unroll
  for (unsigned done = 0; done < short_bytes && done < longest; done += 4) {
    const std::uint32_t low = next;
    if (done + 4 < skew + mine.size()) next = words[done / 4 + 1];
    const std::uint32_t four = __funnelshift_r(low, next, 8 * skew);
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      if (done + i < mine.size()) to[done + i] = static_cast<char>(four >> 8 * i);
    }
  }
}

__global__ void copy_group(const __grid_constant__ Batch batch) {
  __shared__ Packer::Buffer buffers[warps_per_block];
  if (warp_index() >= StringGroup::items(batch)) return;

  const StringGroup group(batch, warp_index());
  const bool exists = static_cast<std::uint32_t>(lane()) < group.rows;
  const Span cell = exists ? group.cell(lane()) : Span{};
  const unsigned length = batch.length_of(cell);
  const std::uint64_t end = group.begin + warp_inclusive_sum(length);
  if (exists) group.ends[lane()] = end;
  char* to = group.characters + (end - length);
  const Text& text = batch.marks.text;
  const bool is_simple =
      length == cell.size() && (length == 0 || (cell.begin >= text.begin + 4 && cell.end + 4 <= text.end));
  if (const unsigned longest = warp_max(is_simple ? length : ~0U); longest <= short_bytes) {
    return copy_short_cells(text.data, cell, longest, to);
  }
  if (cell.size() >= LongText::piece_bytes) defer_long_text(batch, cell, to);

  // The cells between two long ones are adjacent in the result.
  unsigned left = __ballot_sync(all_lanes, cell.size() < LongText::piece_bytes);
  while (left != 0) {
    const unsigned run = left & ~(left + lowest_bit(left));
    const std::uint64_t begin = __shfl_sync(all_lanes, end - length, __ffs(static_cast<int>(run)) - 1);
    copy_cells(batch, (run >> lane() & 1) != 0 ? cell : Span{}, {buffers[warp_in_block()], group.characters + begin});
    left &= ~run;
  }
}

__global__ void copy_long_text(const __grid_constant__ Batch batch) {
  __shared__ Packer::Buffer buffers[warps_per_block];
  const Index slot = warp_index();
  if (slot >= LongText::slots_for(batch.marks.text) || batch.long_texts[slot].to == nullptr) return;
  const LongText piece = piece_of_long_text(batch, slot);
  copy_cells(batch, lane() == 0 ? piece.cell : Span{}, {buffers[warp_in_block()], piece.to});
}

}  // namespace

void copy_strings(const Queue& queue, const Batch& batch) {
  launch(queue, copy_group, blocks_for(StringGroup::items(batch) * warp_size), batch);
}

void copy_long_texts(const Queue& queue, const Batch& batch) {
  launch(queue, copy_long_text, blocks_for(LongText::slots_for(batch.marks.text) * warp_size), batch);
}

}  // namespace trommel::cuda
