#pragma once

#include "support/support.hpp"

namespace trommel::test {

enum class Origin : std::uint8_t { file, host_buffer, view, unaligned_view };

inline constexpr std::array origins{Origin::file, Origin::host_buffer, Origin::view, Origin::unaligned_view};

/// Text in one of the places that a reader takes it from. A host buffer is not copied.
class PlacedText {
 public:
  PlacedText(Context& context, std::string_view text, Origin origin) : input_(CsvInput::text(text)) {
    if (origin == Origin::file) input_ = folder_.emplace().write("input.csv", text);
    if (origin == Origin::view) copy_into_view(context, "", text, "");
    // A reader that looked past either end would see other text.
    if (origin == Origin::unaligned_view) copy_into_view(context, "\\\"\\\"\xe6", text, "7\"\n\x80,7777777");
  }

  [[nodiscard]] const CsvInput& input() const { return input_; }
  [[nodiscard]] const Input& bytes() const { return std::get<Input>(input_.origin); }

 private:
  void copy_into_view(Context& context, std::string_view before, std::string_view text, std::string_view after) {
    std::vector<char> all;
    for (const std::string_view part : {before, text, after}) all.insert(all.end(), part.begin(), part.end());
    memory_ = column_of(context, all);
    const std::pair part(before.size(), before.size() + text.size());
    std::visit([&](const auto& exec) { input_ = Kokkos::subview(view<const char>(exec, memory_), part); },
               context.space());
  }

  CsvInput input_;
  std::optional<Folder> folder_;
  Column memory_;
};

}  // namespace trommel::test
