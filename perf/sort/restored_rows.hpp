// Keys to be sorted again and again, with their rows' numbers as values.
#pragma once

#include <numeric>

#include "peers/sorts.hpp"
#include "sort/key_shapes.hpp"

namespace trommel::perf {

struct NumberRows {
  std::uint32_t* values;

  KOKKOS_FUNCTION void operator()(Index row) const { values[row] = static_cast<std::uint32_t>(row); }
};

/// The row whose number is at `i` comes after the one before, by key and then by number.
template <class Key>
struct Ascends {
  const Key* given;
  const std::uint32_t* order;

  KOKKOS_FUNCTION bool operator()(Index i) const {
    if (i == 0) return true;
    const Key last = given[order[i - 1]];
    return last < given[order[i]] || (last == given[order[i]] && order[i - 1] < order[i]);
  }
};

template <class T>
struct IsGathered {
  const T* given;
  const std::uint32_t* order;
  const T* result;

  KOKKOS_FUNCTION bool operator()(Index i) const { return result[i] == given[order[i]]; }
};

template <class Key>
struct DoesNotFall {
  const Key* keys;

  KOKKOS_FUNCTION bool operator()(Index i) const { return i == 0 || keys[i - 1] <= keys[i]; }
};

/// Sums to the same for keys in any order.
template <class Key>
struct AddFingerprint {
  const Key* keys;

  KOKKOS_FUNCTION void operator()(Index i, std::uint64_t& sum) const {
    using Word = std::conditional_t<sizeof(Key) == 4, std::uint32_t, Index>;
    sum += noise(Kokkos::bit_cast<Word>(keys[i]));
  }
};

template <class Key, class Space>
struct RestoredRows {
  Space exec;
  Index size;
  Kokkos::View<Key*, Space> given;
  Kokkos::View<Key*, Space> keys;
  Kokkos::View<std::uint32_t*, Space> values;

  RestoredRows(Space space, Index rows, Shape shape, bool has_values)
      : exec(std::move(space)), size(rows), given(make_keys<Key>(exec, rows, shape)), keys(blank<Key>(exec, rows)) {
    if (has_values) values = blank<std::uint32_t>(exec, rows);
  }

  [[nodiscard]] bool has_values() const { return values.is_allocated(); }
  [[nodiscard]] Index bytes() const { return size * Index{sizeof(Key)} + 4 * static_cast<Index>(values.size()); }

  /// As a program would: a small input by the calling thread, in whose cache it then is.
  void restore() const {
    if (is_host<Space> && size <= 1 << 14) {
      std::copy_n(given.data(), size, keys.data());
      std::iota(values.data(), values.data() + values.size(), 0U);
      return;
    }
    Kokkos::deep_copy(exec, keys, given);
    detail::for_each(exec, "number_rows", values.size(), NumberRows{values.data()});
  }

  [[nodiscard]] bool values_are_the_order() const {
    return holds_for_all(exec, size, Ascends<Key>{given.data(), values.data()});
  }

  template <class T>
  [[nodiscard]] bool follows_values(const Kokkos::View<T*, Space>& from, const Kokkos::View<T*, Space>& to) const {
    return holds_for_all(exec, size, IsGathered<T>{from.data(), values.data(), to.data()});
  }

  [[nodiscard]] bool are_sorted() const {
    if (has_values()) return values_are_the_order() && follows_values(given, keys);
    return holds_for_all(exec, size, DoesNotFall<Key>{keys.data()}) && fingerprint(keys) == fingerprint(given);
  }

  [[nodiscard]] std::uint64_t fingerprint(const Kokkos::View<Key*, Space>& of) const {
    std::uint64_t sum = 0;
    Kokkos::parallel_reduce(detail::range(exec, size), AddFingerprint<Key>{of.data()}, sum);
    return sum;
  }

  /// CUDA's peers overwrite the arrays that are restored. The host's copy the given keys, and the values as they are.
  [[nodiscard]] SortArrays peers_arrays() const {
    return {(is_host<Space> ? given : keys).data(), values.data(), size};
  }

  [[nodiscard]] std::vector<Peer> peers(int bits = 8 * sizeof(Key)) const {
    if constexpr (CudaSpace<Space>) {
      return {{"CUB", cccl::radix_sort(exec.cuda_stream(), peers_arrays(), bits), [*this] { restore(); }}};
    } else {
      return is_host<Space> ? host::sorts(exec.concurrency(), peers_arrays()) : std::vector<Peer>();
    }
  }

  /// Sorts are long and many, so each gets few runs.
  [[nodiscard]] Trial trial(const std::function<void()>& run, double cuda_target_ms = 0) const {
    return {.run = run,
            .is_right = [*this] { return are_sorted(); },
            .bytes = 2 * bytes(),
            .cuda_target_ms = cuda_target_ms,
            .restore = [*this] { restore(); },
            .enough_seconds = 0.05};
  }
};

}  // namespace trommel::perf
