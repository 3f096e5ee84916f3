// Checks that the keys of a join go together, and makes a table of its pairs.
#include <algorithm>
#include <set>

#include "join/pairs.hpp"
#include "strings/convert.hpp"
#include "strings/result_size.hpp"

namespace trommel {

using namespace detail;

namespace {

/// The keys of both sides, in forms that can be compared.
class JoinKeys {
 public:
  explicit JoinKeys(Call& call) : call_(call) {}

  void add(Column left, Column right) {
    const std::string left_name = describe(left, concat("left[", left_.size(), ']'));
    const std::string right_name = describe(right, concat("right[", right_.size(), ']'));
    require_fit(left_, left, left_name);
    require_fit(right_, right, right_name);
    if (is_text(left.type) && is_text(right.type)) {
      if (left.width() != right.width()) {
        left = variable_width(call_, left, Storage::scratch);
        right = variable_width(call_, right, Storage::scratch);
      }
    } else if (left.type != right.type && !(is_integer(left.type) && is_integer(right.type))) {
      // A column without any value has no type to object to, and none of its rows is compared.
      if (left.null_count < left.size && right.null_count < right.size) {
        call_.fail(left_name, " holds ", name_of(left.type), ", but on the right, ", right_name, " holds ",
                   name_of(right.type));
      }
      Column& empty = left.null_count == left.size ? left : right;
      empty = nulls_like(&empty == &left ? right : left, empty);
    }
    const bool drops_top_bit = (left.type == Type::uint64 && is_signed_integer(right.type)) ||
                               (right.type == Type::uint64 && is_signed_integer(left.type));
    left_.push_back({as_key(call_, left), drops_top_bit});
    right_.push_back({as_key(call_, right), drops_top_bit});
  }

  [[nodiscard]] Pairs find_pairs(Join how, Storage storage, const std::function<void(Index, Index)>& admit) const {
    if (left_.empty()) call_.fail("there is no key to join on");
    return detail::find_pairs(call_, left_, right_, how, storage, admit);
  }

 private:
  void require_fit(const Side& side, const Column& column, const std::string& name) const {
    call_.require_accessible(name, column.memory);
    if (side.empty() || column.size == side.front().column.rows) return;
    call_.fail(name, " has ", counted(column.size, "row"), ", but its side's first key has ", side.front().column.rows);
  }

  Column nulls_like(const Column& model, Column nulls) {
    nulls.type = is_text(model.type) ? Type::fixed_string : model.type;
    nulls.stride = is_text(model.type) ? 1 : 0;
    nulls.values = unowned(call_.take_filled<char>(nulls.size * nulls.width(), 0));
    return nulls;
  }

  Call& call_;
  Side left_;
  Side right_;
};

/// Under the names that they take beside the left ones.
std::vector<Column> right_columns(const Table& left, const Table& right, const std::vector<JoinKey>& on, Join how) {
  if (how == Join::semi || how == Join::anti) return {};
  std::vector<Column> columns;
  for (const Column& column : right.columns()) {
    const auto is_this = [&](const JoinKey& key) { return &right[key.right] == &column; };
    if (how == Join::full || std::ranges::none_of(on, is_this)) columns.push_back(column);
  }
  std::set<std::string> left_names;
  for (const Column& column : left.columns()) left_names.insert(column.name);
  std::set<std::string> taken = left_names;
  for (const Column& column : columns) taken.insert(column.name);
  for (Column& column : columns) {
    if (!left_names.contains(column.name)) continue;
    while (!taken.insert(column.name).second) column.name += "_right";
  }
  return columns;
}

}  // namespace

RowPairs join(const ContextRef& context, const std::vector<ColumnRef>& left, const std::vector<ColumnRef>& right,
              const JoinOptions& options) {
  Call call(context, "trommel::join");
  if (left.size() != right.size()) {
    call.fail("left has ", counted(std::ssize(left), "key"), ", but right has ", right.size());
  }
  JoinKeys keys(call);
  for (std::size_t k = 0; k < left.size(); ++k) keys.add(left[k], right[k]);
  return keys.find_pairs(options.how, Storage::own, [&](Index rows, Index pair_bytes) {
    require_memory_for_rows(call, rows, static_cast<double>(rows) * static_cast<double>(pair_bytes), options.max_bytes);
  });
}

Table join(const ContextRef& context, const Table& left, const Table& right, const std::vector<JoinKey>& on,
           const JoinOptions& options) {
  Call call(context, "trommel::join");
  JoinKeys keys(call);
  for (const JoinKey& key : on) keys.add(left[key.left], right[key.right]);
  std::vector<Column> added = right_columns(left, right, on, options.how);
  const double row_bytes = fixed_bytes_per_row(left.columns()) + fixed_bytes_per_row(added);
  const Pairs pairs = keys.find_pairs(options.how, Storage::scratch, [&](Index rows, Index pair_bytes) {
    const auto count = static_cast<double>(rows);
    require_memory_for_rows(call, rows, count * row_bytes, options.max_bytes);
    require_memory_for_rows(call, rows, count * (row_bytes + static_cast<double>(pair_bytes)));
  });

  Index right_rows = right.rows();
  if (const auto& list = pairs.right_list) {
    added = gather_columns(call, {{as_integers(*list), right_rows}, list->size, false}, added, Storage::scratch);
    right_rows = list->size;
  }
  const Index rows = pairs.left.size;
  const Selection of_left{{as_integers(pairs.left), left.rows()}, rows, options.how == Join::full};
  const Selection of_right{{as_integers(pairs.right), right_rows}, rows, options.how != Join::inner};
  return Table(gather_columns(call, {{of_left, left.columns()}, {of_right, added}}, Storage::own, options.max_bytes));
}

}  // namespace trommel
