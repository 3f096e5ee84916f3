#pragma once

#include "common/words.hpp"

namespace trommel {

/// 64 bytes, transposed so that each word holds one bit of all of them. A comparison of all is then a few logical
/// operations on any processor. A back end with vectors supplies a type of its own with the same members.
class BytePlanes {
 public:
  /// `bytes` is aligned to 16.
  TROMMEL_HOT_FUNCTION explicit BytePlanes(const char* bytes) {
    struct alignas(16) Pair {
      std::uint64_t words[2];
    };
    for (int i = 0; i < 8; i += 2) {
#ifdef __CUDA_ARCH__
      const Pair pair = reinterpret_cast<const Pair*>(bytes)[i / 2];  // memcpy would load bytes
#else
      Pair pair{};
      memcpy(&pair, bytes + Index{8} * i, sizeof pair);
#endif
      planes_[i] = pair.words[0];
      planes_[i + 1] = pair.words[1];
    }
    // Bytes across words, so that word w holds bytes w, w + 8, ...; then bits across words.
    exchange<4, 32>(0x00000000ffffffff);
    exchange<2, 16>(0x0000ffff0000ffff);
    exchange<1, 8>(0x00ff00ff00ff00ff);
    exchange<4, 4>(0x0f * each_byte);
    exchange<2, 2>(0x33 * each_byte);
    exchange<1, 1>(0x55 * each_byte);
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint64_t equal_to(char byte) const {
    std::uint64_t different = 0;
    for (int bit = 0; bit < 8; ++bit) different |= planes_[bit] ^ (0 - static_cast<std::uint64_t>(byte >> bit & 1));
    return ~different;
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint64_t at_least(unsigned char byte) const {
    std::uint64_t so_far = ~std::uint64_t{0};
    for (int bit = 0; bit < 8; ++bit) so_far = (byte >> bit & 1) != 0 ? planes_[bit] & so_far : planes_[bit] | so_far;
    return so_far;
  }

  /// False only if find_miscoded would find nothing.
  [[nodiscard]] TROMMEL_HOT_FUNCTION bool may_be_miscoded(std::uint32_t before) const {
    return (planes_[7] | (before & 0x80)) != 0;
  }

 private:
  template <int Apart, int Shift>
  TROMMEL_HOT_FUNCTION void exchange(std::uint64_t lower) {
    for (int w = 0; w < 8; ++w) {
      if ((w & Apart) == 0) exchange_parts<Shift>(planes_[w], planes_[w + Apart], lower);
    }
  }

  std::uint64_t planes_[8];
};

}  // namespace trommel
