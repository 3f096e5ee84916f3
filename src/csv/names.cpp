#include "csv/names.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "csv/profile.hpp"

namespace trommel::detail {

std::vector<std::string> names_in(const Record& record) {
  std::vector<std::string> names;
  for (const csv::Cell& cell : record.cells) {
    const csv::Cell core = cell.trimmed();
    const std::uint32_t length = csv::measure_text(core).length;
    csv::copy_text(core, length, names.emplace_back(length, '\0').data());
  }
  return names;
}

std::vector<std::string> names_in_comments(std::span<const std::string> comments, csv::Dialect dialect,
                                           std::size_t width) {
  if (comments.empty()) return {};
  for (std::string_view comment : {std::string_view(comments.back()), std::string_view(comments.front())}) {
    comment.remove_prefix(std::min(comment.find_first_not_of(comment.front()), comment.size()));
    const Sample sample(comment, dialect);
    if (sample.records().empty()) continue;
    const Record& record = sample.records().front();
    // A row that has been commented out names nothing.
    const auto is_words = [](const csv::Cell& cell) { return content_of(cell) == Content::words; };
    if (record.cells.size() == width && std::ranges::any_of(record.cells, is_words)) return names_in(record);
  }
  return {};
}

std::vector<std::string> made_unique(std::vector<std::string> names) {
  std::unordered_set<std::string> taken(names.begin(), names.end());
  std::unordered_map<std::string, Index> last_suffixes;
  for (std::size_t c = 0; c < names.size(); ++c) {
    const bool is_given = !names[c].empty();
    if (is_given && last_suffixes.emplace(names[c], 0).second) continue;
    const std::string stem = is_given ? names[c] : "c" + std::to_string(c);
    names[c] = stem;
    for (Index suffix = is_given ? last_suffixes[stem] : 0; !taken.insert(names[c]).second;) {
      names[c] = stem + '.' + std::to_string(++suffix);
      if (is_given) last_suffixes[stem] = suffix;
    }
  }
  return names;
}

}  // namespace trommel::detail
