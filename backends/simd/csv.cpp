// Highway compiles this file once for each instruction set. Vectors make the masks. The shared rules are flattened into
// each version, and so also get its bit instructions and wide moves.
#include "simd/csv.hpp"

#include "common/csv_convert.hpp"
#include "common/csv_strings.hpp"
#include "simd/atomics.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/csv.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// As BytePlanes.
class VectorBytes {
 public:
  explicit VectorBytes(const char* bytes) : bytes_(reinterpret_cast<const std::uint8_t*>(bytes)) {}

  [[nodiscard]] std::uint64_t equal_to(char byte) const { return compare<true>(static_cast<std::uint8_t>(byte)); }
  [[nodiscard]] std::uint64_t at_least(unsigned char byte) const { return compare<false>(byte - 1); }

 private:
  /// Equal, or else greater.
  template <bool Equal>
  [[nodiscard]] std::uint64_t compare(std::uint8_t byte) const {
    const hn::CappedTag<std::uint8_t, csv::block_bytes> tag;
    std::uint64_t all = 0;
    for (std::size_t at = 0; at < csv::block_bytes; at += hn::Lanes(tag)) {
      const auto vector = hn::LoadU(tag, bytes_ + at);
      std::uint64_t bits = 0;
      hn::StoreMaskBits(tag, Equal ? hn::Eq(vector, hn::Set(tag, byte)) : hn::Gt(vector, hn::Set(tag, byte)),
                        reinterpret_cast<std::uint8_t*>(&bits));
      all |= bits << at;
    }
    return all;
  }

  const std::uint8_t* bytes_;
};

HWY_FLATTEN void guess(const csv::Marks& marks, std::uint32_t strip) { marks.guess_strip<VectorBytes>(strip); }

HWY_FLATTEN csv::State mark(const csv::Marks& marks, std::uint32_t strip, csv::State entry) {
  return marks.mark_strip<VectorBytes, false>(strip, entry);
}

HWY_FLATTEN void list(const csv::RecordLister& lister, std::uint32_t strip) { lister.list_strip<Atomics>(strip); }

HWY_FLATTEN void convert(const csv::Batch& batch, Index item) {
  csv::SerialRows<csv::group_rows, Atomics>::convert(batch, item);
}

HWY_FLATTEN void copy(const csv::Batch& batch, std::uint32_t item) { csv::SerialCopier<32>::copy_group(batch, item); }

}  // namespace
}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trommel::simd {

HWY_EXPORT(guess);
HWY_EXPORT(mark);
HWY_EXPORT(list);
HWY_EXPORT(convert);
HWY_EXPORT(copy);

void guess_strip(const csv::Marks& marks, std::uint32_t strip) { HWY_DYNAMIC_DISPATCH(guess)(marks, strip); }

csv::State mark_strip(const csv::Marks& marks, std::uint32_t strip, csv::State entry) {
  return HWY_DYNAMIC_DISPATCH(mark)(marks, strip, entry);
}

void list_strip(const csv::RecordLister& lister, std::uint32_t strip) { HWY_DYNAMIC_DISPATCH(list)(lister, strip); }

void convert_rows(const csv::Batch& batch, Index item) { HWY_DYNAMIC_DISPATCH(convert)(batch, item); }

void copy_strings(const csv::Batch& batch, std::uint32_t item) { HWY_DYNAMIC_DISPATCH(copy)(batch, item); }

}  // namespace trommel::simd
#endif
