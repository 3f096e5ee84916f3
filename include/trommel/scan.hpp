// Running sums. For any other operator, include <trommel/custom_scan.hpp>.
#pragma once

#include <trommel/context.hpp>
#include <trommel/options.hpp>

namespace trommel {

/// Any integer or float, exactly.
struct Number {
  long double value;

  template <class T>
    requires std::is_arithmetic_v<T>
  Number(T value) : value(static_cast<long double>(value)) {}
};

struct SumOptions {
  Number initial = 0;
  Total total{};  ///< of the output's type
  std::optional<Input> size{};
  Check check = Check::now;
};

/// out[i] = initial + in[0] + ... + in[i - 1]. `out` may be `in`, and may be longer.
///
/// Integers and bool sum into integers at least as wide, and floats into floats at least as wide. An integer sum that
/// `out` cannot hold is an error; the call waits for that verdict unless the types and the size rule it out.
/// Scratch: under 1% of the output, or on a GPU's portable path 7%.
void exclusive_scan(const ContextRef& context, Input in, Output out, const SumOptions& options = {});

/// The same, with in[i] in each sum.
void inclusive_scan(const ContextRef& context, Input in, Output out, const SumOptions& options = {});

}  // namespace trommel
