// Puts the keys in a set, ranks its members, and looks every key up.
#include <algorithm>
#include <bit>

#include "sort/sort_rows.hpp"
#include "strings/encode.hpp"
#include "strings/encode_steps.hpp"

namespace trommel::detail {
namespace {

// Up to here a bitmap is no larger than the keys themselves.
constexpr std::uint64_t widest_span_per_key = 32;

// The number of distinct keys is not known, so the table starts at a size that stays in cache, and a larger one is
// tried whenever a key needs too many probes, which happens at about 60% full.
constexpr Index first_table_slots = Index{1} << 20;
constexpr Index table_growth = 4;
constexpr Index most_probes = 128;

template <class EncodeSteps>
class Encoder {
 public:
  Encoder(const EncodeSteps& steps, const std::vector<Input>& keys) : steps_(steps), call_(steps.call), keys_(keys) {
    for (const Input& array : keys) {
      key_count_ += array.size;
      if (array.type == Type::uint64) dictionary_type_ = Type::uint64;
    }
  }

  Encoded run() {
    if (key_count_ == 0) return with_codes(make_dictionary(0), KeyBitmap{});
    const auto [least, greatest] = find_range();
    const std::uint64_t span = greatest - least;
    if (span / widest_span_per_key < static_cast<std::uint64_t>(key_count_)) return through_bitmap(least, span);
    const auto ample_slots = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(2 * key_count_)));
    for (Index slots = first_table_slots;; slots *= table_growth) {
      const bool is_ample = slots >= ample_slots;
      auto encoded = through_table(least, span, is_ample ? ample_slots : slots, is_ample ? ample_slots : most_probes);
      if (encoded) return *std::move(encoded);
    }
  }

 private:
  [[nodiscard]] KeyRange find_range() const {
    const std::uint64_t flip = dictionary_type_ == Type::int64 ? std::uint64_t{1} << 63 : 0;
    KeyRange all{~std::uint64_t{0}, 0};
    for (std::size_t k = 0; k < keys_.size(); ++k) {
      const KeyRange range = steps_.find_range(keys_[k], flip);
      if (flip == 0 && as_integers(keys_[k]).is_negative(range.greatest)) {
        call_.fail("keys[", k, "] holds ", static_cast<Index>(range.greatest),
                   ", but other keys are uint64, and no type holds both");
      }
      all = {std::min(all.least, range.least), std::max(all.greatest, range.greatest)};
    }
    return {all.least ^ flip, all.greatest ^ flip};
  }

  Encoded through_bitmap(std::uint64_t least, std::uint64_t span) {
    const auto words = static_cast<Index>(span / 64 + 1);
    const KeyBitmap set{call_.take_filled<KeyBitmap::Word>(words, 0), least};
    for (const Input& array : keys_) steps_.insert_keys(set, as_integers(array), array.size);

    auto* members = call_.take<Index>(1);
    ordered_scan(steps_, "trommel::rank_words", words, RankWords{{}, set.words}, members);
    Column dictionary = make_dictionary(call_.fetch(members));
    steps_.list_bitmap(set, words, words_of(dictionary));
    return with_codes(std::move(dictionary), set);
  }

  std::optional<Encoded> through_table(std::uint64_t least, std::uint64_t span, Index slots, Index probes) {
    const auto frame = call_.frame();
    const KeyTable set{call_.take_filled<KeyTable::Slot>(slots, 0), static_cast<std::uint64_t>(slots - 1), least,
                       probes, call_.take_filled<std::uint32_t>(1, 0)};
    if (!fill_table(set, slots)) return std::nullopt;

    auto* distances = call_.take<std::uint64_t>(std::min(slots, key_count_));
    auto* used_slots = call_.take<Index>(1);
    ordered_scan(steps_, "trommel::list_table", slots, ListTable{{}, set.slots, distances}, used_slots);
    const Index listed = call_.fetch(used_slots);
    const KeyedRows rows{distances, nullptr};
    sort_rows(call_, {{.width = sizeof *distances, .bits = 64 - leading_zeros(span)}, 0, {listed}, rows, rows});
    Column dictionary = make_dictionary(listed + 1);
    for_each(steps_.exec, "trommel::rank_table", dictionary.size, RankTable{set, distances, words_of(dictionary)});
    return with_codes(std::move(dictionary), set);
  }

  /// In batches, so that a table that is too small is given up early.
  bool fill_table(const KeyTable& set, Index batch) {
    for (const Input& array : keys_) {
      Integers rest = as_integers(array);
      for (Index first = 0; first < array.size; first += batch) {
        rest.data = array.as<char>() + first * array.width;
        steps_.insert_keys(set, rest, std::min(batch, array.size - first));
        if (call_.fetch(set.overflowed) != 0) return false;
      }
    }
    return true;
  }

  template <class Set>
  Encoded with_codes(Column dictionary, const Set& set) {
    Encoded encoded{std::move(dictionary), {}};
    for (const Input& array : keys_) encoded.codes.push_back(make_codes(call_, encoded.dictionary, array.size));
    for (std::size_t k = 0; k < keys_.size(); ++k) {
      const Output codes = encoded.codes[k];
      with_word_type(codes.width, [&]<class Code>(std::type_identity<Code>) {
        steps_.look_up_keys(set, as_integers(keys_[k]), codes.size, codes.as<Code>());
      });
    }
    return encoded;
  }

  [[nodiscard]] Column make_dictionary(Index size) const { return call_.make_column("key", dictionary_type_, size); }

  static std::uint64_t* words_of(const Column& column) { return static_cast<std::uint64_t*>(column.values.get()); }

  const EncodeSteps& steps_;
  Call& call_;
  const std::vector<Input>& keys_;
  Index key_count_ = 0;
  Type dictionary_type_ = Type::int64;
};

}  // namespace

Encoded encode_integers(Call& call, const std::vector<Input>& keys) {
  return with_steps<PortableEncode, CudaEncode>(call, [&](const auto& steps) { return Encoder(steps, keys).run(); });
}

}  // namespace trommel::detail
