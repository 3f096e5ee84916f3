// Strings to codes and a sorted dictionary.
#include "support/checks.hpp"
#include "support/harness.hpp"
#include "support/spellings.hpp"

namespace trommel::perf {
namespace {

Trial encode_words(Context& context) {
  const Column words = spell(context, "words", draw_ids(context, Index{1} << scale(), zipf_words), Text::word);
  return trial_making(
      [=, &context] {
        const Encoded encoded = encode(context, {words});
        return std::vector{encoded.dictionary, encoded.codes.at(0)};
      },
      [=, &context](const std::vector<Column>& made) { return is_encoded(context, words, made[0], made[1]); },
      bytes_of(context, {words}) + words.size * Index{sizeof(int)});
}

const Registration registration([] { add_benchmark("encode_strings/words", encode_words); });

}  // namespace
}  // namespace trommel::perf
