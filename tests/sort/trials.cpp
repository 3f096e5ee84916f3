#include "sort/trials.hpp"

namespace trommel::test {
namespace {

Bytes rearranged(const Keys& keys, const Sources& sources) {
  Keys result = keys;
  for (Index row = 0; row < std::ssize(sources); ++row) result.words[row] = keys.words[sources[row]];
  return result.bytes();
}

std::string describe_sort(const Keys& keys, const SortOptions& options) {
  std::ostringstream text;
  text << keys.size() << " keys of " << name_of(keys.type) << ", " << keys.name;
  if (options.descending) text << ", descending";
  if (options.bits) text << ", " << *options.bits << " bits";
  if (options.first_bit != 0) text << ", from bit " << options.first_bit;
  return text.str();
}

std::string describe_form(const Form& form) {
  std::ostringstream text;
  text << "skipping " << form.skipped;
  if (form.order) text << ", an order of " << name_of(*form.order);
  for (const Shape& column : form.columns) text << ", a column of " << column.width << " at " << column.to_shift;
  return text.str();
}

Verdict same_keys(const Bytes& found, const Bytes& expected, Index width) {
  if (found == expected) return {};
  const Index row = (std::ranges::mismatch(found, expected).in1 - found.begin()) / width;
  const auto key_in = [&](const Bytes& bytes) {
    Word word = 0;
    std::memcpy(&word, &bytes[row * width], width);
    return word;
  };
  std::ostringstream text;
  text << "key " << row << std::hex << " is 0x" << key_in(found) << ", not 0x" << key_in(expected);
  return {text.str()};
}

}  // namespace

std::vector<Form> usual_forms() { return {keys_alone(), with_column(4), with_column(8), as_order(Type::int32)}; }

Trial::Trial(const Keys& keys, const SortOptions& options, std::optional<Index> size)
    : Trial(keys, options, {0, size.value_or(keys.size())}, Type::int64) {
  size_ = size;
  offset_type_.reset();
}

Trial::Trial(const Keys& keys, const SortOptions& options, const std::vector<Index>& offsets, Type offset_type)
    : name_(describe_sort(keys, options)),
      type_(keys.type),
      options_(options),
      offsets_(offsets),
      offset_type_(offset_type),
      sources_(serial_sort(keys, options, offsets)),
      unsorted_(keys.bytes()),
      sorted_(rearranged(keys, sources_)) {}

void Trial::check(Context& context, const Form& form) const {
  INFO(name_ << "; " << offsets_.back() << " rows in " << offsets_.size() - 1 << " segments; " << describe_form(form));
  const Index width = width_of(type_);
  const Guarded keys(context, unsorted_, width, type_, form.skipped * width);
  SortOptions options = options_;
  std::optional<Numbers> size;
  if (size_) options.size = size.emplace(counter(context, *size_));
  if (form.order) {
    const Numbers order = blank(context, *form.order, keys.size, form.skipped);
    argsort(context, keys, order, options);
    REQUIRE(same(order.values(), padded(sources_, keys.size)));
    REQUIRE(same_keys(keys.bytes(), unsorted_, width));
  } else {
    const Cargo cargo(context, form.columns, 0, keys.size);
    sort_columns(context, keys, cargo.to(), options);
    REQUIRE(same_keys(keys.bytes(), sorted_, width));
    REQUIRE(cargo.was_rearranged(sources_));
  }
  context.check();
}

void Trial::sort_columns(Context& context, const Output& keys, const std::vector<Output>& columns,
                         const SortOptions& options) const {
  if (offset_type_) {
    const Numbers offsets(context, *offset_type_, offsets_, keys.size % 2);
    segmented_sort(context, offsets, keys, columns,
                   {options.descending, options.first_bit, options.bits, options.check});
    REQUIRE(same(offsets.values(), offsets_));
  } else if (columns.empty()) {
    sort(context, keys, options);
  } else {
    sort_by_key(context, keys, columns, options);
  }
}

void check_all(const std::vector<Trial>& trials, const std::vector<Form>& forms) {
  on_every_backend([&](Context& context) {
    for (const Trial& trial : trials) {
      for (const Form& form : forms) trial.check(context, form);
    }
  });
}

void check_by_turns(const std::vector<Trial>& trials, const std::vector<Form>& forms) {
  on_every_backend([&](Context& context) {
    for (std::size_t t = 0; t < trials.size(); ++t) trials[t].check(context, forms[t % forms.size()]);
  });
}

std::vector<Index> offsets_of(const std::vector<Index>& lengths, Index times) {
  std::vector<Index> offsets{0};
  for (Index time = 0; time < times; ++time) {
    for (const Index length : lengths) offsets.push_back(offsets.back() + length);
  }
  return offsets;
}

}  // namespace trommel::test
