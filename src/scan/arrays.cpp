#include "scan/arrays.hpp"

#include "core/number_types.hpp"

namespace trommel::detail {

void require_scan_arrays(const Call& call, const Input& in, const Output& out) {
  call.require_accessible("in", in.memory);
  call.require_accessible("out", out.memory);
  if (in.data != out.data || in.width != out.width || in.plane_stride != out.plane_stride) {
    call.require_apart("out", out, "in", in);
  }
}

void require_summable(const Call& call, Argument in_name, Type in, Argument out_name, Type out) {
  if (!is_number(in)) call.fail(in_name, " must hold numbers, not ", name_of(in));
  if (!(is_floating(in) ? is_floating(out) : is_integer(out)) || width_of(out) < width_of(in)) {
    call.fail(in_name, " holds ", name_of(in), ", so ", out_name, " must hold ",
              is_floating(in) ? "floats" : "integers", " at least as wide, not ", name_of(out));
  }
}

}  // namespace trommel::detail
