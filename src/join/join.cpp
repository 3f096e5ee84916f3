// Checks that the keys of a join go together, and makes a table of its pairs.
#include <algorithm>
#include <set>

#include "core/storage.hpp"
#include "join/pairs.hpp"
#include "strings/convert.hpp"
#include "strings/gather.hpp"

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

  /// `other_bytes` are what the caller will need for each pair.
  [[nodiscard]] RowPairs find_pairs(Join how, double other_bytes, std::optional<Index> max_bytes) const {
    if (left_.empty()) call_.fail("there is no key to join on");
    return detail::find_pairs(call_, left_, right_, how, [&](Index pairs, Index width) {
      require_memory(
          call_, static_cast<double>(pairs) * (static_cast<double>(width) + other_bytes),
          [&] { return "a result of " + counted(pairs, "row"); }, max_bytes);
    });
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
  return keys.find_pairs(options.how, 0, options.max_bytes);
}

Table join(const ContextRef& context, const Table& left, const Table& right, const std::vector<JoinKey>& on,
           const JoinOptions& options) {
  Call call(context, "trommel::join");
  JoinKeys keys(call);
  for (const JoinKey& key : on) keys.add(left[key.left], right[key.right]);
  const std::vector<Column> added = right_columns(left, right, on, options.how);
  for (const auto* columns : {&left.columns(), &added}) {
    for (const Column& column : *columns) call.require_accessible(describe(column), column.memory);
  }
  const double row_bytes = fixed_bytes_per_row(left.columns()) + fixed_bytes_per_row(added);
  const RowPairs pairs = keys.find_pairs(options.how, row_bytes, options.max_bytes);

  const Index rows = pairs.left.size;
  const Selection of_left{{as_integers(pairs.left), left.rows()}, rows, options.how == Join::full};
  const Selection of_right{{as_integers(pairs.right), right.rows()}, rows, options.how != Join::inner};
  if (options.max_bytes) {
    const double chars = gathered_chars(call, of_left, left.columns()) + gathered_chars(call, of_right, added);
    require_memory(
        call, static_cast<double>(rows) * row_bytes + chars, [&] { return "a result of " + counted(rows, "row"); },
        options.max_bytes);
  }
  std::vector<Column> columns = gather_columns(call, of_left, left.columns());
  std::ranges::move(gather_columns(call, of_right, added), std::back_inserter(columns));
  return Table(std::move(columns));
}

}  // namespace trommel
