#include "csv/names.hpp"

#include <algorithm>
#include <memory_resource>
#include <unordered_map>
#include <unordered_set>

#include "csv/profile.hpp"

namespace trommel::detail {

std::vector<std::string> names_in(const Record& record, const csv::Dialect& dialect) {
  std::vector<std::string> names;
  names.reserve(record.cells.size());
  for (const SampledCell& cell : record.cells) {
    const std::string_view core = cell.trimmed();
    csv::for_each_byte({core.data()}, {{0, static_cast<std::uint32_t>(core.size())}, cell.quoted}, dialect,
                       [&name = names.emplace_back()](char byte) { name += byte; });
  }
  return names;
}

std::vector<std::string> names_in_comments(std::span<const std::string> comments, csv::Dialect dialect,
                                           const csv::Notation& notation, std::size_t width) {
  if (comments.empty()) return {};
  for (std::string_view comment : {std::string_view(comments.back()), std::string_view(comments.front())}) {
    comment.remove_prefix(std::min(comment.find_first_not_of(comment.front()), comment.size()));
    const Sample sample(comment, dialect);
    if (sample.records().empty()) continue;
    const Record& record = sample.records().front();
    // A row that has been commented out names nothing.
    const auto is_words = [&](const SampledCell& cell) { return content_of(cell, notation) == Content::words; };
    if (record.cells.size() == width && !record.syntax.is_bad() && std::ranges::any_of(record.cells, is_words)) {
      return names_in(record, dialect);
    }
  }
  return {};
}

std::vector<std::string> made_unique(std::vector<std::string> names) {
  std::pmr::monotonic_buffer_resource nodes;  // or a wide table's would take as many allocations
  const std::pmr::unordered_set<std::string_view> distinct(names.begin(), names.end(), names.size(), {}, {}, &nodes);
  if (distinct.size() == names.size() && !distinct.contains("")) return names;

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
