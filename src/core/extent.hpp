// Sizes that only the space knows.
#pragma once

#include "core/call.hpp"

namespace trommel::detail {

/// Checks an argument that is to hold a size or a count.
void require_one_index(const Call& call, std::string_view argument, const Input& array);

void require_room(const Call& call, Argument output, Index room, Index needed);

/// The rows that take part: all `most`, or as many as the option `size` holds now. None, if that is out of range.
Extent extent_of(Call& call, const std::optional<Input>& size, Index most);

/// The same for a call that writes a row of `output` for each. Without `size`, all have to fit.
Extent extent_within(Call& call, const std::optional<Input>& size, Index most, Argument output, Index room);

/// `extent`, or no rows if the kernels so far have raised the alarm.
Extent unless_raised(Call& call, Extent extent, Alarm alarm);

/// An alarm to be raised with the number of rows that an output of `room` would need.
Alarm alarm_for_room(Call& call, Argument output, Index room);

}  // namespace trommel::detail
